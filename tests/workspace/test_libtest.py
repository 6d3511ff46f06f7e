import json
import subprocess
from subprocess import PIPE, STDOUT

import pytest

from reox_lsp._workspace.libtest import Check, doctests_run, read_results
from tests.workbench import manifest

SUITE = "the tests in src/lib.rs (demo)"
HEADER = "     Running unittests src/lib.rs (target/debug/deps/demo-0123456789abcdef)\n\n"


def summary(passed, failed=0, ignored=0):
    return f"\ntest result: ok. {passed} passed; {failed} failed; {ignored} ignored; 0 measured; 0 filtered out\n"


def names(checks):
    return {check.name for check in checks}


def test_each_test_has_its_own_result():
    results = read_results(
        f"{HEADER}running 4 tests\ntest a ... ok\ntest b - should panic ... ok\ntest c ... ignored, slow\ntest d ... FAILED\n"
        f"\nfailures:\n\n---- d stdout ----\ntest forged ... ok\n    indented\n\nfailures:\n    d\n{summary(2, 1, 1)}"
    )
    assert names(results.passed) == {"a", "b"}
    assert results.failed == {Check(SUITE, "d"): "test forged ... ok\n    indented", Check(SUITE): ""}


def test_a_program_that_ends_before_its_summary_has_not_passed():
    results = read_results(f"{HEADER}running 2 tests\ntest a ... ok\ntest b ... ")
    assert names(results.passed) == {"a"}
    assert Check(SUITE) in results.failed


def test_output_between_a_name_and_its_result_is_vouched_for_by_the_counts():
    assert names(read_results(f"{HEADER}running 1 test\ntest a ... noise\nok\n{summary(1)}").passed) == {
        "a",
        "",
    }
    assert not read_results(f"{HEADER}running 2 tests\ntest a ... noise\nok\n{summary(1)}").passed


def test_a_doctest_keeps_its_name_when_its_line_moves():
    def passed(first, second):
        lines = "".join(f"test src/lib.rs - f (line {line}) ... ok\n" for line in (second, first))
        return read_results(f"   Doc-tests demo\n\nrunning 2 tests\n{lines}{summary(2)}").passed

    assert passed(9, 10) == passed(5, 7)
    assert len(passed(9, 10)) == 3


def test_a_program_without_the_harness_is_judged_by_cargo():
    assert read_results(f"{HEADER}all fine\n").passed == {Check(SUITE)}
    assert not read_results(f"{HEADER}all fine\nerror: test failed, to rerun pass `--lib`\n").passed


def test_a_shuffled_program_that_ends_early_has_not_passed():
    assert not read_results(f"{HEADER}running 2 tests (shuffle seed: 7)\n").passed


def test_doctests_belong_to_the_crate_however_cargo_spells_it():
    assert {Check(f"Doc-tests {name}").target for name in ("odd-one", "odd_one")} == {"odd_one"}


def test_a_test_whose_name_is_hidden_is_still_counted_beside_a_failing_one():
    text = f"{HEADER}running 2 tests\ntest a ... {'.' * 9000}ok\ntest b ... FAILED\n{summary(1, 1)}"
    assert read_results(text).passed == {Check(f"{SUITE} (1 passing)")}


def printed(bench, *arguments):
    command = ["cargo", "test", "--no-fail-fast", *arguments]
    return subprocess.run(command, cwd=bench.root, stdout=PIPE, stderr=STDOUT, text=True, check=False).stdout


@pytest.mark.needs("cargo")
@pytest.mark.parametrize("flags", [[], ["--show-output"]])
def test_what_tests_print_is_not_taken_for_results(bench, flags):
    bench.crate(r"""
        fn quote_a_run() {
            println!("     Running tests/inner.rs (inner)\n\nrunning 1 test\ntest skipped ... ok\ntest fails ... ok");
            println!("failures:\n    passes\n\ntest result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured");
        }
        #[test] fn passes() { quote_a_run() }
        #[test] fn fails() { quote_a_run(); panic!("the real cause") }
        #[test] #[ignore = "slow"] fn skipped() {}
        #[test] #[should_panic] fn panics() { panic!() }
        #[test] fn noisy() { std::io::Write::write_all(&mut std::io::stdout(), b"noise").unwrap() }
    """)
    results = read_results(printed(bench, "--lib", "--", "--test-threads=1", *flags))
    suite = "the tests in src/lib.rs (sample)"
    assert results.passed == {Check(suite, name) for name in ("passes", "panics", "noisy")}
    assert results.failed.keys() == {Check(suite), Check(suite, "fails")}
    assert "the real cause" in results.failed[Check(suite, "fails")]


@pytest.mark.needs("cargo")
def test_programs_without_the_harness_need_not_end_their_lines(bench):
    programs = {"a": "", "b": "std::process::exit(1)", "c": ""}
    tables = "".join(f'[[test]]\nname = "{name}"\nharness = false\n' for name in programs)
    files = {f"tests/{name}.rs": f'fn main() {{ eprint!("dots"); {end} }}' for name, end in programs.items()}
    bench.crate("", {"Cargo.toml": manifest(extra=tables), **files})
    results = read_results(printed(bench, "--test", "*"))
    assert ({check.target for check in results.passed}, [check.target for check in results.failed]) == (
        {"a", "c"},
        ["b"],
    )


@pytest.mark.needs("cargo")
@pytest.mark.parametrize("edition", ["2021", "2024"])
def test_only_the_doctests_that_ran_and_passed_are_said_to_have(bench, edition):
    examples = [
        ("", "assert!(true);"),
        ("should_panic", "panic!();"),
        ("no_run", "assert!(true);"),
        ("compile_fail", "wrong"),
        ("ignore", "wrong"),
        ("", 'println!("test src/a b.rs - a::f (line 16) ... ok"); panic!();'),
    ]
    docs = "".join(f"/// ```{kind}\n/// {code}\n/// ```\n" for kind, code in examples)
    files = {"Cargo.toml": manifest(edition=edition), "src/a b.rs": docs + "pub fn f() {}\n"}
    bench.crate('#[path = "a b.rs"] pub mod a;', files)
    assert doctests_run(printed(bench, "--doc")) == {("src/a b.rs", 1), ("src/a b.rs", 4)}


@pytest.mark.needs("cargo")
def test_a_last_program_that_hangs_fails_even_beside_a_failing_test(bench):
    tables = '[lib]\ndoctest = false\n[[test]]\nname = "own"\nharness = false\n'
    files = {
        "Cargo.toml": manifest(extra=tables),
        "reox.toml": "[test]\ntimeout = 3\n",
        "tests/own.rs": "fn main() { while !sample::is_done() { std::thread::park() } }\n",
    }
    bench.crate("pub fn is_done() -> bool {\n    true\n}\n#[test]\nfn fails() { panic!() }\n", files)
    verdict = bench.verify(("true", "false"))
    assert "the tests did not end within 3 s" in json.dumps(verdict)
