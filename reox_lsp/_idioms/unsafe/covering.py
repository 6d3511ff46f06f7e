"""Where to put `unsafe` blocks, so that few lines are inside and there are few blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._idioms.unsafe.program import Code
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import LOOPS, parent_of, part
from reox_lsp._syntax.nodes import code_children, descendants, enclosing
from reox_lsp._syntax.statements import expression_of, statements

# One more block is worth it when it takes more lines than this out of `unsafe`.
BLOCK_COST = 2
_VALUES = ("binary_expression", "type_cast_expression", "call_expression", "range_expression")


@dataclass(frozen=True)
class Cover:
    """One block, around an expression or a run of statements."""

    first: Node
    last: Node

    @property
    def lines(self) -> int:
        return self.last.end_point[0] - self.first.start_point[0] + 1


def covers(code: Code, block: Node, needs: Sequence[int], *, of_calls: bool = False) -> list[Cover] | None:
    """The cheapest blocks that hold all of `needs` in `block`."""
    listed = statements(block)
    # The best covers of the statements from each one on.
    best: dict[int, list[Cover] | None] = {len(listed): []}
    for start in reversed(range(len(listed))):
        options = []
        own = _of_statement(code, listed[start], needs, of_calls)
        if own is not None and (rest := best[start + 1]) is not None:
            options.append([*own, *rest])
        for end in _run_ends(listed, start, needs):
            if (rest := best[end + 1]) is not None:
                options.append([Cover(listed[start], listed[end]), *rest])
        best[start] = min(options, key=cost, default=None)
    return best[0]


def cost(found: Sequence[Cover]) -> tuple[int, int]:
    return sum(each.lines + BLOCK_COST for each in found), len(found)


def wrap(proposal: Proposal, code: Code, cover: Cover, *, outdent: bool = False) -> None:
    """With `outdent`, the code around it is about to move left, and what is wrapped stays where it is."""
    source, first, last = code.source, cover.first, cover.last
    is_statement = parent_of(first).type == "block"
    if first == last and layout.is_one_line(source, first) and first.type != "let_declaration":
        value = expression_of(first) if source.of(first).endswith(";") and _is_call(first) else first
        fits = layout.fits(source, Span(first.start_byte, first.start_byte), "unsafe {  }")
        if not is_statement or (fits and not source.of(value).endswith(";")):
            proposal.rewrite(code, value, ["unsafe { ", value, " }"])
            return
    indent = layout.indent_at(source, first.start_byte)
    unit = layout.indent_unit(source)
    outer, inner = (indent.removesuffix(unit), indent) if outdent else (indent, indent + unit)
    end = last.end_byte
    if is_statement and layout.has_trailing_comment(source, last) and last.next_sibling is not None:
        end = last.next_sibling.start_byte + len(source.of(last.next_sibling).rstrip().encode())
    span = Span(first.start_byte, end)
    proposal.insert(code, span.start, f"unsafe {{\n{inner}")
    moved = layout.reindent(source, parent_of(first), indent, inner)
    proposal.edits[code.path] += [edit for edit in moved if span.start < edit.start < span.end]
    proposal.insert(code, span.end, f"\n{outer}}}")


def _is_call(statement: Node) -> bool:
    return expression_of(statement).type == "call_expression"


def _holds(node: Node, needs: Sequence[int]) -> list[int]:
    return [at for at in needs if node.start_byte <= at < node.end_byte]


def _run_ends(listed: Sequence[Node], start: int, needs: Sequence[int]) -> Iterator[int]:
    """A run that declares something has to go on to the end of its block."""
    if not _holds(listed[start], needs) or (start and listed[start - 1].type == "attribute_item"):
        return
    declares = False
    for end in range(start, len(listed)):
        kind = listed[end].type
        if kind.endswith(("_item", "use_declaration", "_definition")):
            return
        declares |= kind == "let_declaration" or expression_of(listed[end]).type == "macro_invocation"
        if end == len(listed) - 1 if declares else _holds(listed[end], needs):
            yield end


def _of_statement(code: Code, statement: Node, needs: Sequence[int], of_calls: bool) -> list[Cover] | None:
    """Blocks inside it. None where it has to be inside one."""
    own = _holds(statement, needs)
    if not own:
        return []
    if statement.type == "let_declaration":
        value = statement.child_by_field_name("value")
        # A block around a place makes a copy, which only a plain name would have made anyway.
        if value is None or _holds(value, own) != own or part(statement, "pattern").type != "identifier":
            return None
        return _of_value(code, value, own, of_calls)
    node = expression_of(statement)
    if (inside := _of_branches(code, node, own, of_calls)) is not None:
        return inside
    if node.type == "return_expression":
        return _of_value(code, code_children(node)[0], own, of_calls)
    if node.type in ("assignment_expression", "compound_assignment_expr") and not _holds(
        part(node, "left"), own
    ):
        return _of_value(code, part(node, "right"), own, of_calls)
    return None


def _of_value(code: Code, value: Node, needs: Sequence[int], of_calls: bool) -> list[Cover]:
    if of_calls and len(needs) == 1:
        call = enclosing(code.source.node_at(Span(needs[0], needs[0] + 1)), ("call_expression",))
        if call is not None and enclosing(call, ("block",)) == enclosing(parent_of(value), ("block",)):
            return [Cover(call, call)]
    options = (_of_branches(code, value, needs, of_calls), [Cover(value, value)])
    return min((each for each in options if each is not None), key=cost)


def _of_branches(code: Code, node: Node, needs: Sequence[int], of_calls: bool) -> list[Cover] | None:
    if node.type == "block":
        return covers(code, node, needs, of_calls=of_calls)
    if node.type not in (*LOOPS, "if_expression", "match_expression"):
        return None
    found: list[Cover] = []
    left = list(needs)
    for each in _parts(node):
        if not (own := _holds(each, needs)):
            continue
        is_branch = each.type in ("block", "if_expression") or parent_of(each).type == "match_arm"
        # What is matched or borrowed in a header lives on into the body.
        is_plain = node.type in ("if_expression", "while_expression") or (
            each.type in _VALUES and not _may_lose_temporary(code, each)
        )
        if not is_branch and (
            not is_plain or any(inner.type == "let_condition" for inner in descendants(each))
        ):
            return None
        inner = (
            _of_branches(code, each, own, of_calls)
            if each.type in ("block", "if_expression")
            else _of_value(code, each, own, of_calls)
        )
        if inner is None:
            return None
        found += inner
        left = [at for at in left if at not in own]
    return None if left else found


def _may_lose_temporary(code: Code, header: Node) -> bool:
    """From edition 2024 on, a block drops the temporaries of its value, into which a pointer may point."""
    makers = [each for each in descendants(header) if each.type in ("call_expression", "macro_invocation")]
    return code.analysis.facts.dialect.edition >= 2024 and any(each != header for each in makers)


def _parts(node: Node) -> Iterator[Node]:
    for field in ("condition", "value", "consequence", "body", "alternative"):
        child = node.child_by_field_name(field)
        if child is not None and child.type == "match_block":
            yield from (part(arm, "value") for arm in child.named_children if arm.type == "match_arm")
        elif child is not None:
            yield code_children(child)[0] if child.type == "else_clause" else child
