from reox_lsp._workspace.libtest import Check, read_results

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
