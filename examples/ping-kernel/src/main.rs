//! A small x86-64 kernel for QEMU: a serial shell, and an e1000 driver to ping with.

#![no_std]
#![no_main]

#[macro_use]
mod serial;
mod clock;
mod e1000;
mod net;
mod pci;
mod port;
mod shell;

use core::arch::{asm, global_asm};
use core::panic::PanicInfo;

global_asm!(include_str!("start.s"), options(att_syntax));
global_asm!(include_str!("memory.s"), options(att_syntax));

#[no_mangle]
extern "C" fn kernel_main() -> ! {
    clock::start();
    let mut card = e1000::Card::start().expect("no working network card");
    let [a, b, c, d, e, f] = card.address();
    println!("e1000: link up, address {a:02x}:{b:02x}:{c:02x}:{d:02x}:{e:02x}:{f:02x}");
    shell::run(&mut card)
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    println!("{info}");
    loop {
        // SAFETY: halting touches no memory.
        unsafe { asm!("hlt") }
    }
}
