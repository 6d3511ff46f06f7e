"""A compiler's message or a file's name stays text, as a real Markdown parser reads it."""

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reox_lsp._domain.wording import fenced
from reox_lsp._lsp.markdown import plain

PIECES = [
    "`",
    "``",
    "```",
    "*",
    "_",
    "[a](command:x)",
    "![",
    "]",
    "<b>",
    "&amp;",
    "\\",
    " ",
    "\n",
    "a",
    "#",
    "~~",
    "<http://a>",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@given(TEXTS)
def test_plain_text_makes_no_markup_but_code(text):
    [line] = MarkdownIt().enable("strikethrough").parseInline(plain(text))
    assert {token.type for token in line.children} <= {"text", "code_inline"}
    shown = "".join(
        f"`{token.content}`" if token.type == "code_inline" else token.content for token in line.children
    )
    assert "".join(shown.split()) == "".join(text.split())


@given(TEXTS)
def test_nothing_leaves_a_fence(text):
    [block] = MarkdownIt().parse(fenced(text, "diff"))
    assert block.content == text.rstrip() + "\n"
