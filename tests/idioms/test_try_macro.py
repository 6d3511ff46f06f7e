import pytest

from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "try-macro"
APPLIES = [
    (
        "fn f(r: Result<u8, ()>) -> Result<u8, ()> { Ok(r#try!(r) + 1) }",
        "fn f(r: Result<u8, ()>) -> Result<u8, ()> { Ok(r? + 1) }",
    ),
    (
        "fn f(r: &Result<u8, ()>) -> Result<u8, ()> { Ok(r#try!(*r)) }",
        "fn f(r: &Result<u8, ()>) -> Result<u8, ()> { Ok((*r)?) }",
    ),
    (
        "fn f(r: Result<Result<u8, ()>, ()>) -> Result<u8, ()> { Ok(r#try!(r#try!(r,))) }",
        "fn f(r: Result<Result<u8, ()>, ()>) -> Result<u8, ()> { Ok(r??) }",
    ),
    (
        "fn f(a: bool) -> Result<(), ()> { r#try!(if a { Ok(()) } else { Err(()) }); Ok(()) }",
        "fn f(a: bool) -> Result<(), ()> { (if a { Ok(()) } else { Err(()) })?; Ok(()) }",
    ),
    (
        """
        fn f(g: fn(u8, u8) -> Result<(), ()>) -> Result<(), ()> {
            r#try!(g(1, // one
                     2));
            Ok(())
        }
        """,
        """
        fn f(g: fn(u8, u8) -> Result<(), ()>) -> Result<(), ()> {
            g(1, // one
              2)?;
            Ok(())
        }
        """,
    ),
    (
        "macro_rules! m { ($e:expr) => { r#try!($e) + 1 } } fn f(r: &Result<u8, ()>) -> Result<u8, ()> { Ok(m!(*r)) }",
        "macro_rules! m { ($e:expr) => { $e? + 1 } } fn f(r: &Result<u8, ()>) -> Result<u8, ()> { Ok(m!(*r)) }",
    ),
    (
        "macro_rules! m { ($($e:expr),*) => { $(r#try!(*$e);)* } } fn f(r: &Result<u8, ()>) -> Result<u8, ()> { m!(r); Ok(1) }",
        "macro_rules! m { ($($e:expr),*) => { $((*$e)?;)* } } fn f(r: &Result<u8, ()>) -> Result<u8, ()> { m!(r); Ok(1) }",
    ),
    (
        "macro_rules! m { ($e:expr) => { Ok($e) } } fn f(r: &Result<u8, ()>) -> Result<u8, ()> { m!(r#try!(r.clone())) }",
        "macro_rules! m { ($e:expr) => { Ok($e) } } fn f(r: &Result<u8, ()>) -> Result<u8, ()> { m!(r.clone()?) }",
    ),
    (
        'fn f(r: &Result<u8, ()>) -> Result<u8, ()> { println!("{}", r#try!(*r)); Ok(1) }',
        'fn f(r: &Result<u8, ()>) -> Result<u8, ()> { println!("{}", (*r)?); Ok(1) }',
    ),
]
LEAVES = {
    "an assertion quotes it": "fn f(r: &Result<u8, ()>) -> Result<u8, ()> { assert!(r#try!(*r) > 1); Ok(1) }",
    "a macro passes it on to be quoted": "macro_rules! m { ($e:expr) => { show(stringify!($e)) } } fn f() { m!(r#try!(x)); }",
    "a macro takes it apart": "macro_rules! m { ($a:tt ! $b:tt) => { 1 } } fn f() -> u8 { m!(r#try!(x)) }",
    "a macro's pattern": "macro_rules! m { (r#try!($e:expr)) => { 1 } }",
    "a macro looks for the word": "macro_rules! m { ($n:ident ! ($e:expr)) => { 1 }; ($e:expr) => { 2 } } fn f() -> u8 { m!(r#try!(x)) }",
    "a function of that name": "fn try_(x: u8) -> u8 { try_(x) }",
    "a macro of the crate's": "macro_rules! r#try { ($e:expr) => { $e } } fn f() -> u8 { r#try!(1) }",
    "a comment in the way": "fn f(r: Result<u8, ()>) -> Result<u8, ()> { Ok(r#try!(/* why */ r)) }",
    "in a string": 'fn f() -> &\'static str { "try!(x)" }',
    "in a test": "#[test] fn f() -> Result<(), ()> { r#try!(Ok(())); Ok(()) }",
}


def test_the_spelling_of_edition_2015():
    check(RULE, "fn f() { try!(g()).h(); }", "fn f() { g()?.h(); }", dialect=Dialect(2015))


@pytest.mark.parametrize("elsewhere", ["macro_rules! try { () => {} }", "use other::r#try;"])
def test_another_file_may_redefine_it(elsewhere):
    check(RULE, "fn f() { try!(g()); }", elsewhere=elsewhere)
