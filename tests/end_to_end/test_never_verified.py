"""Ways in which a wrong rewrite could pass for a checked one."""

import os
import time

import pytest

from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")

# It reads a file, so nothing but the project's own checks may run it.
LIMIT = """
    pub fn limit(path: &str) -> usize {
        match std::fs::read(path) {
            Ok(bytes) => bytes.len() + 1,
            Err(_) => 7,
        }
    }
"""
TEST = '\n    #[test]\n    fn missing() { assert_eq!(limit("missing"), 7); }\n'
SOUND = ("Err(_) => 7", "Err(_) => 3 + 4")
WRONG = ("Err(_) => 7", "Err(_) => 8")


def verdict(result):
    return result["verdict"], result["gate"] or result["evidence"]


def test_code_that_no_check_reaches(bench):
    bench.crate(LIMIT + TEST)
    assert bench.verify(SOUND)["verdict"] == "verified"
    result = bench.verify(("+ 1", "+ 2"))
    assert verdict(result) == ("unverified", "builds")
    assert "no check runs the changed code (src/lib.rs:3)" in result["reason"]


@pytest.mark.parametrize(
    "files",
    [
        {"src/lib.rs": "    #[cfg(windows)]" + LIMIT + "    #[test] fn other() {}"},
        {"src/lib.rs": "#[cfg(windows)] mod off;\n#[test] fn other() {}", "src/off.rs": LIMIT + TEST},
        {"src/lib.rs": "#[test] fn other() {}", "src/off.rs": LIMIT + TEST},
    ],
    ids=["function", "module", "stray file"],
)
def test_code_that_is_configured_out(bench, files):
    bench.crate("", files)
    assert bench.verify(("=> 7", '=> "no number"'), file=list(files)[-1])["verdict"] == "unverified"


@pytest.mark.parametrize(
    ("defined", "used", "why"),
    [("r#loop", "r#loop", "`cfg(windows)`"), ("E\u0301", "\u00c9", "two Unicode forms")],
)
def test_a_value_that_only_another_target_returns(bench, defined, used, why):
    bench.crate(
        f"const {defined}: bool = cfg!(windows);\n"
        f"pub fn f() -> u8 {{ let a = 1; if {used} {{ a }} else {{ 0 }} }}\n"
    )
    result = bench.verify(("a = 1", "a = 2"))
    assert result["verdict"] == "unverified"
    assert why in result["reason"]


def test_a_name_in_one_decomposed_form_is_no_obstacle(bench):
    bench.crate("pub fn f(cafe\u0301: u8) -> u8 { (cafe\u0301) }\n")
    assert verdict(bench.verify(("(cafe\u0301) }", "cafe\u0301 }"))) == ("verified", "identical")


def test_a_broken_file_with_an_old_date_is_built_afresh(bench):
    bench.crate(LIMIT + TEST)
    assert bench.verify(SOUND)["verdict"] == "verified"
    bench.write({"src/lib.rs": (LIMIT + TEST).replace("+ 1", "+ nonsense")})
    os.utime(bench.root / "src/lib.rs", (0, 0))
    reply = bench.reox("verify", "--patch", bench.patch(SOUND))
    assert reply.code == 2
    assert "cannot find value `nonsense`" in reply.err


def test_builds_that_a_jump_of_the_clock_made_look_fresh(bench):
    bench.crate(LIMIT + TEST)
    assert bench.verify(SOUND)["verdict"] == "verified"
    later = time.time() + 3600
    for target in bench.home.glob("cache/shadows/*/*/tree/**/sample/target"):
        for file in target.rglob("*"):
            os.utime(file, (later, later))
    assert verdict(bench.verify(WRONG)) == ("rejected", "test")


@pytest.mark.needs("make")
def test_a_build_command_that_does_not_rebuild(bench):
    files = {"limit.rs": LIMIT + TEST, "reox.toml": "build.command = 'make'\ntest.command = 'target/tests'"}
    bench.write({**files, "Makefile": b"target/tests:\n\trustc --test limit.rs -o $@\n"})
    assert bench.verify(WRONG, file="limit.rs")["verdict"] == "unverified"
    bench.write({"Makefile": b"target/tests: limit.rs\n\trustc --test limit.rs -o $@\n"})
    assert verdict(bench.verify(WRONG, file="limit.rs")) == ("rejected", "test")
    assert bench.verify(SOUND, file="limit.rs")["verdict"] == "verified"


EXITS = """
    pub fn size(path: &str) -> usize {
        let size = std::fs::read(path).map_or(0, |bytes| bytes.len());
        if size > 9 {
            std::process::exit(0);
        }
        size
    }
"""
CHECK = 'assert_eq!(sample::size("missing"), 0);'
NO_HARNESS = manifest(extra='[[test]]\nname = "it"\nharness = false')


@pytest.mark.parametrize(
    "files",
    [
        {"src/lib.rs": EXITS, "tests/it.rs": f"#[test] fn it() {{ {CHECK} }}"},
        {"src/lib.rs": f"    /// ```\n    /// {CHECK}\n    /// ```" + EXITS},
        {"src/lib.rs": EXITS, "tests/it.rs": f"fn main() {{ {CHECK} }}", "Cargo.toml": NO_HARNESS},
    ],
    ids=["test", "doctest", "no harness"],
)
def test_a_test_process_that_exits_with_0_early(bench, files):
    bench.crate("", files)
    assert verdict(bench.verify(("size > 9", "size < 9"))) == ("rejected", "test")


def test_a_change_to_a_manifest(bench):
    bench.crate(LIMIT + TEST)
    assert bench.verify(('"0.1.0"', '"0.2.0"'), file="Cargo.toml")["verdict"] == "unverified"


@pytest.mark.parametrize(
    ("replacements", "gate"),
    [
        ([("Err(_) => 7,", "Err(_) => (7,")], "patch"),
        ([WRONG, ('"), 7)', '"), 8)')], "integrity"),
        ([("=> 7", '=> "7"')], "build"),
        ([("Err(_) => 7", "Err(_) => loop { std::thread::park() }")], "test"),
    ],
)
def test_each_gate_rejects_its_own_kind(bench, replacements, gate):
    bench.crate(LIMIT + TEST, {"reox.toml": "test.timeout = 6"})
    assert verdict(bench.verify(*replacements)) == ("rejected", gate)


def test_a_project_with_a_failing_test_is_still_usable(bench):
    bench.crate(LIMIT + TEST + '    #[test]\n    fn broken() { assert_eq!(limit("Cargo.toml"), 0); }\n')
    assert bench.verify(SOUND)["verdict"] == "verified"
    assert verdict(bench.verify(WRONG)) == ("rejected", "test")
    assert bench.verify(("+ 1", "+ 2"))["verdict"] == "unverified"


def test_a_flaky_test_is_told_from_a_broken_one(bench):
    every_other_time = """
    #[test]
    fn flaky() {
        let mark = concat!(env!("CARGO_MANIFEST_DIR"), "/target/mark");
        assert!(std::fs::create_dir(mark).is_ok() || std::fs::remove_dir(mark).is_err());
    }
    """
    bench.crate(LIMIT + TEST + every_other_time)
    reply = bench.reox("verify", "--patch", bench.patch(SOUND), "--min-evidence", "reached")
    assert reply.code == 0, reply.out
    assert "flaky, and so not counted: test `flaky`" in reply.err
    assert "`missing` fails" in bench.verify(WRONG)["reason"]
