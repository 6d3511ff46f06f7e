//! All that a run was seen to do: entries that each start with a separator and a letter.
//!
//! c a call, t its types, r its result, a an argument or static afterwards, k a callback or a drop,
//! w bytes written, o output, e error output, p a panic, x how the process ended.

use crate::record::{progress, Buffer, MOST_TEXT};
use std::fmt::{Arguments, Write};
use std::fs::File;
use std::io::Read;

const SEPARATOR: u8 = 0x1e;

pub static mut DESCRIBES: bool = false;
pub static mut IS_HIDDEN: bool = false;
/// Whether it matters that a value cannot be shown.
pub static mut MUST_SEE: bool = false;
/// The same, for a value that can change behind a shared reference.
pub static mut MUST_SEE_CELLS: bool = false;
/// The Rust text of the values being made, when `DESCRIBES`.
pub static mut SAID: String = String::new();
pub static mut OUTPUTS: Vec<(u8, File)> = Vec::new();
static mut LAST_LETTER: u8 = 0;

pub fn begin(describes: bool) {
    unsafe {
        (DESCRIBES, IS_HIDDEN, MUST_SEE, LAST_LETTER) = (describes, false, false, 0);
        MUST_SEE_CELLS = false;
        SAID.clear();
    }
}

pub fn entry(letter: u8) {
    if crate::plan::plan().prints {
        collect_output();
    }
    put_bytes(&[SEPARATOR, letter]);
    unsafe { LAST_LETTER = letter }
}

/// How a stream is cut into calls is no difference, so its pieces join up.
pub fn stream(letter: u8, bytes: &[u8]) {
    if crate::plan::plan().prints && letter != b'o' && letter != b'e' {
        collect_output();
    }
    if bytes.len() > 0 && unsafe { LAST_LETTER } != letter {
        put_bytes(&[SEPARATOR, letter]);
        unsafe { LAST_LETTER = letter }
    }
    for &byte in bytes {
        match byte {
            b'\n' => put("\\n"),
            b'\\' => put("\\\\"),
            b' '..=b'~' => put_bytes(&[byte]),
            _ => put_formatted(format_args!("\\x{:02x}", byte)),
        }
    }
}

pub fn collect_output() {
    let _ = std::io::Write::flush(&mut std::io::stdout());
    let mut buffer = [0; 1024];
    for (letter, file) in unsafe { &mut OUTPUTS[..] } {
        while let Ok(size @ 1..) = file.read(&mut buffer) {
            stream(*letter, &buffer[..size]);
        }
    }
}

pub fn put(text: &str) {
    put_bytes(text.as_bytes())
}

pub fn put_formatted(text: Arguments) {
    struct Out;
    impl Write for Out {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            put(text);
            Ok(())
        }
    }
    let _ = Out.write_fmt(text);
}

pub fn current() -> &'static mut Buffer<u8, MOST_TEXT> {
    if unsafe { IS_HIDDEN } {
        &mut progress().hidden
    } else {
        &mut progress().text
    }
}

pub fn put_bytes(bytes: &[u8]) {
    let buffer = current();
    if buffer.len + bytes.len() > MOST_TEXT {
        return crate::worker::overflow();
    }
    unsafe {
        std::ptr::copy_nonoverlapping(bytes.as_ptr(), &mut buffer.items[buffer.len % MOST_TEXT], bytes.len())
    };
    buffer.len += bytes.len();
}

pub fn say(text: &str) {
    if unsafe { DESCRIBES } {
        unsafe { SAID.push_str(text) }
    }
}

pub fn say_formatted(text: Arguments) {
    if unsafe { DESCRIBES } {
        let _ = unsafe { SAID.write_fmt(text) };
    }
}

pub fn opaque(type_name: &str) {
    put("_");
    let has_cells =
        || ["Cell", "Mutex", "RwLock", "*mut", "NonNull"].iter().any(|word| type_name.contains(word));
    if unsafe { MUST_SEE || (MUST_SEE_CELLS && has_cells()) } {
        progress().summary.is_opaque = true;
        note(type_name);
    }
}

pub fn note(text: &str) {
    let note = &mut progress().note;
    note.len = text.len().min(MOST_TEXT);
    note.items[..note.len].copy_from_slice(&text.as_bytes()[..note.len]);
}
