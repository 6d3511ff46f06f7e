import pytest

from tests.idioms.checking import findings

RULE = "c-assert"
APPLIES = []
FINDS = ["fn __assert_fail() -> ! { loop {} } fn f(c: bool) { if !c { __assert_fail(); } }"]
LEAVES = {
    "no condition": "fn __assert_fail() -> ! { loop {} } fn f() { __assert_fail(); }",
    "more than the call": "fn __assert_fail() -> ! { loop {} } fn f(c: bool) { if !c { next(); __assert_fail(); } }",
}


@pytest.mark.parametrize("code", FINDS)
def test_is_reported_without_a_fix(code):
    [finding] = findings(code, RULE)
    assert finding.declined
    assert not finding.edits


@pytest.mark.parametrize("why", LEAVES)
def test_does_not_apply(why):
    assert not findings(LEAVES[why], RULE)
