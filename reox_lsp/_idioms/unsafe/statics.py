"""The mutable statics of a package, and whether they are ever written."""

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._idioms.unsafe import headers
from reox_lsp._idioms.unsafe.addresses import Address, Form, address_of, method_of, whole_place
from reox_lsp._idioms.unsafe.parameters import borrowed_parameters, is_written, target_of
from reox_lsp._idioms.unsafe.passing import Passing, may_write, only_borrows, passings_in
from reox_lsp._idioms.unsafe.program import Code, Program, Use
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.standard_methods import READING
from reox_lsp._semantics.types import INTEGER_RANGES
from reox_lsp._semantics.words import is_name, word_set, words_of
from reox_lsp._syntax.expressions import (
    arguments,
    has_token,
    is_dereference,
    operand,
    parent_of,
    part,
    with_brackets,
)
from reox_lsp._syntax.nodes import ancestors, enclosing, outer_attributes, span_of

_PLAIN = word_set("bool char str f32 f64 c_float c_double Option") | set(INTEGER_RANGES)


@dataclass(frozen=True, eq=False)
class Static:
    """`code` is the static itself, or the function that it is declared in."""

    code: Code
    node: Node
    name: str
    uses: list[Use]
    obstacle: str = ""


def mutable_statics(program: Program) -> Iterator[Static]:
    for entry in program.package.entries:
        if entry.kind == "static" and not entry.is_foreign and not entry.is_test and entry.is_unsafe:
            code, uses = program.code(entry), program.uses(entry)
            is_understood = (
                code.node.type == "static_item"
                and not code.node.has_error
                and headers.has_plain_attributes(entry)
            )
            if (
                is_understood
                and not uses.obstacle
                and all(use.code.node.type == "function_item" for use in uses.found)
            ):
                obstacle = f"code outside the crate may use `{entry.name}`" if entry in program.public else ""
                yield Static(code, code.node, entry.name, uses.found, obstacle)
    for code in program.functions:
        words = code.entry.words
        declared = (at for at in words.places("static") if words[at + 1] == "mut")
        yield from filter(None, (_inside(code, at) for at in declared))


def _inside(code: Code, keyword: int) -> Static | None:
    words, node = code.entry.words, parent_of(code.node_at(keyword))
    name = words[keyword + 2]
    if node.type != "static_item" or parent_of(node).type != "block" or outer_attributes(node):
        return None
    named = [code.node_at(at) for at in words.places(name) if at != keyword + 2 and words[at - 1] != "."]
    is_clear = all(
        each.type == "identifier"
        and span_of(parent_of(node)).contains(span_of(each))
        and not enclosing(each, ("token_tree", "static_item", "scoped_identifier"))
        for each in named
    )
    return (
        Static(code, node, name, [Use(code, each) for each in named])
        if is_clear and not code.has_in_format_string(name)
        else None
    )


def is_only_read(program: Program, use: Use) -> bool:
    code = use.code
    if passing := passings_in(program, code).get(use.node):
        target = target_of(program, borrowed_parameters(program, None), passing)
        reads = (
            not target.is_written
            if target
            else only_borrows(program, code, passing.call) and not may_write(program, passing)
        )
        return reads and _is_shared(code, passing.address)
    place = whole_place(code, use.node)
    if method_of(code, place) in READING and type_of(code.analysis, place).name == "array":
        return True
    if is_written(program, code, use.node) is False:
        return True
    for outer in ancestors(use.node):
        if is_dereference(outer):
            address = address_of(program, code, operand(outer))
            if address and address.form is Form.START and address.root(code) == use.node:
                return _is_shared(code, address) and is_written(program, code, outer) is False
    return False


def _is_shared(code: Code, address: Address) -> bool:
    """A `static` has no mutable borrows, even unused ones."""
    taker = parent_of(with_brackets(address.place))
    return not has_token(taker, "mutable_specifier") and "_mut" not in code.source.of(address.node)


def is_plain_data(program: Program, static: Static) -> bool:
    """Numbers and text, so it can be shared between threads and has nothing that changes from inside."""
    pending, seen = [words_of(static.code.source.of(part(static.node, "type")).encode()).all], set[str]()
    for spelled in pending:
        if "*" in spelled or "mut" in spelled or "dyn" in spelled:
            return False
        for at, word in enumerate(spelled):
            is_type = is_name(word) and spelled[at + 1 : at + 2] not in (("::",), (":",))
            if is_type and word not in seen and not program.package.named(word, "const"):
                seen.add(word)
                own = program.package.named(word, "struct", "type")
                if not own and word not in _PLAIN:
                    return False
                pending += [each.words.all[each.words.all.index(word, each.start) + 1 :] for each in own]
    return True


def is_printed_text(program: Program, static: Static) -> bool:
    """Pointers to literals whose address nothing sees: each use of a `const` may have another."""
    value = static.code.source.of(part(static.node, "value")).lstrip("[ \t\r\n")
    return value.startswith(('b"', 'c"')) and all(_is_read_by_c(program, use) for use in static.uses)


def _is_read_by_c(program: Program, use: Use) -> bool:
    code, argument = use.code, whole_place(use.code, use.node)
    call = parent_of(parent_of(argument))
    if parent_of(argument).type != "arguments" or type_of(code.analysis, argument).name != "*":
        return False
    passing = Passing(code, call, arguments(call).index(argument), Address(argument, argument, Form.POINTER))
    return only_borrows(program, code, call) and not may_write(program, passing)
