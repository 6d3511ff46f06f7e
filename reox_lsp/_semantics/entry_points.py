"""The function that a translated program's `main` hands everything to."""

import re

from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package

_EXIT = r"(?::: )?(?:std :: )?process :: exit"
_ONLY_A_CALL = r"unsafe \{{ (?:{exit} \( {name} \( \)(?: as \w+)? \)|{name} \( \))(?: ;)? \}}(?: ;)?"


def is_all_of_main(package: Package, entry: Entry) -> bool:
    """Whether a safe `main` does nothing but call it, and nothing else does.

    Whoever could misuse it can then do just that by calling `main`.
    """
    if entry.kind != "fn" or entry.parameters or entry.is_member:
        return False
    name = entry.name.encode()
    users = [
        each
        for each in package.entries
        if each.path == entry.path and name in each.text and entry.name in each.words.all[each.body :]
    ]
    if entry.is_pub or len(users) != 1 or (main := users[0]).key != "main" or main.is_unsafe or entry.parent:
        return False
    body = " ".join(main.words.all[main.body + 1 : -1])
    return re.fullmatch(_ONLY_A_CALL.format(exit=_EXIT, name=entry.name), body) is not None
