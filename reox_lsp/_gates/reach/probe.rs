// Goes at the top of each probed function, on one line. Every name is prefixed, so that none can meet the
// function's own. A probe reports at once, since the program may be killed rather than end.
#[allow(warnings)]
fn __reox_probe(__reox_slot: usize, __reox_file: &str, __reox_counts: bool) {
    extern crate std as __reox_std;
    const __REOX_UNSEEN: __reox_std::sync::atomic::AtomicBool = __reox_std::sync::atomic::AtomicBool::new(false);
    static __REOX_SEEN: [__reox_std::sync::atomic::AtomicBool; SLOTS] = [__REOX_UNSEEN; SLOTS];
    if __reox_counts || !__REOX_SEEN[__reox_slot].swap(true, __reox_std::sync::atomic::Ordering::Relaxed) {
        // Cargo sets this for build scripts alone, and what they run is no check.
        if __reox_std::env::var_os("NUM_JOBS").is_some() {
            return;
        }
        let __reox_opened = __reox_std::fs::OpenOptions::new().create(true).append(true).open(__reox_file);
        if let __reox_std::result::Result::Ok(mut __reox_out) = __reox_opened {
            let _ = __reox_std::io::Write::write_all(&mut __reox_out, b".");
        }
    }
}
