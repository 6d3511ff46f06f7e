"""What a proposal leaves without a use: `unsafe` blocks, imports, declarations and helpers."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._idioms.unsafe.blocks import unsafe_blocks, unwrap
from reox_lsp._idioms.unsafe.needs import needs_of
from reox_lsp._idioms.unsafe.passing import is_swap_helper
from reox_lsp._idioms.unsafe.program import Code, Point, Program
from reox_lsp._idioms.unsafe.proposal import Place, Proposal
from reox_lsp._semantics.imports import imports_in
from reox_lsp._semantics.invariants import comments_start
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.outline import Entry
from reox_lsp._syntax.nodes import descendants, span_of

_NAME = re.compile(rb"[A-Za-z_]\w*")


@dataclass(frozen=True)
class _Leftover:
    place: Place
    users: frozenset[Point]
    remove: Callable[[Proposal], None]


def clear_up(program: Program, proposals: Sequence[Proposal]) -> None:
    """Two that only together leave something unused take turns, so that the later one removes it."""
    gone: dict[Proposal, set[Point]] = {}
    touched: dict[Proposal, list[_Leftover]] = {}
    for proposal in proposals:
        done: set[Place] = set()
        while True:
            names = _deleted_names(program, proposal)
            gone[proposal] = proposal.settled | names.keys() | _deleted_needs(program, proposal)
            near = _leftovers(program, gone[proposal], names)
            touched[proposal] = [
                each for each in near if each.place not in done and each.users & gone[proposal]
            ]
            ready = next((each for each in touched[proposal] if each.users <= gone[proposal]), None)
            if ready is None:
                break
            done.add(ready.place)
            if not any(edit.span.contains(ready.place[1]) for edit in proposal.edits[ready.place[0]]):
                ready.remove(proposal)
    together = set[Point]().union(*gone.values())
    for proposal in proposals:
        proposal.claims += [each.place for each in touched[proposal] if each.users <= together]


def _deleted_names(program: Program, proposal: Proposal) -> dict[Point, str]:
    written = {
        name
        for edits in proposal.edits.values()
        for edit in edits
        for name in _NAME.findall(b" " + re.sub(rb"\.\w+", b"", edit.text))
    }
    written.update(name.encode() for name in proposal.renamed)
    return {
        (path, found.start()): found[0].decode()
        for path, edits in proposal.edits.items()
        for edit in edits
        for found in _NAME.finditer(program.snapshot.texts[path], edit.start, edit.end)
        if found[0] not in written
    }


def _deleted_needs(program: Program, proposal: Proposal) -> set[Point]:
    return {
        need.point
        for code in program.functions
        for edit in proposal.edits.get(code.path, ())
        if edit.span.overlaps(code.entry.span)
        for need in needs_of(program, code)
        if edit.start <= need.point[1] < edit.end
        and not (need.callee and need.callee.name in proposal.renamed)
    }


def _leftovers(program: Program, gone: set[Point], names: dict[Point, str]) -> Iterator[_Leftover]:
    for code in program.functions:
        if any(path == code.path and code.entry.span.contains(Span(at, at)) for path, at in gone):
            yield from _blocks(program, code)
    for path, name in sorted({(path, name) for (path, _), name in names.items()}):
        for entry in program.package.named(name, "fn"):
            is_disposable = entry.is_foreign or is_swap_helper(program, entry)
            if (
                is_disposable
                and not entry.is_member
                and entry not in program.public
                and not program.uses(entry).obstacle
            ):
                users = frozenset(use.point for use in program.uses(entry).found)
                yield _Leftover((entry.path, entry.span), users, partial(_remove_item, program, entry))
        for entry in program.package.files[path]:
            if entry.kind == "use" and entry.words[0] == "use" and name in entry.words.vocabulary:
                yield from _import(program, entry, name)


@remembered
def _blocks(program: Program, code: Code) -> list[_Leftover]:
    needs = [need.point for need in needs_of(program, code)]
    return [
        _Leftover(
            (code.path, span_of(block)),
            frozenset(point for point in needs if block.start_byte <= point[1] < block.end_byte),
            partial(unwrap, code=code, block=block),
        )
        for block in unsafe_blocks(code)
    ]


def _import(program: Program, entry: Entry, name: str) -> Iterator[_Leftover]:
    entries, imports = program.package.files[entry.path], imports_in(entry.words)
    # A module below may take it with `use super::*`.
    if all(each.name != name for each in imports) or any(
        each.kind == "mod" and each.files for each in entries
    ):
        return
    users = frozenset(
        (each.path, each.span_of(at, at + 1).start)
        for each in entries
        if each is not entry and name.encode() in each.text
        for at in each.words.places(name)
        if each.words[at - 1] not in (".", "::")
    )
    code = program.code(entry)
    if len(imports) == 1:
        yield _Leftover((entry.path, entry.span), users, partial(_remove_item, program, entry))
    for node in descendants(code.node) if len(imports) > 1 else ():
        if node.parent and node.parent.type == "use_list" and code.source.of(node) == name:
            yield _Leftover((entry.path, span_of(node)), users, partial(_remove_from_list, code, node))


def _remove_from_list(code: Code, node: Node, proposal: Proposal) -> None:
    after = node.next_sibling
    proposal.remove_word(code, node, after if after and after.type == "," else None)


def _remove_item(program: Program, entry: Entry, proposal: Proposal) -> None:
    """A function's own comments go with it."""
    if entry.parent and entry.is_foreign and not entry.parent.attributes:
        is_last = sum(each.parent is entry.parent for each in program.package.files[entry.path]) == 1
        entry = entry.parent if is_last else entry
    source = program.code(entry).source
    text, is_defined = source.text, entry.kind == "fn" and not entry.is_foreign
    start = comments_start(program.package, entry, text) if is_defined else entry.span.start
    span = Span(start, entry.span.end)
    whole = source.lines.whole(span)
    if not text[whole.start : span.start].strip() and not text[span.end : whole.end].strip():
        below = source.lines.whole(Span(whole.end, whole.end + 1))
        is_set_off = not whole.start or text.endswith((b"\n\n", b"\n\r\n"), 0, whole.start)
        span = Span(whole.start, below.end if is_set_off and not below.of(text).strip() else whole.end)
    proposal.edits[entry.path].append(Edit(span.start, span.end, b""))
    proposal.others.append((entry.path, entry.span))
