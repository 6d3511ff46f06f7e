"""Turns a model's case into a part of the harness, once it is sure that the case only makes values."""

import re
from dataclasses import replace

from reox_lsp._domain.inputs import GENERATED, Case
from reox_lsp._gates.compare.calls import Call, call_of, call_text, making, quoted
from reox_lsp._gates.compare.instances import instance
from reox_lsp._gates.compare.outline import Declaration, Outline
from reox_lsp._gates.compare.parts import Part, Role
from reox_lsp._gates.compare.signatures import signature_of
from reox_lsp._gates.compare.type_text import RUNTIME
from reox_lsp._semantics.pointers import operand_end
from reox_lsp._semantics.words import is_name, word_set, words_of
from reox_lsp._syntax.source import parse

_LONGEST_CODE = 4000
_NAME = re.compile(r"(?:mut +)?([a-z][a-z0-9_]*)")
_BUFFER = re.compile(r"\s*buffer!.*", re.DOTALL)
# With these, code could define things, speak for the harness, or hold memory that is never looked at.
_BARRED = word_set("unsafe extern impl mod fn static trait use macro_rules return # $ leak into_raw forget")
_BARRED_MACROS = word_set("buffer asm include include_str include_bytes env option_env line column file")


def call_for(function: Declaration, outline: Outline) -> Call:
    return call_of(function, instance(signature_of(function).generics, 0, outline), outline)


def parameters_of(call: Call) -> tuple[tuple[str, str], ...]:
    receiver = [("self", call.receiver.removesuffix("self") + call.owner)] * bool(call.receiver)
    return (*receiver, *call.parameters)


def shown_parameters(call: Call) -> tuple[tuple[str, str], ...]:
    return tuple((name, given.replace(RUNTIME, "")) for name, given in parameters_of(call))


def fault_of(case: Case, call: Call) -> str:
    """Empty when it may be built."""
    parameters = parameters_of(call)
    if len(case.arguments) != len(parameters):
        return f"it has {len(case.arguments)} arguments, and the function takes {len(parameters)}"
    for name, code in case.values:
        buffer = _BUFFER.fullmatch(code)
        if not _NAME.fullmatch(name):
            return f"{name[:40]!r} is no plain name"
        if fault := _fault_in(_items(code) if buffer else code):
            return f"the value `{name}` {fault}"
    for code, (name, given) in zip(case.arguments, parameters, strict=True):
        if code.strip() != GENERATED and (fault := _fault_in(code)):
            return f"the argument `{name}` {fault}"
        if borrow := _unwatched_borrow(code, case, start=int(given[0] == "&")):
            return f"the argument `{name}` holds a `{borrow}` to a temporary. Name that in `values`"
    return ""


def part_for(case: Case, call: Call, like: Part) -> Part:
    """`like` is the part that would call the function on generated arguments."""
    lines = [f"use {RUNTIME}given::prelude::*;"]
    for name, code in case.values:
        plain = name.split()[-1]
        maker, items = ("buffer", _items(code)) if _BUFFER.fullmatch(code) else ("lend", code)
        lines.append(f"let {plain} = {RUNTIME}{maker}!({quoted(plain)}, {_one_line(items)});")
    passed = {}
    for index, (code, (name, given)) in enumerate(zip(case.arguments, parameters_of(call), strict=True)):
        if code.strip() != GENERATED:
            lines.append(f"let __reox_given_{index}: {given} = {_one_line(code)};")
            before = "&mut " if re.match(r"& ?(?:'\w+ )?mut ", given) else "&" * (given[0] == "&")
            kind = "reference" if before else "value"
            passed[name] = f"{RUNTIME}given!({kind} __reox_given_{index}, {quoted(before)})"
    invocation = call_text(
        call,
        on_receiver=False,
        constructs=False,
        make=lambda given, name: passed.get(name) or making(given, name),
    )
    body = f"{{ {' '.join(lines)} unsafe {{ {invocation} }} }}"
    return replace(like, role=Role.FUNCTION, owner="()", body=body)


def _unwatched_borrow(code: str, case: Case, start: int) -> str:
    """What the call does to a temporary, or to a cell in one, is never looked at."""
    words, named = words_of(code.encode(errors="replace")), {name.split()[-1] for name, _ in case.values}
    for at, word in enumerate(words.all):
        if word == "ref":
            return word
        if at < start or word not in ("&", "&&") or words.ends_value(at - 1):
            continue
        is_mutable = words[at + 1] == "mut"
        first = at + 1 + is_mutable
        operand = words.all[first : operand_end(words, first)]
        is_reborrow = words[first] == "*" and words[first + 1] in named and words[first + 2] != "."
        is_constant = not is_mutable and all(each in named for each in operand if is_name(each))
        if not is_reborrow and not is_constant and words[at - 1] != "|":
            return "&mut" if is_mutable else "&"
    return ""


def _items(buffer: str) -> str:
    """`buffer![1, 2]` means the same as `buffer!([1, 2])`."""
    return buffer.strip().removeprefix("buffer!").strip()


def _fault_in(code: str) -> str:
    if len(code) > _LONGEST_CODE:
        return f"is longer than {_LONGEST_CODE} characters"
    words = words_of(code.encode(errors="replace"))
    for index, word in enumerate(words.all):
        is_barred = word in _BARRED or (word in _BARRED_MACROS and words[index + 1] == "!")
        if is_barred or "__reox" in word.lower():
            return f"uses `{word[:40]}`, which an input may not"
    # Brackets that pair up cannot reach out of the place where the code is put.
    is_closed = all(words.partner[index] != index for index, word in enumerate(words.all) if word in "([{}])")
    root = parse(f"const _: () = {_one_line(code)};".encode()).root
    return "" if is_closed and not root.has_error and root.child_count == 1 else "is not one Rust expression"


def _one_line(code: str) -> str:
    """A line break would move the lines of the crate's own code, and a comment would swallow what follows."""
    text = code.encode(errors="replace")
    pieces, end = [], 0
    for start, stop in words_of(text).offsets:
        pieces += [b" " * (start > end), text[start:stop].replace(b"\r", b"").replace(b"\n", b"\\n")]
        end = stop
    return b"".join(pieces).decode()
