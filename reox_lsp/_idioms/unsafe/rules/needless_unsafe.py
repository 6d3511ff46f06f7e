"""Drop the `unsafe` of a function or block that does nothing unsafe.

## What it finds

An `unsafe fn` or an `unsafe` block with no unsafe operation in it. Its callers follow in turn.

## Why

Each `unsafe` asks the reader to check something, and here there is nothing to check.

## Example

```rust
unsafe fn double(n: i32) -> i32 {
    n * 2
}

fn main() {
    unsafe {
        println!("{}", double(21));
    }
}
```

becomes

```rust
fn double(n: i32) -> i32 {
    n * 2
}

fn main() {
    println!("{}", double(21));
}
```

## When the fix is safe

The compiler shows that the body needs no `unsafe`. A function also has to [guard no
invariant](unsafe.md#safe-functions), and methods are left alone, since most unsafe ones do.
"""

from collections.abc import Iterator

from tree_sitter import Node

from reox_lsp._idioms.unsafe.blocks import unsafe_blocks, unwrap
from reox_lsp._idioms.unsafe.needs import doubts_in
from reox_lsp._idioms.unsafe.program import Code, Program
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._idioms.unsafe.safety import NEEDLESS, made_safe
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.types import UNKNOWN
from reox_lsp._syntax.expressions import parent_of
from reox_lsp._syntax.nodes import descendants, span_of

LINTS = ("unused_unsafe",)


def propose(program: Program) -> Iterator[Proposal]:
    yield from made_safe(program, NEEDLESS)
    for code in program.functions:
        # Under another configuration, or with another compiler, such a block may be needed.
        if not {"cfg", "cfg_attr", "unused_unsafe", "addr_of", "addr_of_mut"}.isdisjoint(
            code.entry.words.vocabulary
        ):
            continue
        for block in unsafe_blocks(code):
            if not doubts_in(program, code, block) and not _names_a_stranger(code, block):
                proposal = Proposal("remove this `unsafe`", [(code.path, span_of(block.children[0]))])
                unwrap(proposal, code, block)
                yield proposal


def _names_a_stranger(code: Code, block: Node) -> bool:
    """Another crate's static or union, or one that a macro declares, shows no sign of being unsafe."""
    values = (each for each in descendants(block) if each.type in ("identifier", "field_expression"))
    return any(
        type_of(code.analysis, each) == UNKNOWN
        and not code.analysis.binding(each)
        and parent_of(each).type not in ("call_expression", "macro_invocation", "generic_function")
        for each in values
    )
