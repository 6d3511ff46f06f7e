//! A worker for each side, and what their two records say together.

use crate::plan::plan;
use crate::record::{write_batch, Ending, Input, Manner, Record};
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

/// What an input and a fork cost, in steps.
const INPUT_COST: u64 = 2500;
const FORK_COST: u64 = 20_000;

pub struct Pair {
    workers: [Worker; 2],
    /// The steps taken so far. The search is limited by these and not by time, so that it can be repeated.
    pub spent: u64,
}

struct Worker {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    fn start(program: &str) -> Worker {
        let mut command = Command::new(program);
        let mut process =
            command.env("REOX_WORKER", "1").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Worker { replies: BufReader::with_capacity(1 << 16, process.stdout.take().unwrap()), process }
    }
}

impl Pair {
    pub fn start() -> Pair {
        Pair { workers: [Worker::start(&plan().programs[0]), Worker::start(&plan().programs[1])], spent: 0 }
    }

    pub fn run(&mut self, mut manner: Manner, inputs: &[Input]) -> Vec<Runs> {
        manner.is_isolated |= plan().keeps_state;
        let mut request = Vec::new();
        write_batch(manner, inputs, &mut request);
        for worker in &mut self.workers[..] {
            worker.process.stdin.as_mut().unwrap().write_all(&request).unwrap();
        }
        let mut all = Vec::new();
        self.spent += FORK_COST;
        for _ in inputs {
            let runs = Runs {
                old: Record::read(&mut self.workers[0].replies),
                new: Record::read(&mut self.workers[1].replies),
            };
            let forked = manner.is_isolated || runs.old.summary.ending as u8 > Ending::Panicked as u8;
            self.spent += INPUT_COST + FORK_COST * forked as u64 + 40 * runs.old.tape.len() as u64;
            self.spent +=
                (runs.old.summary.steps + runs.new.summary.steps) / 2 + 2 * runs.old.text.len() as u64;
            for record in [&runs.old, &runs.new] {
                // A timer stopped it, which takes long.
                let is_stopped = record.summary.ending == Ending::Slow && record.summary.steps < manner.fuel;
                self.spent += is_stopped as u64 * manner.fuel * 10;
            }
            all.push(runs);
        }
        all
    }

    pub fn run_one(&mut self, manner: Manner, tape: &[u64]) -> Runs {
        self.run(manner, &[Input { seed: 0, tape: tape.to_vec() }]).remove(0)
    }
}

pub struct Runs {
    pub old: Record,
    pub new: Record,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Same,
    /// Only private state differs.
    HiddenDifference,
    Different,
    /// One side ended, and the other ran out of steps or memory.
    Lopsided,
    Unfinished,
}

impl Runs {
    pub fn endings(&self) -> (Ending, Ending) {
        (self.old.summary.ending, self.new.summary.ending)
    }

    pub fn relation(&self) -> Relation {
        match (is_cut_short(&self.old), is_cut_short(&self.new)) {
            (true, true) => Relation::Unfinished,
            (true, false) | (false, true) => Relation::Lopsided,
            _ if self.old.text != self.new.text || self.old.summary.ending != self.new.summary.ending => {
                Relation::Different
            }
            _ if self.old.hidden != self.new.hidden => Relation::HiddenDifference,
            _ => Relation::Same,
        }
    }

    /// The side that went further drew more choices.
    pub fn tape(&self) -> &[u64] {
        if self.new.tape.len() > self.old.tape.len() {
            &self.new.tape
        } else {
            &self.old.tape
        }
    }
}

pub fn is_cut_short(record: &Record) -> bool {
    record.summary.ending == Ending::Slow || record.summary.ending == Ending::OutOfMemory
}
