//! What the search and a worker say to each other.

use std::io::Read;

pub const MOST_CHOICES: usize = 1 << 14;
pub const MOST_TEXT: usize = 1 << 20;
pub const MOST_PROBES: usize = 1 << 14;
pub const MOST_UNSENT: usize = 1 << 16;
pub const COMPARISONS: usize = 48;
pub const EDGES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Ending {
    Returned,
    Panicked,
    Exited,
    Crashed,
    Slow,
    OutOfMemory,
    GaveUp,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Summary {
    pub steps: u64,
    pub ending: Ending,
    pub is_novel: bool,
    pub is_opaque: bool,
    pub ran_target: bool,
    pub has_large_number: bool,
    pub overflowed: bool,
    pub wanted_too_much_memory: bool,
    /// Pairs of operands that the code compared.
    pub operands: [[u64; 2]; COMPARISONS],
}

#[repr(C)]
pub struct Buffer<T, const N: usize> {
    pub len: usize,
    pub items: [T; N],
}

impl<T, const N: usize> Buffer<T, N> {
    pub fn filled(&self) -> &[T] {
        &self.items[..self.len]
    }
}

/// The run in progress. It lives in shared memory, so that it outlasts a crash.
#[repr(C)]
pub struct Progress {
    pub next_input: usize,
    pub is_running: bool,
    pub summary: Summary,
    pub tape: Buffer<u64, MOST_CHOICES>,
    pub probes: Buffer<u64, MOST_PROBES>,
    pub text: Buffer<u8, MOST_TEXT>,
    pub hidden: Buffer<u8, MOST_TEXT>,
    pub note: Buffer<u8, MOST_TEXT>,
    /// The records of finished runs. Sending each by itself would wake the search each time.
    pub unsent: Buffer<u8, MOST_UNSENT>,
    pub seen_counts: [u8; EDGES],
    pub seen_nearness: [u8; EDGES],
}

pub static mut PROGRESS: *mut Progress = std::ptr::null_mut();

#[inline(always)]
pub fn progress() -> &'static mut Progress {
    unsafe { &mut *PROGRESS }
}

/// A finished run. `hidden` is private state; `note` names what could not be made or shown.
pub struct Record {
    pub summary: Summary,
    pub tape: Vec<u64>,
    pub probes: Vec<u64>,
    pub text: Vec<u8>,
    pub hidden: Vec<u8>,
    pub note: Vec<u8>,
}

impl Record {
    pub fn write(run: &Progress, out: &mut Vec<u8>) {
        write_list(std::slice::from_ref(&run.summary), out);
        write_list(run.tape.filled(), out);
        write_list(run.probes.filled(), out);
        write_list(run.text.filled(), out);
        write_list(run.hidden.filled(), out);
        write_list(run.note.filled(), out);
    }

    pub fn read(from: &mut dyn Read) -> Record {
        Record {
            summary: read_list(from)[0],
            tape: read_list(from),
            probes: read_list(from),
            text: read_list(from),
            hidden: read_list(from),
            note: read_list(from),
        }
    }
}

/// The choices on `tape` come first. After them come random ones, or the simplest if `seed` is 0.
pub struct Input {
    pub seed: u64,
    pub tape: Vec<u64>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Manner {
    /// How many steps one call may take.
    pub fuel: u64,
    pub salt: u64,
    /// Whether each input gets a process, and hash seeds, of its own.
    pub is_isolated: bool,
    /// Whether the transcript spells out the calls.
    pub describes: bool,
}

pub fn write_batch(manner: Manner, inputs: &[Input], out: &mut Vec<u8>) {
    write_list(&[manner], out);
    write_list(&[inputs.len() as u64], out);
    for input in inputs {
        write_list(&[input.seed], out);
        write_list(&input.tape, out);
    }
}

pub fn read_batch(from: &mut dyn Read) -> (Manner, Vec<Input>) {
    let manner = read_list(from)[0];
    let mut inputs = Vec::new();
    for _ in 0..read_list::<u64>(from)[0] {
        inputs.push(Input { seed: read_list(from)[0], tape: read_list(from) });
    }
    (manner, inputs)
}

fn write_list<T: Copy>(items: &[T], out: &mut Vec<u8>) {
    out.extend_from_slice(&items.len().to_ne_bytes());
    out.extend_from_slice(unsafe {
        std::slice::from_raw_parts(items.as_ptr().cast(), std::mem::size_of_val(items))
    });
}

fn read_list<T: Copy>(from: &mut dyn Read) -> Vec<T> {
    let mut count = 0usize;
    read_into((&mut count as *mut usize).cast(), std::mem::size_of::<usize>(), from);
    let mut items = Vec::<T>::with_capacity(count);
    read_into(items.as_mut_ptr().cast(), count * std::mem::size_of::<T>(), from);
    unsafe { items.set_len(count) };
    items
}

/// When the other end has gone, there is nothing left to do.
fn read_into(place: *mut u8, size: usize, from: &mut dyn Read) {
    if size > 0 && from.read_exact(unsafe { std::slice::from_raw_parts_mut(place, size) }).is_err() {
        unsafe { crate::system::_exit(3) }
    }
}
