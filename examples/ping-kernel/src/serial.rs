//! The first serial port, which QEMU hands over ready to use.

use crate::port;
use core::fmt;

const DATA: u16 = 0x3f8;
const STATUS: u16 = 0x3fd;
const HAS_BYTE: u8 = 0x01;
const HAS_ROOM: u8 = 0x20;

macro_rules! println {
    ($($part:tt)*) => {
        $crate::serial::write_line(format_args!($($part)*))
    };
}

pub fn read() -> u8 {
    while port::read8(STATUS) & HAS_BYTE == 0 {}
    port::read8(DATA)
}

pub fn write(bytes: &[u8]) {
    for &byte in bytes {
        while port::read8(STATUS) & HAS_ROOM == 0 {}
        port::write8(DATA, byte);
    }
}

pub fn write_line(text: fmt::Arguments) {
    let _ = fmt::write(&mut Serial, text);
    write(b"\r\n");
}

struct Serial;

impl fmt::Write for Serial {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        write(text.as_bytes());
        Ok(())
    }
}
