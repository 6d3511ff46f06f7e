// Goes at the top of each probed function, on one line, with one of the `send_*.rs` in the place of SEND.
// It needs nothing of the kernel: no lock, no allocator, no driver. The bytes are explained in signals.py.
#[allow(warnings)]
fn __reox_probe(__reox_slot: usize, __reox_signal: u64) {
    extern crate core as __reox_core;
    const __REOX_UNSEEN: __reox_core::sync::atomic::AtomicBool = __reox_core::sync::atomic::AtomicBool::new(false);
    static __REOX_SEEN: [__reox_core::sync::atomic::AtomicBool; SLOTS] = [__REOX_UNSEEN; SLOTS];
    // Not every processor can swap, and a signal that comes twice does no harm.
    if __REOX_SEEN[__reox_slot].load(__reox_core::sync::atomic::Ordering::Relaxed) {
        return;
    }
    __REOX_SEEN[__reox_slot].store(true, __reox_core::sync::atomic::Ordering::Relaxed);
    let (mut __reox_byte, mut __reox_rest) = (0xf7u8, __reox_signal);
    while __reox_rest != 0 {
        SEND
        __reox_byte = 0xf8 | (__reox_rest & 7) as u8;
        __reox_rest >>= 3;
    }
}
