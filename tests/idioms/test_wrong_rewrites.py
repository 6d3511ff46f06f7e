"""Code that a tempting rewrite would change, though that compiles. All rules together keep its result."""

import subprocess

import pytest

from tests.idioms.checking import settle

# The body of a function, and what it gives.
TRAPS = {
    "((1 as c_ulong) << 31) as u64": "2147483648",
    "-(1 as c_int) as c_uint as c_ulong": "4294967295",
    "let a: u8 = 200; a as i8 as c_int": "-56",
    "let (a, b): (f64, f64) = (1.0, f64::NAN); if a < b { a } else { b }": "NaN",
    "let mut m: f64 = f64::NAN; let r: f64 = 1.0; if r < m { m = r; } m": "NaN",
    "let a: &[u8] = &[1, 2]; let b: &[u8] = &[1]; let mut s: u8 = 0; for i in 0..a.len() { s += a[i] * b[i]; } s": "panics",
    "let v: &[f64] = &[]; let mut s: f64 = 0.0; for x in v { s += x; } s": "0.0",
    "let mut i: u8 = 0; while i < 3 { black_box(i); i += 1; } i": "3",
    "let mut n: u8 = 2; let mut r = 0; let mut i: u8 = 0; while i < n { n = 4; r += 1; i += 1; } r": "4",
    "const F: u8 = 3; let x: u8 = 1; x & F == F": "false",
    "let v: &[u8] = &[]; let mut s: u8 = 0; for i in 0..v.len() - 1 { s += v[i] + v[i + 1]; } s": "panics",
    "let a: u32 = black_box(u32::MAX); (a + 7) / 8": "panics",
    "let a: u8 = black_box(0); if a > 0 { Some(a - 1) } else { None }": "None",
}


@pytest.mark.needs("rustc")
def test_no_rule_falls_for_one(tmp_path):
    program = "use std::{ffi::{c_int, c_uint, c_ulong}, fmt::Debug, hint::black_box, panic::catch_unwind};\n"
    program += "".join(f"fn f{n}() -> impl Debug {{ {body} }}\n" for n, body in enumerate(TRAPS))
    program += 'fn run<T: Debug>(f: fn() -> T) { println!("{}", catch_unwind(f).map_or("panics".into(), |x| format!("{x:?}"))); }\n'
    program += "fn main() { " + "".join(f"run(f{n});" for n in range(len(TRAPS))) + " }\n"
    (tmp_path / "main.rs").write_text(settle(program))
    subprocess.run(["rustc", "--edition=2021", "-Awarnings", "main.rs"], cwd=tmp_path, check=True)
    said = subprocess.run([tmp_path / "main"], capture_output=True, text=True, check=True).stdout
    assert dict(zip(TRAPS, said.splitlines(), strict=True)) == TRAPS
