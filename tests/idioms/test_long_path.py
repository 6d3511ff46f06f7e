APPLIES = [
    (
        "use std::ffi::c_short;\nfn f(_: c_short, _: std::ffi::c_long) {}",
        "use std::ffi::{c_long, c_short};\nfn f(_: c_short, _: c_long) {}",
    ),
    (
        "/// Doc.\nfn f(a: std::ffi::c_long) -> std::ffi::c_short { a as _ }\nstruct S(std::ffi::c_long);",
        "use std::ffi::{c_long, c_short};\n/// Doc.\nfn f(a: c_long) -> c_short { a as _ }\nstruct S(c_long);",
    ),
    (
        "use std::ffi::c_void;\nfn f(p: *mut std::ffi::c_void) -> *mut c_void { p }",
        "use std::ffi::c_void;\nfn f(p: *mut c_void) -> *mut c_void { p }",
    ),
]
LEAVES = {
    "a type of the same name": "#[allow(non_camel_case_types)] type c_long = u8; fn f(a: std::ffi::c_long) -> c_long { a as _ }",
    "an import from elsewhere": "use std::primitive::u8 as c_long; fn f(a: std::ffi::c_long) -> c_long { a as _ }",
    "a glob that may supply the name": "use std::os::raw::*; fn f(_: std::ffi::c_long, _: c_short) {}",
    "an item that may not be compiled": "#[cfg(windows)] fn f(_: std::ffi::c_long) {}",
    "another module": "mod m { fn f(_: std::ffi::c_long) {} }",
}
