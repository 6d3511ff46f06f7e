//! Every input is drawn from a tape of choices, so that it can be replayed, mutated and shrunk.
//! A smaller choice is a simpler value, and 0 ends a list.

use crate::plan::plan;
use crate::record::{progress, Input, MOST_CHOICES};

/// In a text, 0 is the end and the next three are the letters that shrinking aims for. Their own
/// characters are moved up by this much.
pub const NUL: u64 = 0x11_0000;
const LARGE: u64 = 4096;
/// The moods in which the numbers of an input have a base in common.
const POWERS: usize = 8;
const MULTIPLES: usize = 9;
const CHARACTERS: &[char] = &[
    'a',
    'b',
    'z',
    'A',
    'Z',
    'f',
    'F',
    'g',
    '0',
    '1',
    '9',
    ' ',
    ' ',
    '\n',
    '\n',
    '\r',
    '\t',
    '\0',
    ',',
    '.',
    '-',
    '+',
    '_',
    '/',
    ':',
    '=',
    '"',
    '\'',
    '\\',
    '#',
    '(',
    ')',
    '\x0b',
    '\x0c',
    '\x7f',
    'é',
    'é',
    'è',
    'É',
    'ß',
    'İ',
    'Σ',
    'ÿ',
    '\u{80}',
    '\u{a0}',
    '\u{301}',
    '٣',
    '²',
    '\u{2003}',
    '\u{212a}',
    '日',
    '🦀',
    '\u{10ffff}',
];
const FRAGMENTS: &[&str] =
    &["\r\n", "\r\n", "\n\n", "  ", "0", "-1", "+1", "007", "1.5", "1e3", "NaN", "true", "Ab", "..", "éa"];
const FLOATS: &[f64] = &[
    0.0,
    -0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -0.5,
    0.1,
    1.5,
    2.5,
    -2.5,
    1e-9,
    1e9,
    1e17,
    16777217.0,
    f64::NAN,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::MAX,
    f64::MIN,
    f64::MIN_POSITIVE,
    f64::EPSILON,
    5e-324,
    f32::MAX as f64,
    f32::MIN as f64,
    f32::MIN_POSITIVE as f64,
];

pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 += 0x9e37_79b9_7f4a_7c15;
        let mixed = (self.0 ^ self.0 >> 30) * 0xbf58_476d_1ce4_e5b9;
        let mixed = (mixed ^ mixed >> 27) * 0x94d0_49bb_1331_11eb;
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.next() % bound as u64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// 0 when there are none.
    pub fn among(&mut self, values: &[u64]) -> u64 {
        if values.len() == 0 {
            0
        } else {
            values[self.below(values.len())]
        }
    }

    pub fn near(&mut self, value: u64) -> u64 {
        value + [0, 0, 1, u64::MAX][self.below(4)]
    }
}

/// Each input has a mood of its own, since faults hide where values are alike: all tiny, or from few letters.
struct Choices {
    given: &'static [u64],
    position: usize,
    is_random: bool,
    random: Random,
    number_mood: usize,
    base: u64,
    text_mood: usize,
    usual_length: usize,
    may_be_long: bool,
    alphabet: [u64; 4],
    numbers: Vec<u64>,
    floats: Vec<u64>,
    texts: Vec<Vec<u64>>,
}

static mut CHOICES: Option<Choices> = None;
/// How deep inside other values the one being made is.
pub static mut DEPTH: usize = 0;

fn choices() -> &'static mut Choices {
    match unsafe { &mut CHOICES } {
        Some(choices) => choices,
        None => unreachable!(),
    }
}

