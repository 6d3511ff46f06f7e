//! Looks for an input on which the two sides differ, and prints what it found as lines of a key and a value.

use crate::choices::Random;
use crate::mutation::{mutated, Specimen};
use crate::pair::{is_cut_short, Pair, Relation, Runs};
use crate::plan::plan;
use crate::record::{Ending, Input, Manner, Record};
use crate::shrink::shrunk;

const BATCH: usize = 96;
const FUEL: u64 = 200_000;
const USUAL: Manner = Manner { fuel: FUEL, salt: 0, is_isolated: false, describes: false };
const PATIENT: Manner = Manner { fuel: FUEL * 30, ..USUAL };
const MOST_PATIENT: Manner = Manner { fuel: FUEL * 300, ..USUAL };
/// While probes seldom fire, private state differs or new code turns up, the effort grows up to this factor.
const PERSISTENCE: u64 = 5;
/// An order that hashing picks is the same this many times by a chance of one in millions.
const REPEATS: usize = 24;
const SMALL_TAPE: usize = 16;
const MOST_THOROUGH_LOOKS: usize = 10;
/// Reaching the changed code once says little, so the search goes on for this many visits.
const FEWEST_HITS: u64 = 200;
const FEWEST_INPUTS: u64 = 600;
const HOPELESS_AFTER: u64 = 600;

struct Search {
    pair: Pair,
    random: Random,
    corpus: Vec<Specimen>,
    /// Which of them reached a wanted probe that seldom fires, and how often each wanted probe has fired.
    favourites: Vec<usize>,
    hits: [Vec<u64>; 2],
    last_novelty: u64,
    inputs: u64,
    entered: u64,
    agreed: u64,
    /// For each side, the probes that fired in runs that returned, and in those that ended otherwise.
    fired: [[Vec<u64>; 2]; 2],
    /// How often a lopsided run was looked into, by the two endings.
    inquiries: [[u8; 7]; 7],
    thorough_looks: usize,
    has_hidden_difference: bool,
    reported: Vec<&'static str>,
}

pub fn run() {
    let mut search = Search {
        pair: Pair::start(),
        random: Random(1),
        corpus: Vec::new(),
        favourites: Vec::new(),
        hits: [vec![0; plan().wanted[0].len()], vec![0; plan().wanted[1].len()]],
        last_novelty: 0,
        inputs: 0,
        entered: 0,
        agreed: 0,
        fired: [[Vec::new(), Vec::new()], [Vec::new(), Vec::new()]],
        inquiries: [[0; 7]; 7],
        thorough_looks: 0,
        has_hidden_difference: false,
        reported: Vec::new(),
    };
    while search.should_go_on() {
        search.try_batch();
    }
    println!("inputs {}\nentered {}\nagreed {}", search.inputs, search.entered, search.agreed);
    for (side, name) in [(0, "old"), (1, "new")] {
        println!(
            "returned-{} {:?}\nstopped-{} {:?}",
            name, search.fired[side][0], name, search.fired[side][1]
        );
    }
    finish()
}

fn finish() -> ! {
    println!("finished ");
    std::process::exit(0)
}

impl Search {
    fn should_go_on(&self) -> bool {
        let (spent, effort) = (self.pair.spent, plan().effort);
        if spent >= effort * PERSISTENCE || (self.inputs >= HOPELESS_AFTER && self.entered == 0) {
            return false;
        }
        // With no choices to make, there is one input.
        if self.inputs > 0 && self.corpus.len() == 1 && self.corpus[0].tape.is_empty() {
            return false;
        }
        let is_young =
            spent < effort || self.inputs < FEWEST_INPUTS || spent < self.last_novelty + effort / 2;
        is_young
            || self.has_hidden_difference
            || self.hits[0].iter().chain(&self.hits[1]).any(|&hits| hits < FEWEST_HITS)
    }

