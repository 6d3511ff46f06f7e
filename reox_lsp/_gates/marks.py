"""`identical` for the rules that remove `unsafe`, where only marks change that mean nothing at run time.

Those are `unsafe` itself, and the `mut` of a static that is only copied from. That the result compiles shows
the rest, so a library with no tests can lose them too.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.gate import Change, Testimony
from reox_lsp._domain.rewrite import Proposer
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Evidence, unknown
from reox_lsp._gates.identical.units import units_of
from reox_lsp._gates.integrity.comparison import comparisons_of
from reox_lsp._semantics.copying import is_only_copied
from reox_lsp._syntax.expressions import has_token, is_part, parent_of, part
from reox_lsp._syntax.items import Item, items_of
from reox_lsp._syntax.nodes import COMMENTS, ancestors, attributes, descendants, name_of
from reox_lsp._syntax.source import Source, parse
from reox_lsp._syntax.statements import statement_after, statement_of, statements
from reox_lsp._workspace.crate_files import files_of
from reox_lsp._workspace.project import Project

_INERT_ATTRIBUTES = ("allow", "cold", "doc", "inline", "must_use", "no_mangle", "unsafe(no_mangle)")
# From this edition on, a block drops the temporaries of its value.
_EARLY_DROPS = 2024
_WHOLE_VALUES = {
    "let_declaration": "value",
    "assignment_expression": "right",
    "compound_assignment_expr": "right",
    "if_expression": "condition",
    "while_expression": "condition",
}
_MAKERS = ("call_expression", "macro_invocation", "struct_expression", "closure_expression")
_VERBATIM = ("string_literal", "raw_string_literal", "char_literal")


class MarksWitness:
    name = "identical"
    evidence = Evidence.IDENTICAL

    def __init__(self, project: Project) -> None:
        self._project = project

    async def testify(self, trial: Trial, changes: Sequence[Change]) -> Testimony:
        # Whether an `unsafe` guards an invariant is more than the integrity gate can tell of every patch.
        own = [each for each in changes if each.rewrite.proposer is Proposer.RULE and each.rewrite.about]
        editions: dict[Path, int] = {}
        for unit in await units_of(self._project, trial.base) if own else ():
            for path in files_of(unit.root, trial.base):
                editions[path] = max(unit.edition, editions.get(path, 0))
        return Testimony(
            {
                each: PASSED
                if each.path in editions and differs_only_in_marks(trial, each, editions[each.path])
                else unknown("more than its marks changed")
                for each in own
            }
        )


def differs_only_in_marks(trial: Trial, change: Change, edition: int) -> bool:
    """Of the whole item that the change is in."""
    sources = parse(trial.old_text(change.path)), parse(trial.new_text(change.path))
    old, new = (items_of(source).by_key.get(change.item) for source in sources)
    if old is None or new is None or not _is_plain(sources[0], old) or not _is_plain(sources[1], new):
        return False
    sides = (sources[0], old.node), (sources[1], new.node)
    before, after = ([*attributes(*side), *_unmarked(*side, edition)] for side in sides)
    was_mutable, is_mutable = (_mutable_statics(*side) for side in sides)
    packages = [
        side for each in comparisons_of(trial, allows_additions=False) for side in (each.old, each.new)
    ]
    return (
        before == after
        and is_mutable <= was_mutable
        and not (was_mutable != is_mutable and any("no_mangle" in each for each in attributes(*sides[0])))
        and all(is_only_copied(package, name) for name in was_mutable - is_mutable for package in packages)
    )


def _is_plain(source: Source, item: Item) -> bool:
    """The compiler has seen all of it, as it is written."""
    marks = [mark for node in ancestors(item.node) for mark in attributes(source, node)]
    return (
        item.node.type in ("function_item", "static_item")
        and not item.node.has_error
        and b"cfg" not in item.span.of(source.text)
        and not any(mark.startswith("cfg(") for mark in marks)
        and all(mark.startswith(_INERT_ATTRIBUTES) for mark in attributes(source, item.node))
    )


def _mutable_statics(source: Source, item: Node) -> set[str]:
    statics = (each for each in descendants(item) if each.type == "static_item")
    return {name_of(source, each) or "" for each in statics if has_token(each, "mutable_specifier")}


def _unmarked(source: Source, item: Node, edition: int) -> Iterator[str]:
    pending = [item]
    while pending:
        node = pending.pop()
        children = node.children
        if node.type == "unsafe_block":
            block = children[-1]
            children = block.children[1:-1] if _has_idle_braces(source, node, edition) else [block]
        elif node.type == "function_modifiers" and parent_of(node) == item:
            children = [each for each in children if each.type != "unsafe"]
        elif node.type == "static_item":
            children = [each for each in children if each.type != "mutable_specifier"]
        elif node.type in COMMENTS:
            continue
        elif not children or node.type in _VERBATIM:
            yield source.of(node)
            continue
        pending += children[::-1]


def _may_make_a_value(source: Source, node: Node) -> bool:
    """A capital may name a constant or a unit struct, each use of which is a value of its own."""
    return node.type in _MAKERS or (node.type == "identifier" and source.of(node)[:1].isupper())


def _has_idle_braces(source: Source, block: Node, edition: int) -> bool:
    """Whether they end no variable's life, drop no temporary, make no copy and group nothing."""
    inner, statement, parent = statements(block.children[-1]), statement_of(block), parent_of(block)
    if not inner or any(each.type.endswith(("_item", "use_declaration", "_definition")) for each in inner):
        return False
    last = inner[-1]
    has_value = last.child_count == 0 or last.children[-1].type != ";"
    parts = (each for each in descendants(last) if each != last)
    if has_value and edition >= _EARLY_DROPS and any(_may_make_a_value(source, each) for each in parts):
        return False
    if statement is not None:
        kinds = {each.type for one in inner for each in (one, *one.children[:1])}
        declares = not kinds.isdisjoint(("let_declaration", "macro_invocation"))
        following = statement.next_sibling
        is_closed = statement.children[-1].type == ";" or (following and following.type == "empty_statement")
        if statement_after(statement) is None:
            return not (declares and has_value and is_closed)
        return bool(is_closed or not has_value) and not declares
    is_whole = parent.type == "return_expression" or (
        is_part(block, parent, _WHOLE_VALUES.get(parent.type, "none"))
        and (parent.type != "let_declaration" or part(parent, "pattern").type == "identifier")
    )
    return len(inner) == 1 and has_value and (is_whole or last.type == "call_expression")
