import pytest

from tests.idioms.checking import check

RULE = "match-combinator"
APPLIES = [
    (
        "fn f(o: Option<u32>) -> u32 { match o { None => 0, Some(n) => n } }",
        "fn f(o: Option<u32>) -> u32 { o.unwrap_or(0) }",
    ),
    (
        "fn f(o: Option<u32>) -> u32 { match o { Some(n) => n, None => next() } }",
        "fn f(o: Option<u32>) -> u32 { o.unwrap_or_else(|| next()) }",
    ),
    (
        "fn f(o: Option<u8>, e: &str) -> Result<u8, String> { match o { Some(n) => Ok(n), None => Err(e.into()) } }",
        "fn f(o: Option<u8>, e: &str) -> Result<u8, String> { o.ok_or_else(|| e.into()) }",
    ),
    (
        "fn f(v: &[u8]) -> Option<u8> { match v.first() { Some(n) => Some(n + 1), None => None } }",
        "fn f(v: &[u8]) -> Option<u8> { v.first().map(|n| n + 1) }",
    ),
]
LEAVES = {
    "a reference to an option": "fn f(o: &Option<u8>) { show(match o { Some(n) => Ok(n), None => Err(()) }); }",
    "a return": "fn f(o: Option<u8>) -> u8 { 1 + match o { Some(n) => n, None => return 0 } }",
    "a question mark": "fn f(o: Option<u8>, p: Option<u8>) -> Option<u8> { match o { Some(n) => Some(n + p?), None => None } }",
    "a guard": "fn f(o: Option<u8>) -> u8 { match o { Some(n) if n > 1 => n, _ => 0 } }",
    "a constant function": "const fn f(o: Option<u8>) -> u8 { match o { Some(n) => n, None => 0 } }",
    "a closure would drop the fallback early": "fn f(o: Option<u8>, b: Bag) -> Result<u8, Bag> { match o { Some(n) => Ok(n), None => Err(b) } }",
}


@pytest.mark.parametrize(("before", "after"), APPLIES)
def test_applies(before, after):
    check(RULE, before, after)


@pytest.mark.parametrize("why", LEAVES)
def test_does_not_apply(why):
    check(RULE, LEAVES[why])
