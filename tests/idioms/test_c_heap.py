APPLIES = []
FINDS = [
    'extern "C" { fn malloc(_: usize) -> *mut std::ffi::c_void; } unsafe fn f() -> *mut Bag { malloc(64) as *mut Bag }'
]
LEAVES = {
    "an allocator that passes it on": 'extern "C" { fn malloc(_: usize) -> *mut std::ffi::c_void; } unsafe fn f(n: usize) -> *mut std::ffi::c_void { malloc(n) }',
    "a local function": "fn f(malloc: fn() -> *mut u8) -> *mut u16 { malloc() as *mut u16 }",
}
