"""Users' own queries and templates."""

import pytest

from reox_lsp._domain.edits import apply_edits
from reox_lsp._domain.errors import ReoxError
from reox_lsp._idioms.finder import find
from reox_lsp._idioms.own import own_idioms
from reox_lsp._semantics.crate_facts import crate_facts
from reox_lsp._syntax.source import Source
from tests.idioms.checking import DEFAULT


def call(template, name="old"):
    return (
        "((call_expression function: (_) @name arguments: (arguments . (_) @x)) @match\n"
        f' (#eq? @name "{name}") (#set! replace "{template}"))\n'
    )


def found(folder, query, code):
    (folder / "mine.scm").write_bytes(query if isinstance(query, bytes) else query.encode())
    own = own_idioms([str(folder)]).values()
    return [each for each in find(Source(code.encode()), crate_facts([], DEFAULT), own) if each.is_own]


def fixed(folder, query, code):
    edits = [edit for each in found(folder, query, code) for edit in each.edits]
    return apply_edits(code.encode(), edits).decode()


@pytest.mark.parametrize(
    ("template", "before", "after"),
    [
        ("$x.abs()", "old(é)", "é.abs()"),
        ("$x.abs()", "old(a - b)", "(a - b).abs()"),
        ("$x.abs()", "old(-a)", "(-a).abs()"),
        ("$x * 2", "old(a * b)", "a * b * 2"),
        ("2 / $x", "old(a * b)", "2 / (a * b)"),
        ("$x + 1", "old(a) * 2", "(a + 1) * 2"),
        ("$x + 1", "show(old(a * b))", "show(a * b + 1)"),
        ("$x", "old(a + b) * 2", "(a + b) * 2"),
        ("$x < 1", "old(a as u8)", "(a as u8) < 1"),
        ("new!($x)", "old(a + b)", "new!(a + b)"),
        ('${x}_new(\\"$$(\\")', "old(a)", 'a_new("$(")'),
    ],
)
def test_brackets_are_added_only_where_precedence_needs_them(tmp_path, template, before, after):
    frame = "fn f() {{ let _ = {}; }}"
    assert fixed(tmp_path, call(template), frame.format(before)) == frame.format(after)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_template_of_several_lines_follows_the_file(tmp_path, encoding):
    query = '((let_declaration value: (_) @x) @match\r\n (#set! replace "one($x);\\ntwo();"))\r\n'
    after = fixed(tmp_path, query.encode(encoding), "fn f() {\r\n\tlet _ = 1;\r\n}\r\n")
    assert after == "fn f() {\r\n\tone(1);\r\n\ttwo();\r\n}\r\n"


def test_each_pattern_has_its_own_template_and_the_first_counts(tmp_path):
    query = call("one($x)") + call("two($x)") + '((float_literal) @match (#set! replace "0"))'
    assert fixed(tmp_path, query, "fn f() { old(a); 1.5; }") == "fn f() { one(a); 0; }"


@pytest.mark.parametrize(
    ("query", "code", "reason"),
    [
        (call("new($x)"), "old(a /* why */)", "a comment would be lost"),
        (call("$x +"), "old(a)", "the template in mine.scm gives `a +`, which does not parse here"),
        ("(call_expression) @match", "old(a)", "this idiom has no template"),
    ],
)
def test_a_finding_says_why_it_has_no_fix(tmp_path, query, code, reason):
    [finding] = found(tmp_path, query, f"fn f() {{ {code}; }}\n#[test]\nfn t() {{ {code}; }}")
    assert (finding.edits, finding.declined) == ((), reason)


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ("; é\n(call) @match", r"mine.scm:2: the query does not compile: Invalid node type.*call"),
        ("\n\n(call_expression", r"mine.scm.*the query does not compile"),
        ('((identifier) @match (#match? @match "("))', "mine.scm.*the query does not compile"),
        ('((identifier) @match (#eq? @other "a"))', "mine.scm:1: the query does not compile.*other"),
        ('((identifier) @match\n (#equal? @match "a"))', r"mine.scm:2: .*Did you mean `#eq\?`"),
        ("; only words", "mine.scm:1: it holds no query"),
        ("(identifier) @match\n(block) @it", "mine.scm:2: each pattern has to capture exactly one"),
        ("(block (_)* @match)", "exactly one node as `@match`"),
        ("(block (_) @match (_) @match)", "exactly one node as `@match`"),
        ('((block) @match (#set! with "x"))', "`#set! with` should be `#set! replace"),
        (call("$y"), r"`replace` uses `\$y`, but the pattern captures only `@name`, `@x`, `@match`"),
        (call("$x") + '((block) @match (#set! replace "$x"))', r"mine.scm:3: `replace` uses `\$x`"),
        (call("$ x"), r"Write `\$\$` for a dollar sign"),
        (call("new($x"), "do not pair up"),
        (b"; caf\xe9\n(block) @match", "mine.scm is not UTF-8"),
    ],
)
def test_a_broken_idiom_is_an_error_that_names_file_and_cause(tmp_path, query, complaint):
    with pytest.raises(ReoxError, match=complaint):
        found(tmp_path, query, "")
