//! The few calls to the C library that std does not offer.

extern "C" {
    pub fn fork() -> i32;
    pub fn waitpid(process: i32, status: *mut i32, options: i32) -> i32;
    pub fn _exit(code: i32) -> !;
    pub fn dup(file: i32) -> i32;
    pub fn dup2(file: i32, number: i32) -> i32;
    fn clock() -> i64;
    fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
    fn mmap(at: *mut u8, size: usize, protection: i32, flags: i32, file: i32, offset: i64) -> *mut u8;
    fn setrlimit(resource: i32, limits: *const [u64; 2]) -> i32;
    fn setitimer(which: i32, new: *const [i64; 4], old: *mut [i64; 4]) -> i32;
}

pub const CPU_TIMER_SIGNAL: i32 = 27;
const IS_APPLE: bool = cfg!(target_vendor = "apple");
const TICK_MICROSECONDS: i64 = 10_000;
const MOST_MEMORY: u64 = 1 << 30;

/// Zeroed, and shared with every fork.
pub fn shared_memory(size: usize) -> *mut u8 {
    let anonymous = if IS_APPLE { 0x1000 } else { 0x20 };
    let memory = unsafe { mmap(std::ptr::null_mut(), size, 3, 1 | anonymous, -1, 0) };
    assert!(memory as isize != -1, "no shared memory");
    memory
}

/// Private, and not to be touched until it is opened.
pub fn reserved_memory(size: usize) -> *mut u8 {
    let anonymous = if IS_APPLE { 0x1000 } else { 0x20 };
    let memory = unsafe { mmap(std::ptr::null_mut(), size, 0, 2 | anonymous, -1, 0) };
    assert!(memory as isize != -1, "no room for buffers");
    memory
}

pub fn limit_resources() {
    let (core_files, address_space) = (4, if IS_APPLE { 5 } else { 9 });
    unsafe {
        setrlimit(core_files, &[0, 0]);
        setrlimit(address_space, &[MOST_MEMORY, MOST_MEMORY]);
    }
}

/// It counts CPU time, so a busy machine cannot set it off.
pub fn set_cpu_timer(milliseconds: i64) {
    let time = [0, 0, milliseconds / 1000, milliseconds % 1000 * 1000];
    unsafe { setitimer(2, &time, std::ptr::null_mut()) };
}

/// Calls `on_tick` every few milliseconds of real time.
pub fn start_ticking(on_tick: extern "C" fn(i32)) {
    let alarm = 14;
    unsafe {
        signal(alarm, on_tick);
        setitimer(0, &[0, TICK_MICROSECONDS, 0, TICK_MICROSECONDS], std::ptr::null_mut());
    }
}

pub fn cpu_microseconds() -> i64 {
    unsafe { clock() }
}

pub static mut HASH_SALT: u64 = 0;

/// std seeds its hash maps through this symbol. With a seed of our own, a run can be repeated.
#[cfg(target_os = "linux")]
#[no_mangle]
unsafe extern "C" fn getrandom(buffer: *mut u8, size: usize, _flags: u32) -> isize {
    let mut random = crate::choices::Random(HASH_SALT);
    for index in 0..size {
        *buffer.add(index) = random.next() as u8;
    }
    HASH_SALT = random.next();
    size as isize
}
