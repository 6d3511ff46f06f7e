"""The addresses that a function hands to others."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._idioms.unsafe.addresses import Address, Form, address_of
from reox_lsp._idioms.unsafe.program import Code, Program
from reox_lsp._semantics.c_library import BORROWERS, RETURNING_BORROWERS, c_name
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.words import word_set
from reox_lsp._syntax.expressions import arguments, parent_of, part
from reox_lsp._syntax.nodes import code_text, descendants

_SWAP = (
    r"let (?:mut )?(?P<t>\w+) (?:: [\w :]+ )?= (?:\* {a}|[\w :]+ ; (?P=t) = \* {a})"
    r" ; \* {a} = \* {b} ; \* {b} = (?P=t)"
    r"|(?::: )?(?:(?:std|core) :: )?ptr :: swap \( {a} , {b} \)"
    r"|(?::: )?(?:(?:std|core) :: )?mem :: swap \( & mut \* {a} , & mut \* {b} \)"
)
# Swapping a thing with itself changes nothing.
_UNLESS_THE_SAME = r"^if (?:{a} == {b}|{b} == {a}) return (?:; )?"
_READING = word_set(
    "puts fputs fwrite memcmp strcmp strncmp strcasecmp strlen strnlen strspn strcspn strdup atoi atol atof"
)
_COPYING = ("ptr::copy", "ptr::copy_nonoverlapping", "ptr::write_bytes")


@dataclass(frozen=True, eq=False)
class Passing:
    code: Code
    call: Node
    position: int
    address: Address


@dataclass(frozen=True, eq=False)
class Swap:
    """Of two elements of one array, slice or pointer."""

    code: Code
    call: Node
    first: Address
    second: Address


@remembered
def passings_in(program: Program, code: Code) -> dict[Node, Passing]:
    """By the name that the address starts from."""
    found = {}
    for call in descendants(code.body, not_into=("function_item",)):
        if (
            call.type == "call_expression"
            and not program.macro_called(code, call)
            and part(call, "function").type != "field_expression"
        ):
            for position, argument in enumerate(arguments(call)):
                if address := address_of(program, code, argument):
                    found[address.root(code)] = Passing(code, call, position, address)
    return found


def outside_name(program: Program, code: Code, call: Node) -> str:
    """`memset` of the C library, or `ptr::copy` of the standard one."""
    mention = program.mention_at(code, part(call, "function"))
    if mention is None or mention.is_method or code.analysis.binding(part(call, "function")):
        return ""
    if program.is_standard(code.entry, mention.path):
        names = {"::".join(path[-2:]) for path in program.package.meanings(code.entry, mention.path)}
        return names.pop() if len(names) == 1 else ""
    return c_name(program.package, code.entry, mention)


def only_borrows(program: Program, code: Code, call: Node) -> bool:
    """Whether it is a library's function that keeps none of its pointers."""
    name = outside_name(program, code, call)
    statement = parent_of(parent_of(call)) if parent_of(call).type == "block" else call
    is_discarded = parent_of(call).type == "expression_statement" or (
        statement.type == "unsafe_block"
        and code.source.text.startswith(b";", statement.end_byte)
        and parent_of(statement).type == "expression_statement"
    )
    return name in BORROWERS or (name in RETURNING_BORROWERS and is_discarded) or name in _COPYING


def may_write(program: Program, passing: Passing) -> bool:
    """Of a function that only borrows."""
    name = outside_name(program, passing.code, passing.call)
    if name.endswith("printf"):
        text = passing.code.source.of(passing.call)
        counts = '"' not in text or re.search(r"%[\w$]*n\b", text) is not None
        return counts or (name[0] != "p" and passing.position == 0)
    if name.startswith("ptr::copy"):
        return passing.position == 1
    return name not in _READING and (passing.position == 0 or name.endswith("scanf"))


@remembered
def swap_at(program: Program, passing: Passing) -> Swap | None:
    code, call = passing.code, passing.call
    callee = program.callee(code, call)
    helper = program.code(callee) if callee and is_swap_helper(program, callee) else None
    if len(arguments(call)) != 2 or not (
        helper or outside_name(program, code, call) in ("ptr::swap", "mem::swap")
    ):
        return None
    first, second = (address_of(program, code, each) for each in arguments(call))
    if not first or not second or code_text(code.source, first.place) != code_text(code.source, second.place):
        return None
    pointee = part(part(helper.parameters[0], "type"), "type") if helper else None
    is_fit = all(
        each.form in (Form.START, Form.POINTER)
        and not any(inner.type == "index_expression" for inner in descendants(each.place))
        and (each.points_to(code, helper, pointee) if helper and pointee else not each.pointees)
        for each in (first, second)
    )
    return Swap(code, call, first, second) if is_fit and (first.index or second.index) else None


@remembered
def is_swap_helper(program: Program, entry: Entry) -> bool:
    """All that it does is to swap what its two pointers point to, which may be the same."""
    parameters = entry.parameters
    if entry.is_foreign or len(parameters) != 2 or entry.result not in ((), ("(", ")")):
        return False
    if (
        parameters[0][1] != parameters[1][1]
        or parameters[0][1][:2] != ["*", "mut"]
        or program.code(entry).node.has_error
    ):
        return False
    words = [word for word in entry.words.all[entry.body + 1 : -1] if word not in ("unsafe", "{", "}")]
    body, (a, b) = " ".join(words).rstrip("; "), (pattern[-1] for pattern, _ in parameters)
    body = re.sub(_UNLESS_THE_SAME.format(a=a, b=b), "", body)
    if program.package.named("ptr", "mod") or program.package.named("mem", "mod"):
        return False
    found = next(
        filter(None, (re.fullmatch(_SWAP.format(a=x, b=y), body) for x, y in ((a, b), (b, a)))), None
    )
    return found is not None and found["t"] not in (a, b)
