"""Writes the macro calls that make arguments and call one instance of a function."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from reox_lsp._gates.compare import type_text
from reox_lsp._gates.compare.outline import Declaration, Kind, Outline
from reox_lsp._gates.compare.signatures import signature_of
from reox_lsp._gates.compare.type_text import RUNTIME

RECEIVER = "__reox_receiver"
_REFERENCE = re.compile(r"& ?(?:'\w+ )?(?:mut )?")
_NEEDS_WRAPPING = re.compile(r"\b(?:fn|Fn|FnMut|FnOnce) ?\(|\bdyn (?:\w+::)*Iterator\b")
_FORMATTER = re.compile(r"& ?(?:'_ )?mut (?:::)?(?:\w+::)*Formatter(?:<'_>)?")


@dataclass(frozen=True)
class Call:
    """A function with every type spelt out. `parameters` do not include the receiver."""

    function: Declaration
    path: str
    owner: str
    receiver: str
    parameters: tuple[tuple[str, str], ...]
    result: str
    is_async: bool
    instance: tuple[str, ...]

    @property
    def types(self) -> list[str]:
        return [self.owner, self.path, self.result, *(given for _, given in self.parameters)]

    @property
    def made_type(self) -> tuple[str, str]:
        """What it would construct, and the runtime's word for getting at that."""
        head, arguments = type_text.head(self.result), type_text.arguments(self.result)
        if arguments and (head == "Option" or head.endswith("Result")):
            return arguments[0], "kept_if_some" if head == "Option" else "kept_if_ok"
        return self.result, "kept"


def call_of(function: Declaration, types: Mapping[str, str], outline: Outline) -> Call:
    signature = signature_of(function)
    known = dict(types)

    def spelt(text: str) -> str:
        text = re.sub(r"<(\w+) as [^<>]*>::Item\b", r"\1::Item", text)
        return type_text.inferred_lifetimes(type_text.substituted(text, known))

    owner = known["Self"] = spelt(signature.owner)
    trait = spelt(signature.trait)
    for member in outline.members.get(function.owner, ()) if function.holder else ():
        if member.kind is Kind.ALIAS and member.holder is function.holder:
            known[f"Self::{member.name}"] = spelt(member.field("type"))
    written = [known.get(generic.name, "_") for generic in signature.generics if generic.is_written]
    path = f"<{owner} as {trait}>::" if trait else f"<{owner}>::" if owner else "self::"
    path += function.name + (f"::<{', '.join(map(spelt, written))}>" if written else "")
    parameters = tuple((name, spelt(given)) for name, given in signature.parameters)
    is_async = "async" in signature.modifiers or bool(re.match(r"impl (?:\w+::)*Future\b", signature.result))
    instance = tuple(map(type_text.plain, types.values()))
    return Call(
        function, path, owner, signature.receiver, parameters, spelt(signature.result), is_async, instance
    )


def call_text(
    call: Call, *, on_receiver: bool, constructs: bool, make: Callable[[str, str], str] | None = None
) -> str:
    """With `on_receiver`, `self` is the value in hand. Otherwise it is made like any argument.

    `make` stands in for `making`.
    """
    function, parameters = call.function, list(call.parameters)
    if function.kind is Kind.VALUE:
        value = (
            f"{RUNTIME}value_of!(static {function.name})"
            if function.node.type == "static_item"
            else call.path
        )
        return f'{RUNTIME}call!({quoted(function.name)}, "", shown, [] {value})'
    passed = []
    if on_receiver:
        passed = [f"{RUNTIME}{'take' if call.receiver == 'self' else 'borrow'}::<{call.owner}>({RECEIVER})"]
    elif call.receiver:
        parameters.insert(0, ("self", call.receiver.removesuffix("self") + call.owner))
    made, style = [], ""
    for index, (name, given) in enumerate(parameters):
        variable = f"__reox_{index}"
        is_formatter = _FORMATTER.fullmatch(given) is not None
        style = variable if is_formatter else style
        value = f"{RUNTIME}format_style()" if is_formatter else (make or making)(given, name)
        made.append(f"{variable} {quoted(name)} {value};")
        passed.append("__reox_out" if is_formatter else variable)
    invocation = _observed(call, f"{call.path}({', '.join(passed)})", style)
    label = "." if on_receiver else f"{_readable(call.owner)}::" * bool(call.owner)
    outcome = call.made_type[1] if constructs else "shown_of_any_type" if "impl " in call.result else "shown"
    closing = ").unwrap()" if outcome.startswith("kept_if") else ")"
    text = f"{RUNTIME}call!({quoted(f'{label}{function.name}(')}, {quoted(closing)}, {outcome}, "
    text += f"[{' '.join(made)}] {invocation})"
    if on_receiver and call.receiver == "&self":
        text = f"{{ {RUNTIME}reads_only(); {text} }}"
    return f"{RUNTIME}construct!({call.made_type[0]}, {text})" if constructs else text


def making(given: str, name: str) -> str:
    """An expression of the type `given`. Closures have no one type that the runtime could make."""
    inner = given[1:-1] if given.startswith("(") and len(type_text.split(given[1:-1])) == 1 else given
    if callable_parts := type_text.callable_parts(inner):
        listed = " ".join(f"__reox_given_{index} {text};" for index, text in enumerate(callable_parts[0]))
        return f"{RUNTIME}closure!({quoted(name)}, [{listed}], {callable_parts[1]})"
    if _NEEDS_WRAPPING.search(given):
        arguments, reference = type_text.arguments(inner.removeprefix("dyn ")), _REFERENCE.match(given)
        if (type_text.head(given) == "Vec" and arguments) or (given.startswith("[") and ";" not in given):
            item = arguments[0] if arguments else given[1:-1]
            return f"{RUNTIME}wrapped!(listed {item}, {making(item, name)})"
        if inner.startswith("dyn ") and arguments:
            return f"{RUNTIME}make!({RUNTIME}Items<{arguments[0].partition('=')[2]}>)"
        form = "reference" if reference else {"Box": "boxed", "Option": "optional"}.get(type_text.head(given))
        if form is not None and (reference or arguments):
            wrapped = given[reference.end() :] if reference else arguments[0]
            return f"{RUNTIME}wrapped!({form} {given}, {making(wrapped, name)})"
    return f"{RUNTIME}make!({given})"


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _observed(call: Call, invocation: str, style: str) -> str:
    """Turns what has no value to look at into one that has."""
    if style:
        return f"{RUNTIME}formatted(&mut |__reox_out| {invocation}, {style})"
    if call.is_async:
        return f"{RUNTIME}block_on({invocation})"
    if re.fullmatch(r"impl (?:\w+::)*(?:Display|ToString)(?: \+ '\w+)?", call.result):
        return f"{RUNTIME}std::string::ToString::to_string(&{invocation})"
    if closure := type_text.callable_parts(re.sub(r"^impl |^Box<(.*)>$", r"\1", call.result)):
        return f"{RUNTIME}results_of!({invocation}, [{' '.join(f'{given};' for given in closure[0])}])"
    return invocation


def _readable(owner: str) -> str:
    owner = re.sub(r"<'_>|'_,? ?", "", owner.replace(RUNTIME, ""))
    return owner.replace("<", "::<", 1) if type_text.head(owner) else f"<{owner}>"