pub fn begin(input: &Input) {
    let mut random = Random(input.seed);
    let choices = Choices {
        given: unsafe { &*(&input.tape[..] as *const [u64]) },
        position: 0,
        is_random: input.seed != 0,
        number_mood: random.below(10),
        base: if random.one_in(3) { 10 } else { 2 + random.below(15) as u64 },
        text_mood: random.below(8),
        usual_length: [2, 3, 4, 4, 6, 6, 10, 22][random.below(8)],
        may_be_long: random.one_in(24),
        alphabet: [
            character(&mut random),
            character(&mut random),
            character(&mut random),
            character(&mut random),
        ],
        random,
        numbers: Vec::new(),
        floats: Vec::new(),
        texts: Vec::new(),
    };
    unsafe { (CHOICES, DEPTH) = (Some(choices), 0) }
}

pub fn random() -> &'static mut Random {
    &mut choices().random
}

/// The next choice on the tape, or None when a random one is due.
fn given() -> Option<u64> {
    let choices = choices();
    choices.position += 1;
    if choices.position <= choices.given.len() {
        Some(choices.given[choices.position - 1])
    } else if choices.is_random && progress().tape.len < MOST_CHOICES / 2 {
        None
    } else {
        Some(0)
    }
}

fn keep(choice: u64) -> u64 {
    let tape = &mut progress().tape;
    if tape.len == MOST_CHOICES {
        crate::coverage::stop_as_slow()
    }
    tape.items[tape.len] = choice;
    tape.len += 1;
    choice
}

pub fn choose(bound: usize) -> usize {
    choose_or(bound, random().below(bound))
}

/// `fresh` is the choice, unless the tape has one.
pub fn choose_or(bound: usize, fresh: usize) -> usize {
    keep(match given() {
        Some(choice) => choice % bound as u64,
        None => fresh as u64,
    }) as usize
}

/// How long a list should be, if the tape does not say.
pub fn length() -> usize {
    let choices = choices();
    let (random, depth) = (&mut choices.random, unsafe { DEPTH });
    if choices.may_be_long && depth <= 1 && random.one_in(2) {
        choices.may_be_long = false;
        let named = random.among(&plan().numbers);
        let usual = random.among(&[32, 64, 100, 128, 256, 256, 300, 300]);
        let length = if named > 8 && named <= 1100 && random.one_in(2) { named } else { usual };
        return random.near(length) as usize;
    }
    let named = random.among(&plan().numbers) as usize;
    if named <= 80 && depth <= 1 && random.one_in(8) {
        return named + random.below(4);
    }
    random.below(1 + (choices.usual_length >> depth.saturating_sub(1).min(8)))
}

pub fn has_more(so_far: usize, length: usize) -> bool {
    // Just past the end of a given tape, a list may still grow.
    choose_or(2, (so_far < length) as usize) == 1
}

/// Sign-extended if `is_signed`.
pub fn integer(bits: u32, is_signed: bool) -> u64 {
    let raw = match given() {
        Some(choice) => choice,
        None => fresh_integer(bits, is_signed),
    };
    let unused = 64 - bits;
    let value = if is_signed { ((raw << unused) as i64 >> unused) as u64 } else { raw << unused >> unused };
    let size = if is_signed { (value as i64).unsigned_abs() } else { value };
    progress().summary.has_large_number |= size > LARGE;
    choices().numbers.push(value);
    keep(value)
}

