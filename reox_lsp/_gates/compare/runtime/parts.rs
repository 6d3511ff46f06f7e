//! The generated code comes in parts, each of which wraps one function or type. They meet only here,
//! by the names of their types, so one that does not compile or must not run can simply be left out.

use crate::plan::plan;
use std::any::type_name;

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
    pub(crate) fn is_constructor(self) -> bool {
        self == Role::Constructor || self == Role::LeafConstructor
    }
}

/// A function `is_open` when it may be called at any time, and fields when users can see them.
pub(crate) struct Part {
    pub id: u64,
    pub role: Role,
    pub is_open: bool,
    pub owner: &'static str,
    pub size: usize,
    pub run: fn(*mut u8) -> *mut u8,
    pub free: fn(*mut u8),
}

/// The parts of one type.
pub(crate) struct Kind {
    pub name: &'static str,
    pub size: usize,
    pub makers: Vec<&'static Part>,
    pub leaves: usize,
    pub steps: Vec<&'static Part>,
    pub finishers: Vec<&'static Part>,
    pub fields: Option<&'static Part>,
}

static mut PARTS: Vec<Part> = Vec::new();
static mut KINDS: Vec<Kind> = Vec::new();

pub fn register<T>(id: u64, role: Role, is_open: bool, run: fn(*mut u8) -> *mut u8) {
    add(Part {
        id,
        role,
        is_open,
        owner: type_name::<T>(),
        size: std::mem::size_of::<T>(),
        run,
        free: free::<T>,
    })
}

pub fn free<T>(value: *mut u8) {
    drop(take::<T>(value))
}

fn add(part: Part) {
    unsafe { PARTS.push(part) }
}

pub(crate) fn part(id: u64) -> &'static Part {
    for part in unsafe { &PARTS[..] } {
        if part.id == id {
            return part;
        }
    }
    unsafe { crate::system::_exit(4) }
}

pub(crate) fn kind(name: &str, size: usize) -> Option<&'static mut Kind> {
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

pub fn hand_over<T>(value: T) -> *mut u8 {
    Box::into_raw(Box::new(value)).cast()
}

pub fn take<T>(value: *mut u8) -> T {
    unsafe { *Box::from_raw(value.cast()) }
}

pub fn borrow<'a, T>(value: *mut u8) -> &'a mut T {
    unsafe { &mut *value.cast() }
}
