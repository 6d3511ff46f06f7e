"""Move the body of an exported C function into a safe one.

## What it finds

An exported `unsafe extern "C" fn` that is unsafe only because it takes pointers, and that always uses all
that they point to.

## Why

The symbol and its signature stay for C. What is unsafe shrinks to one conversion for each pointer.

## Example

```rust
#[no_mangle]
pub unsafe extern "C" fn next_random(state: *mut u32) -> u32 {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    *state
}
```

becomes

```rust
#[no_mangle]
pub unsafe extern "C" fn next_random(state: *mut u32) -> u32 {
    next_random_safe(&mut *state)
}

fn next_random_safe(state: &mut u32) -> u32 {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    *state
}
```

## When the fix is safe

The callers cannot be seen, so the reference may [ask nothing that the old body did not](unsafe.md#wrappers).
"""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from reox_lsp._idioms.unsafe import headers
from reox_lsp._idioms.unsafe.blocks import unsafe_blocks
from reox_lsp._idioms.unsafe.extents import extent_of
from reox_lsp._idioms.unsafe.needs import needs_of
from reox_lsp._idioms.unsafe.parameters import Parameter, borrowed_parameters
from reox_lsp._idioms.unsafe.program import Code, Program, place_of
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._idioms.unsafe.referencing import convert_body, spelled_type
from reox_lsp._semantics.invariants import guarded_state
from reox_lsp._semantics.pointers import pointer_depth
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import part

_LEAST_OPERATIONS = 3


def propose(program: Program) -> Iterator[Proposal]:
    parameters = borrowed_parameters(program, None)
    for code in dict.fromkeys(each.code for each in parameters.values()):
        entry = code.entry
        if (
            "extern" not in entry.modifiers
            or not entry.is_unsafe
            or not headers.is_plain(code)
            or entry not in program.public
        ):
            continue
        own = [each for each in parameters.values() if each.code is code]
        extents = {each: extent_of(program, each) for each in own}
        if _can_be_safe(program, code, own) and None not in extents.values():
            yield _proposal(program, code, {each: extent or "" for each, extent in extents.items()})


def _can_be_safe(program: Program, code: Code, own: Sequence[Parameter]) -> bool:
    package, entry, needs = program.package, code.entry, needs_of(program, code)
    pointers = [
        spelled for _, spelled in entry.parameters if "*" in spelled or pointer_depth(package, spelled)
    ]
    places = {each.node.start_byte for one in own for each in one.accesses}
    places |= {
        part(part(each.index.parent.parent, "function"), "field").start_byte
        for one in own
        for each in one.accesses
        if each.index and each.index.parent and each.index.parent.parent
    }
    others = [each for each in code.parameters if all(each != one.node for one in own)]
    called = [each for each in package.reached([entry]) if each is not entry]
    return (
        len(pointers) == len(own)
        # A reference or a struct among the others might lead to the same memory.
        and all(code.analysis.declared_type(part(each, "type")).is_scalar for each in others)
        and (len(own) == 1 or not any(each.is_written for each in own))
        and not any(each.null_checks or each.swaps or each.lendings or each.forwardings for each in own)
        and all(need.point[1] in places for need in needs)
        and (len(needs) >= _LEAST_OPERATIONS * len(own) or any(each.is_slice for each in own))
        and not any("unsafe" in each.words.vocabulary for each in called)
        and not guarded_state(package, entry)
        and all(part(each, "pattern").type == "identifier" for each in code.parameters)
        and code.node.child_by_field_name("type_parameters") is None
        and not any(f"{entry.name}_safe" in each.words.vocabulary for each in package.entries)
    )


def _proposal(program: Program, code: Code, extents: dict[Parameter, str]) -> Proposal:
    source, name = code.source, f"{code.entry.name}_safe"
    proposal = Proposal(
        f"move the body of `{code.entry.name}` into a safe function", [place_of(code)], is_last=True
    )
    indent = layout.indent_at(source, code.node.start_byte)
    inner = indent + layout.indent_unit(source)
    by_node = {each.node: each for each in extents}
    lines, passed, declared = [], [], []
    for node in code.parameters:
        pointer, variable = by_node.get(node), source.of(part(node, "pattern"))
        declared.append(f"{variable}: {spelled_type(pointer)}" if pointer else source.of(node))
        if pointer and pointer.is_slice:
            lines += _slice_of(program, pointer, extents[pointer], layout.indent_unit(source))
        conversion = f"&{'mut ' * pointer.is_written}*{variable}" if pointer and not pointer.is_slice else ""
        passed.append(_guarded(code, conversion) if conversion else variable)
        _remove_mut(proposal, code, node)
    lines.append(f"{name}({', '.join(passed)})")
    result = code.node.child_by_field_name("return_type")
    header = f"fn {name}({', '.join(declared)}){f' -> {source.of(result)}' if result else ''} "
    body = "".join(f"\n{inner}{line}" for line in lines)
    proposal.insert(code, code.body.start_byte, f"{{{body}\n{indent}}}\n\n{indent}{header}")
    for each in extents:
        convert_body(proposal, each)
    return proposal


def _slice_of(program: Program, pointer: Parameter, count: str, unit: str) -> list[str]:
    """With nothing to read, C may pass null."""
    code, name, mutable = pointer.code, pointer.binding.name, pointer.is_written
    is_size = any(pattern[-1] == count and spelled == ["usize"] for pattern, spelled in code.entry.parameters)
    root = "::" * (program.dialect.edition == 2015) + ("core" if program.facts.no_std else "std")
    made = f"{root}::slice::from_raw_parts{'_mut' * mutable}({name}, {count}{' as usize' * (not is_size)})"
    return [
        f"let {name} = if {count} > 0 {{",
        unit + _guarded(code, made),
        "} else {",
        f"{unit}&{'mut ' * mutable}[]",
        "};",
    ]


def _guarded(code: Code, operation: str) -> str:
    """In the style of the old body."""
    return f"unsafe {{ {operation} }}" if unsafe_blocks(code) else operation


def _remove_mut(proposal: Proposal, code: Code, parameter: Node) -> None:
    if parameter.children[0].type == "mutable_specifier":
        proposal.remove_word(code, parameter.children[0])
