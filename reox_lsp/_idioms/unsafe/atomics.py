"""The edits that turn a mutable static into an atomic."""

from itertools import takewhile

from tree_sitter import Node

from reox_lsp._idioms.unsafe.parameters import is_written
from reox_lsp._idioms.unsafe.program import Code, Program, Use
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._idioms.unsafe.statics import Static
from reox_lsp._semantics.imports import imports_in
from reox_lsp._semantics.invariants import comments_start
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.purity import is_pure
from reox_lsp._syntax.expressions import binds_tightly, method_call, operator, parent_of, part, with_brackets
from reox_lsp._syntax.nodes import code_children

_ATOMICS = {
    **{f"{sign}{bits}": f"Atomic{sign.upper()}{bits}" for sign in "iu" for bits in (8, 16, 32, 64, "size")},
    "bool": "AtomicBool",
    "c_int": "AtomicI32",
    "c_uint": "AtomicU32",
    "c_short": "AtomicI16",
    "c_ushort": "AtomicU16",
    "c_schar": "AtomicI8",
    "c_uchar": "AtomicU8",
}
_MODULE = ("std", "sync", "atomic")
_FETCHES = {
    "|=": "fetch_or",
    "&=": "fetch_and",
    "^=": "fetch_xor",
    "wrapping_add": "fetch_add",
    "wrapping_sub": "fetch_sub",
}


def atomic_for(program: Program, static: Static) -> str:
    """Its name, where there is one on every target and each use can go through it."""
    held = static.code.analysis.declared_type(part(static.node, "type")).name
    atomic = _ATOMICS.get(held, "")
    # Without `std`, a target may have no atomics of that width, or only their loads and stores.
    if program.facts.no_std or static.code.node != static.node or not program.dialect.supports(1, 34):
        return ""
    return atomic if atomic and all(_can_go_through(program, use) for use in static.uses) else ""


def _can_go_through(program: Program, use: Use) -> bool:
    writes, parent = is_written(program, use.code, use.node), parent_of(with_brackets(use.node))
    if writes is None or parent.type == "shorthand_field_initializer":
        return False
    # A macro borrows its arguments, so it shows what a later one has written.
    if parent.type == "arguments" and program.macro_called(use.code, parent_of(parent)):
        later = (each for each in code_children(parent) if each.start_byte > use.node.start_byte)
        return all(is_pure(use.code.analysis, each) for each in later)
    # Each arm reads it anew, after the guards before it.
    if parent.type == "match_expression":
        patterns = (part(arm, "pattern") for arm in part(parent, "body").children if arm.type == "match_arm")
        guards = (each for pattern in patterns for each in pattern.children_by_field_name("condition"))
        return all(is_pure(use.code.analysis, each) for each in guards)
    # `x += f()` calls `f` before it reads `x`.
    is_update = writes and parent.type == "compound_assignment_expr"
    return not is_update or is_pure(use.code.analysis, part(parent, "right"))


def make_atomic(program: Program, proposal: Proposal, static: Static, atomic: str) -> None:
    names = _Names(program)
    spelled = names.of(static.code, atomic)
    proposal.replace(static.code, part(static.node, "type"), spelled)
    proposal.rewrite(
        static.code, part(static.node, "value"), [f"{spelled}::new(", part(static.node, "value"), ")"]
    )
    merged: set[Node] = set()
    for use in static.uses:
        code, relaxed = use.code, f"{names.of(use.code, 'Ordering')}::Relaxed"
        if is_written(program, code, use.node):
            merged.update(_write(proposal, use, relaxed))
        elif use.node not in merged:
            proposal.replace(code, use.node, f"{code.source.of(use.node)}.load({relaxed})")
    names.import_them(proposal)


def _write(proposal: Proposal, use: Use, relaxed: str) -> list[Node]:
    """Gives the read that it takes in, if any."""
    code, assignment = use.code, parent_of(with_brackets(use.node))
    name, value, symbol = (
        code.source.of(use.node),
        part(assignment, "right"),
        operator(code.source, assignment),
    )
    call, taken = method_call(code.source, value), []
    if symbol == "=" and call and code.source.of(call.receiver) == name and call.name in _FETCHES:
        is_statement = parent_of(assignment).type == "expression_statement"
        if is_statement and is_pure(code.analysis, call.arguments[0]):
            symbol, value, taken = call.name, call.arguments[0], [call.receiver]
    head, tail = ".store(", f", {relaxed})"
    if symbol in _FETCHES and parent_of(assignment).type == "expression_statement":
        head = f".{_FETCHES[symbol]}("
    elif symbol != "=":
        is_loose = not binds_tightly(value) and value.type not in ("type_cast_expression", "unary_expression")
        head, tail = f".store({name}.load({relaxed}) {symbol[:-1]} {'(' * is_loose}", ")" * is_loose + tail
    proposal.rewrite(code, assignment, [use.node, head, value, tail])
    return taken


def _is_of_atomics(use: Entry) -> bool:
    imports = imports_in(use.words)
    return use.words[0] == "use" and all(each.path == (*_MODULE, each.name) for each in imports)


class _Names:
    """Short names where they are free or already imported, and else whole paths."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._wanted: dict[Code, set[str]] = {}

    def of(self, code: Code, name: str) -> str:
        entries = self._program.package.files[code.path]
        path = (*_MODULE, name)
        imports = (
            e for e in entries if e.kind == "use" and e.module is code.entry.module and not e.attributes
        )
        if any(
            each.name == name and each.path == path for entry in imports for each in imports_in(entry.words)
        ):
            return name
        if code.entry.module or any(name in each.words.vocabulary or each.files for each in entries):
            return "::" * (self._program.dialect.edition == 2015) + "::".join(path)
        anchor = next((each for each in self._wanted if each.path == code.path), code)
        self._wanted.setdefault(anchor, set()).add(name)
        return name

    def import_them(self, proposal: Proposal) -> None:
        package = self._program.package
        for code, names in self._wanted.items():
            entries = [each for each in package.files[code.path] if each.kind != "attribute"]
            imports = list(takewhile(lambda each: each.kind == "use", entries))
            same = next((each for each in imports if _is_of_atomics(each)), None)
            listed = sorted({*names, *(each.name for each in imports_in(same.words))} if same else names)
            line = "use std::sync::atomic::" + (
                f"{{{', '.join(listed)}}};" if listed[1:] else f"{listed[0]};"
            )
            if same:
                proposal.replace(code, same.span, line)
            elif imports:
                proposal.insert(code, imports[-1].span.end, f"\n{line}")
            else:
                proposal.insert(code, comments_start(package, entries[0], code.source.text), f"{line}\n\n")