fn fresh_integer(bits: u32, is_signed: bool) -> u64 {
    let choices = choices();
    let random = &mut choices.random;
    let most = u64::MAX >> (64 - bits + is_signed as u32);
    let kind = match choices.number_mood {
        0 => 0,
        1 => 1,
        2 | 3 => random.below(6),
        4 => 4 + random.below(10),
        POWERS | MULTIPLES => return related_integer(most, is_signed),
        _ => random.below(14),
    };
    let value = match kind {
        0 => random.below(4) as u64,
        1 => random.below(12) as u64,
        2 => random.below(70) as u64,
        3 => random.below(300) as u64,
        4 | 6 => {
            let named = random.among(&plan().numbers);
            random.near(named)
        }
        5 => {
            let earlier = random.among(&choices.numbers);
            return random.near(earlier);
        }
        7 | 8 => {
            return random.among(&[
                most,
                most,
                most - 1,
                most + 1,
                most + 1,
                most + 2,
                most / 2,
                most / 2 + 1,
                !0,
            ])
        }
        9 => {
            let power = 1 << random.below(bits as usize);
            random.near(power)
        }
        10 => {
            let power =
                random.among(&[10, 10, 10, 3, 5]).wrapping_pow(random.below(bits as usize / 3 + 1) as u32);
            random.near(power)
        }
        11 => return most - random.among(&choices.numbers) + random.below(3) as u64 - 1,
        12 => random.next() >> (63 - random.below(bits as usize)),
        _ => random.next(),
    };
    if is_signed && random.one_in(3) {
        0 - value
    } else {
        value
    }
}

/// Rounding goes wrong where a logarithm, a root or a quotient is exact, which unrelated numbers never are.
fn related_integer(most: u64, is_signed: bool) -> u64 {
    let choices = choices();
    let (random, base) = (&mut choices.random, choices.base);
    let mut value = base;
    if choices.number_mood == POWERS {
        for _ in 0..if random.one_in(3) { 0 } else { random.below(most.ilog(base) as usize) } {
            value *= base;
        }
    } else if !random.one_in(3) {
        let factor = match random.below(3) {
            0 => random.among(&choices.numbers),
            1 => random.below(100) as u64,
            _ => random.next() >> random.below(64) & most / base,
        };
        value = factor * if random.one_in(4) { factor } else { base };
    }
    value = if random.one_in(4) { random.near(value) } else { value };
    if is_signed && random.one_in(4) {
        0 - value
    } else {
        value
    }
}

pub fn float() -> f64 {
    let bits = match given() {
        Some(choice) => choice,
        None => fresh_float().to_bits(),
    };
    let value = f64::from_bits(keep(bits));
    progress().summary.has_large_number |=
        !(value.abs() <= LARGE as f64) || (value != 0.0 && value.abs() < 1e-3);
    choices().floats.push(bits);
    // A NaN's sign and payload are no part of what a program promises.
    if value.is_nan() {
        f64::NAN
    } else {
        value
    }
}

fn fresh_float() -> f64 {
    let choices = choices();
    let random = &mut choices.random;
    if choices.number_mood >= POWERS {
        let whole = related_integer(1 << 40, true) as i64 as f64;
        return whole / [1.0, 1.0, 10.0, choices.base as f64][random.below(4)];
    }
    match if choices.number_mood < 2 { random.below(2) } else { random.below(10) } {
        0 => random.below(7) as f64 - 2.0,
        1 => (random.below(2001) as f64 - 500.0) / [2.0, 10.0, 100.0, 1000.0][random.below(4)],
        2 | 3 | 4 => FLOATS[random.below(FLOATS.len())],
        5 | 6 => {
            let named = random.among(&plan().floats);
            // The second step is the smallest that an f32 can take.
            let near = named + random.among(&[0, 0, 0, 1, !0, 1 << 29, 0 - (1 << 29)]);
            f64::from_bits(near ^ (random.one_in(4) as u64) << 63)
        }
        7 => f64::from_bits(random.among(&choices.floats)),
        8 => fresh_integer(32, true) as i32 as f64,
        _ => f64::from_bits(random.next()),
    }
}

pub fn character(random: &mut Random) -> u64 {
    let code = match random.below(8) {
        0 | 1 | 2 if plan().words.len() > 0 => {
            let word = &plan().words[random.below(plan().words.len())];
            let named = random.among(word);
            if random.one_in(4) {
                random.near(named)
            } else {
                named
            }
        }
        3 => 32 + random.below(95) as u64,
        4 if random.one_in(4) => random.below(0x500) as u64,
        _ => CHARACTERS[random.below(CHARACTERS.len())] as u64,
    };
    if code < 4 {
        NUL + code
    } else {
        code
    }
}

