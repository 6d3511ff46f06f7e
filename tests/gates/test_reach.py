import pytest

from reox_lsp._gates.reach.witness import ReachWitness
from tests.gates.testifying import reasons
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")

NOT_RUN, NEW_NOT_RUN = "no check runs the changed code", "no check runs the new code"

# A function that the test calls with 1, a replacement in it, and why that is not reached.
CASES = [
    ("{ x + 101 }", "x + 101", "101 + x", ""),
    ("{ #![allow(dead_code)]\n return x + 102; }", "return x + 102;", "x + 102", ""),
    ("{ if x > 0 { 103 } else { 0 } }", "103", "100 + 3", ""),
    ("{ if x > 5 { 104 } else { 0 } }", "104", "100 + 4", NOT_RUN),
    ("{ if x > 0 { 0 } else if x == 105 { 1 } else { 2 } }", "x == 105", "105 == x", NOT_RUN),
    ("{ if x > 5 { 0 } else if let 106 = x { 1 } else { 2 } }", "let 106 = x", "106 == x", ""),
    ("{ match x { 1 => 107, _ => 0 } }", "107", "100 + 7", ""),
    ("{ match x { 1 => 0, 108 => 1, _ => 2 } }", "108", "0x6c", NOT_RUN),
    ("{ match x { 2 if x < 109 => 0, _ => 2 } }", "x < 109", "109 > x", NOT_RUN),
    ("{ u32::from(x > 5 && x < 110) }", "x < 110", "110 > x", NOT_RUN),
    ("{ u32::from(x > 5 || x < 111) }", "x < 111", "111 > x", ""),
    ("{ Some(x).unwrap_or_else(|| 112) }", "112", "100 + 12", NOT_RUN),
    ("{ Some(x).map_or(0, |y| y + 113) }", "y + 113", "113 + y", ""),
    ("{ let mut s = 0; for i in 1..x { s += i + 114; } s }", "i + 114", "114 + i", NOT_RUN),
    ("{ let _unpolled = async move { x + 115 }; 0 }", "x + 115", "115 + x", NOT_RUN),
    ("{ if x == 116 { return 0; } x }", "if x == 116 { return 0; } ", "", NOT_RUN),
    ("{ x + 117 }", "x + 117", "if x == 9 { 0 } else { x + 117 }", NEW_NOT_RUN),
    ("{ #[cfg(any())] let x = x + 118; x }", "x + 118", "118 + x", NOT_RUN),
    ("{ #[cfg(all())] let x = x + 119; x }", "x + 119", "119 + x", ""),
    ("{ if cfg!(any()) { 120 } else { x } }", "120", "100 + 20", NOT_RUN),
    ("{ [x, #[cfg(any())] 121][0] }", "121", "0x79", "depends on a `cfg`"),
    ("{ match x { #[cfg(any())] 1 => 122, _ => 0 } }", "122", "100 + 22", NOT_RUN),
    ("{ (|| Some(x.checked_sub(2)?.pow(123)))().unwrap_or(0) }", "123", "100 + 23", NOT_RUN),
    ("{ (|| Some(x.checked_sub(1)?.pow(124)))().unwrap_or(0) }", "124", "100 + 24", ""),
    ("{ u32::max(match x { 1 => return 0, y => y }, 125) }", "125", "100 + 25", NOT_RUN),
    (
        "{ (|| { let _ = x.checked_add(126); Some(x) })().unwrap_or(0) }",
        "let _ = x.checked_add(126)",
        "x.checked_add(126)?",
        "a new `?`",
    ),
    ("{ let (y, _) = loop { break (x, 141); }; y }", "141", "0x8d", ""),
    ("{ x.pow(142); x }", "x.pow(142);", "{ x.pow(142) };", ""),
    ("{ leave!(x) + 136 }", "136", "0x88", NOT_RUN),
    ("{ let y = { if x == 1 { return 0; } 1 } + 137; y }", "137", "0x89", NOT_RUN),
    ("{ let y = { if x == 2 { return 0; } 1 } + 138; y }", "138", "0x8a", ""),
    ("{ let _ = matches!(&|y: u32| y + 139, _); x }", "139", "0x8b", "inside `matches!`"),
    ("{ u32::from(matches!(x | 2, 3 | 140)) }", "x | 2", "2 | x", ""),
    ("{ assert!(x < 127); x }", "x < 127", "127 > x", ""),
    ('{ assert!(x < 9, "{}", x + 128); x }', "x + 128", "128 + x", "inside `assert!`"),
    ("{ assert!(x < 9 || x == 129); x }", "x == 129", "129 == x", "inside `assert!`"),
    ("{ ignore!(x + 130); x }", "x + 130", "130 + x", "inside `ignore!`"),
    ("{ const C: u32 = 131; x + C }", "131", "100 + 31", "constant"),
    ("{ const fn c() -> u32 { 132 } x + c() }", "132", "100 + 32", "`const fn`"),
    ("{ fn _never() -> u32 { 133 } x }", "133", "100 + 33", NOT_RUN),
    ("{ x + [0u8; { 134 }].len() as u32 }", "134", "100 + 34", "does not build with a probe"),
    ("{ extern crate std; std::thread::spawn(move || x + 135).join().unwrap() }", "x + 135", "135 + x", ""),
]


