import pytest

from tests.idioms.checking import findings

RULE = "string-error"
APPLIES = []
FINDS = [
    'fn f(a: u8) -> Result<(), String> { if a > 1 { return Err(format!("{}", a)); } Err("b".into()) }',
]
LEAVES = {
    "public": 'pub fn f(a: bool) -> Result<(), &\'static str> { if a { return Err("a"); } Err("b") }',
    "one message": 'fn f() -> Result<(), &\'static str> { Err("a") }',
}


@pytest.mark.parametrize("code", FINDS)
def test_is_reported_without_a_fix(code):
    [finding] = findings(code, RULE)
    assert finding.declined
    assert not finding.edits


@pytest.mark.parametrize("why", LEAVES)
def test_does_not_apply(why):
    assert not findings(LEAVES[why], RULE)
