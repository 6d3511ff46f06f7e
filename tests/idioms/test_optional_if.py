from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "optional-if"
APPLIES = [
    (
        "fn f(a: u8, c: bool) -> Option<u8> { if c { Some(a) } else { None } }",
        "fn f(a: u8, c: bool) -> Option<u8> { c.then_some(a) }",
    ),
    (
        "fn f(v: &[u8]) -> Option<u8> { if v.len() > 2 { Some(v[2]) } else { None } }",
        "fn f(v: &[u8]) -> Option<u8> { (v.len() > 2).then(|| v[2]) }",
    ),
]
LEAVES = {
    "a value that would be moved": "fn f(g: Guard, c: bool) -> Option<Guard> { if c { Some(g) } else { None } }",
    "a way out": "fn f(o: Option<u8>, c: bool) -> Option<u8> { if c { Some(o?) } else { None } }",
    "a lock in the condition": "fn f(m: &Mutex<bool>) -> Option<u8> { if *m.lock().unwrap() { Some(1) } else { None } }",
    "a pattern": "fn f(o: Option<u8>) -> Option<u8> { if let Some(1) = o { Some(2) } else { None } }",
    "the end of a ladder": "fn f(a: u8) -> Option<u8> { if a == 0 { Some(9) } else if a > 3 { Some(a) } else { None } }",
    "a constant function": "const fn f(c: bool) -> Option<u8> { if c { Some(1) } else { None } }",
}


def test_an_older_rust_gets_nothing():
    check(RULE, APPLIES[0][0], dialect=Dialect(2018, (1, 61)))
