import pytest

from reox_lsp._domain.edits import Span
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.nodes import code_text, descendants, macro_name
from reox_lsp._syntax.source import Source
from reox_lsp._syntax.testing import spans_of_tests


@pytest.mark.parametrize(
    "code",
    [
        "fn f() { if x as Alias <= y {} }",
        "fn f() { let a = x as libc::c_int <= y; let b = p as *mut T <= q; }",
        "fn f() { try!(e); r#try!(e); try !(e).g(); try!{ e }; }",
        'extern "C" { pub type X; pub(crate) type Y; }',
        'unsafe extern "C" { pub safe fn f(); safe static X: u8; pub unsafe static Y: u8; }',
        'type A = Option::<unsafe extern "C" fn(a: u8) -> ()>;',
        "struct S { a: Option::<T>, b: std::option::Option::<[T; 2]> }",
        "fn f(a: Option::<T>) -> Option::<T> { let x: Option::<T> = None::<T>; Vec::<u8>::new(); size_of::<Option::<T>>() }",
        "pub trait A<T> = B<T> + C;",
        "type A = T<-1>; type B = T<u8, -1>;",
        "\ufeff#!/bin/x\nfn f() {\x0c}",
    ],
)
def test_valid_rust_that_the_grammar_misreads_parses(code):
    assert not list(Source(code.encode()).errors())


def test_a_masked_comparison_is_a_comparison_and_keeps_its_text():
    source = Source(b"fn f() -> bool { x as Alias <= y }")
    [comparison] = [node for node in descendants(source.root) if node.type == "binary_expression"]
    assert source.of(comparison.child_by_field_name("operator")) == "<="


def test_the_try_macro_is_a_macro_with_a_parsed_argument():
    source = Source(b"fn f() { try!(a + b); try_(c); }")
    calls = [node for node in descendants(source.root) if node.type == "call_expression"]
    assert [macro_name(source, call) for call in calls] == ["try", None]
    assert code_text(source, calls[0]) == "try! ( a + b )"


def test_real_errors_stay():
    assert list(Source(b"fn f() { let x = ; }").errors())


def test_the_item_at_a_place_is_its_outermost_function():
    text = b"impl S { fn outer() { fn inner() { here } } }"
    source = Source(text)
    offset = text.index(b"here")
    assert items_of(source).at(Span(offset, offset + 4)).key == "S::outer"


@pytest.mark.parametrize(
    ("code", "tests"),
    [
        (
            "fn a() {} #[cfg(test)] mod t { #[test] fn b() {} } fn c() {}",
            ["#[cfg(test)] mod t { #[test] fn b() {} }"],
        ),
        ("#[ignore] #[tokio::test] async fn b() {}", ["#[ignore] #[tokio::test] async fn b() {}"]),
        ("#[cfg(all(unix, test))] use a::b;", ["#[cfg(all(unix, test))] use a::b;"]),
        ("#![cfg(test)] fn a() {}", ["#![cfg(test)] fn a() {}"]),
        ("#[cfg(not(test))] fn a() {} #[cfg(any(test, unix))] fn b() {} // #[test]", []),
    ],
)
def test_spans_of_tests(code, tests):
    text = code.encode()
    assert [span.of(text).decode() for span in spans_of_tests(Source(text))] == tests
