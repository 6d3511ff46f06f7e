from functools import partial

import pytest

from reox_lsp._domain.crates import Dialect
from reox_lsp._idioms.catalog import IDIOMS
from reox_lsp._idioms.finder import find
from reox_lsp._semantics.crate_facts import crate_facts
from reox_lsp._syntax.limits import limit_passed
from reox_lsp._syntax.source import parse
from tests.batch.crates import cast, modules


def nested(depth):
    return f"pub fn deep(x: u32) -> u32 {{\n{'{' * (depth - 1)}x as u32{'}' * (depth - 1)}\n}}\n"


def arms(count):
    chain = " else ".join(f"if x > {n} {{\n    {n}\n}}" for n in range(count))
    return f"pub fn long(x: u32) -> u32 {{\n{chain} else {{\n    x as u32\n}}\n}}\n"


def chained(link, count):
    return f"pub fn long(x: u32) -> u32 {{\n    (x as u32){link * count}\n}}\n"


operands, calls = partial(chained, " ^ 1"), partial(chained, ".min(1)")
blocks = partial(chained, ".min({ let one = 1; one })")


def stacked(count):
    """Neither a bracket's own chain nor a stretch between two `;` is long."""
    value = "x"
    for _ in range(count):
        value = f"({value}{' ^ 1' * 100}) ^ [1; 1][0]"
    return f"pub fn long(x: u32) -> u32 {{\n    (x as u32) ^ {value}\n}}\n"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        pytest.param(nested(256), "", id="deep"),
        pytest.param(nested(257), "nested more than 256 brackets deep", id="too deep"),
        pytest.param(
            f'const TEXT: &str = "{"(" * 300}"; // {"[" * 300}\n{cast("one")}', "", id="brackets in text"
        ),
        pytest.param(arms(4_900), "", id="arms"),
        pytest.param(operands(9_900), "", id="operands"),
        pytest.param(calls(4_900), "", id="calls"),
        pytest.param(blocks(4_900), "", id="blocks"),
        pytest.param(stacked(90), "", id="stacked"),
        pytest.param(blocks(5_200), "nested more than 10,000 expressions deep", id="too many blocks"),
        pytest.param(stacked(110), "nested more than 10,000 expressions deep", id="too many stacked"),
        pytest.param(arms(5_200), "nested more than 10,000 expressions deep", id="too many arms"),
        pytest.param(operands(10_300), "nested more than 10,000 expressions deep", id="too many operands"),
        pytest.param(calls(5_200), "nested more than 10,000 expressions deep", id="too many calls"),
        pytest.param(cast("one") + "// filler\n" * 800_000, "larger than 8 MB", id="too large"),
    ],
)
def test_a_file_past_a_limit_is_skipped_and_the_others_are_not(bench, text, why):
    modules(bench, {"odd": text, "plain": cast("two")})
    reply = bench.reox("scan", "--format=json")
    assert [each["file"] for each in reply.json["findings"]] == ["src/odd.rs"] * (not why) + ["src/plain.rs"]
    assert (f"src/odd.rs is {why}, so it was skipped" in reply.err) == bool(why)


@pytest.mark.parametrize(
    "link",
    [
        ' + ";"',
        r' + "\";"',
        r' + r"\" + ";"',
        ' + r#"";"#',
        " + ';'",
        " + '\"' + ';'",
        " + 1 // ;\n",
        " + /* ; */ 1",
    ],
)
def test_a_semicolon_in_text_ends_no_chain(link):
    assert limit_passed(chained(link, 4_900).encode()) == ""
    assert limit_passed(chained(link, 10_300).encode()) == "nested more than 10,000 expressions deep"


@pytest.mark.parametrize(
    "before",
    [
        '/* /* */ " */',
        "/* /* */ // */ ",
        '/*/ " **/',
        '#!/usr/bin/env run"\n',
        '\ufeff#!/opt/run"\n',
        '#![doc = "\n"]',
        r'm!(bar"\"");',
        r'const B: &[u8] = br"\";',
        *(f"const C: [char; 2] = ['{char}','\"'];" for char in ("é", "🦀", r"\x41", r"\u{41}", r"\'", r"\\")),
        "fn g<'a,'b>(x: &'a str) -> char { '\"' }",
    ],
)
def test_no_quote_before_a_chain_hides_it(before):
    def around(count):
        return (before + chained(" + [0; 1].len()", count) + '// "\n').encode()

    assert limit_passed(around(4_900)) == ""
    assert limit_passed(around(10_300)) == "nested more than 10,000 expressions deep"


def test_a_quote_left_open_hides_no_chain():
    text = 'const S: &str = ";\n' + chained(" + [0; 1].len()", 10_300)
    assert limit_passed(text.encode()) == "nested more than 10,000 expressions deep"


def test_a_long_chain_changes_no_finding_beside_it():
    def findings(text):
        return find(parse(text.encode()), crate_facts([text.encode()], Dialect(2021)))

    rules = set()
    for idiom in IDIOMS.values():
        example = idiom.manual.partition("```rust\n")[2].partition("```")[0]
        found = findings(example)
        assert findings(example + operands(400).replace(" as u32", "")) == found
        rules |= {each.rule for each in found}
    assert len(rules) > 40
