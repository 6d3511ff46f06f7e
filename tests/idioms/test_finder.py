import pytest

from reox_lsp._domain.crates import Dialect
from reox_lsp._idioms.finder import find
from reox_lsp._semantics.crate_facts import crate_facts
from reox_lsp._syntax.source import Source
from tests.idioms.checking import findings, settle
from tests.idioms.test_every_fix import EXAMPLES

LOOP = "for i in 0..v.len() { show(v[i]); }"


def test_findings_come_in_order_and_underline_little():
    code = f"fn f(v: &[u8]) {{ let a: u8 = 1 as u8; {LOOP} }}"
    assert [code[each.span.start : each.span.end] for each in findings(code)] == [
        "1 as u8",
        "for i in 0..v.len()",
    ]


def test_test_code_is_skipped():
    assert not findings(f"#[cfg(test)] mod tests {{ fn f(v: &[u8]) {{ {LOOP} }} }}")


def test_rules_feed_each_other():
    before = """fn f(v: &[u8]) -> bool {
        let mut i = 0;
        while i < v.len() { if v[i] >= b'0' && v[i] <= b'9' { return true; } i += 1; }
        false
    }"""
    assert "v.iter().any(|&byte| byte.is_ascii_digit())" in settle(before)


@pytest.mark.parametrize(
    "code",
    [
        f"fn g( {{ }}\nfn f(v: &[u8]) {{ {LOOP} }}",
        f"fn f(v: &[u8]) {{ {LOOP} let x = ; }}",
        f"fn f(v: &[u8]) {{ {LOOP}\n if ready {{\n",
        f"fn f(v: &[u8]) {{ {LOOP}\n let x = call(\n}}",
    ],
)
def test_half_typed_code_is_fixed_where_it_parses(code):
    assert "for &byte in v { show(byte); }" in settle(code)


def test_a_broken_statement_is_never_rewritten():
    assert not findings("fn f() { let a: u8 = 1 as u8 + ; }")


def test_an_error_that_hides_a_use_declines_the_fix():
    [finding] = findings("fn f(n: u8) { let mut i = 0; while i < n { show(i); i += 1; } let x = n + ; }")
    assert not finding.edits
    assert "`n`" in finding.declined


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_stage_of_typing_or_deleting_raises(name):
    before = EXAMPLES[name][0]
    for place in range(len(before)):
        findings(before[:place])
        findings(before[:place] + before[place + 3 :])


def test_bytes_that_are_not_utf8_are_never_respelled():
    text = b'fn f(r: &mut Vec<&str>) { for _ in 0..3 { r.push("\xff"); } }'
    assert not any(finding.edits for finding in find(Source(text), crate_facts([text], Dialect())))


def test_deep_trees_and_long_chains_of_variables():
    lets = "".join(f"let a{number + 1} = a{number};" for number in range(600))
    code = f"fn f(a0: u8) -> u8 {{ {lets} {'(' * 1200}a600{' + 1)' * 1200} + 1 as u8 }}"
    assert [finding.rule for finding in findings(code)] == ["literal-cast"]
