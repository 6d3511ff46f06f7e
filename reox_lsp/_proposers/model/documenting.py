"""Asks a model for the words of a doc comment, and adds them to what is there."""

import re
import textwrap
from collections.abc import Sequence

from pydantic import BaseModel

from reox_lsp._domain.chat import Model, Request, Turn
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._proposers.model.briefing import Briefing
from reox_lsp._proposers.model.context import listing, surroundings
from reox_lsp._proposers.model.prompting import prompt
from reox_lsp._proposers.model.replies import form_of, read
from reox_lsp._proposers.model.view import View
from reox_lsp._semantics.outline import Entry
from reox_lsp._syntax.comments import with_comments

RULE = "document"
_WIDTH = 100
_MOST_PARAGRAPHS = 4
_LONGEST_PARAGRAPH = 600
_HEADING = re.compile(r"\s*/// ?#+ ")
_EXAMPLE = re.compile(r"\s*/// \(hidden example")
# What stands for a test in the model's view means nothing in the real text.
_MARKER = re.compile(r"hidden (?:example|tests) \d")
# With these, prose could hold a doctest, a heading or a quotation.
_MARKUP = re.compile(r"```+|~~~+|^[#>\s]+|[\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


class _Prose(BaseModel):
    paragraphs: list[str]


_FORM = form_of("documentation", "What to add to the doc comment.", _Prose)


async def paragraphs_for(
    model: Model, briefing: Briefing, view: View, function: Entry, seen: Sequence[str]
) -> list[str]:
    """Raises BadReplyError."""
    code = listing(view, [function], briefing.room // 2)
    around = surroundings(view, [function], briefing.room - len(code))
    text = prompt("document", name=function.key, code=code, surroundings=around, seen=seen)
    reply = await model.ask(Request("document", (Turn("user", text),), _FORM))
    plain = (" ".join(_MARKUP.sub(" ", each).split()) for each in read(reply.text, _Prose).paragraphs)
    kept = (each for each in plain if 0 < len(each) <= _LONGEST_PARAGRAPH and not _MARKER.search(each))
    return list(kept)[:_MOST_PARAGRAPHS]


def has_doc_comment(view: View, function: Entry) -> bool:
    return any(line.lstrip().startswith("///") for line in _head(view, function)[1])


def has_example(view: View, function: Entry) -> bool:
    return any(map(_EXAMPLE.match, _head(view, function)[1]))


def documented(
    view: View, function: Entry, paragraphs: Sequence[str], examples: Sequence[Sequence[str]]
) -> Rewrite:
    """Prose goes before the first section of the comment, and examples at its end."""
    file = view.files[function.path]
    start, lines = _head(view, function)
    margin = re.sub(r"\S.*", "", lines[-1])
    docs = [number for number, line in enumerate(lines[:-1]) if line.lstrip().startswith("///")]
    end = (
        docs[-1] + 1
        if docs
        else next(n for n, line in enumerate(lines) if not line.lstrip().startswith("//"))
    )
    headings = [number for number in docs if _HEADING.match(lines[number])]
    middle = min([*headings, *(number for number in docs if _EXAMPLE.match(lines[number])), end])
    width = _WIDTH - len(margin.expandtabs(4)) - len("/// ")
    prose = [
        textwrap.wrap(each, width, break_long_words=False, break_on_hyphens=False) for each in paragraphs
    ]
    has_heading = bool(headings) and "example" in lines[headings[-1]].lower()
    blocks = [["# Examples"]] * (bool(examples) and not has_heading) + [
        ["```", *each, "```"] for each in examples
    ]
    for at, added in ((end, blocks), (middle, prose)):
        lines[at:at] = _as_comment(added, margin, lines[:at], lines[at:])
    old = "\n".join(_head(view, function)[1]).encode()
    new = file.text[:start] + "\n".join(lines).encode() + file.text[start + len(old) :]
    edits = tuple(file.edits_to(new))
    span = file.actual(function.span_of(function.start, function.body))
    summary = f"Document `{function.key}` from what it was seen to do."
    return Rewrite(Proposer.MODEL, RULE, summary, function.path, span, (FileEdits(function.path, edits),))


def _as_comment(
    blocks: Sequence[Sequence[str]], margin: str, before: list[str], after: list[str]
) -> list[str]:
    """With an empty line between any two blocks, those that are there already included."""
    lines = [line for block in blocks for line in ("", *block)]
    if lines and not any(line.strip().startswith("///") and line.strip() != "///" for line in before[-1:]):
        del lines[0]
    if lines and after[0].strip().startswith("///") and after[0].strip() != "///":
        lines.append("")
    return [f"{margin}/// {line}".rstrip() for line in lines]


def _head(view: View, function: Entry) -> tuple[int, list[str]]:
    """Its comments and attributes, through the line of its first keyword, and where those start."""
    text = view.files[function.path].text
    start = text.rfind(b"\n", 0, with_comments(text, function.span).start) + 1
    keyword = function.span_of(function.start, function.start + 1)
    return start, text[start : keyword.end].decode().split("\n")


def starts_a_line(view: View, function: Entry) -> bool:
    text = view.files[function.path].text
    return not text[text.rfind(b"\n", 0, function.span.start) + 1 : function.span.start].strip()
