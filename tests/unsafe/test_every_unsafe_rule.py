"""What holds for every rule that removes `unsafe`."""

import re
from importlib import import_module

import pytest

from reox_lsp._idioms.unsafe.catalog import UNSAFE_RULES
from reox_lsp._syntax.source import Source
from tests.idioms.checking import tidy
from tests.idioms.running import compiler_warnings
from tests.unsafe.settling import replaced, settle

CASES = {name: import_module(f"tests.unsafe.test_{name.replace('-', '_')}") for name in UNSAFE_RULES}
EXAMPLES = {
    name: re.findall(r"```rust\n(.*?)```", rule.manual, re.DOTALL) for name, rule in UNSAFE_RULES.items()
}
FIXES = {f"{name}: the manual's example": (name, *example) for name, example in EXAMPLES.items()} | {
    f"{name}: {title}": (name, tidy(text), replaced(tidy(text), replacements))
    for name, cases in CASES.items()
    for title, (text, *replacements) in cases.APPLIES.items()
}
LEFT = {
    f"{name}: {title}": (name, tidy(text), reason)
    for name, cases in CASES.items()
    for title, (text, reason) in cases.LEAVES.items()
}
each_fix = pytest.mark.parametrize(("name", "before", "after"), FIXES.values(), ids=FIXES)


@pytest.mark.parametrize("name", UNSAFE_RULES)
def test_the_manual_has_the_usual_shape(name):
    headings = re.findall(r"(?m)^## (.*)", UNSAFE_RULES[name].manual)
    assert headings == ["What it finds", "Why", "Example", "When the fix is safe"]


@each_fix
def test_it_applies(tmp_path, name, before, after):
    assert settle(tmp_path, before, [name])[0] == after


@each_fix
def test_it_keeps_the_line_ends_of_the_file(tmp_path, name, before, after):
    assert settle(tmp_path, before.replace("\n", "\r\n"), [name])[0] == after.replace("\n", "\r\n")


@pytest.mark.parametrize(("name", "text", "reason"), LEFT.values(), ids=LEFT)
def test_it_does_not_apply(tmp_path, name, text, reason):
    fixed, reasons = settle(tmp_path, text, [name])
    assert fixed == text
    assert reason in reasons if reason else not reasons


@pytest.mark.parametrize("name", UNSAFE_RULES)
def test_all_rules_together_keep_a_comment_put_anywhere(tmp_path, name):
    before = EXAMPLES[name][0]
    for number, place in enumerate(match.end() for match in re.finditer(r"[{;,][ \n]|= |\(", before)):
        comment = ("/* c */", "// c\n")[number % 2]
        fixed, _ = settle(tmp_path, before[:place] + comment + before[place:])
        assert comment in fixed
        assert not list(Source(fixed.encode()).errors()), fixed


@pytest.mark.needs("rustc")
def test_every_snippet_compiles_and_no_fix_adds_a_warning(tmp_path):
    befores = [*(before for _, before, _ in FIXES.values()), *(text for _, text, _ in LEFT.values())]
    sides = {
        "old": befores,
        "one": [after for _, _, after in FIXES.values()],
        "all": [settle(tmp_path, each)[0] for each in befores],
    }
    modules = {f"{side}{number}": text for side, texts in sides.items() for number, text in enumerate(texts)}
    for module, text in modules.items():
        (tmp_path / f"{module}.rs").write_text(text)
    allowed = "#![allow(dead_code, clashing_extern_declarations)]"
    (tmp_path / "lib.rs").write_text(allowed + "".join(f"mod {module};\n" for module in modules))

    messages = compiler_warnings(tmp_path)
    places = [(message["spans"][0]["file_name"], message["code"]["code"]) for message in messages]
    assert not "".join(
        message["rendered"]
        for message, (file, code) in zip(messages, places, strict=True)
        if (f"old{file[3:]}", code) not in places
    )
