"""Take a reference or a slice, where every caller has one to give.

## What it finds

A `*mut T` or `*const T` parameter that the function only reads and writes through, indexes with `offset`,
or hands on to a function that does no more.

## Why

The compiler then checks what the callers only promised, and indices are checked too.

## Example

```rust
unsafe fn total(values: *const i32, count: i32) -> i32 {
    let mut sum = 0;
    for i in 0..count {
        sum += *values.offset(i as isize);
    }
    sum
}

fn main() {
    let values = [1, 2, 3];
    println!("{}", unsafe { total(values.as_ptr(), 3) });
}
```

becomes

```rust
unsafe fn total(values: &[i32], count: i32) -> i32 {
    let mut sum = 0;
    for i in 0..count {
        sum += values[i as usize];
    }
    sum
}

fn main() {
    let values = [1, 2, 3];
    println!("{}", unsafe { total(&values, 3) });
}
```

## When the fix is safe

Every caller passes a variable of its own, or a parameter that changes too, and no other pointer to it is in
use. No reference is made from a raw pointer. [The conditions in full](unsafe.md#pointer-parameters). An
index out of bounds, which was undefined behaviour, now panics.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from reox_lsp._idioms.unsafe import headers
from reox_lsp._idioms.unsafe.convertible import Conversions, Loan
from reox_lsp._idioms.unsafe.parameters import Parameter, target_of
from reox_lsp._idioms.unsafe.passing import passings_in, swap_at
from reox_lsp._idioms.unsafe.program import Code, Program, place_of
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._idioms.unsafe.referencing import convert_body, convert_declaration, lend, take_out_readers


def propose(program: Program) -> Iterator[Proposal]:
    conversions = Conversions(program)
    alive = conversions.alive
    for group in conversions.groups():
        proposal = Proposal(_message(group), list(dict.fromkeys(place_of(each.code) for each in group)))
        for code in dict.fromkeys(each.code for each in group):
            headers.remove_c_interface(program, proposal, code)
        calls: dict[tuple[Code, Node], list[tuple[Parameter, Loan]]] = defaultdict(list)
        for each in group:
            convert_declaration(proposal, each)
            raw = [
                one
                for one in each.forwardings
                if target_of(program, conversions.parameters, one) not in alive
            ]
            convert_body(proposal, each, raw)
            for loan in conversions.loans[each]:
                calls[loan.passing.code, loan.passing.call].append((each, loan))
        lend(proposal, [pair for pairs in calls.values() for pair in pairs])
        for pairs in calls.values():
            take_out_readers(proposal, pairs)
        yield proposal
    told = {each.code for each in alive}
    for each, why in conversions.refusals.items():
        if each.code not in told and not _only_swaps(program, each.code):
            told.add(each.code)
            yield Proposal(_message([each]), [place_of(each.code)], why)


def _only_swaps(program: Program, code: Code) -> bool:
    """Such a helper goes with its last caller."""
    uses = program.uses(code.entry).found
    return bool(uses) and all(
        use.code.node.type == "function_item"
        and any(
            each.call == use.call and swap_at(program, each)
            for each in passings_in(program, use.code).values()
        )
        for use in uses
    )


def _message(group: Sequence[Parameter]) -> str:
    first = group[0]
    return f"take `{first.binding.name}` as a {'slice' if first.is_slice else 'reference'}"
