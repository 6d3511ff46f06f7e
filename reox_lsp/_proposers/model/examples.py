"""Writes a call that was really seen as the lines of a doctest."""

import re
from collections.abc import Sequence
from itertools import product

from reox_lsp._domain.inputs import Case
from reox_lsp._proposers.model.view import View
from reox_lsp._semantics.exposure import library_of, promises_of
from reox_lsp._semantics.outline import TYPES, Entry
from reox_lsp._semantics.words import words_of
from reox_lsp._workspace import manifests

_PATH = re.compile(r"`([\w:]+)`")
_LONGEST_LINE = 200


def forms_of(function: Entry, case: Case, result: str, after: dict[str, str]) -> list[list[str]]:
    """The plainest first. A value that `Debug` shows need not be Rust, nor have `PartialEq`."""
    values = [f"let {name.split()[-1]} = &mut {_closed(code)};" for name, code in case.values]
    claims = [
        (f"*{name}", after[name]) for name in (name.split()[-1] for name, _ in case.values) if name in after
    ]
    call = _call(function, [" ".join(each.split("\n")).strip() for each in case.arguments])
    forms = []
    # Private fields can be shown in no doctest, so the last forms say nothing of the arguments.
    for told, claim in product(
        dict.fromkeys([tuple(claims) * _may_change(function), ()]), (_equal, _shown_as)
    ):
        lines = [*values, f"{call};" if result == "()" else claim(call, result)]
        lines += [claim(subject, shown) for subject, shown in told]
        if all(len(line) <= _LONGEST_LINE and "\n" not in line and "```" not in line for line in lines):
            forms.append(lines)
    return [lines for lines in forms if any(line.startswith("assert") for line in lines)]


def imports_for(view: View, function: Entry, lines: Sequence[str]) -> list[str] | None:
    """None when no doctest can call the function."""
    package = view.package(function.path)
    library = library_of(package, view.snapshot)
    home = manifests.nearest_manifest_folder(function.path.parent)
    promises = promises_of(package, library, frozenset())
    if (
        home is None
        or library is None
        or function.is_unsafe
        or all(each.entry is not function for each in promises)
    ):
        return None
    manifest = manifests.read_manifest(home)
    crate = manifests.table_at(manifest, "lib").get("name") or manifests.table_at(manifest, "package")["name"]
    words = words_of("\n".join(lines).encode())
    named = {word for index, word in enumerate(words.all) if words[index - 1] not in (".", "::")}
    paths: dict[str, str] = {}
    for promise in promises:
        path = _PATH.fullmatch(promise.subject)
        if path and not promise.entry.is_member and promise.entry.kind in ("fn", "const", "static", *TYPES):
            paths.setdefault(path[1].rpartition("::")[2], path[1])
    return [f"use {crate.replace('-', '_')}::{paths[name]};" for name in sorted(named & paths.keys())]


def _call(function: Entry, arguments: list[str]) -> str:
    has_receiver = bool(function.parameters) and function.parameters[0][0][-1] == "self"
    receiver = re.sub(r"^&\s*(?:mut\b)?\s*\*?", "", arguments[0]) if has_receiver else ""
    if receiver:
        return f"{_closed(receiver)}.{function.name}({', '.join(arguments[1:])})"
    return f"{function.owner}::" * bool(function.owner) + f"{function.name}({', '.join(arguments)})"


def _closed(code: str) -> str:
    """In parentheses, if an operator of its own would bind less tightly than what is put around it."""
    words = words_of(code.encode())
    is_tight = all(
        words[at] in ("::", ".", "!", "(", "[", "{") or words.ends_value(at) for at in words.level(0)
    )
    return code.strip() if is_tight else f"({code.strip()})"


def _may_change(function: Entry) -> bool:
    return any("mut" in spelled or pattern[:2] == ["&", "mut"] for pattern, spelled in function.parameters)


def _equal(subject: str, shown: str) -> str:
    if shown in ("true", "false"):
        return f"assert!({'!' * (shown == 'false')}{subject});"
    return f"assert_eq!({subject}, {shown});"


def _shown_as(subject: str, shown: str) -> str:
    fence = "#" * (1 + max(map(len, re.findall(r'"(#*)', shown)), default=-1))
    literal = f'r{fence}"{shown}"{fence}' if fence or "\\" in shown else f'"{shown}"'
    return f'assert_eq!(format!("{{:?}}", {subject}), {literal});'
