import pytest

from reox_lsp._domain.crates import Dialect
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.crate_facts import crate_facts
from reox_lsp._semantics.inference import type_of
from reox_lsp._syntax.expressions import arguments
from reox_lsp._syntax.nodes import descendants
from reox_lsp._syntax.source import Source


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("fn f(x: u8) { let x = x as u32; probe(x) }", "u32"),
        ("fn f(x: u8) { { let x = 'c'; } probe(x) }", "u8"),
        ("fn f(x: u8) { let x: char = probe(x); }", "u8"),
        ("fn f(x: u8, o: Option<char>) { if let Some(x) = o {} else { probe(x) } }", "u8"),
        ("fn f(x: u8, o: Option<char>) { match o { Some(x) if probe(x) => {} _ => {} } }", "char"),
        ("fn f(x: u8, o: Option<char>) { let Some(x) = o else { probe(x) }; }", "u8"),
        ("fn f(x: u8) { g(|x| probe(x)) }", "_"),
        ("fn f(x: u8) { fn g() { probe(x) } }", "_"),
        ("fn f(x: u8) { rebind!(x); probe(x) }", "_"),
        ('fn f(x: u8) { println!("{}", x); probe(x) }', "u8"),
        ("fn f(v: &[u8]) { for (i, &x) in v.iter().enumerate() { probe(x) } }", "u8"),
        ("fn f(v: &[(u8, u8)]) { for (x, _) in v { probe(x) } }", "_"),
        ("fn f(o: &Option<u8>) { if let Some(x) = o { probe(x) } }", "_"),
        ("fn f(v: Vec<u8>, r: Other) { probe(v[r]) }", "_"),
        ("struct S { n: u16 } impl S { fn f(&self) { probe(self.n + 1) } }", "u16"),
        ("struct S; impl S { fn new() -> Self { S } fn n(&self) -> i8 { probe(S::new().n()) } }", "i8"),
        ("type T = u8; fn f<T>(x: T) { probe(x) }", "_"),
        ("async fn g() -> u8 { probe(g()) }", "_"),
        ("fn f() { let x = 1; probe(x << 2_u8) }", "{integer}"),
    ],
)
def test_the_type_of_the_probed_expression(code, name):
    source = Source(code.encode())
    calls = (node for node in descendants(source.root) if node.type == "call_expression")
    probe = next(call for call in calls if source.of(call).startswith("probe"))
    analysis = Analysis(source, crate_facts([source.text], Dialect()))
    assert type_of(analysis, arguments(probe)[0]).name == name
