APPLIES = [
    (
        "unsafe fn f(p: *mut Bag) { show(&(*p).out); let fresh0 = &mut (*p).size; let old = *fresh0; *fresh0 = old + 1; }",
        "unsafe fn f(p: *mut Bag) { show(&(*p).out); let old = (*p).size; (*p).size = old + 1; }",
    ),
    (
        "unsafe fn f(p: *mut Bag) { let fresh0 = std::ptr::addr_of_mut!((*p).size); let old = *fresh0; next(); *fresh0 = old + 1; }",
        "unsafe fn f(p: *mut Bag) { let old = (*p).size; next(); (*p).size = old + 1; }",
    ),
    (
        "static mut ROWS: *mut u32 = 0 as _; unsafe fn f(i: isize) { let ref mut fresh1 = *ROWS.offset(i); *fresh1 |= 4; }",
        "static mut ROWS: *mut u32 = 0 as _; unsafe fn f(i: isize) { *ROWS.offset(i) |= 4; }",
    ),
    (
        "unsafe fn f(p: *mut u32, i: isize) { let fresh2 = &mut *p.offset(i); *fresh2 = next(); }",
        "unsafe fn f(p: *mut u32, i: isize) { *p.offset(i) = next(); }",
    ),
]
LEAVES = {
    "a call may move the place": "static mut ROWS: *mut u32 = 0 as _; unsafe fn f() { let fresh0 = &mut *ROWS; *fresh0 = next(); }",
    "the value moves the place": "unsafe fn f(mut p: *mut u32) { let fresh0 = &mut *p; *fresh0 = { p = p.add(1); 1 }; show(p); }",
    "an alias may move the place": "unsafe fn f(mut p: *mut u32, go: fn(*mut *mut u32) -> u32) { let q = &raw mut p; let fresh0 = &mut *p; *fresh0 = go(q); }",
    "a later round moves the place": "unsafe fn f(mut p: *mut u32) { let fresh0 = &mut *p; loop { *fresh0 = 1; p = p.add(1); } }",
    "the pointer is shadowed": "unsafe fn f(p: *mut u32) { let fresh0 = &mut *p; let p = p.add(1); *fresh0 = *p; }",
    "a place with a side effect": "unsafe fn f(p: *mut u32) { let fresh0 = &mut *p.add(next() as usize); *fresh0 = *fresh0 + 1; }",
    "a panic would come after the call": "fn f(mut a: [u32; 2], i: usize) { let fresh0 = &mut a[i]; *fresh0 = next(); }",
    "the borrow is passed on": "unsafe fn f(p: *mut u32) { let fresh0 = &mut *p; show(fresh0); }",
    "a temporary": "const N: u32 = 1; fn f() { let fresh0 = &mut (N + 1); *fresh0 = 2; show(*fresh0); }",
    "a name that a person chose": "unsafe fn f(p: *mut Bag) { let size = &mut (*p).size; *size = 1; }",
}
