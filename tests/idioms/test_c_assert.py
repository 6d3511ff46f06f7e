APPLIES = []
FINDS = ["fn __assert_fail() -> ! { loop {} } fn f(c: bool) { if !c { __assert_fail(); } }"]
LEAVES = {
    "no condition": "fn __assert_fail() -> ! { loop {} } fn f() { __assert_fail(); }",
    "more than the call": "fn __assert_fail() -> ! { loop {} } fn f(c: bool) { if !c { next(); __assert_fail(); } }",
}
