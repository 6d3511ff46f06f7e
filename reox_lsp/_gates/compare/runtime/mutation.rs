//! Varies an input that reached something new.

use crate::choices::{character, Random};
use crate::plan::plan;
use crate::record::{Input, COMPARISONS};

const LONGEST_TAPE: usize = 3000;

pub struct Specimen {
    pub tape: Vec<u64>,
    pub operands: [[[u64; 2]; COMPARISONS]; 2],
}

pub fn mutated(specimen: &Specimen, other: &Specimen, random: &mut Random) -> Input {
    let mut tape = specimen.tape.clone();
    for _ in 0..1 + random.below(3) {
        if tape.is_empty() {
            break;
        }
        let at = random.below(tape.len());
        let end = at + 1 + random.below((tape.len() - at).min(8));
        match random.below(14) {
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
            4 if plan().words.len() > 0 => replace(&mut tape, at, at, &plan().words[random.below(plan().words.len())]),
            5 => replace(&mut tape, at, at, &[character(random)]),
            6 => tape[at] = character(random),
            7 => tape[at] += random.among(&[1, !0, 2, !1]),
            8 => tape[at] = random.among(&tape),
            9 => {
                let named = random.among(&plan().numbers);
                tape[at] = random.near(named);
            }
            10 => tape[at] = random.among(&[0, 1, !0, 1 << 7, 1 << 15, 1 << 31, 1 << 63, (1 << 31) - 1, (1 << 63) - 1]),
            _ => satisfy_comparison(&mut tape, at, &specimen.operands[random.below(2)], random),
        }
    }
    tape.truncate(LONGEST_TAPE);
    Input { seed: random.next() | 1, tape }
}

/// Where a choice was compared with another value, it becomes that value.
fn satisfy_comparison(tape: &mut [u64], at: usize, operands: &[[u64; 2]; COMPARISONS], random: &mut Random) {
    let mut slot = random.below(COMPARISONS);
    for _ in 0..COMPARISONS {
        if operands[slot][0] != 0 {
            break;
        }
        slot = (slot + 1) % COMPARISONS;
    }
    let [left, right] = operands[slot];
    for offset in 0..tape.len().min(64) {
        let choice = &mut tape[(at + offset) % tape.len()];
        if *choice == right || *choice == left {
            *choice = random.near(left ^ right ^ *choice);
            return;
        }
    }
    // The choice may have been shifted before it was compared.
    tape[at] = if random.one_in(2) { random.near(left) } else { tape[at] + left - right };
}

pub fn replace(tape: &mut Vec<u64>, start: usize, end: usize, with: &[u64]) {
    let rest = tape[end..].to_vec();
    tape.truncate(start);
    tape.extend_from_slice(with);
    tape.extend_from_slice(&rest);
}
