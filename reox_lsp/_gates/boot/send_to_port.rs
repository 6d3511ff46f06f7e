// For a UART among the I/O ports of an x86.
unsafe { __reox_core::arch::asm!("out dx, al", in("dx") PLACE_u16, in("al") __reox_byte, options(nomem, nostack, preserves_flags)) };
