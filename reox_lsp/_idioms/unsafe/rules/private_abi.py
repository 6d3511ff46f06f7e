"""Drop `extern "C"` from a function that only Rust calls.

## What it finds

An `extern "C"` function that is only ever called directly, with its `no_mangle` if nothing links to that
symbol.

## Why

The C interface says that other code may call the function, and that its signature cannot change.

## Example

```rust
#[no_mangle]
pub unsafe extern "C" fn first_byte(text: *const u8) -> u8 {
    *text
}

fn main() {
    println!("{}", unsafe { first_byte("a".as_ptr()) });
}
```

becomes

```rust
pub unsafe fn first_byte(text: *const u8) -> u8 {
    *text
}

fn main() {
    println!("{}", unsafe { first_byte("a".as_ptr()) });
}
```

## When the fix is safe

The function is [no part of the public API](integrity.md#public-api), and no test, macro or function pointer
names it. A panic in it now unwinds, as in any Rust function, where it used to abort. So the ABI
stays [where that could be seen](unsafe.md#wrappers).
"""

from collections.abc import Iterator

from reox_lsp._idioms.unsafe import headers
from reox_lsp._idioms.unsafe.program import Program, place_of
from reox_lsp._idioms.unsafe.proposal import Proposal


def propose(program: Program) -> Iterator[Proposal]:
    entries = (each for each in program.package.entries if each.kind == "fn" and not each.is_test)
    found = (program.code(each) for each in entries if b"extern" in each.text and "extern" in each.modifiers)
    candidates = [
        code
        for code in found
        if code.node.type == "function_item" and not code.node.has_error and headers.is_plain(code)
    ]
    for code in candidates:
        if not headers.needs_to_abort(program, code) and not headers.why_signature_stays(program, code):
            proposal = Proposal(
                f"make `{code.entry.name}` a plain Rust function", [place_of(code)], is_last=True
            )
            headers.remove_c_interface(program, proposal, code)
            yield proposal
