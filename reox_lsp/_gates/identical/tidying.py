"""Takes from a function's LLVM IR the differences that cannot change what it does."""

import re
from collections.abc import Iterator

_VALUE = re.compile(r'%(?:"[^"]*"|[-\w$.]+)')
# None of these traps or touches memory. Division does trap.
_PURE = re.compile(
    rf"  ({_VALUE.pattern}) = (?:add|sub|mul|and|or|xor|shl|lshr|ashr|icmp|zext|sext|trunc|getelementptr"
    r"|select|extractvalue|insertvalue) "
)
# What an inlined call knew of its references. A new reference in unsafe code is refused by its source.
_ALIAS_SCOPES = re.compile(
    r", !(?:alias\.scope|noalias) !\d+|^  (?:tail )?call void @llvm\.experimental\.noalias\.scope\.decl\(.*",
    re.MULTILINE,
)
_IMPLIED_NONNULL = re.compile(r"\bnonnull (?=(?:\w+(?:\([^()]*\))? )*dereferenceable\()")
_HANDLES_UNWINDING = re.compile(r"\b(?:landingpad|cleanuppad|catchswitch)\b")


def tidied(function: str) -> str:
    text = _IMPLIED_NONNULL.sub("", _ALIAS_SCOPES.sub("", function))
    if not _HANDLES_UNWINDING.search(text):
        text = text.replace(" personality ptr @rust_eh_personality {\n", " {\n", 1)
    return "\n".join(_with_pure_instructions_last(text.split("\n")))


def _with_pure_instructions_last(lines: list[str]) -> Iterator[str]:
    """Each waits for its first use in its block. `while` counts after the body, and `for` before it."""
    waiting: dict[str, str] = {}
    for line in lines:
        if pure := _PURE.match(line):
            waiting[pure[1]] = line
        elif line.startswith(" "):
            yield from _after_operands(line, waiting)
        elif line and not line.startswith(";"):
            yield from waiting.values()
            waiting.clear()
            yield line
    yield from waiting.values()


def _after_operands(instruction: str, waiting: dict[str, str]) -> Iterator[str]:
    pending = [instruction]
    while pending:
        operand = next((name for name in _VALUE.findall(pending[-1]) if name in waiting), None)
        if operand is None:
            yield pending.pop()
        else:
            pending.append(waiting.pop(operand))
