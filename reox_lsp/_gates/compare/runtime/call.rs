//! One call of the code under test, from the making of its arguments to what became of them.

use crate::coverage::{self, COUNTS_PROBES};
use crate::plan::plan;
use crate::record::progress;
use crate::transcript::{self, entry, put, say, say_formatted, DESCRIBES, MUST_SEE, SAID};
use std::any::type_name;

pub(crate) static mut WATCHES: Vec<Watch> = Vec::new();
/// The parameter whose value is being made.
pub(crate) static mut ARGUMENT: &str = "";
/// Constructed values are called `v1`, `v2` and so on: how many there are, the latest, and the one in hand.
pub(crate) static mut VARIABLES: usize = 0;
pub(crate) static mut CONSTRUCTED: usize = 0;
pub(crate) static mut RECEIVER: usize = 0;
/// The innermost part, and how many calls have been entered and not left.
pub(crate) static mut RUNNING: u64 = u64::MAX;
pub(crate) static mut CALLS_ENTERED: usize = 0;
/// Whether the target can change its receiver. If it cannot, a field that cannot be shown hides nothing.
pub(crate) static mut TARGET_WRITES: bool = true;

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
        let call = unsafe {
            Call { said: SAID.len(), watches: WATCHES.len(), arguments: 0, variable: 0, types: String::new() }
        };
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

pub fn reads_only() {
    unsafe { TARGET_WRITES &= RUNNING != plan().target }
}

/// An argument that a call could change.
pub(crate) struct Watch {
    name: &'static str,
    show: Box<dyn Fn()>,
    is_shared: bool,
}

pub(crate) fn watch(show: Box<dyn Fn() + '_>, is_shared: bool) {
    // What it shows was leaked, so it lives as long as need be.
    unsafe { WATCHES.push(Watch { name: ARGUMENT, show: std::mem::transmute(show), is_shared }) }
}

pub(crate) fn show_watches(from: usize) {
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
