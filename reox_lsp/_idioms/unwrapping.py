"""What the rules that move a pattern into `let .. else` or `while let` have to know of it."""

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.purity import has_inert_temporaries, is_pure
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import operand, operator, part, without_brackets
from reox_lsp._syntax.nodes import descendants

# The first takes nothing that the second would, so their arms can change places.
OPPOSITE_VARIANTS = {("None", "Some"), ("Err", "Ok"), ("Ok", "Err")}
_EXTENDING = {"block", "unsafe_block"} | {
    f"{kind}_expression" for kind in ("reference", "tuple", "array", "struct", "type_cast", "if", "match")
}
# Anything else in a block is an item, or an attribute.
_PLAIN_STATEMENTS = (
    "_expression",
    "_expr",
    "_statement",
    "let_declaration",
    "_block",
    "macro_invocation",
    "_literal",
    "identifier",
)


def variant_of(analysis: Analysis, pattern: Node) -> str:
    return analysis.source.of(pattern.child_by_field_name("type") or pattern)


def is_plain_some(analysis: Analysis, pattern: Node) -> bool:
    return variant_of(analysis, pattern) == "Some" and bool(analysis.binding(operand(pattern)))


def leaves_nothing_behind(analysis: Analysis, pattern: Node, subject: Node) -> bool:
    """Whether it matches or not, no part of the subject and no temporary of it has anything to drop."""
    return is_pure(analysis, subject) or (
        is_plain_some(analysis, pattern) and has_inert_temporaries(analysis, subject)
    )


def declares_no_item(listed: list[Node]) -> bool:
    """An item is in scope all over its block, so it could capture a name that moves in or out."""
    return all(each.type.endswith(_PLAIN_STATEMENTS) for each in listed)


def suits_let_else(analysis: Analysis, subject: Node) -> bool:
    """The grammar forbids some endings, and `let` would keep a borrowed temporary alive for longer."""
    source = analysis.source
    if source.of(subject).endswith("}") or operator(source, subject) in ("&&", "||"):
        return False
    inner = without_brackets(subject)
    if inner.type == "call_expression":
        # So does a tuple struct or a variant, around a borrow.
        is_constructor = source.of(part(inner, "function")).split("::<")[0].split("::")[-1][:1].isupper()
        is_extending = is_constructor and any(each.type == "&" for each in descendants(inner))
    else:
        is_extending = inner.type in _EXTENDING
    return layout.is_one_line(source, subject) and (not is_extending or is_pure(analysis, subject))
