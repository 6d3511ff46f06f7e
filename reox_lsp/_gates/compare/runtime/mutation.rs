//! Varies an input that reached something new.

use crate::choices::{character, Random, NUL};
use crate::plan::plan;
use crate::record::{Input, COMPARISONS};

const LONGEST_TAPE: usize = 3000;
const FURTHEST_MATCH: usize = 80;
const FORMS: usize = 4;

pub struct Specimen {
    pub tape: Vec<u64>,
    pub operands: [[[u64; 2]; COMPARISONS]; 2],
}

pub fn mutated(specimen: &Specimen, other: &Specimen, random: &mut Random) -> Input {
    let mut tape = specimen.tape.clone();
    for _ in 0..random.among(&[1, 1, 1, 2, 2, 4]) {
        if tape.is_empty() {
            break;
        }
        let at = random.below(tape.len());
        let end = at + 1 + random.below((tape.len() - at).min(8));
        match random.below(17) {
            0 => tape.truncate(at),
            1 => replace(&mut tape, at, end, &[]),
            2 => {
                let piece = tape[at..end].to_vec();
                for _ in 0..random.among(&[1, 1, 1, 2, 3, 8, 20]) {
                    replace(&mut tape, at, at, &piece);
                }
            }
            3 if other.tape.len() > 0 => {
                let from = random.below(other.tape.len());
                let to = from + 1 + random.below((other.tape.len() - from).min(16));
                replace(&mut tape, at, if random.one_in(2) { at } else { end }, &other.tape[from..to]);
            }
            4 if plan().words.len() > 0 => {
                replace(&mut tape, at, at, &plan().words[random.below(plan().words.len())])
            }
            5 => replace(&mut tape, at, at, &[character(random)]),
            6 => tape[at] = character(random),
            7 => tape[at] += random.among(&[1, !0, 2, !1]),
            8 => tape[at] = random.among(&tape),
            9 => {
                let named = random.among(&plan().numbers);
                tape[at] = random.near(named);
            }
            10 => {
                tape[at] =
                    random.among(&[0, 1, !0, 1 << 7, 1 << 15, 1 << 31, 1 << 63, (1 << 31) - 1, (1 << 63) - 1])
            }
            11 => change_digits(&mut tape, at, random),
            _ => satisfy_comparison(&mut tape, at, &specimen.operands[random.below(2)], random),
        }
    }
    tape.truncate(LONGEST_TAPE);
    Input { seed: random.next() | 1, tape }
}

/// Where something on the tape was compared with another value, it becomes that value.
fn satisfy_comparison(
    tape: &mut Vec<u64>,
    at: usize,
    operands: &[[u64; 2]; COMPARISONS],
    random: &mut Random,
) {
    let mut pair = [0, 0];
    for _ in 0..COMPARISONS {
        if pair[0] == pair[1] {
            pair = operands[random.below(COMPARISONS)];
        }
    }
    let (first_form, first_side) = (random.below(FORMS), random.below(2));
    for attempt in 0..2 * FORMS {
        let (form, side) = ((first_form + attempt / 2) % FORMS, (first_side + attempt) % 2);
        let (wanted, bits) = (random.near(pair[1 - side]), 64 - (pair[0] | pair[1]).leading_zeros());
        let found = spelt(pair[side], form, bits);
        if let Some(start) = position(tape, &found, at, form > 1) {
            return replace(tape, start, start + found.len(), &spelt(wanted, form, bits));
        }
    }
    // The choice may have been shifted before it was compared.
    tape[at] = match random.below(3) {
        0 => random.near(pair[0]),
        1 => pair[0] << random.below(8),
        _ => tape[at] + pair[0] - pair[1],
    };
}

/// As one choice, as decimal digits, or as bytes in either order.
fn spelt(value: u64, form: usize, bits: u32) -> Vec<u64> {
    let mut choices = Vec::new();
    match form {
        0 => choices.push(value),
        1 => {
            for &digit in value.to_string().as_bytes() {
                choices.push(digit as u64);
            }
        }
        _ => {
            let count = if bits <= 16 {
                2
            } else if bits <= 32 {
                4
            } else {
                8
            };
            for index in 0..count {
                let byte = value >> 8 * if form == 2 { index } else { count - 1 - index } & 0xff;
                choices.push(if byte == 0 { NUL } else { byte });
            }
        }
    }
    choices
}

/// The first place from `at` on, going round.
fn position(tape: &[u64], wanted: &[u64], at: usize, as_bytes: bool) -> Option<usize> {
    let (mask, len) = (if as_bytes { 0xff } else { !0 }, tape.len());
    let mut offset = 0;
    while offset < len && offset < FURTHEST_MATCH {
        let (start, mut same) = ((at + offset) % len, 0);
        while same < wanted.len() && start + same < len && (tape[start + same] ^ wanted[same]) & mask == 0 {
            same += 1;
        }
        if same == wanted.len() {
            return Some(start);
        }
        offset += 1;
    }
    None
}

/// Puts another number where a text has digits.
fn change_digits(tape: &mut Vec<u64>, at: usize, random: &mut Random) {
    let is_digit =
        |index: usize| index < tape.len() && tape[index] >= '0' as u64 && tape[index] <= '9' as u64;
    let mut start = at;
    while start < tape.len() && !is_digit(start) {
        start += 1;
    }
    let mut end = start;
    while is_digit(end) {
        end += 1;
    }
    while start > 0 && is_digit(start - 1) {
        start -= 1;
    }
    let named = if random.one_in(3) {
        (1 << random.among(&[7, 8, 15, 16, 31, 32, 63])) - 1
    } else {
        random.among(&plan().numbers)
    };
    if start < end {
        replace(tape, start, end, &spelt(random.near(named), 1, 0));
    }
}

pub fn replace(tape: &mut Vec<u64>, start: usize, end: usize, with: &[u64]) {
    let rest = tape[end..].to_vec();
    tape.truncate(start);
    tape.extend_from_slice(with);
    tape.extend_from_slice(&rest);
}
