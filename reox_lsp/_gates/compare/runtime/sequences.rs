//! Calls the target, and builds the crate's own values from a constructor and a sequence of steps.

use crate::call::*;
use crate::choices::{self, choose, choose_or, has_more, DEPTH};
use crate::coverage::COUNTS_PROBES;
use crate::parts::{kind, part, take, Kind, Part, Role, NOTHING};
use crate::plan::plan;
use crate::record::{progress, Ending};
use crate::transcript::{
    self, entry, put, say_formatted, DESCRIBES, IS_HIDDEN, MUST_SEE, MUST_SEE_CELLS, SAID,
};
use std::any::type_name;

/// Past this depth values are made as simply as they can be, and at three times it not at all.
const USUAL_DEPTH: usize = 4;
const CONSTRUCTOR_TRIES: usize = 4;

/// Runs the target on one input.
pub(crate) fn drive() {
    unsafe {
        WATCHES.set_len(0);
        (VARIABLES, ARGUMENT) = (0, "");
    }
    crate::stand_ins::begin();
    crate::buffers::forget();
    crate::given::forget();
    let peers = &plan().peers;
    let (mut calls, length) = (0, if peers.is_empty() { 0 } else { choices::length() });
    while !peers.is_empty() && has_more(calls, length) {
        exercise(part(peers[choose(peers.len())]));
        calls += 1;
    }
    exercise(part(plan().target));
    unsafe { MUST_SEE = true };
    show_watches(0);
    for &id in &plan().statics[..] {
        entry(b'a');
        (part(id).run)(NOTHING);
    }
}

fn exercise(target: &'static Part) {
    if target.role == Role::Function {
        call(target, NOTHING, 0);
        return;
    }
    let kind = kind(target.owner, target.size).unwrap();
    let (value, variable) = if target.role.is_constructor() {
        (call(target, NOTHING, 0), unsafe { CONSTRUCTED })
    } else {
        construct(kind)
    };
    if value.is_null() {
        return;
    }
    let is_target = target.id == plan().target;
    match target.role {
        Role::Step => _ = call(target, value, variable),
        Role::Finisher => {
            call(target, value, variable);
            return;
        }
        Role::Destructor => progress().summary.ran_target |= is_target,
        _ => {}
    }
    if target.role != Role::Destructor {
        take_steps(kind, value, variable);
    }
    if let Some(fields) = kind.fields {
        unsafe {
            (IS_HIDDEN, MUST_SEE, MUST_SEE_CELLS) = (!fields.is_open, is_target && TARGET_WRITES, is_target)
        };
        entry(b'a');
        put("the value\t");
        (fields.run)(value);
        unsafe { (IS_HIDDEN, MUST_SEE, MUST_SEE_CELLS) = (false, false, false) };
    }
    let finisher = if target.role == Role::Destructor { 0 } else { choose(kind.finishers.len() + 1) };
    if finisher > 0 {
        call(kind.finishers[finisher - 1], value, variable);
    } else {
        entry(b'c');
        if unsafe { DESCRIBES } {
            transcript::put_formatted(format_args!("drop(v{})", variable));
        }
        unsafe {
            (COUNTS_PROBES, MUST_SEE) = (is_target && target.role == Role::Destructor, is_target);
            (target.free)(value);
            (COUNTS_PROBES, MUST_SEE) = (false, false);
        }
    }
}

fn call(part: &Part, receiver: *mut u8, variable: usize) -> *mut u8 {
    unsafe {
        let outer = (RUNNING, RECEIVER, COUNTS_PROBES, MUST_SEE, ARGUMENT);
        (RUNNING, RECEIVER, COUNTS_PROBES, MUST_SEE) = (part.id, variable, false, false);
        let made = (part.run)(receiver);
        (RUNNING, RECEIVER, COUNTS_PROBES, MUST_SEE, ARGUMENT) = outer;
        made
    }
}

/// A value and the number of its variable, which is 0 for a literal.
fn construct(kind: &Kind) -> (*mut u8, usize) {
    let depth = unsafe { DEPTH };
    if kind.makers.is_empty() || depth > 3 * USUAL_DEPTH {
        give_up(kind.name)
    }
    for _ in 0..CONSTRUCTOR_TRIES {
        let choices = if depth >= USUAL_DEPTH && kind.leaves > 0 { kind.leaves } else { kind.makers.len() };
        let maker = kind.makers[choose(choices)];
        unsafe { DEPTH += 1 };
        let value = attempt(maker, NOTHING, 0);
        unsafe { DEPTH = depth };
        if !value.is_null() {
            if !maker.role.is_constructor() {
                return (value, 0);
            }
            let variable = unsafe { CONSTRUCTED };
            take_steps(kind, value, variable);
            return (value, variable);
        }
    }
    give_up(kind.name)
}

/// Some sequences use only a few of the steps, or a value would never fill up or run dry.
fn take_steps(kind: &Kind, value: *mut u8, variable: usize) {
    if kind.steps.is_empty() {
        return;
    }
    let (random, count) = (choices::random(), kind.steps.len());
    let length = choices::length() * if unsafe { DEPTH } == 0 && random.one_in(4) { 2 } else { 1 };
    let (favourite, loyalty) = (random.below(count), random.below(5));
    unsafe { DEPTH += 1 };
    let mut taken = 0;
    loop {
        let fresh = if random.below(4) < loyalty { favourite } else { random.below(count) };
        match choose_or(count + 1, if taken < length { fresh + 1 } else { 0 }) {
            0 => break,
            step => attempt(kind.steps[step - 1], value, variable),
        };
        taken += 1;
    }
    unsafe { DEPTH -= 1 };
}

/// A part whose arguments cannot be made is passed over.
fn attempt(part: &Part, receiver: *mut u8, variable: usize) -> *mut u8 {
    unsafe {
        let (said, watches) = (SAID.len(), WATCHES.len());
        let outer = (RUNNING, RECEIVER, COUNTS_PROBES, MUST_SEE, ARGUMENT, DEPTH, CALLS_ENTERED);
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| call(part, receiver, variable))) {
            Ok(made) => made,
            Err(_) if progress().summary.ending == Ending::GaveUp && CALLS_ENTERED == outer.6 => {
                progress().summary.ending = Ending::Returned;
                (RUNNING, RECEIVER, COUNTS_PROBES, MUST_SEE, ARGUMENT, DEPTH, CALLS_ENTERED) = outer;
                SAID.truncate(said);
                WATCHES.set_len(watches.min(WATCHES.len()));
                NOTHING
            }
            Err(panic) => std::panic::resume_unwind(panic),
        }
    }
}

pub fn give_up(type_name: &str) -> ! {
    progress().summary.ending = Ending::GaveUp;
    if !progress().summary.is_opaque && progress().note.len == 0 {
        transcript::note(type_name);
    }
    std::panic::resume_unwind(Box::new(()))
}

pub fn make_own<T>() -> T {
    take(make_named(type_name::<T>(), std::mem::size_of::<T>()))
}

fn make_named(name: &str, size: usize) -> *mut u8 {
    let Some(kind) = kind(name, size) else { give_up(name) };
    let (value, variable) = construct(kind);
    if variable > 0 {
        say_formatted(format_args!("v{}", variable));
    }
    value
}

pub fn show_own<T>(value: &T) {
    show_named(type_name::<T>(), std::mem::size_of::<T>(), value as *const T as *mut u8)
}

fn show_named(name: &str, size: usize, value: *mut u8) {
    match kind(name, size) {
        Some(Kind { fields: Some(fields), .. }) => _ = (fields.run)(value),
        _ => transcript::opaque(name),
    }
}
