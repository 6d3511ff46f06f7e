// For a UART whose data register is mapped into memory.
unsafe { __reox_core::ptr::write_volatile(PLACE_usize as *mut u8, __reox_byte) };
