//! Time, from the HPET.

const CONFIGURATION: *mut u32 = 0xfed0_0010 as *mut u32;
const COUNTER: *const u32 = 0xfed0_00f0 as *const u32;
const TICKS_PER_MILLISECOND: u32 = 100_000;

pub fn start() {
    // SAFETY: every PC that QEMU emulates has the timer there.
    unsafe { CONFIGURATION.write_volatile(1) }
}

/// Asks until there is an answer, or the time is up.
pub fn wait_for<T>(milliseconds: u32, mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let start = ticks();
    loop {
        let is_late = ticks().wrapping_sub(start) > milliseconds * TICKS_PER_MILLISECOND;
        let answer = ask();
        if answer.is_some() || is_late {
            return answer;
        }
    }
}

fn ticks() -> u32 {
    // SAFETY: as in `start`.
    unsafe { COUNTER.read_volatile() }
}
