//! The processor's I/O ports. Only ports that cannot write to memory are used.

use core::arch::asm;

pub fn read8(port: u16) -> u8 {
    let value;
    // SAFETY: see the module's comment.
    unsafe { asm!("in al, dx", out("al") value, in("dx") port) }
    value
}

pub fn write8(port: u16, value: u8) {
    // SAFETY: see the module's comment.
    unsafe { asm!("out dx, al", in("al") value, in("dx") port) }
}

pub fn read32(port: u16) -> u32 {
    let value;
    // SAFETY: see the module's comment.
    unsafe { asm!("in eax, dx", out("eax") value, in("dx") port) }
    value
}

pub fn write32(port: u16, value: u32) {
    // SAFETY: see the module's comment.
    unsafe { asm!("out dx, eax", in("eax") value, in("dx") port) }
}
