"""The harness fits into every shape of project, and what was learnt is not learnt again."""

import pytest

from reox_lsp._engine.session import open_project
from reox_lsp._gates.compare.witness import CompareWitness
from reox_lsp._workspace import process
from tests.gates.compare.comparing import PASSED, compared, marked, said_of, subject_at
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")


async def test_a_workspace_of_old_new_and_bare_crates(bench):
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["old", "bare", "tool"]\nresolver = "2"\n[profile.dev]\npanic = "abort"\nopt-level = 1',
        "old/Cargo.toml": manifest("old", edition="2015"),
        "old/src/lib.rs": "#![deny(warnings)]\n#![allow(deprecated)]\nmod text;\npub use text::number;",
        "old/src/text.rs": """
            pub fn number(text: &str) -> Result<u8, ::std::num::ParseIntError> {
                «edition: Ok(try!(text.parse::<u8>())) ⇒ text.parse()»
            } // no line break after this""",
        "bare/Cargo.toml": manifest("bare", edition="2024"),
        "bare/src/lib.rs": """
            #![no_std]
            #![forbid(unsafe_code)]
            #[panic_handler]
            fn stop(_: &core::panic::PanicInfo) -> ! { loop {} }
            pub fn parity(byte: u8) -> bool { «bare: byte.count_ones() % 2 == 1 ⇒ byte.count_ones() & 1 != 0» }
            """,
        "tool/Cargo.toml": manifest("tool"),
        "tool/src/main.rs": """
            fn greet(«main: name: String ⇒ name: &str») { println!("hello {name}") }
            fn main() { greet(«main: "Ada".to_string() ⇒ "Ida"») }
            """,
    }
    assert await compared(bench, files) == {
        "edition": PASSED,
        "bare": PASSED,
        "main": 'main() printed "hello Ada\\n", now prints "hello Ida\\n"',
    }


async def test_a_lone_file(bench):
    program = """
    fn odd(n: u32) -> bool { «sound: n % 2 == 1 ⇒ n & 1 == 1» }
    fn negative_odd(n: i32) -> bool { «wrong: n % 2 == 1 ⇒ n & 1 == 1» }
    fn sized<const N: usize>() -> usize { const { assert!(N > 100) }; «instance: N + 0 ⇒ N» }
    fn room() -> usize { sized::<128>() }
    fn main() { println!("{} {}", odd(1), negative_odd(1)) }
    """
    assert await compared(bench, {"parity.rs": program}) == {
        "sound": PASSED,
        "instance": PASSED,
        "wrong": "negative_odd(-1) returned false, now returns true",
    }


async def test_features_and_subsets(bench, monkeypatch):
    lib = """
    fn scale(n: u8) -> u8 { «helper: n / 2 ⇒ n / if cfg!(feature = "fine") { 4 } else { 2 }» }
    pub fn scaled(n: u8) -> u8 { «caller: scale(n) + 0 ⇒ scale(n)» }
    pub fn apart(n: u8) -> u8 { «apart: n * 1 ⇒ n» }
    """
    rewrites = marked(bench, {"Cargo.toml": manifest(extra="[features]\nfine = []"), "src/lib.rs": lib})
    subject = subject_at(bench.root / "src/lib.rs")
    base = await subject.snapshot()
    async with open_project(subject, base, lambda _: None) as project:
        witness = CompareWitness(project, ["--features", "fine"])
        assert await said_of(witness, base, rewrites.values()) == {
            "helper": "scale(2) returned 1, now returns 0",
            "caller": "scaled(2) returned 1, now returns 0",
            "apart": PASSED,
        }
        # Without the helper's rewrite, the caller is other code.
        sound = [rewrites["caller"], rewrites["apart"]]
        assert await said_of(witness, base, sound) == {"caller": PASSED, "apart": PASSED}
        monkeypatch.delattr(process, "run")
        assert await said_of(witness, base, [rewrites["apart"]]) == {"apart": PASSED}
