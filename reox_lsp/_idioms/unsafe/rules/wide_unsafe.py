"""Keep only what needs it inside `unsafe`.

## What it finds

An `unsafe fn` that is unsafe only for calls such as `printf`, which no caller can spoil. Also a long
`unsafe` block with little in it that is unsafe, and the `main_0` that a translated program's `main` does
nothing but call.

## Why

The compiler checks more, and the reader sees where to look.

## Example

```rust
extern "C" {
    fn putchar(c: i32) -> i32;
}

unsafe fn stars(count: i32) {
    for _ in 0..count {
        putchar(42);
    }
}

fn main() {
    unsafe { stars(3) }
}
```

becomes

```rust
extern "C" {
    fn putchar(c: i32) -> i32;
}

fn stars(count: i32) {
    for _ in 0..count {
        unsafe { putchar(42) };
    }
}

fn main() {
    stars(3)
}
```

## When the fix is safe

A function becomes safe only if [no caller can misuse it](unsafe.md#narrowing). A block is split only if
that frees at least half of its lines, and more than two for each new block. One with a comment, or in a
method, is left as it is.
"""

from collections.abc import Iterator

from tree_sitter import Node

from reox_lsp._idioms.unsafe import headers
from reox_lsp._idioms.unsafe.blocks import can_spill, unsafe_blocks, unwrap
from reox_lsp._idioms.unsafe.covering import BLOCK_COST, Cover, covers, wrap
from reox_lsp._idioms.unsafe.needs import doubts_in
from reox_lsp._idioms.unsafe.program import Code, Program, place_of
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._idioms.unsafe.safety import WIDE, drop_unsafe, made_safe
from reox_lsp._semantics.entry_points import is_all_of_main
from reox_lsp._semantics.invariants import warns_callers
from reox_lsp._syntax.nodes import COMMENTS, descendants, span_of
from reox_lsp._syntax.statements import statement_of


def propose(program: Program) -> Iterator[Proposal]:
    made = list(made_safe(program, WIDE))
    yield from made
    for code in program.functions:
        # What is under a `cfg` may need more than can be seen.
        if "cfg" in code.entry.words.vocabulary or any(place_of(code) in each.places for each in made):
            continue
        if not code.entry.is_unsafe:
            yield from filter(None, (_split(program, code, block) for block in unsafe_blocks(code)))
        elif _is_the_program(program, code) and (found := _worthwhile(program, code, code.body)):
            proposal = Proposal(
                f"keep only part of `{code.entry.name}` unsafe", [place_of(code)], is_last=True
            )
            drop_unsafe(program, proposal, code)
            for cover in found:
                wrap(proposal, code, cover)
            yield proposal


def _is_the_program(program: Program, code: Code) -> bool:
    return (
        is_all_of_main(program.package, code.entry)
        and headers.is_plain(code)
        and not headers.why_signature_stays(program, code)
        and not unsafe_blocks(code)
        and not warns_callers(program.package, code.entry, code.source.text)
    )


def _split(program: Program, code: Code, block: Node) -> Proposal | None:
    statement = statement_of(block)
    above = statement.prev_sibling if statement else None
    if (
        not can_spill(block)
        or (above is not None and above.type in COMMENTS)
        or any(each.type in COMMENTS for each in descendants(block))
        # The safe steps between a method's operations mostly keep up an invariant of its type.
        or code.entry.is_member
    ):
        return None
    found = _worthwhile(program, code, block.children[-1])
    if not found or code.source.of(block).count("unsafe") > 1:
        return None
    proposal = Proposal(
        "keep only what needs it inside `unsafe`", [(code.path, span_of(block.children[0]))], is_last=True
    )
    for cover in found:
        wrap(proposal, code, cover, outdent=True)
    unwrap(proposal, code, block)
    return proposal


def _worthwhile(program: Program, code: Code, body: Node) -> list[Cover] | None:
    found = covers(code, body, doubts_in(program, code, body)) or []
    lines, inside = body.end_point[0] - body.start_point[0] - 1, sum(each.lines for each in found)
    return found if found and 2 * inside <= lines and lines - inside > BLOCK_COST * len(found) else None
