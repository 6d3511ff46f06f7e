"""Edits to what stands before a function's name."""

import re

from reox_lsp._idioms.unsafe.program import Code, Program
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.outline import Entry
from reox_lsp._syntax.nodes import modifier, outer_attributes

_INERT_ATTRIBUTES = ("allow", "cold", "doc", "inline", "must_use", "no_mangle")
# These let a program tell unwinding from aborting, or jump over frames.
_SEEING_UNWINDING = frozenset({"catch_unwind", "Drop", "JoinHandle", "longjmp", "_longjmp", "siglongjmp"})
_PANICS = frozenset({"panic", "panic_any", "resume_unwind", "assert", "assert_eq", "assert_ne"})
_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def has_plain_attributes(entry: Entry) -> bool:
    """Any other may be a macro, or ask something of callers, as `target_feature` does."""
    return all(
        mark[0] in _INERT_ATTRIBUTES or mark[:3] == ("unsafe", "(", "no_mangle") for mark in entry.attributes
    )


def is_plain(code: Code) -> bool:
    """A free function that runs when it is called, on a fixed number of arguments."""
    has_plain_parameters = all(each.type == "parameter" for each in code.parameters)
    is_plain_kind = not code.entry.is_member and {"async", "const"}.isdisjoint(code.entry.modifiers)
    return is_plain_kind and has_plain_parameters and has_plain_attributes(code.entry)


def why_signature_stays(program: Program, code: Code) -> str:
    """Empty when every use is a call that can be edited."""
    uses, name = program.uses(code.entry), code.entry.name
    if uses.obstacle:
        return uses.obstacle
    if code.entry in program.public:
        return f"code outside the crate may call `{name}`"
    if not all(use.call for use in uses.found):
        return f"`{name}` is also used as a function pointer"
    return "" if any(use.code is not code for use in uses.found) else f"nothing calls `{name}`"


def remove_symbol(proposal: Proposal, code: Code) -> bool:
    """Whether it had a `no_mangle`."""
    marks = [each for each in outer_attributes(code.node) if "no_mangle" in code.source.of(each)]
    for mark in marks:
        proposal.remove_word(code, mark)
    return bool(marks)


def needs_to_abort(program: Program, code: Code) -> bool:
    """A panic aborts in an `extern "C"` function. In any other, it may be caught or end one thread alone."""
    # C has no generics and no panics, so then the ABI may be there for the abort.
    is_generic = code.node.child_by_field_name("type_parameters") or {"impl", "dyn"} & {*code.entry.header}
    panics = any(each.name in _PANICS and each.call for each in code.entry.words.mentions)
    return bool(is_generic) or panics or code.entry in _seen_to_unwind(program, None)


@remembered
def _seen_to_unwind(program: Program, _: None) -> frozenset[Entry]:
    entries = [each for each in program.package.entries if not each.is_test]
    if any(
        not _SEEING_UNWINDING.isdisjoint(each.words.vocabulary)
        or ("spawn" in each.words.vocabulary and not program.package.named("spawn", "fn"))
        or {"spawn", "thread"} <= each.words.vocabulary
        for each in entries
    ):
        return frozenset(entries)
    # A library's user may catch what leaves a Rust function.
    public = (each for each in entries if each in program.public or each.parent in program.public)
    doors = (
        each
        for each in public
        if each.kind in ("fn", "macro") and "extern" not in each.modifiers and each.name != "main"
    )
    return frozenset(program.package.reached(doors))


def remove_c_interface(program: Program, proposal: Proposal, code: Code) -> None:
    """For a function whose signature is free."""
    abi = modifier(code.node, "extern_modifier")
    if abi is not None and needs_to_abort(program, code):
        return
    if abi is not None:
        proposal.remove_word(code, abi)
    if remove_symbol(proposal, code) and abi is not None:
        _rename_if_linted(program, proposal, code)


def is_allowed(program: Program, *lints: str) -> bool:
    attributes = (each for each in program.package.entries if each.kind == "attribute")
    return any(
        "allow" in each.words.vocabulary
        and not each.words.vocabulary.isdisjoint((*lints, "warnings", "nonstandard_style", "bad_style"))
        for each in attributes
    )


def _rename_if_linted(program: Program, proposal: Proposal, code: Code) -> None:
    """Only its being a C symbol kept rustc from objecting to a name like `quickSort`."""
    name = _WORD_START.sub("_", code.entry.name).lower()
    if (
        name == code.entry.name
        or is_allowed(program, "non_snake_case")
        or "non_snake_case" in code.entry.words.vocabulary
    ):
        return
    entries = program.package.entries
    if any(name in each.words.vocabulary for each in entries):
        return
    proposal.renamed.add(code.entry.name)
    proposal.replace(code, code.name, name)
    for use in program.uses(code.entry).found:
        proposal.replace(use.code, use.node.child_by_field_name("name") or use.node, name)
    for entry in (each for each in entries if each.kind == "use"):
        for at in entry.words.places(code.entry.name):
            proposal.replace(program.code(entry), entry.span_of(at, at + 1), name)
