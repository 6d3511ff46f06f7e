"""The probes that have to fire for a change, and how they are written into the source."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._gates.compare.outline import Declaration, Kind, Outline
from reox_lsp._gates.compare.type_text import RUNTIME
from reox_lsp._gates.reach.sites import Form, Site, sites_for
from reox_lsp._syntax.expressions import parent_of
from reox_lsp._syntax.nodes import COMMENTS, code_children, code_tokens, enclosing, nearest, span_of
from reox_lsp._syntax.source import Source
from reox_lsp._syntax.statements import last_code_child

# These evaluate their arguments as a function does, so read as calls they can hold probes.
_LIKE_CALLS = re.compile(
    rb"\b(e?print(?:ln)?|write(?:ln)?|format|panic|unreachable|(?:debug_)?assert(?:_eq|_ne)?)!(?=\s*\()|\b(vec)!(?=\s*\[)"
)
_CONST_FN = re.compile(rb"\bconst(?=\s+(?:unsafe\s+)?(?:extern\s+(?:\"\w+\"\s+)?)?fn\b)")
_ASSERTION = re.compile(r"(?:debug_)?assert(_eq|_ne)?!")
_PANIC = re.compile(rb"(?:panic|unreachable|unimplemented|todo)!")
_HARMLESS_ATTRIBUTE = re.compile(r"#!?\[\s*(?:inline|must_use|cold|doc|allow|expect|warn|deny|rustfmt)\b")
_LOCAL_DECLARATION = re.compile(r"(?!function_|attribute_|inner_)\w+_item|use_declaration")


@dataclass(frozen=True, order=True)
class Probe:
    """`site` is relative to its function, so it holds while other functions change."""

    is_new: bool
    function: str
    site: Site
    # Code that only panics is reached by no run that returns.
    ends_in_panic: bool = field(default=False, compare=False)


def probes_for(function: Declaration, spans: Iterable[Span], outline: Outline, *, is_new: bool) -> set[Probe]:
    """Raises UnobservableError. With no spans, the function has only to be entered."""
    if function.derived or function.kind is not Kind.FUNCTION:
        return set()
    own_macros = outline.macros
    source = _readable(function.source, span_of(function.node), own_macros)
    start = function.node.start_byte
    tokens = [span for span in spans if span.start >= start and not _is_inert(source, span)]
    if any(_is_in_declaration(source, span) for span in tokens):
        every = (span for span in body_tokens(function) if not _is_inert(source, span))
        tokens = [span for span in every if not _is_in_declaration(source, span)]
    name = function.node.child_by_field_name("name")
    found = set()
    for span in [span_of(name or function.node), *tokens]:
        span = _outside_message(source, span)
        for site in sites_for(source, span, lambda macro: macro not in own_macros):
            moved = replace(site, span=Span(site.span.start - start, site.span.end - start), function=0)
            found.add(Probe(is_new, function.key, moved, _ends_in_panic(source, span)))
    return found


def body_tokens(function: Declaration) -> list[Span]:
    body = function.node.child_by_field_name("body")
    return [span_of(token) for token in code_tokens(function.source, span_of(body))] if body else []


def is_harmless_attribute(text: str) -> bool:
    return _HARMLESS_ATTRIBUTE.match(f"#[{text}") is not None


def probe_edits(function: Declaration, numbers: Mapping[Probe, int]) -> Iterator[Edit]:
    """No line moves. At one place, what closes comes first, innermost first; then what opens."""
    pieces: list[tuple[tuple[int, ...], str]] = []
    for probe, number in numbers.items():
        site, call = probe.site, f"{RUNTIME}probe({number});"
        opening, closing = {
            Form.CONDITION: (f"{{ {call} true }} && ", ""),
            Form.BEFORE: (f"{{ {call} ", " }"),
            Form.AFTER: ("((", f"), {{ {call} }}).0"),
        }.get(site.form, (f" {' '.join(site.condition.splitlines())} {call} ", ""))
        start, end = site.span.start, site.span.end
        pieces.append(((start, 1, min(site.form, Form.BEFORE), -end, site.form), opening))
        pieces += [((end, 0, -start, -site.form), closing)] * bool(closing)
    for order, text in sorted(pieces):
        offset = function.node.start_byte + order[0]
        yield Edit(offset, offset, text.encode())


def _readable(source: Source, function: Span, own_macros: frozenset[str]) -> Source:
    """A tree of the same offsets in which more can be probed. Its text is still the original."""
    with_calls = _masked(source, own_macros, with_calls=True)
    node = enclosing(with_calls.node_at(Span(function.end - 1, function.end)), {"function_item"})
    return with_calls if node and not node.has_error else _masked(source, own_macros, with_calls=False)


@lru_cache(maxsize=64)
def _masked(source: Source, own_macros: frozenset[str], *, with_calls: bool) -> Source:
    def as_call(match: re.Match[bytes]) -> bytes:
        if not with_calls or (match[1] or match[2]).decode() in own_macros:
            return match[0]
        return match[1] + b"_" if match[1] else b"    "

    masked = Source(_LIKE_CALLS.sub(as_call, _CONST_FN.sub(b"     ", source.text)))
    masked.text = source.text
    return masked


def _is_inert(source: Source, span: Span) -> bool:
    holder = enclosing(source.node_at(span), {*COMMENTS, "attribute_item", "inner_attribute_item"})
    return holder is not None and (
        holder.type in COMMENTS or bool(_HARMLESS_ATTRIBUTE.match(source.of(holder)))
    )


def _is_in_declaration(source: Source, span: Span) -> bool:
    """One inside the function, which any of its code may depend on."""
    item = nearest(source.node_at(span), _is_item)
    return item is not None and item.type != "function_item"


def _is_item(node: Node) -> bool:
    return node.type == "function_item" or bool(_LOCAL_DECLARATION.fullmatch(node.type))


def _outside_message(source: Source, span: Span) -> Span:
    """An assertion's message is built only for a panic, whose words are free."""
    node = source.node_at(span)
    while listed := enclosing(node, {"arguments"}):
        node = parent_of(listed)
        if assertion := _ASSERTION.match(source.of(node)):
            message = code_children(listed)[2 if assertion[1] else 1 :]
            if message and span.start >= message[0].start_byte:
                return span_of(node.children[0])
    return span


def _ends_in_panic(source: Source, span: Span) -> bool:
    branch: Node | None = enclosing(source.node_at(span), {"block", "match_arm", "closure_expression"})
    last = last_code_child(branch) if branch else None
    return last is not None and bool(_PANIC.match(source.text, *last.byte_range))
