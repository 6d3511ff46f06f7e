import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reox_lsp._domain.diffs import line_edits, unified_diff, word_edits
from reox_lsp._domain.edits import Edit, OffsetMap, Span, apply_edits, inverse

PIECES = st.sampled_from(["a", "bc", "é", "🦀", " ", "\n", "\r\n", "{", "}", ";\n"])
TEXTS = st.lists(PIECES, max_size=40).map(lambda pieces: "".join(pieces).encode())


@given(TEXTS, TEXTS, st.sampled_from([line_edits, word_edits]))
def test_a_diff_leads_from_old_to_new_and_back(old, new, diff):
    edits = diff(old, new)
    assert apply_edits(old, edits) == new
    assert apply_edits(new, inverse(old, edits)) == old


@given(TEXTS, TEXTS)
def test_word_edits_split_no_character_or_line_end(old, new):
    for edit in word_edits(old, new):
        assert edit.text.decode().encode() == edit.text
        for offset in (edit.start, edit.end):
            assert old[:offset].decode().encode() == old[:offset]
            assert old[max(0, offset - 1) : offset + 1] != b"\r\n"


@given(TEXTS, TEXTS, st.data())
def test_a_span_that_can_be_followed_keeps_its_text(old, new, data):
    span = Span(*sorted(data.draw(st.integers(0, len(old))) for _ in range(2)))
    offsets = OffsetMap(word_edits(old, new))
    followed = offsets.follow(span)
    assert followed is None or (followed.of(new) == span.of(old) and offsets.cover(span).contains(followed))


@pytest.mark.parametrize(
    ("span", "covered"),
    [
        (Span(0, 2), b"01"),
        (Span(3, 5), b"long4"),
        (Span(4, 6), b"45+"),
        (Span(6, 7), b"+6"),
        (Span(7, 9), b""),
    ],
)
def test_cover_takes_in_what_replaced_a_span_but_not_its_neighbours(span, covered):
    edits = [Edit(2, 4, b"long"), Edit(6, 6, b"+"), Edit(7, 9, b"")]
    assert OffsetMap(edits).cover(span).of(apply_edits(b"0123456789", edits)) == covered


def test_overlapping_edits_are_refused():
    with pytest.raises(ValueError, match="overlap"):
        apply_edits(b"abcd", [Edit(0, 2, b""), Edit(1, 3, b"")])


@pytest.mark.needs("git")
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"a\nb\n", b"a\nc\n"),
        (b"a\r\nb\r\n", b"x\r\na\r\n"),
        (b"a\nb", b"a\nb\nc"),
        (b"\x0c\n" * 20, b"y\n" + b"\x0c\n" * 20 + b"z\n"),
    ],
)
@pytest.mark.parametrize("name", ["a b.rs", 'é\t"\\\n.rs'])
def test_git_applies_a_unified_diff(tmp_path, name, old, new):
    (tmp_path / name).write_bytes(old)
    subprocess.run(["git", "apply"], input=unified_diff(name, old, new).encode(), cwd=tmp_path, check=True)
    assert (tmp_path / name).read_bytes() == new