def witness(session):
    return ReachWitness(session.observer)


@pytest.mark.parametrize("edition", ["2018", "2024"])
async def test_only_code_that_ran_is_reached(bench, edition):
    lib = "#![no_std]\n#![forbid(unsafe_code, unused_extern_crates, unused_parens)]\nmacro_rules! ignore { ($e:expr) => {} }\n"
    lib += "macro_rules! leave { ($e:expr) => { if $e == 1 { return 0 } else { $e } } }\n"
    lib += "".join(f"pub fn f{number}(x: u32) -> u32 {case[0]}\n" for number, case in enumerate(CASES))
    lib += f"#[test] fn all() {{ {' '.join(f'f{number}(1);' for number in range(len(CASES)))} }}"
    bench.crate(lib.encode(), {"Cargo.toml": manifest(edition=edition)})
    found = await reasons(bench, witness, {old: new for _, old, new, _ in CASES})
    wrong = {
        old: found[old] for _, old, _, why in CASES if why not in found[old] or bool(why) != bool(found[old])
    }
    assert not wrong


async def test_only_a_check_that_passes_is_a_witness(bench):
    lib = """
        /// ```
        /// assert_eq!(sample::by_doctest(), 11);
        /// ```
        pub fn by_doctest() -> u8 { 1 + 10 }
        /// ```
        /// assert_eq!(sample::by_failing_doctest(), 0);
        /// ```
        pub fn by_failing_doctest() -> u8 { 2 + 10 }
        pub fn by_test() -> u8 { 3 + 10 }
        pub fn by_failing_test() -> u8 { 4 + 10 }
        pub fn by_ignored_test() -> u8 { 5 + 10 }
        pub fn by_child_process() -> u8 { 6 + 10 }

        #[test] fn passes() { by_test(); }
        #[test] fn passes_not() { assert_eq!(by_failing_test(), 0); }
        #[test] #[ignore] fn ignored() { by_ignored_test(); }
    """
    child = '#[test] fn runs() { assert!(std::process::Command::new(env!("CARGO_BIN_EXE_sample")).status().unwrap().success()); }'
    bench.crate(lib, {"src/main.rs": "fn main() { sample::by_child_process(); }", "tests/child.rs": child})
    found = await reasons(bench, witness, {f"{number} + 10": f"10 + {number}" for number in range(1, 7)})
    assert [old[0] for old, reason in found.items() if not reason] == ["1", "3", "6"]


async def test_what_a_build_script_runs_is_not_reached(bench):
    script = '#[path = "src/size.rs"] mod size;\nfn main() { size::size(); println!("cargo:rerun-if-changed=missing"); }'
    bench.crate("#[test] fn nothing() {}", {"build.rs": script, "src/size.rs": "pub fn size() -> u8 { 1 }"})
    assert NOT_RUN in (await reasons(bench, witness, {"{ 1 }": "{ 2 }"}, "src/size.rs"))["{ 1 }"]
