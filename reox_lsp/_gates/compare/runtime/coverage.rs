//! The hooks that LLVM's SanitizerCoverage calls. They steer the search, count steps, and carry the probes.

use crate::record::{progress, Ending, COMPARISONS, EDGES, MOST_PROBES, PROGRESS};

const PROBE_MARK: u64 = 0x7265_6f78_7072_6f62;
/// A sequence of calls may use the fuel of this many.
const CALLS_OF_FUEL: u64 = 8;
const FUEL_PER_IDLE_TICK: u64 = 500_000;
const IDLE_MICROSECONDS: i64 = 500;

static mut IS_ON: bool = false;
pub static mut COUNTS_PROBES: bool = false;
static mut STEPS: u64 = 0;
static mut LIMIT: u64 = 0;
static mut FUEL: u64 = 0;
static mut COUNTS: [u32; EDGES] = [0; EDGES];
static mut TOUCHED: [u32; EDGES] = [0; EDGES];
static mut LAST_EDGE: usize = 0;
static mut TOUCHED_LEN: usize = 0;
static mut FIRED: [bool; EDGES] = [false; EDGES];

/// It is compiled into the crate under test, where its comparison is reported to `compared`.
/// Unlike a write to a counter, that is allowed in a `const fn`.
#[inline]
pub const fn probe(number: u64) -> bool {
    number == PROBE_MARK
}

pub fn begin(fuel: u64) {
    unsafe { (IS_ON, COUNTS_PROBES, STEPS, LIMIT, FUEL) = (true, false, 0, fuel, fuel) }
}

pub fn refuel() {
    unsafe { LIMIT = (STEPS + FUEL).min(FUEL * CALLS_OF_FUEL) }
}

/// Notes whether some edge ran a number of times that is new, by powers of two.
pub fn end() {
    let run = progress();
    unsafe {
        IS_ON = false;
        run.summary.steps = STEPS;
        while TOUCHED_LEN > 0 {
            TOUCHED_LEN -= 1;
            let edge = TOUCHED[TOUCHED_LEN] as usize;
            let bits = 31 - COUNTS[edge].leading_zeros();
            let bucket = 1u8 << if bits < 7 { bits } else { 7 };
            run.summary.is_novel |= run.seen_counts[edge] & bucket == 0;
            run.seen_counts[edge] |= bucket;
            COUNTS[edge] = 0;
        }
        for &number in run.probes.filled() {
            FIRED[number as usize] = false;
        }
    }
}

/// A deadlock takes no steps and no CPU time. A process that waits for a core handles no ticks.
pub extern "C" fn watch_for_deadlock(_signal: i32) {
    static mut LAST: (u64, i64) = (0, 0);
    static mut IDLE_TICKS: u64 = 0;
    unsafe {
        let now = crate::system::cpu_microseconds();
        let is_idle = IS_ON && STEPS == LAST.0 && now - LAST.1 < IDLE_MICROSECONDS;
        (LAST, IDLE_TICKS) = ((STEPS, now), if is_idle { IDLE_TICKS + 1 } else { 0 });
        if IDLE_TICKS >= 2 + FUEL / FUEL_PER_IDLE_TICK {
            stop_as_slow()
        }
    }
}

pub fn stop_as_slow() -> ! {
    end();
    progress().summary.ending = Ending::Slow;
    unsafe { crate::system::_exit(0) }
}

#[no_mangle]
unsafe extern "C" fn __sanitizer_cov_trace_pc_guard_init(mut guard: *mut u32, end: *mut u32) {
    let mut edge = 0;
    while guard < end {
        *guard = edge % EDGES as u32;
        edge += 1;
        guard = (guard as usize + 4) as *mut u32;
    }
}

#[no_mangle]
unsafe extern "C" fn __sanitizer_cov_trace_pc_guard(guard: *mut u32) {
    if IS_ON {
        let edge = *guard as usize;
        if COUNTS[edge] == 0 {
            TOUCHED[TOUCHED_LEN] = edge as u32;
            TOUCHED_LEN += 1;
        }
        COUNTS[edge] += 1;
        LAST_EDGE = edge;
        STEPS += 1;
        if STEPS > LIMIT {
            stop_as_slow()
        }
    }
}

/// Addresses change from run to run, and must not steer the search.
#[inline(always)]
fn is_address(value: u64) -> bool {
    value >> 44 > 0 && value >> 48 == 0
}

#[inline(always)]
unsafe fn compared(left: u64, right: u64) {
    if !IS_ON || !COUNTS_PROBES {
        return;
    }
    if left == PROBE_MARK && right < EDGES as u64 {
        let probes = &mut (*PROGRESS).probes;
        if !FIRED[right as usize] && probes.len < MOST_PROBES {
            FIRED[right as usize] = true;
            probes.items[probes.len] = right;
            probes.len += 1;
        }
    } else if (left > 1 || right > 1) && !is_address(left) && !is_address(right) {
        // Faults sit at boundaries, so coming nearer to one counts as getting further.
        let (side, distance) = if left < right { (0, right - left) } else { (4, left - right) };
        let nearness = 1u8 << side + (distance > 0) as u8 + (distance > 1) as u8 + (distance > 16) as u8;
        let seen = &mut (*PROGRESS).seen_nearness[LAST_EDGE];
        (*PROGRESS).summary.is_novel |= *seen & nearness == 0;
        *seen |= nearness;
        if distance > 0 {
            (*PROGRESS).summary.operands[(LAST_EDGE + (left % 2) as usize) % COMPARISONS] = [left, right];
        }
    }
}

macro_rules! comparison_hooks {
    ($($name:ident $operand:ty),*) => {$(
        #[no_mangle]
        unsafe extern "C" fn $name(left: $operand, right: $operand) {
            compared(left as u64, right as u64)
        }
    )*};
}

comparison_hooks!(
    __sanitizer_cov_trace_cmp1 u8, __sanitizer_cov_trace_const_cmp1 u8,
    __sanitizer_cov_trace_cmp2 u16, __sanitizer_cov_trace_const_cmp2 u16,
    __sanitizer_cov_trace_cmp4 u32, __sanitizer_cov_trace_const_cmp4 u32,
    __sanitizer_cov_trace_cmp8 u64, __sanitizer_cov_trace_const_cmp8 u64
);

/// `cases` holds their number, their width, and then their values.
#[no_mangle]
unsafe extern "C" fn __sanitizer_cov_trace_switch(value: u64, cases: *const u64) {
    if *cases > 0 {
        compared(*cases.add(2 + (STEPS % *cases) as usize), value)
    }
}
