"""Which `unsafe fn`s no caller can misuse."""

from collections.abc import Iterator

from reox_lsp._idioms.unsafe import headers
from reox_lsp._idioms.unsafe.blocks import unsafe_blocks
from reox_lsp._idioms.unsafe.covering import Cover, covers, wrap
from reox_lsp._idioms.unsafe.needs import needs_of
from reox_lsp._idioms.unsafe.program import Code, Program, place_of
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._semantics.invariants import guarded_state, relied_on, warns_callers
from reox_lsp._semantics.known_calls import unknown_calls
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.pointers import pointer_depth
from reox_lsp._syntax.nodes import modifier

NEEDLESS, WIDE = "needless-unsafe", "wide-unsafe"


def made_safe(program: Program, rule: str) -> Iterator[Proposal]:
    """A function waits for those that it calls, and takes them along if the request leaves them out."""
    safe, refusals = _verdicts(program, None)
    for code, why in refusals.items():
        if _rule_of(program, code) == rule:
            yield Proposal(f"make `{code.entry.name}` safe", [place_of(code)], why)
    below = {code: _callees(program, code) for code in safe.values()}
    for code, group in below.items():
        if _rule_of(program, code) != rule:
            continue
        others = [each for each in group if code not in below[each]]
        waits = any(program.is_wanted(_rule_of(program, each), *place_of(each)) for each in others)
        yield _proposal(program, group, waits)


def drop_unsafe(program: Program, proposal: Proposal, code: Code) -> None:
    """Its C interface is left to `private-abi`, which needs more evidence."""
    if keyword := modifier(code.node, "unsafe"):
        proposal.remove_word(code, keyword)
    proposal.settled.update(use.point for use in program.uses(code.entry).found)


def _proposal(program: Program, group: list[Code], waits: bool) -> Proposal:
    first = group[0]
    what = (
        "safe, with `unsafe` around its calls of the C library"
        if _rule_of(program, first) == WIDE
        else "safe"
    )
    proposal = Proposal(f"make `{first.entry.name}` {what}", [place_of(first)], waits=waits)
    proposal.others = [place_of(each) for each in group[1:]]
    for code in group:
        drop_unsafe(program, proposal, code)
        for cover in _new_blocks(program, code):
            wrap(proposal, code, cover)
    return proposal


@remembered
def _new_blocks(program: Program, code: Code) -> list[Cover]:
    """Around its calls of the C library."""
    blocks = unsafe_blocks(code)
    calls = {need.harmless for need in needs_of(program, code) if need.harmless}
    bare = [
        at
        for at in sorted(code.offset(call.start) for call in calls)
        if not any(block.start_byte < at < block.end_byte for block in blocks)
    ]
    return covers(code, code.body, bare, of_calls=True) or []


def _would_hide_a_call(program: Program, code: Code) -> bool:
    """The compiler has the last word only on what ends up outside every block."""
    blocks = [(each.first.start_byte, each.last.end_byte) for each in _new_blocks(program, code)]
    blocks += [(each.start_byte, each.end_byte) for each in unsafe_blocks(code)]
    calls = map(code.offset, unknown_calls(program.package, code.entry))
    return any(start <= at < end for at in calls for start, end in blocks)


def _rule_of(program: Program, code: Code) -> str:
    return WIDE if any(need.harmless for need in needs_of(program, code)) else NEEDLESS


def _callees(program: Program, code: Code) -> list[Code]:
    """`code` first, and then the unsafe functions that it calls, directly or not."""
    found = [code]
    for each in found:
        called = (program.code(need.callee) for need in needs_of(program, each) if need.callee)
        found += [callee for callee in dict.fromkeys(called) if callee not in found]
    return found


@remembered
def _verdicts(program: Program, _: None) -> tuple[dict[Entry, Code], dict[Code, str]]:
    """The functions that can be safe, and why the others that need nothing unsafe cannot."""
    safe = {
        code.entry: code
        for code in program.functions
        if code.entry.is_unsafe
        and headers.is_plain(code)
        and all(need.callee or need.harmless for need in needs_of(program, code))
        # An author who says why it is unsafe has decided.
        and not warns_callers(program.package, code.entry, code.source.text)
    }
    refusals: dict[Code, str] = {}
    while safe:
        lost = [
            code
            for code in safe.values()
            if any(n.callee and n.callee not in safe for n in needs_of(program, code))
        ]
        if not lost:
            trusted = _trusted_names(program, safe)
            refusals |= {code: why for code in safe.values() if (why := _objection(program, code, trusted))}
            lost = [code for code in safe.values() if code in refusals]
        if not lost:
            break
        safe = {entry: code for entry, code in safe.items() if code not in lost}
    return safe, refusals


def _trusted_names(program: Program, safe: dict[Entry, Code]) -> set[str]:
    """Those that the unsafe code which remains may rely on."""
    package = program.package
    understood = {
        code.entry
        for code in program.functions
        if all(
            need.harmless or (need.callee and (need.callee in safe or not need.callee.parameters))
            for need in needs_of(program, code)
        )
    }
    remaining = [
        each
        for each in package.entries
        if not each.is_test
        and each not in understood
        and not each.is_foreign
        and b"unsafe" in each.text
        and "unsafe" in each.words.all[each.start :]
        and (each.kind in ("fn", "impl", "macro", "invocation") or "{" in each.words.vocabulary)
    ]
    return relied_on(package, remaining)


def _objection(program: Program, code: Code, trusted: set[str]) -> str:
    entry, package = code.entry, program.package
    if obstacle := program.uses(entry).obstacle:
        return obstacle
    is_public, has_calls = entry in program.public, _rule_of(program, code) == WIDE
    takes_pointer = any("*" in spelled or pointer_depth(package, spelled) for _, spelled in entry.parameters)
    if is_public and (takes_pointer or has_calls or "extern" not in entry.modifiers):
        return f"`{entry.name}` is public, and a later version may need its `unsafe`"
    if takes_pointer and has_calls:
        return f"`{entry.name}` takes a raw pointer"
    if has_calls and _would_hide_a_call(program, code):
        return f"`{entry.name}` would keep a call inside `unsafe` that may need it"
    state = guarded_state(package, entry)
    if relied := sorted(state if is_public else state & trusted):
        return f"`{entry.name}` sets `{relied[0]}`, which unsafe code may rely on"
    return ""
