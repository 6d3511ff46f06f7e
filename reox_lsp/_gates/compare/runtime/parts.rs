//! The generated code comes in parts, each of which wraps one function or type. They meet only here,
//! by the names of their types, so one that does not compile or must not run can simply be left out.

use crate::choices::{self, choose, choose_or, has_more, DEPTH};
use crate::coverage::{self, COUNTS_PROBES};
use crate::plan::plan;
use crate::record::{progress, Ending};
use crate::transcript::{self, entry, put, say, say_formatted, DESCRIBES, IS_HIDDEN, MUST_SEE, SAID};
use std::any::type_name;

/// Past this depth values are made as simply as they can be, and at three times it not at all.
const USUAL_DEPTH: usize = 4;
const CONSTRUCTOR_TRIES: usize = 4;
pub const NOTHING: *mut u8 = std::ptr::null_mut();

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Function,
    /// These four return a boxed value or `NOTHING`. A leaf needs none of the crate's types.
    Constructor,
    LeafConstructor,
    Literal,
    LeafLiteral,
    /// These take a value: to use it, to use it up, and to show it.
    Step,
    Finisher,
    Fields,
    Destructor,
}

impl Role {
    fn is_constructor(self) -> bool {
        self == Role::Constructor || self == Role::LeafConstructor
    }
}

/// A function `is_open` when it may be called at any time, and fields when users can see them.
struct Part {
    id: u64,
    role: Role,
    is_open: bool,
    owner: &'static str,
    size: usize,
    run: fn(*mut u8) -> *mut u8,
    free: fn(*mut u8),
}

/// The parts of one type.
struct Kind {
    name: &'static str,
    size: usize,
    makers: Vec<&'static Part>,
    leaves: usize,
    steps: Vec<&'static Part>,
    finishers: Vec<&'static Part>,
    fields: Option<&'static Part>,
}

/// An argument that a call could change.
struct Watch {
    name: &'static str,
    show: Box<dyn Fn()>,
    is_shared: bool,
}

static mut PARTS: Vec<Part> = Vec::new();
static mut KINDS: Vec<Kind> = Vec::new();
static mut WATCHES: Vec<Watch> = Vec::new();
static mut ARGUMENT: &str = "";
static mut VARIABLES: usize = 0;
static mut CONSTRUCTED: usize = 0;
static mut RUNNING: u64 = u64::MAX;
static mut RECEIVER: usize = 0;
static mut CALLS_ENTERED: usize = 0;

pub fn register<T>(id: u64, role: Role, is_open: bool, run: fn(*mut u8) -> *mut u8) {
    add(Part { id, role, is_open, owner: type_name::<T>(), size: std::mem::size_of::<T>(), run, free: free::<T> })
}

pub fn free<T>(value: *mut u8) {
    drop(take::<T>(value))
}

fn add(part: Part) {
    unsafe { PARTS.push(part) }
}

fn part(id: u64) -> &'static Part {
    for part in unsafe { &PARTS[..] } {
        if part.id == id {
            return part;
        }
    }
    unsafe { crate::system::_exit(4) }
}

fn kind(name: &str, size: usize) -> Option<&'static mut Kind> {
    for kind in unsafe { &mut KINDS[..] } {
        if kind.size == size && kind.name == name {
            return Some(kind);
        }
    }
    None
}

pub(crate) fn arrange() {
    for &id in &plan().allowed[..] {
        let part = part(id);
        if kind(part.owner, part.size).is_none() {
            let (name, size) = (part.owner, part.size);
            let (makers, steps, finishers) = (Vec::new(), Vec::new(), Vec::new());
            unsafe { KINDS.push(Kind { name, size, makers, leaves: 0, steps, finishers, fields: None }) }
        }
        let kind = kind(part.owner, part.size).unwrap();
        match part.role {
            Role::Fields => kind.fields = Some(part),
            _ if !part.is_open => {}
            Role::LeafLiteral | Role::LeafConstructor => {
                kind.makers.insert(kind.leaves, part);
                kind.leaves += 1;
            }
            Role::Constructor | Role::Literal => kind.makers.push(part),
            Role::Step => kind.steps.push(part),
            Role::Finisher => kind.finishers.push(part),
            Role::Function | Role::Destructor => {}
        }
    }
}

