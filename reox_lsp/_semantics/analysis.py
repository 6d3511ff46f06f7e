"""One file in its crate, with what has been worked out about it so far."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

from tree_sitter import Node

from reox_lsp._semantics.crate_facts import CrateFacts
from reox_lsp._semantics.scopes import Binding, Scopes
from reox_lsp._semantics.types import Type, written_type
from reox_lsp._syntax.nodes import ancestors
from reox_lsp._syntax.source import Source

_Key = TypeVar("_Key", bound=Hashable)
_Answer = TypeVar("_Answer")


class Analysis:
    def __init__(self, source: Source, facts: CrateFacts) -> None:
        self.source = source
        self.facts = facts
        self.memory: dict[tuple[object, Hashable], Any] = {}
        # How many questions about types are open, one inside the other.
        self.depth = 0

    def binding(self, name: Node) -> Binding | None:
        """The local variable that `name` uses or declares. None for any other node."""
        if name.type not in ("identifier", "self", "shorthand_field_identifier"):
            return None
        return scopes_of(self, function_around(name)).binding(name)

    def declared_type(self, spelled: Node | None) -> Type:
        return self.facts.resolve(written_type(self.source, spelled))


def remembered(question: Callable[[Analysis, _Key], _Answer]) -> Callable[[Analysis, _Key], _Answer]:
    """Keeps each answer for as long as the analysis lives."""

    @wraps(question)
    def ask(analysis: Analysis, key: _Key) -> _Answer:
        if (question, key) not in analysis.memory:
            analysis.memory[question, key] = question(analysis, key)
        return cast("_Answer", analysis.memory[question, key])

    return ask


@remembered
def scopes_of(analysis: Analysis, function: Node) -> Scopes:
    return Scopes(analysis.source, analysis.facts, function)


def function_around(node: Node) -> Node:
    """The innermost function or constant, or else the file: a broken function is found in no other."""
    holder = node
    for holder in ancestors(node):
        if holder.type in ("function_item", "const_item", "static_item"):
            break
    return holder
