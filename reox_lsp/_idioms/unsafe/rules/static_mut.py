"""Make a `static mut` a plain static, a constant or an atomic.

## What it finds

A `static mut` that is never written, and one that holds a number or a `bool`.

## Why

Neither then takes `unsafe` to use.

## Example

```rust
static mut STEPS: [u32; 2] = [1, 10];
static mut TOTAL: u32 = 0;

fn add(step: usize) -> u32 {
    unsafe {
        TOTAL = TOTAL.wrapping_add(STEPS[step]);
        TOTAL
    }
}
```

becomes

```rust
use std::sync::atomic::{AtomicU32, Ordering};

static STEPS: [u32; 2] = [1, 10];
static TOTAL: AtomicU32 = AtomicU32::new(0);

fn add(step: usize) -> u32 {
    TOTAL.fetch_add(STEPS[step], Ordering::Relaxed);
    TOTAL.load(Ordering::Relaxed)
}
```

## When the fix is safe

Every use is in sight, and none keeps its address. It becomes an atomic only where no function that uses it
works with raw pointers. `+=` becomes a load and a store, so that an overflow still panics. [The conditions
in full](unsafe.md#statics).
"""

from collections.abc import Iterator

from reox_lsp._idioms.unsafe import headers
from reox_lsp._idioms.unsafe.atomics import atomic_for, make_atomic
from reox_lsp._idioms.unsafe.needs import needs_of
from reox_lsp._idioms.unsafe.program import Program
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._idioms.unsafe.statics import (
    Static,
    is_only_read,
    is_plain_data,
    is_printed_text,
    mutable_statics,
)
from reox_lsp._syntax.expressions import part
from reox_lsp._syntax.nodes import span_of


def propose(program: Program) -> Iterator[Proposal]:
    statics = list(mutable_statics(program))
    frozen = [each for each in statics if each.uses and all(is_only_read(program, use) for use in each.uses)]
    for static in frozen:
        if is_plain_data(program, static):
            yield _frozen(program, static, "static")
        elif is_printed_text(program, static):
            yield _frozen(program, static, "const")
    numbers = {
        each: name
        for each in statics
        if each.uses and each not in frozen and (name := atomic_for(program, each))
    }
    understood = {use.point for each in (*frozen, *numbers) for use in each.uses}
    for static, atomic in numbers.items():
        needs = (need for use in static.uses for need in needs_of(program, use.code))
        if all(need.harmless or need.callee or need.point in understood for need in needs):
            proposal = _proposal(program, static, "an atomic")
            make_atomic(program, proposal, static, atomic)
            yield proposal


def _frozen(program: Program, static: Static, keyword: str) -> Proposal:
    proposal = _proposal(program, static, f"a `{keyword}`, since it is never written")
    if keyword == "const":
        proposal.replace(
            static.code, next(each for each in static.node.children if each.type == "static"), keyword
        )
        if _is_marked(static) and not _may_lose_mark(program, static):
            proposal.declined = proposal.declined or f"`{static.name}` is a symbol"
    return proposal


def _proposal(program: Program, static: Static, what: str) -> Proposal:
    code = static.code
    proposal = Proposal(
        f"make `{static.name}` {what}", [(code.path, span_of(part(static.node, "name")))], static.obstacle
    )
    proposal.remove_word(
        code, next(each for each in static.node.children if each.type == "mutable_specifier")
    )
    proposal.settled.update(use.point for use in static.uses)
    if _is_marked(static) and _may_lose_mark(program, static):
        headers.remove_symbol(proposal, code)
    return proposal


def _is_marked(static: Static) -> bool:
    return static.code.node == static.node and any(
        "no_mangle" in each for each in static.code.entry.attributes
    )


def _may_lose_mark(program: Program, static: Static) -> bool:
    """rustc objects to a name in lower case unless it is a symbol's."""
    return static.name.isupper() or headers.is_allowed(program, "non_upper_case_globals")