/// Runs the target on one input.
pub(crate) fn drive() {
    unsafe {
        WATCHES.set_len(0);
        (VARIABLES, ARGUMENT) = (0, "");
    }
    crate::stand_ins::begin();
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
        Role::Step => drop(call(target, value, variable)),
        Role::Finisher => return drop(call(target, value, variable)),
        Role::Destructor => progress().summary.ran_target |= is_target,
        _ => {}
    }
    if target.role != Role::Destructor {
        take_steps(kind, value, variable);
    }
    if let Some(fields) = kind.fields {
        unsafe { (IS_HIDDEN, MUST_SEE) = (!fields.is_open, is_target && TARGET_WRITES) };
        entry(b'a');
        put("the value\t");
        (fields.run)(value);
        unsafe { (IS_HIDDEN, MUST_SEE) = (false, false) };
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

/// Whether the target can change its receiver. If it cannot, a field that cannot be shown hides nothing.
static mut TARGET_WRITES: bool = true;

pub fn reads_only() {
    unsafe { TARGET_WRITES &= RUNNING != plan().target }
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
        Some(Kind { fields: Some(fields), .. }) => drop((fields.run)(value)),
        _ => transcript::opaque(name),
    }
}

pub fn hand_over<T>(value: T) -> *mut u8 {
    Box::into_raw(Box::new(value)).cast()
}

pub fn take<T>(value: *mut u8) -> T {
    unsafe { *Box::from_raw(value.cast()) }
}

pub fn borrow<'a, T>(value: *mut u8) -> &'a mut T {
    unsafe { &mut *value.cast() }
}

pub(crate) fn watch(show: Box<dyn Fn() + '_>, is_shared: bool) {
    // What it shows was leaked, so it lives as long as need be.
    unsafe { WATCHES.push(Watch { name: ARGUMENT, show: std::mem::transmute(show), is_shared }) }
}

fn show_watches(from: usize) {
    let (mut index, must_see) = (from, unsafe { MUST_SEE });
    while index < unsafe { WATCHES.len() } {
        let watch = unsafe { &WATCHES[index] };
        entry(b'a');
        put("`");
        put(watch.name);
        put("`\t");
        (watch.show)();
        unsafe { MUST_SEE = must_see };
        index += 1;
    }
}

/// One call of the code under test, from the making of its arguments to what became of them.
pub struct Call {
    said: usize,
    watches: usize,
    arguments: usize,
    variable: usize,
    types: String,
}

impl Call {
    /// A `name` that starts with a dot is a method of the value in hand.
    pub fn begin(name: &str) -> Call {
        let call = unsafe { Call { said: SAID.len(), watches: WATCHES.len(), arguments: 0, variable: 0, types: String::new() } };
        if name.as_bytes()[0] == b'.' {
            say_formatted(format_args!("v{}", unsafe { RECEIVER }));
        }
        say(name);
        call
    }

    pub fn argument(&mut self, name: &'static str) {
        say(if self.arguments > 0 { ", " } else { "" });
        self.arguments += 1;
        unsafe { ARGUMENT = name }
    }

    pub fn has_type<T>(&mut self, _: &T) {
        self.has_named_type(type_name::<T>())
    }

    fn has_named_type(&mut self, name: &str) {
        if unsafe { DESCRIBES } {
            self.types.push_str(name);
            self.types.push(';');
        }
    }

    pub fn enter(&mut self, closing: &str, binds: bool) {
        say(closing);
        entry(b'c');
        unsafe {
            VARIABLES += binds as usize;
            self.variable = VARIABLES;
            if DESCRIBES && binds {
                transcript::put_formatted(format_args!("let mut v{} = ", VARIABLES));
            }
            if DESCRIBES {
                put(&SAID.split_off(self.said));
            }
            self.state_types();
            CALLS_ENTERED += 1;
            (COUNTS_PROBES, MUST_SEE) = (RUNNING == plan().target, RUNNING == plan().target);
            progress().summary.ran_target |= COUNTS_PROBES;
        }
        coverage::refuel();
    }

    /// The same text can name other types on the other side, and then the inputs are not the same.
    pub fn state_types(&mut self) {
        if unsafe { DESCRIBES } {
            entry(b't');
            put(&std::mem::take(&mut self.types));
        }
    }

    /// A constructed value may hold on to its arguments, so they are looked at again in the end.
    pub fn leave(self, keeps_arguments: bool) {
        show_watches(self.watches);
        unsafe {
            CALLS_ENTERED -= 1;
            CONSTRUCTED = self.variable;
            let mut index = self.watches;
            while !keeps_arguments && index < WATCHES.len() {
                if WATCHES[index].is_shared {
                    index += 1
                } else {
                    drop(WATCHES.remove(index))
                }
            }
        }
    }
}

pub fn begin_result() {
    entry(b'r')
}

pub fn begin_static(name: &str) {
    put("`");
    put(name);
    put("`\t");
}
