"""Which local variable each name in a function means, and where each variable is used."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from tree_sitter import Node

from reox_lsp._semantics.crate_facts import CrateFacts
from reox_lsp._semantics.macros import mentions, names_in_format_string, transparent_name
from reox_lsp._syntax.expressions import STRINGS, arguments, has_token, parent_of, part
from reox_lsp._syntax.nodes import COMMENTS, code_children, macro_name
from reox_lsp._syntax.source import Source
from reox_lsp._syntax.statements import has_attribute, statement_of


@dataclass(eq=False, slots=True)
class Binding:
    name: str
    # The name in its pattern.
    node: Node
    # The `let`, parameter, loop, match arm or closure that the pattern belongs to.
    declaration: Node
    is_mutable: bool
    # A `#[cfg]` or an unknown macro leaves it open whether this declaration exists.
    is_doubtful: bool = False
    # What the name means if it does not. Uses count for both.
    otherwise: "Binding | None" = None
    # In the order of the text. In a macro, a use is a token or a format string.
    uses: list[Node] = field(default_factory=list)

    def uses_in(self, node: Node) -> list[Node]:
        first, last = (
            bisect_left(self.uses, offset, key=lambda use: use.start_byte)
            for offset in (node.start_byte, node.end_byte)
        )
        return self.uses[first:last]


_Step = Node | Callable[[], None]
_NO_VARIABLES = COMMENTS | {
    *("function_item", "impl_item", "trait_item", "mod_item", "const_item", "static_item", "use_declaration"),
    *("struct_item", "enum_item", "union_item", "type_item", "foreign_mod_item", "attribute_item"),
    *("scoped_identifier", "scoped_type_identifier", "label", "lifetime", "string_literal"),
}
_NO_BINDINGS = frozenset({"scoped_identifier", "range_pattern", "generic_pattern", "const_block"})


class Scopes:
    """`root` is a function, or what is left of one that does not parse."""

    def __init__(self, source: Source, facts: CrateFacts, root: Node) -> None:
        self._source, self._facts = source, facts
        self._visible: dict[str, list[Binding]] = {}
        self._frames: list[list[str]] = [[]]
        self._by_node: dict[Node, Binding] = {}
        self.bindings: list[Binding] = []
        pending = self._contents(root)[::-1]
        while pending:
            step = pending.pop()
            if isinstance(step, Node):
                pending += self._visit(step)[::-1]
            else:
                step()
        for binding in self.bindings:
            binding.uses.sort(key=lambda use: use.start_byte)

    def binding(self, name: Node) -> Binding | None:
        """The variable that an identifier uses or declares."""
        return self._by_node.get(name)

    def _contents(self, root: Node) -> list[_Step]:
        name = root.child_by_field_name("name")
        return [child for child in root.named_children if child != name]

    def _visit(self, node: Node) -> list[_Step]:
        def parts(*fields: str) -> list[_Step]:
            return [child for name in fields if (child := node.child_by_field_name(name))]

        def declare(pattern: Node) -> _Step:
            return partial(self._declare, pattern, node)

        match node.type:
            case "identifier" | "self":
                self._use(self._source.of(node).removeprefix("r#"), node)
            case "block":
                return self._scoped(*node.named_children)
            case "let_declaration" | "let_condition":
                return [*parts("value", "alternative"), declare(part(node, "pattern"))]
            case "parameter":
                return [declare(part(node, "pattern"))]
            case "self_parameter":
                return [declare(node.children[-1])]
            case "if_expression":
                return [*self._scoped(*parts("condition", "consequence")), *parts("alternative")]
            case "while_expression":
                return self._scoped(*parts("condition", "body"))
            case "for_expression":
                return [*parts("value"), *self._scoped(declare(part(node, "pattern")), *parts("body"))]
            case "match_arm":
                pattern = part(node, "pattern")
                guard = pattern.children_by_field_name("condition")
                return self._scoped(declare(pattern.children[0]), *guard, *parts("value"))
            case "closure_expression":
                listed = code_children(part(node, "parameters"))
                declared = [each if each.type == "parameter" else declare(each) for each in listed]
                return self._scoped(*declared, *parts("body"))
            case "macro_invocation" | "macro_definition":
                self._use_in_macro(node)
            case "call_expression" if macro_name(self._source, node):
                for text in (each for each in arguments(node) if each.type in STRINGS):
                    for name in names_in_format_string(self._source.of(text)):
                        self._use(name, text)
                return [part(node, "arguments")]
            case kind if kind not in _NO_VARIABLES and kind != "function_type":
                return list(node.named_children)
        return []

    def _scoped(self, *steps: _Step) -> list[_Step]:
        return [lambda: self._frames.append([]), *steps, self._leave]

    def _leave(self) -> None:
        for name in self._frames.pop():
            self._visible[name].pop()

    def _look_up(self, name: str) -> Binding | None:
        candidates = self._visible.get(name)
        return candidates[-1] if candidates else None

    def _add(self, binding: Binding) -> None:
        self._visible.setdefault(binding.name, []).append(binding)
        self._frames[-1].append(binding.name)
        self.bindings.append(binding)

    def _declare(self, pattern: Node, declaration: Node) -> None:
        is_doubtful = declaration.type in ("let_declaration", "parameter") and has_attribute(declaration)
        is_refutable = declaration.type in ("match_arm", "let_condition") or has_token(declaration, "else")
        for node in bound_names(self._source, pattern, is_refutable=is_refutable):
            name = self._source.of(node).removeprefix("r#")
            is_mutable = has_token(parent_of(node), "mutable_specifier")
            otherwise = self._look_up(name) if is_doubtful else None
            self._by_node[node] = Binding(name, node, declaration, is_mutable, is_doubtful, otherwise)
            self._add(self._by_node[node])

    def _use(self, name: str, node: Node) -> None:
        binding = self._look_up(name)
        if binding and node.type in ("identifier", "self"):
            self._by_node[node] = binding
        while binding:
            binding.uses.append(node)
            binding = binding.otherwise

    def _use_in_macro(self, macro: Node) -> None:
        is_invocation = macro.type == "macro_invocation"
        mentioned = list(mentions(self._source, macro.children[-1] if is_invocation else macro))
        for name, token in mentioned:
            self._use(name, token)
        if is_invocation and not transparent_name(self._source, self._facts, macro) and statement_of(macro):
            # `pin!(x);` declares a new `x`.
            for name, token in mentioned:
                if (earlier := self._look_up(name)) and not earlier.is_doubtful and name != "self":
                    self._add(Binding(name, token, macro, True, is_doubtful=True, otherwise=earlier))


def bound_names(source: Source, pattern: Node, *, is_refutable: bool = True) -> Iterator[Node]:
    """The names that a pattern declares. Where it may fail to match, a capitalised one is a constant."""
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_field_identifier", "self"):
            if not (is_refutable and source.of(node)[:1].isupper()) or parent_of(node).type == "mut_pattern":
                yield node
        elif node.type not in _NO_BINDINGS:
            constructor = node.child_by_field_name("type") or node.child_by_field_name("macro")
            pending += [child for child in node.named_children[::-1] if child != constructor]
