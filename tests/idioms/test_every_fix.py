"""What holds for every rule."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from reox_lsp._idioms.catalog import IDIOMS
from reox_lsp._idioms.manual import manual
from reox_lsp._syntax.nodes import COMMENTS, descendants
from reox_lsp._syntax.source import Source
from tests.idioms.checking import PRELUDE, check, findings, settle, tidy
from tests.idioms.running import compiler_warnings

ROOT = Path(__file__).parents[2]
CASES = {name: import_module(f"tests.idioms.test_{name.replace('-', '_')}") for name in IDIOMS}
EXAMPLES = {name: re.findall(r"```rust\n(.*?)```", idiom.manual, re.DOTALL) for name, idiom in IDIOMS.items()}
# These are only reported. Their example shows what a person or a model could make of it.
UNFIXED = {name for name, idiom in IDIOMS.items() if "\ncould become\n" in idiom.manual}
FIXES = [
    (name, tidy(before), tidy(after))
    for name in IDIOMS
    if name not in UNFIXED
    for before, after in [EXAMPLES[name], *CASES[name].APPLIES]
]
LEFT = {f"{name}: {why}": (name, code) for name in IDIOMS for why, code in CASES[name].LEAVES.items()}
each_rule = pytest.mark.parametrize("name", IDIOMS)


def fixes_of(name):
    return [(before, after) for rule, before, after in FIXES if rule == name]


def comments(text):
    source = Source(text.encode())
    return sorted(source.of(node) for node in descendants(source.root) if node.type in COMMENTS)


def numbered(table):
    return [
        pytest.param(name, case, id=f"{name}: {number}")
        for name in IDIOMS
        for number, case in enumerate(getattr(CASES[name], table, ()))
    ]


@pytest.mark.parametrize(("name", "case"), numbered("APPLIES"))
def test_it_applies(name, case):
    before, after = case
    check(name, before, after)


@pytest.mark.parametrize(("name", "code"), numbered("FINDS"))
def test_it_is_reported_without_a_fix(name, code):
    [finding] = findings(code, name)
    assert finding.declined
    assert not finding.edits


@pytest.mark.parametrize(("name", "code"), LEFT.values(), ids=LEFT)
def test_it_does_not_apply(name, code):
    if name in UNFIXED:
        assert not findings(code, name)
    else:
        check(name, code)


@each_rule
def test_the_manual_has_one_shape_and_a_true_example(name):
    headings = re.findall(r"(?m)^## (.*)", IDIOMS[name].manual)
    assert headings == ["What it finds", "Why", "Example", "When the fix is safe"]
    assert "\n" not in IDIOMS[name].summary
    before, after = EXAMPLES[name]
    assert findings(before, name)
    assert not findings(after, name)
    check(name, before, None if name in UNFIXED else after)


def test_the_rules_page_is_up_to_date():
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    assert page == manual(), "run: python -m reox_lsp._idioms.manual > docs/rules.md"


def test_each_query_belongs_to_a_rule():
    assert {path.stem for path in (ROOT / "grammars").glob("*.scm")} == set(IDIOMS)


@each_rule
@pytest.mark.parametrize(("indent", "line_end"), [("\t", "\n"), ("  ", "\n"), ("    ", "\r\n")])
def test_fixes_follow_the_layout_of_the_file(name, indent, line_end):
    def restyled(text):
        return re.sub(r"(?m)^(?:    )+", lambda lead: indent * (len(lead[0]) // 4), text).replace(
            "\n", line_end
        )

    for before, after in fixes_of(name):
        is_aligned = any(len(lead) % 4 for lead in re.findall(r"(?m)^ +", before))
        if indent == "    " or not is_aligned:
            assert settle(restyled(before), name) == restyled(after)


@each_rule
def test_all_rules_together_settle_on_code_that_parses_and_keeps_a_comment_put_anywhere(name):
    for before, _ in fixes_of(name):
        places = [match.end() for match in re.finditer(r"[{;] |[{;,]\n|= | in |\(", before)]
        for place, comment in zip(places, ["/* c */", "// c\n"] * len(places), strict=False):
            commented = before[:place] + comment + before[place:]
            fixed = settle(commented)
            assert not list(Source(fixed.encode()).errors()), fixed
            assert comments(fixed) == comments(commented), fixed


@pytest.mark.needs("rustc")
def test_every_snippet_compiles_and_no_fix_adds_a_warning(tmp_path):
    befores = [before for _, before, _ in FIXES]
    left_alone = [code for _, code in LEFT.values()]
    left_alone += [code for name in UNFIXED for code in [*EXAMPLES[name], *CASES[name].FINDS]]
    snippets = [*befores, *(after for _, _, after in FIXES), *map(settle, befores), *left_alone]
    for number, snippet in enumerate(snippets):
        (tmp_path / f"m{number}.rs").write_text("#[allow(unused_imports)] use super::*;\n" + snippet)
    modules = "".join(f"mod m{number};\n" for number in range(len(snippets)))
    (tmp_path / "lib.rs").write_text("#![allow(dead_code)]" + PRELUDE + modules)

    messages = compiler_warnings(tmp_path)
    fixed = {f"m{number}.rs" for number in range(len(FIXES), 3 * len(FIXES))}
    assert not [message["rendered"] for message in messages if message["spans"][0]["file_name"] in fixed]
