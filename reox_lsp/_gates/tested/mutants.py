"""Small, likely mistakes in a piece of code."""

import random
import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._syntax.nodes import ancestors, descendants, macro_name, span_of
from reox_lsp._syntax.source import Source

_OPERATORS = {
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
    "==": "!=",
    "!=": "==",
    "&&": "||",
    "||": "&&",
    "+": "-",
    "-": "+",
    "*": "+",
    "/": "*",
    "%": "/",
    "&": "|",
    "|": "&",
    "^": "&",
    "<<": ">>",
    ">>": "<<",
    "+=": "-=",
    "-=": "+=",
    "*=": "+=",
    "/=": "*=",
    "|=": "&=",
    "&=": "|=",
    "^=": "&=",
    "<<=": ">>=",
    ">>=": "<<=",
}
_OPPOSITES = [
    ("any", "all"),
    ("min", "max"),
    ("first", "last"),
    ("position", "rposition"),
    ("starts_with", "ends_with"),
    ("take", "skip"),
    ("take_while", "skip_while"),
    ("sum", "product"),
    ("wrapping_add", "wrapping_sub"),
    ("checked_add", "checked_sub"),
    ("saturating_add", "saturating_sub"),
]
_METHODS = {**dict(_OPPOSITES), **{second: first for first, second in _OPPOSITES}}
_PREDICATE = re.compile(r"(?:is|has)_\w+|contains(?:_key)?|eq|ne")
_ITERATORS = frozenset({"iter", "iter_mut", "into_iter", "chars", "bytes", "lines", "values", "keys"})
_EFFECTS = frozenset(
    {"call_expression", "assignment_expression", "compound_assignment_expr", "macro_invocation"}
)
_DECIMAL = re.compile(r"\d[\d_]*(?![\dxob_])")
_UNITS = frozenset({"block", "match_block"})


def mutants_of(source: Source, function: Node, spans: Sequence[Span]) -> list[Edit]:
    """Those of the changed tokens first, then of their statements, then of the rest of the function.

    Within each group the order is seeded by the function's text, so that a verdict can be repeated.
    """
    statements = [_statement_around(source.node_at(span), function) for span in spans]
    groups: list[list[Edit]] = [[], [], []]
    for node in descendants(function.child_by_field_name("body") or function, not_into={"token_tree"}):
        for place, edit in _mutants_at(source, node):
            is_changed = any(span.overlaps(place) for span in spans)
            groups[0 if is_changed else 1 if any(each.contains(place) for each in statements) else 2].append(
                edit
            )
    shuffler = random.Random(" ".join(source.of(function).split()))
    for group in groups:
        shuffler.shuffle(group)
    return [*groups[0], *groups[1]] or groups[2]


def described(source: Source, mutant: Edit) -> str:
    old, new = (
        " ".join(text.decode(errors="replace").split())[:60]
        for text in (mutant.span.of(source.text), mutant.text)
    )
    return f"`{old}` left out" if not new or new.startswith("if false") else f"`{new}` in place of `{old}`"


def _statement_around(node: Node, function: Node) -> Span:
    steps = (
        step for step in ancestors(node) if step == function or (step.parent and step.parent.type in _UNITS)
    )
    found = next(steps, function)
    return span_of(found if found.is_named else found.parent or found)


def _mutants_at(source: Source, node: Node) -> Iterator[tuple[Span, Edit]]:
    """Each with the tokens that it puts to the test."""
    text, whole = source.of(node), span_of(node)

    def swap(target: Node, replacement: str) -> tuple[Span, Edit]:
        return span_of(target), Edit(target.start_byte, target.end_byte, replacement.encode())

    operator = node.child_by_field_name("operator")
    condition = node.child_by_field_name("condition")
    if operator is not None and source.of(operator) in _OPERATORS:
        yield swap(operator, _OPERATORS[source.of(operator)])
    elif node.type == "boolean_literal":
        yield swap(node, "false" if text == "true" else "true")
    elif node.type in ("integer_literal", "float_literal") and (digits := _DECIMAL.match(text)):
        yield swap(node, str(int(digits[0].replace("_", "")) + 1) + text[digits.end() :])
    elif node.type == "unary_expression" and text[0] in "!-":
        yield swap(node.children[0], "")
    elif (
        node.type in ("if_expression", "while_expression")
        and condition
        and not condition.type.startswith("let")
    ):
        yield swap(condition, f"!({source.of(condition)})")
    elif node.type == "for_expression" and (items := node.child_by_field_name("value")):
        yield swap(items, f"IntoIterator::into_iter({source.of(items)}).skip(1)")
    elif node.type == "expression_statement" and node.children[0].type in _EFFECTS and text.endswith(";"):
        if "assert" not in (macro_name(source, node.children[0]) or ""):
            yield whole, Edit(whole.start, whole.end, f"if false {{ {text} }}".encode())
    elif macro_name(source, node) == "matches":
        yield swap(node, f"(!{text})")
    elif node.type == "call_expression" and (function := node.child_by_field_name("function")):
        method = function.child_by_field_name("field")
        name = source.of(method) if method else ""
        if method and name in _METHODS:
            yield swap(method, _METHODS[name])
        elif method and (name in _ITERATORS or name in ("len", "count") or _PREDICATE.fullmatch(name)):
            damaged = (
                f"{text}.skip(1)"
                if name in _ITERATORS
                else f"({text} + 1)"
                if name in ("len", "count")
                else f"(!{text})"
            )
            yield span_of(method), swap(node, damaged)[1]
