"""Walk a slice in chunks, in place of stepping an index.

## What it finds

A loop whose counter steps by a constant, and which indexes one collection at `i` and at `i + 1`.

## Why

`chunks_exact` names the group, checks its bounds once, and makes the rest explicit.

## Example

```rust
fn print_pairs(bytes: &[u8]) {
    for i in (0..bytes.len()).step_by(2) {
        println!("{}", bytes[i] ^ bytes[i + 1]);
    }
}
```

could become

```rust
fn print_pairs(bytes: &[u8]) {
    for pair in bytes.chunks_exact(2) {
        println!("{}", pair[0] ^ pair[1]);
    }
}
```

## When the fix is safe

There is no built-in fix: where the length is no multiple of the step, the loop panics and `chunks_exact`
leaves the rest out. A model can try.
"""

import re

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.ranges import constant_value
from reox_lsp._syntax.expressions import method_call, operator, part
from reox_lsp._syntax.nodes import code_text
from reox_lsp._syntax.statements import expression_of, is_in_constant, loop_header, statements

GROUP = "written"


def examine(loop: Node, analysis: Analysis) -> Suggestion | None:
    source, body = analysis.source, part(loop, "body")
    is_for = loop.type == "for_expression"
    counter = source.of(part(loop, "pattern") if is_for else part(part(loop, "condition"), "left"))
    step = _step(analysis, loop, counter)
    if not step or (constant_value(analysis, step) or 0) < 2 or is_in_constant(loop):
        return None
    code, name = code_text(source, body), re.escape(counter)
    shared = set(re.findall(rf"(\w+) \[ {name} \]", code)) & set(
        re.findall(rf"(\w+) \[ {name} \+ 1 \]", code)
    )
    if not shared:
        return None
    message = f"walk `{min(shared)}` with `chunks_exact({source.of(step)})`"
    return Suggestion(
        message, loop_header(loop), declined="the length has to be shown a multiple of the step"
    )


def _step(analysis: Analysis, loop: Node, counter: str) -> Node | None:
    source = analysis.source
    if loop.type == "for_expression":
        call = method_call(source, part(loop, "value"))
        return call.arguments[0] if call and call.name == "step_by" and call.arguments else None
    for last in map(expression_of, statements(part(loop, "body"))[-1:]):
        if operator(source, last) == "+=" and source.of(part(last, "left")) == counter:
            return part(last, "right")
    return None