    /// Whether the run reached changed code that few others have.
    fn tally(&mut self, runs: &Runs) -> bool {
        let mut is_rare = false;
        for (side, record) in [(0, &runs.old), (1, &runs.new)] {
            for number in &record.probes[..] {
                if let Ok(index) = plan().wanted[side].binary_search(number) {
                    self.hits[side][index] += (record.summary.ending != Ending::Panicked) as u64;
                    is_rare |= self.hits[side][index] * 8 < self.inputs;
                }
            }
        }
        is_rare
    }

    fn try_batch(&mut self) {
        let (random, corpus) = (&mut self.random, &self.corpus);
        let mut inputs = Vec::new();
        for _ in 0..if self.inputs == 0 { BATCH / 4 } else { BATCH } {
            if corpus.is_empty() || random.one_in(if self.inputs < 2000 { 2 } else { 3 }) {
                inputs.push(Input { seed: random.next() | 1, tape: Vec::new() });
            } else {
                // The later ones got further, and the shorter ones are quicker.
                let (one, other) = (random.below(corpus.len()), random.below(corpus.len()));
                let is_better = if random.one_in(2) {
                    one > other
                } else {
                    corpus[one].tape.len() < corpus[other].tape.len()
                };
                let (chosen, other) = if is_better { (one, other) } else { (other, one) };
                let is_focused = !self.favourites.is_empty() && random.one_in(2);
                let chosen =
                    if is_focused { self.favourites[random.below(self.favourites.len())] } else { chosen };
                inputs.push(mutated(&corpus[chosen], &corpus[other], random));
            }
        }
        // The first batch is described, which shows whether the two sides take the same types.
        let manner = Manner { describes: self.inputs == 0, ..USUAL };
        for runs in &self.pair.run(manner, &inputs)[..] {
            self.inputs += 1;
            self.entered += runs.old.summary.ran_target as u64;
            self.weigh(runs, manner);
        }
    }

    fn weigh(&mut self, runs: &Runs, manner: Manner) {
        let (old, new, relation) = (&runs.old.summary, &runs.new.summary, runs.relation());
        // Such an input breaks a precondition, so the new code may do anything with it.
        if plan().is_given && old.ending == Ending::Crashed {
            self.report("crashed", b"");
            finish()
        }
        let is_first_hidden = relation == Relation::HiddenDifference && !self.has_hidden_difference;
        let is_rare = self.tally(runs);
        if (old.is_novel || new.is_novel || is_first_hidden)
            && relation != Relation::Unfinished
            && relation != Relation::Lopsided
        {
            if is_rare {
                self.favourites.push(self.corpus.len());
            }
            self.corpus.push(Specimen { tape: runs.tape().to_vec(), operands: [old.operands, new.operands] });
            self.last_novelty = self.pair.spent;
        }
        match relation {
            Relation::Same => self.count(runs),
            Relation::Different => self.examine(runs, manner),
            Relation::Lopsided => self.inquire(runs),
            Relation::Unfinished => self.report("unfinished", b""),
            Relation::HiddenDifference => {
                if !self.has_hidden_difference
                    && self.steadiness(runs.tape(), manner, true) == Steadiness::Differs
                {
                    self.has_hidden_difference = true;
                    self.report("hidden-difference", b"");
                }
            }
        }
    }

    fn count(&mut self, runs: &Runs) {
        let (old, new) = (&runs.old.summary, &runs.new.summary);
        for record in [&runs.old, &runs.new] {
            if record.summary.is_opaque {
                return self.report("opaque", &record.note);
            }
        }
        if old.overflowed || new.overflowed {
            self.report(if old.overflowed == new.overflowed { "overflow" } else { "overflow-differs" }, b"");
        }
        match old.ending {
            Ending::GaveUp => return self.report("gave-up", &runs.old.note),
            Ending::Crashed => return self.report("crashed", b""),
            Ending::Panicked => self.report("panicked", b""),
            _ => self.agreed += old.ran_target as u64,
        }
        for (side, record) in [(0, &runs.old), (1, &runs.new)] {
            let fired = &mut self.fired[side][(old.ending == Ending::Panicked) as usize];
            for number in &record.probes[..] {
                if let Err(at) = fired.binary_search(number) {
                    fired.insert(at, *number);
                }
            }
        }
    }

