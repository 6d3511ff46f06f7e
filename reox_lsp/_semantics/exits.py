"""The ways in which control can leave a piece of code, other than by finishing or panicking."""

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.macros import PANICKING, transparent_name
from reox_lsp._syntax.expressions import LOOPS, STRINGS, is_part, part
from reox_lsp._syntax.nodes import code_children, descendants, macro_name
from reox_lsp._syntax.statements import expression_of, label_of, statements

_OWN_CONTROL = frozenset(
    {"closure_expression", "async_block", "gen_block", "function_item", "macro_definition"}
)
_LEAVING_FUNCTION = frozenset({"return_expression", "try_expression", "await_expression", "yield_expression"})
_JUMPS = frozenset({"return_expression", "break_expression", "continue_expression"})
_JUMP_TOKENS = frozenset({"return", "break", "continue", "await", "yield", "?"})


@dataclass(frozen=True, slots=True)
class Exit:
    # `break`, `continue`, `return` (also for `?` and `.await`), or `macro` for one that may hide any of them.
    kind: str
    node: Node
    label: str | None = None


def exits(analysis: Analysis, code: Node) -> Iterator[Exit]:
    source = analysis.source
    pending: list[tuple[Node, bool, frozenset[str]]] = [(code, False, frozenset())]
    while pending:
        node, in_loop, labels = pending.pop()
        if node.type in _OWN_CONTROL:
            continue
        if node.type == "macro_invocation":
            if _may_jump(analysis, node):
                yield Exit("macro", node)
            continue
        label = source.of(labelled) if (labelled := label_of(node)) else None
        if node.type in ("break_expression", "continue_expression"):
            if label not in labels if label else not in_loop:
                yield Exit(node.children[0].type, node, label)
        elif node.type in _LEAVING_FUNCTION or macro_name(source, node):
            yield Exit(
                "macro" if macro_name(source, node) and analysis.facts.redefines_macro("try") else "return",
                node,
            )
        elif label:
            labels |= {label}
        for child in node.named_children:
            pending.append((child, in_loop or (node.type in LOOPS and is_part(child, node, "body")), labels))


def can_leave(analysis: Analysis, code: Node) -> bool:
    """If it can, `code` would mean something else inside a closure."""
    return next(exits(analysis, code), None) is not None


def targets(analysis: Analysis, way_out: Exit, loop: Node) -> bool:
    """Whether a `break` or `continue` that leaves the body of `loop` means that loop."""
    label = label_of(loop)
    return way_out.label is None or (label is not None and way_out.label == analysis.source.of(label))


def breaks_with_value(analysis: Analysis, loop: Node) -> bool:
    ways_out = exits(analysis, part(loop, "body"))
    breaks = (each.node for each in ways_out if each.kind == "break" and targets(analysis, each, loop))
    return any(child.type != "label" for each in breaks for child in code_children(each))


def diverges(analysis: Analysis, node: Node) -> bool:
    while node.type == "block" and not label_of(node) and (listed := statements(node)):
        node = expression_of(listed[-1])
    if node.type == "macro_invocation":
        return transparent_name(analysis.source, analysis.facts, node) in PANICKING
    return node.type in _JUMPS


def _may_jump(analysis: Analysis, invocation: Node) -> bool:
    source = analysis.source
    if not transparent_name(source, analysis.facts, invocation):
        return True
    leaves = (token for token in descendants(invocation, not_into=STRINGS) if token.child_count == 0)
    return any(source.of(token) in _JUMP_TOKENS for token in leaves)
