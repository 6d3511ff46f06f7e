from pathlib import Path

import pytest

from reox_lsp._domain.verdicts import failed, unknown
from reox_lsp._proposers.model.feedback import on_build, on_lacks, on_verdict, scrubbed
from reox_lsp._workspace.builder import Build
from tests.proposers.model.viewing import view

LIB = """
    pub fn half(n: u32) -> u32 { n / 2 / 1 }
    #[test]
    fn halves() { assert_eq!(half(84), 42); }
"""


@pytest.mark.parametrize(
    ("gate", "reason", "told"),
    [
        ("test", "test `halves` fails: left: 41 right: 42 in test `42`", "test `halves`."),
        ("test", "with feature x, test `a`, doctest `b` and 2 more fail: 42", "test `a`, doctest `b`."),
        ("test", "the tests printed 42", "own checks"),
        ("run", "the program never printed '42'", "behaves differently"),
        ("any later gate", "42", "own checks"),
    ],
)
def test_of_a_failed_check_a_model_learns_only_the_name(bench, gate, reason, told):
    feedback = on_verdict(gate, failed(reason, "42"), [view(bench, LIB)])
    assert told in feedback
    assert "42" not in feedback


def test_a_line_number_becomes_the_line_unless_that_is_hidden(bench):
    views = [view(bench, LIB)]
    lacks = [unknown(f"no check runs the {age} code (src/lib.rs:1)") for age in ("changed", "new")]
    old, new = on_lacks(lacks, [*views, view(bench, "pub fn other() {}")]).splitlines()[1:]
    assert "as it was before, at `pub fn half" in old
    assert "at `pub fn other" in new
    assert "42" not in on_verdict("better", failed("it adds a warning (src/lib.rs:3)"), views)


def test_a_build_log_loses_tests_and_machine_paths(bench):
    seen = view(bench, LIB, {"tests/it.rs": "fn it() { check(43); }\n"})
    log = f"""\
   Compiling sample ({bench.root})
error: wrong
 --> {bench.root}/src/lib.rs:1:1
  |
1 | pub fn half(n: u32) -> u32 {{ n / 2 / 1 }}
  |        ^^^^ here
3 | fn halves() {{ assert_eq!(half(84), 42); }}
  |               -- 42 was expected
 ::: /some/copy/tests/it.rs:1:1
1 | fn it() {{ check(43); }}
note: defined here
 --> {Path.home()}/.cargo/registry/src/index/dep-1.0.0/src/lib.rs:9:1
9 | pub fn dependency() {{}}
"""
    told = on_build(Build(False, log), seen)
    for kept in ("--> src/lib.rs:1:1", "n / 2 / 1", "^^^^ here", "pub fn dependency"):
        assert kept in told
    for dropped in ("42", "43", "it.rs", str(bench.folder), ".cargo", "Compiling"):
        assert dropped not in told
    assert scrubbed("see /usr/lib/libc.so", seen) == "see libc.so"