    /// Ends the search, unless the difference is one that the old code has with itself.
    fn examine(&mut self, runs: &Runs, manner: Manner) {
        match self.steadiness(runs.tape(), manner, false) {
            Steadiness::Differs => {}
            Steadiness::Agrees => return self.report("unrepeatable", b""),
            Steadiness::VariesAlike => return,
            Steadiness::Varies => return self.report("nondeterministic", b""),
        }
        let simplest = shrunk(&mut self.pair, manner, runs);
        let is_steady = self.steadiness(&simplest, manner, false) == Steadiness::Differs;
        self.conclude(if is_steady { &simplest } else { runs.tape() }, manner);
    }

    fn conclude(&mut self, tape: &[u64], manner: Manner) {
        // New processes have new addresses, which a result might depend on.
        let mut fresh = Pair::start();
        for salt in 0..REPEATS as u64 {
            let manner = Manner { describes: true, salt, ..manner };
            let runs = fresh.run_one(manner, tape);
            if runs.relation() == Relation::Same {
                continue;
            }
            let is_repeated = is_cut_short(&runs.old) || runs.relation() == Relation::Lopsided || {
                is_same_bag(&self.pair.run_one(manner, tape).old.text, &runs.old.text)
            };
            if !is_repeated {
                break;
            }
            for (name, record) in [("old", &runs.old), ("new", &runs.new)] {
                let ending = if is_cut_short(record) { "\x1eh" } else { "" };
                println!("transcript-{} {}{}", name, one_line(&record.text), ending);
            }
            finish()
        }
        self.report("nondeterministic", b"")
    }

    /// Runs old against old, with other hash seeds each time.
    fn steadiness(&mut self, tape: &[u64], manner: Manner, of_hidden: bool) -> Steadiness {
        let seen = |record: &Record| if of_hidden { record.hidden.clone() } else { record.text.clone() };
        // On a small input, all that the old code can do is soon seen, and the new code must keep to it.
        let is_thorough = tape.len() <= SMALL_TAPE && self.thorough_looks < MOST_THOROUGH_LOOKS;
        let (mut olds, mut news): (Vec<Vec<u8>>, Vec<Vec<u8>>) = (Vec::new(), Vec::new());
        let (mut is_steady, mut is_steady_bag, mut differs, mut differs_as_bag) = (true, true, false, false);
        for salt in 1..=if manner.fuel > FUEL { 2 } else { REPEATS as u64 } {
            let runs = self.pair.run_one(Manner { salt: salt << 32, ..manner }, tape);
            olds.push(seen(&runs.old));
            news.push(seen(&runs.new));
            let (first, old, new) = (&olds[0], &olds[olds.len() - 1], &news[news.len() - 1]);
            is_steady &= old == first;
            is_steady_bag &= is_same_bag(old, first);
            differs |= new != first || runs.old.summary.ending != runs.new.summary.ending;
            differs_as_bag |= !is_same_bag(new, first);
            if !is_steady && is_steady_bag && !differs_as_bag && !is_thorough {
                return Steadiness::VariesAlike;
            }
        }
        if is_steady {
            return if differs { Steadiness::Differs } else { Steadiness::Agrees };
        }
        let (mut shared, mut distinct) = (0, 0);
        for index in 0..olds.len() {
            shared += olds.contains(&news[index]) as usize;
            distinct += !olds[..index].contains(&olds[index]) as usize;
        }
        if (is_steady_bag && differs_as_bag) || (olds.len() == REPEATS && distinct <= 3 && shared == 0) {
            return Steadiness::Differs;
        }
        self.thorough_looks += is_thorough as usize;
        if is_steady_bag || shared * 3 >= news.len() {
            Steadiness::VariesAlike
        } else {
            Steadiness::Varies
        }
    }

