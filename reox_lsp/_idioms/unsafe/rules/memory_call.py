"""Use a slice's own methods for `memset`, `memcpy` and swaps.

## What it finds

`memset`, `memcpy`, `memmove` and their twins in `std::ptr`, over arrays, slices and vectors of numbers.
Also a swap of two elements, by `ptr::swap` or by a helper that does only that.

## Why

They need no `unsafe`, count in elements and check their bounds.

## Example

```rust
fn padded(name: &[u8], length: usize) -> [u8; 8] {
    let mut field = [0_u8; 8];
    unsafe {
        std::ptr::write_bytes(field.as_mut_ptr(), b' ', 8);
        std::ptr::copy_nonoverlapping(name.as_ptr(), field.as_mut_ptr(), length);
    }
    field
}
```

becomes

```rust
fn padded(name: &[u8], length: usize) -> [u8; 8] {
    let mut field = [0_u8; 8];
    field.fill(b' ');
    field[..length].copy_from_slice(&name[..length]);
    field
}
```

## When the fix is safe

The memory belongs to variables of the function, to which no raw pointer is kept. The size is a whole number
of elements, and the result is not used. A field is touched only within its own length, since C code may run
on into the next.
"""

from collections.abc import Iterator

from tree_sitter import Node

from reox_lsp._idioms.unsafe.addresses import Address, Form, address_of, as_index, constant_of
from reox_lsp._idioms.unsafe.lenders import why_not_lent
from reox_lsp._idioms.unsafe.passing import only_borrows, outside_name, passings_in, swap_at
from reox_lsp._idioms.unsafe.program import Code, Program
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._idioms.unsafe.referencing import convert_swap
from reox_lsp._idioms.unsafe.sizes import BYTES, Count, count_in_bytes, count_in_elements
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.purity import is_pure
from reox_lsp._semantics.stability import are_apart
from reox_lsp._semantics.types import Type
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import arguments, as_receiver, part
from reox_lsp._syntax.nodes import span_of

# The positions of the destination, and of the source or the value.
_CALLS = {
    **dict.fromkeys(("memset", "memcpy", "memmove", "ptr::write_bytes"), (0, 1)),
    **dict.fromkeys(("ptr::copy", "ptr::copy_nonoverlapping"), (1, 0)),
}


def propose(program: Program) -> Iterator[Proposal]:
    for code in program.functions:
        if {"as_mut_ptr", "raw", "addr_of_mut"}.isdisjoint(code.entry.words.vocabulary):
            continue
        for passing in passings_in(program, code).values():
            call, address = passing.call, passing.address
            if address.form is not Form.START:
                continue
            place = [(code.path, span_of(part(call, "function")))]
            if (
                passing.position == 0
                and (swap := swap_at(program, passing))
                and not why_not_lent(program, code, address)
            ):
                proposal = Proposal("use the slice's `swap`", place)
                convert_swap(proposal, swap)
                yield proposal
            elif _CALLS.get(outside_name(program, code, call), (None,))[0] == passing.position and (
                text := _method_call(program, code, call, address)
            ):
                proposal = Proposal(f"use the slice's `{text[1]}`", place)
                proposal.replace(code, call, text[0])
                yield proposal


def _method_call(program: Program, code: Code, call: Node, target: Address) -> tuple[str, str] | None:
    """Its text, and the method's name."""
    name, listed = outside_name(program, code, call), arguments(call)
    element = type_of(code.analysis, target.place).referent.inner
    if (
        len(listed) != 3
        or not element.is_scalar
        or not only_borrows(program, code, call)
        or not _is_sound(program, code, target, name)
    ):
        return None
    count = (count_in_elements if name.startswith("ptr::") else count_in_bytes)(code, listed[2], element)
    whole = count and _range(code, target, count)
    if count is None or whole is None:
        return None
    other = listed[_CALLS[name][1]]
    if name in ("memset", "ptr::write_bytes"):
        value = _filler(code, other, element)
        return (f"{whole}.fill({value})", "fill") if value and program.dialect.supports(1, 50) else None
    origin = address_of(program, code, other)
    if origin is None or origin.form is not Form.START or not _is_sound(program, code, origin, name):
        return None
    taken = _range(code, origin, count)
    if taken is None or type_of(code.analysis, origin.place).referent.inner != element:
        return None
    if origin.binding(code) is not target.binding(code) or are_apart(
        code.analysis, origin.place, target.place
    ):
        is_borrowed = (
            taken == code.source.of(origin.place) and type_of(code.analysis, origin.place).is_reference
        )
        return f"{whole}.copy_from_slice({'&' * (not is_borrowed)}{taken})", "copy_from_slice"
    place = code.source.of(target.place)
    if code.source.of(origin.place) != place or name not in ("memmove", "ptr::copy"):
        return None
    start, to = (_start(code, each) or "0" for each in (origin, target))
    end = count.text if start == "0" else precedence.joined(start, "+", count.text)
    return f"{place}.copy_within({start}..{end}, {to})", "copy_within"


def _is_sound(program: Program, code: Code, address: Address, name: str) -> bool:
    """The functions of `std::ptr` count in what the pointer was cast to."""
    is_recast = name.startswith("ptr::") and bool(address.pointees)
    is_steady = all(is_pure(code.analysis, each) for each in (address.place, address.index) if each)
    return is_steady and not is_recast and not why_not_lent(program, code, address)


def _range(code: Code, address: Address, count: Count) -> str | None:
    place, start = as_receiver(code.source, address.place), _start(code, address)
    length = type_of(code.analysis, address.place).referent.qualifier
    if not start and length and count.text == length:
        return place
    fits = (
        length.isdecimal()
        and count.text.isdecimal()
        and (start or "0").isdecimal()
        and int(start or "0") + int(count.text) <= int(length)
    )
    if address.place.type != "identifier" and not fits:
        return None
    return f"{place}[{start}..][..{count.text}]" if start else f"{place}[..{count.text}]"


def _start(code: Code, address: Address) -> str:
    parts = as_index(code, address.index) if address.index else []
    text = "".join(each if isinstance(each, str) else code.source.of(each) for each in parts)
    return "" if text == "0" else text


def _filler(code: Code, value: Node, element: Type) -> str:
    if constant_of(code, value) == 0:
        return {"f32": "0.0", "f64": "0.0", "bool": "false", "char": ""}.get(element.name, "0")
    if BYTES.get(element.name) != 1 or not is_pure(code.analysis, value):
        return ""
    if type_of(code.analysis, value) == element:
        return code.source.of(value)
    # Both keep the low byte.
    text = code.source.of(value) if value.type == "type_cast_expression" else as_receiver(code.source, value)
    number = constant_of(code, value)
    return (
        str(number)
        if number is not None and number < 128
        else f"{text} as {'_' if element.name.startswith('c_') else element.name}"
        if number is None
        else ""
    )
