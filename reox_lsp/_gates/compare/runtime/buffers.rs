//! Memory for the raw pointers in a model's inputs. A buffer ends where a page that faults begins, so code
//! that strays past its end crashes. A write just before its start is noticed after the call.

use crate::transcript::{opaque, put, put_formatted};
use crate::{give_up, given, system, Show};
use std::any::type_name;
use std::mem::size_of;

const MOST: usize = 128;
const STRIDE: usize = 1 << 20;
/// A multiple of every page size.
const ROOM: usize = 1 << 16;
const CANARY: [u8; 256] = [0xa5; 256];

struct Buffer {
    name: &'static str,
    start: usize,
    size: usize,
}

static mut ARENA: usize = 0;
static mut OPENED: usize = 0;
static mut BUFFERS: Vec<Buffer> = Vec::new();

extern "C" {
    fn mprotect(at: usize, size: usize, protection: i32) -> i32;
}

/// A `*mut T` to the items of an array or a `Vec`, which are looked at after the call.
#[macro_export]
macro_rules! buffer {
    ($name:literal, $items:expr $(,)?) => {{
        let __reox_items = $crate::buffers::place($name, $crate::Vec::from($items));
        let __reox_show = move || $crate::show!(unsafe { &*__reox_items });
        $crate::buffers::keep($name, __reox_items, $crate::Box::new(__reox_show))
    }};
}

fn all() -> &'static mut Vec<Buffer> {
    unsafe { &mut BUFFERS }
}

pub(crate) fn forget() {
    all().clear()
}

pub fn place<T>(name: &'static str, mut items: Vec<T>) -> *mut [T] {
    let (start, count) = (room_for(name, items.len() * size_of::<T>()) as *mut T, items.len());
    unsafe {
        std::ptr::copy_nonoverlapping(items.as_ptr(), start, count);
        items.set_len(0);
    }
    std::ptr::slice_from_raw_parts_mut(start, count)
}

/// Generic code is compiled into the crate, where these system calls would count as its effects.
#[inline(never)]
fn room_for(name: &'static str, size: usize) -> *mut u8 {
    let index = all().len();
    if index == MOST || size > ROOM - CANARY.len() {
        give_up("a buffer of that size")
    }
    unsafe {
        if ARENA == 0 {
            ARENA = system::reserved_memory((MOST + 1) * STRIDE) as usize;
        }
        let end = ARENA + (index + 1) * STRIDE - STRIDE / 2;
        if index == OPENED {
            assert!(mprotect(end - ROOM, ROOM, 3) == 0);
            OPENED += 1;
        }
        *canary_before(end - size) = CANARY;
        all().push(Buffer { name, start: end - size, size });
        (end - size) as *mut u8
    }
}

pub fn keep<'a, T>(name: &'static str, items: *mut [T], show: Box<dyn Fn() + 'a>) -> *mut T {
    let canary = canary_before(items as *mut T as usize);
    let checked = move || if *canary == CANARY { show() } else { std::process::abort() };
    given::lent(name, "buffer!(", ")", Box::new(checked));
    items as *mut T
}

fn canary_before(start: usize) -> &'static mut [u8; CANARY.len()] {
    unsafe { &mut *((start - CANARY.len()) as *mut _) }
}

/// An address says nothing unless it is null or in a buffer.
fn show_pointer(address: usize, item_size: usize, type_name: &str) {
    if address == 0 && crate::plan::plan().is_given {
        return put("null_mut()");
    }
    let is_near = |it: &&Buffer| (it.start - CANARY.len()..=it.start + it.size).contains(&address);
    let Some(buffer) = all().iter().find(is_near) else { return opaque(type_name) };
    let (bytes, item_size) = (address as isize - buffer.start as isize, item_size.max(1) as isize);
    put(buffer.name);
    if bytes % item_size != 0 {
        put_formatted(format_args!(".byte_offset({})", bytes))
    } else if bytes != 0 {
        put_formatted(format_args!(".offset({})", bytes / item_size))
    }
}

impl<T> Show for *const T {
    const HAS_CELLS: bool = true;

    fn show(&self) {
        show_pointer(*self as usize, size_of::<T>(), type_name::<Self>())
    }
}

impl<T> Show for *mut T {
    const HAS_CELLS: bool = true;

    fn show(&self) {
        show_pointer(*self as usize, size_of::<T>(), type_name::<Self>())
    }
}

impl<T> Show for std::ptr::NonNull<T> {
    const HAS_CELLS: bool = true;

    fn show(&self) {
        show_pointer(self.as_ptr() as usize, size_of::<T>(), type_name::<Self>())
    }
}