    /// One side was cut short. It may only be slower, so it gets more time on the simplest such input.
    fn inquire(&mut self, runs: &Runs) {
        let is_new_cut = is_cut_short(&runs.new);
        let (ended, cut) = if is_new_cut { (&runs.old, &runs.new) } else { (&runs.new, &runs.old) };
        if cut.summary.ending == Ending::OutOfMemory {
            let is_telling = is_new_cut && ended.summary.ending == Ending::Returned;
            return self.report(if is_telling { "out-of-memory" } else { "unfinished" }, b"");
        }
        let (old, new) = runs.endings();
        let inquiries = &mut self.inquiries[old as usize][new as usize];
        *inquiries = inquiries.saturating_add(1);
        let (inquiries, is_heavy) = (*inquiries, ended.summary.steps > FUEL / 20);
        if inquiries > 3 && (is_heavy || !is_new_cut || self.reported.contains(&"slow")) {
            return self.report("unfinished", b"");
        }
        let mut again = self.pair.run_one(PATIENT, runs.tape());
        let (mut manner, mut is_simplest) = (PATIENT, false);
        let has_crashed = again.endings().0 == Ending::Crashed || again.endings().1 == Ending::Crashed;
        if (again.relation() == Relation::Lopsided || has_crashed) && inquiries <= 3 {
            let spent = self.pair.spent;
            let simplest = shrunk(&mut self.pair, USUAL, runs);
            is_simplest = self.pair.spent < spent + crate::shrink::EFFORT;
            (again, manner) = (self.pair.run_one(MOST_PATIENT, &simplest), MOST_PATIENT);
            self.pair.spent = spent + plan().effort / 4;
            // The simplest one only shows that it is slower. This one is still unexplained.
            if is_new_cut && again.relation() == Relation::Same && !is_heavy {
                self.report("slow", b"");
            }
        }
        let is_large = again.old.summary.has_large_number || again.new.summary.has_large_number;
        let (old, new) = again.endings();
        match again.relation() {
            // With a large number, a recursion that would end can use up the stack.
            Relation::Different if is_large && old == Ending::Crashed => self.report("unfinished", b""),
            Relation::Different if is_large && new == Ending::Crashed => self.report("slow", b""),
            Relation::Different if manner.fuel == PATIENT.fuel && again.old.summary.steps < FUEL => {
                self.examine(&again, manner)
            }
            Relation::Different => {
                if self.steadiness(again.tape(), manner, false) == Steadiness::Differs {
                    self.conclude(again.tape(), manner)
                }
                self.report("nondeterministic", b"")
            }
            Relation::Lopsided if is_simplest && !is_large => self.conclude(again.tape(), PATIENT),
            Relation::Lopsided => {
                // A closed form answers at once where a loop takes too long. A panic there is suspect.
                let is_excused = new == Ending::Returned || again.new.summary.wanted_too_much_memory;
                self.report(if is_new_cut || !is_excused { "slow" } else { "unfinished" }, b"")
            }
            Relation::HiddenDifference => self.report("hidden-difference", b""),
            Relation::Same | Relation::Unfinished => {}
        }
    }

    fn report(&mut self, key: &'static str, value: &[u8]) {
        if !self.reported.contains(&key) {
            self.reported.push(key);
            println!("{} {}", key, one_line(value));
        }
    }
}

#[derive(PartialEq)]
enum Steadiness {
    Differs,
    Agrees,
    /// The old code varies, and the new code stays within that.
    VariesAlike,
    Varies,
}

/// Whether two texts have the same words, in any order.
fn is_same_bag(one: &[u8], other: &[u8]) -> bool {
    one == other || bag(one) == bag(other)
}

fn bag(text: &[u8]) -> u64 {
    let (mut sum, mut word) = (0, 0);
    for &byte in text {
        if byte.is_ascii_alphanumeric() || byte >= 0x80 {
            word = word * 131 + byte as u64;
        } else {
            sum += Random(word).next() + Random(!(byte as u64)).next();
            word = 0;
        }
    }
    sum + Random(word).next()
}

fn one_line(text: &[u8]) -> String {
    String::from_utf8_lossy(text).replace('\n', " ")
}
