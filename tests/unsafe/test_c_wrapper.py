def exported(parameters, body):
    return f'#[no_mangle]\npub unsafe extern "C" fn f({parameters}) -> i32 {{\n    {body}\n}}'


PAIR = "#[repr(C)]\npub struct Pair { pub a: i32, pub b: i32 }\n"
SUM = "let mut sum = 0; for i in 0..n { sum += *p.offset(i as isize); } sum"
APPLIES = {
    "a slice that is read to its end": (
        exported("p: *const i32, n: i32", SUM),
        (
            "-> i32 {\n",
            "-> i32 {\n    let p = if n > 0 {\n        std::slice::from_raw_parts(p, n as usize)\n    } else {\n        &[]\n    };\n"
            "    f_safe(p, n)\n}\n\nfn f_safe(p: &[i32], n: i32) -> i32 {\n",
        ),
        ("*p.offset(i as isize)", "p[i as usize]"),
    ),
    "a struct whose every field is read": (
        PAIR + exported("mut p: *mut Pair", "(*p).a * (*p).a + (*p).b"),
        (
            "mut p: *mut Pair) -> i32 {\n",
            "p: *mut Pair) -> i32 {\n    f_safe(&*p)\n}\n\nfn f_safe(p: &Pair) -> i32 {\n",
        ),
        ("(*p).a * (*p).a + (*p).b", "p.a * p.a + p.b"),
    ),
}
LEAVES = {
    title: (PAIR + exported(*parts), "")
    for title, parts in {
        "it may be null when it is not needed": (
            "p: *const i32, n: i32",
            "if n == 0 { return 0; } *p + *p * *p",
        ),
        "it may be uninitialised": ("p: *mut i32", "*p = 1; *p + *p"),
        "it may be read-only when it is not written": ("p: *mut i32", "if *p < 0 { *p = 0; } *p"),
        "the two may be the same": ("p: *mut i32, q: *const i32", "*p += *q; *p += *q; *p += *q; 0"),
        "a cell may be the same": ("p: *const i32, c: &std::cell::Cell<i32>", "*p + *p * *p + c.take() + *p"),
        "it is only handed on": ("p: *mut i32", "std::ptr::write_bytes(p, 0, 2); 0"),
        "it checks for null": ("p: *const i32", "(p.is_null() || *p == 0) as i32 + *p * *p"),
        "it reads one further": ("p: *const i32, n: i32", SUM.replace("isize)", "isize).add(1)")),
        "a field may be uninitialised": ("p: *const Pair", "(*p).a * (*p).a * (*p).a"),
        "the loop may stop early": (
            "p: *const i32, n: i32",
            "for i in 0..n { if *p.offset(i as isize) == 0 { return i; } } 0",
        ),
        "not every element is read": (
            "p: *const i32, n: i32",
            SUM.replace("sum += *p.offset(i as isize);", "if i > 2 { sum += *p.offset(i as isize); }"),
        ),
        "it reads past the count": ("p: *const i32, n: i32", SUM.replace("0..n", "0..=n")),
        "the count changes": ("p: *const i32, mut n: i32", f"n /= 2; {SUM}"),
        "something else is unsafe": ("p: *const i32, n: usize", "*p + *p * *p + *(n as *const i32)"),
    }.items()
}