pub fn as_char(code: u64) -> char {
    let code = if code < 4 { 'a' as u64 + code.saturating_sub(1) } else { code % NUL };
    char::from_u32(code as u32).unwrap_or('a')
}

pub fn one_character() -> char {
    as_char(keep(match given() {
        Some(code) => code,
        None => character(random()),
    }))
}

/// The codes of a text's characters, or its bytes.
pub fn text(as_bytes: bool) -> Vec<u64> {
    let mut codes = Vec::new();
    loop {
        match given() {
            Some(0) => break,
            Some(code) => codes.push(keep(code)),
            None => {
                for &code in &fresh_text(as_bytes)[..] {
                    codes.push(keep(if code == 0 { NUL } else { code }));
                }
                break;
            }
        }
    }
    keep(0);
    choices().texts.push(codes.clone());
    codes
}

fn fresh_text(as_bytes: bool) -> Vec<u64> {
    let (choices, random, words) = (choices(), random(), &plan().words);
    let mut codes = Vec::new();
    if choices.texts.len() > 0 && random.one_in(3) {
        codes = choices.texts[random.below(choices.texts.len())].clone();
        match random.below(6) {
            0 => codes.truncate(random.below(codes.len() + 1)),
            1 => codes.push(character(random)),
            2 if codes.len() > 0 => {
                let at = random.below(codes.len());
                codes[at] = if random.one_in(2) { codes[at] ^ 0x20 } else { character(random) };
            }
            _ => {}
        }
        return codes;
    }
    if words.len() > 0 && random.one_in(6) {
        return fields(words);
    }
    let mood = if random.one_in(4) { random.below(8) } else { choices.text_mood };
    let pieces = if mood < 2 && random.one_in(2) { 1 } else { length() };
    for _ in 0..pieces {
        let kind = match mood {
            0 => 0,
            1 => 1,
            2 | 3 => 2,
            4 => 3,
            5 if as_bytes => 7,
            _ => random.below(7),
        };
        match kind {
            0 if words.len() > 0 => codes.extend_from_slice(&words[random.below(words.len())]),
            1 => push_text(&format!("{}", fresh_integer(64, true) as i64), &mut codes),
            2 => codes.push(random.among(&choices.alphabet)),
            3 => codes.push('0' as u64 + random.below(10) as u64),
            4 => push_text(FRAGMENTS[random.below(FRAGMENTS.len())], &mut codes),
            7 => codes.push(fresh_integer(8, false) & 0xff),
            _ => codes.push(character(random)),
        }
    }
    if as_bytes && mood != 5 && random.one_in(2) {
        let mut encoded = Vec::new();
        for &code in &codes[..] {
            for &byte in as_char(code).encode_utf8(&mut [0; 4]).as_bytes() {
                encoded.push(byte as u64);
            }
        }
        return encoded;
    }
    codes
}

/// Numbers or words with the code's own words between them, as a parser expects.
fn fields(words: &[Vec<u64>]) -> Vec<u64> {
    let (random, mut codes) = (random(), Vec::new());
    let (mut separator, has_letters) = (random.below(words.len()), random.one_in(2));
    for index in 0..2 + random.below(4) {
        if index > 0 || random.one_in(8) {
            codes.extend_from_slice(&words[separator]);
        }
        separator = if random.one_in(4) { random.below(words.len()) } else { separator };
        match if has_letters { random.below(4) } else { 0 } {
            0 => push_text(&fresh_integer(16, false).to_string(), &mut codes),
            1 => codes.extend_from_slice(&words[random.below(words.len())]),
            2 => codes.push(1 + random.below(3) as u64),
            _ => codes.push(character(random)),
        }
    }
    codes
}

fn push_text(text: &str, codes: &mut Vec<u64>) {
    for character in text.chars() {
        codes.push(character as u64);
    }
}
