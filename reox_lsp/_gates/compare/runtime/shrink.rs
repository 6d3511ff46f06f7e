//! Finds a simpler tape on which the two sides relate in the same way.

use crate::mutation::replace;
use crate::pair::{Pair, Runs};
use crate::record::{Input, Manner};

const BATCH: usize = 12;
const MOST_ROUNDS: usize = 5;
const MOST_TRIES_PER_CHOICE: usize = 40;
pub const EFFORT: u64 = 60_000_000;

struct Shrinker<'a> {
    pair: &'a mut Pair,
    manner: Manner,
    model: &'a Runs,
    best: Vec<u64>,
    limit: u64,
}

pub fn shrunk(pair: &mut Pair, manner: Manner, model: &Runs) -> Vec<u64> {
    let mut shrinker =
        Shrinker { limit: pair.spent + EFFORT, pair, manner, model, best: model.tape().to_vec() };
    let mut rounds = 0;
    while rounds < MOST_ROUNDS && shrinker.sweep() | shrinker.delete_runs() | shrinker.lower_choices() {
        rounds += 1;
    }
    shrinker.best
}

impl Shrinker<'_> {
    /// Treats all choices of one kind at once. An input may have to stay long, or two values equal.
    fn sweep(&mut self) -> bool {
        let mut has_shrunk =
            self.adopt(&[self.mapped(&|choice| Some(if choice > 1 { 0 } else { choice }))]).is_some();
        let (mut at, mut seen) = (0, Vec::new());
        while at < self.best.len() && seen.len() < BATCH && self.pair.spent < self.limit {
            let value = self.best[at];
            if value != 0 && !seen.contains(&value) {
                seen.push(value);
                let with = |other: Option<u64>| {
                    self.mapped(&|choice| if choice == value { other } else { Some(choice) })
                };
                has_shrunk |= self.adopt(&[with(None), with(Some(0)), with(Some(1))]).is_some();
            }
            at += 1;
        }
        has_shrunk
    }

    fn mapped(&self, replacement: &dyn Fn(u64) -> Option<u64>) -> Input {
        let mut tape = Vec::new();
        for &choice in &self.best[..] {
            if let Some(kept) = replacement(choice) {
                tape.push(kept);
            }
        }
        Input { seed: 0, tape }
    }

    fn delete_runs(&mut self) -> bool {
        let (mut size, mut has_shrunk) = (self.best.len(), false);
        while size > 0 {
            let (mut start, stride) = (0, if size > 4 { size / 2 } else { 1 });
            while start + size <= self.best.len() && self.pair.spent < self.limit {
                let (mut candidates, first) = (Vec::new(), start);
                while candidates.len() < BATCH && start + size <= self.best.len() {
                    candidates.push(self.with(start, start + size, &[]));
                    start += stride;
                }
                if let Some(index) = self.adopt(&candidates) {
                    (start, has_shrunk) = (first + index * stride, true);
                }
            }
            size = if size > 4 { (size / 2).max(4) } else { size - 1 };
        }
        has_shrunk
    }

    fn lower_choices(&mut self) -> bool {
        let (mut at, mut tries, mut has_shrunk) = (0, 0, false);
        while at < self.best.len() && self.pair.spent < self.limit {
            let value = self.best[at];
            let (size, sign) = if (value as i64) < 0 { (0 - value, !0) } else { (value, 1) };
            let mut candidates = Vec::new();
            let simple = [0, 1, 2, 3, 'a' as u64, size, 1f64.to_bits()];
            let nearer =
                [size >> 16, size >> 4, size / 2, size - size / 4, size - size / 16, size - size / 256];
            for index in 0..=simple.len() + nearer.len() {
                let lower = match index.checked_sub(simple.len()) {
                    None => simple[index],
                    Some(index) if index < nearer.len() => nearer[index] * sign,
                    // Step by step is hopeless for a large number, and for the bits of a float.
                    Some(_) => {
                        if size < 1 << 12 {
                            value - sign
                        } else {
                            value
                        }
                    }
                };
                if weight(lower) < weight(value) {
                    candidates.push(self.with(at, at + 1, &[lower]));
                }
            }
            tries += 1;
            let is_lower = self.adopt(&candidates).is_some();
            has_shrunk |= is_lower;
            if !is_lower || tries == MOST_TRIES_PER_CHOICE {
                (at, tries) = (at + 1, 0);
            }
        }
        has_shrunk
    }

    fn with(&self, start: usize, end: usize, choices: &[u64]) -> Input {
        let mut tape = self.best.clone();
        replace(&mut tape, start, end, choices);
        Input { seed: 0, tape }
    }

    fn adopt(&mut self, candidates: &[Input]) -> Option<usize> {
        if candidates.is_empty() {
            return None;
        }
        let all = self.pair.run(self.manner, candidates);
        for index in 0..all.len() {
            let runs = &all[index];
            let is_alike = runs.relation() == self.model.relation() && runs.endings() == self.model.endings();
            if is_alike && is_simpler(runs.tape(), &self.best) {
                self.best = runs.tape().to_vec();
                return Some(index);
            }
        }
        None
    }
}

fn weight(choice: u64) -> u128 {
    2 * (choice as i64).unsigned_abs() as u128 + ((choice as i64) < 0) as u128
}

fn is_simpler(tape: &[u64], than: &[u64]) -> bool {
    if tape.len() != than.len() {
        return tape.len() < than.len();
    }
    for index in 0..tape.len() {
        if tape[index] != than[index] {
            return weight(tape[index]) < weight(than[index]);
        }
    }
    false
}
