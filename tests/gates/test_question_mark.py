import pytest

from reox_lsp._gates.question_mark import QuestionMarkWitness
from tests.gates.testifying import reasons
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")
LIB = """
    pub type R = Result<i8, ()>;
    pub fn plain<T>(a: Result<T, ()>) -> Result<T, ()> { Ok(try!(a)) }
    pub fn bracketed(b: &R) -> R { Ok(try!(*b)) }
    macro_rules! both { ($x:expr, $y:expr) => { try!($x) + try!($y) } }
    pub fn summed(a: R, b: R) -> R { Ok(both!(a, b)) }

    pub fn torn(c: Result<R, ()>, d: fn(i8) -> R) -> R { Ok(try!(d(1)) + try!(d(2)) + try!(try!(c))) }
    pub fn negated(g: &Result<&'static i8, ()>) -> R { try!(g.clone()); Ok(0) }
    macro_rules! unused { ($z:expr) => { try!($z) } }
    #[macro_export]
    macro_rules! shared { ($w:expr) => { try!($w) } }
    pub fn sharing(a: R) -> R { Ok(shared!(a)) }
    #[cfg(windows)]
    pub fn elsewhere(e: &R) -> R { Ok(*try!(e)) }
    pub fn quoted(f: R) -> R { assert!(try!(f) > 0); f }
"""
SAME = {"try!(a)": "a?", "try!(*b)": "(*b)?", "try!($x)": "$x?", "try!($y)": "($y)?"}
UNPROVED = {
    "try!(d(1)) + try!(d(2))": "d(1)? + d(2)?.abs()",
    "try!(try!(c))": "c.unwrap()?",
    "try!(g.clone())": "g.clone().ok()",
    "try!($z)": "$z?",
    "try!($w)": "$w?",
    "try!(e)": "e?",
    "try!(f)": "f?",
}


async def test_only_a_compiled_call_that_no_macro_reads_is_proved(bench):
    bench.crate(LIB, {"Cargo.toml": manifest(edition="2015")})
    found = await reasons(bench, lambda session: QuestionMarkWitness(session.project), SAME | UNPROVED)
    assert {old for old, reason in found.items() if not reason} == set(SAME)
