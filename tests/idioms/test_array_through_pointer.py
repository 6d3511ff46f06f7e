APPLIES = [
    (
        "fn f(a: &mut [u8; 4], i: usize) { unsafe { *a.as_mut_ptr().add(i) = 1; next_unsafe(); } } unsafe fn next_unsafe() {}",
        "fn f(a: &mut [u8; 4], i: usize) { unsafe { a[i] = 1; next_unsafe(); } } unsafe fn next_unsafe() {}",
    ),
    (
        "static mut T: [u32; 8] = [0; 8]; unsafe fn f(i: c_int) -> u32 { *(&raw mut T as *mut u32).offset(i as isize) + 1 }",
        "static mut T: [u32; 8] = [0; 8]; unsafe fn f(i: c_int) -> u32 { T[i as usize] + 1 }",
    ),
    (
        "struct Row { cells: [u8; 3] } unsafe fn f(r: *mut Row) -> u8 { *(*r).cells.as_ptr().offset(2 as c_int as isize) }",
        "struct Row { cells: [u8; 3] } unsafe fn f(r: *mut Row) -> u8 { (*r).cells[2] }",
    ),
]
LEAVES = {
    "a flexible member": "struct Row { cells: [u8; 1] } unsafe fn f(r: *mut Row, i: isize) -> u8 { *(*r).cells.as_ptr().offset(i) }",
    "a raw borrow of a field": "struct Row { cells: [u8; 4] } unsafe fn f(r: *mut Row, i: isize) -> u8 { *(&raw mut (*r).cells as *mut u8).offset(i) }",
    "a vector's spare room": "unsafe fn f(v: &mut Vec<u8>, i: usize) { *v.as_mut_ptr().add(i) = 1; }",
    "a borrow that may be past the end": "unsafe fn f(a: &mut [u8; 4], i: usize) -> *mut u8 { &raw mut *a.as_mut_ptr().add(i) }",
    "another element type": "unsafe fn f(mut a: [u32; 4], i: usize) -> u8 { *(&raw mut a as *mut u8).add(i) }",
    "an index with a side effect": "unsafe fn f(a: [u8; 4]) -> u8 { *a.as_ptr().add(next() as usize) }",
}
