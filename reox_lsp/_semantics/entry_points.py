"""The function that a translated program's `main` hands everything to."""

import re

from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package

_EXIT = r"(?::: )?(?:std :: )?process :: exit"
_ONLY_A_CALL = r"(unsafe \{{ )?(?:{exit} \( {name} \( \)(?: as \w+)? \)|{name} \( \))(?: ;)?(?(1) \}}(?: ;)?)"


def is_all_of_main(package: Package, entry: Entry) -> bool:
    """Whether a safe `main` does nothing but call it, and nothing else names it.

    Whoever could misuse it can then do just that by calling `main`.
    """
    if entry.kind != "fn" or entry.parameters or entry.parent or entry.is_pub:
        return False
    name = entry.name.encode()
    users = [
        each
        for each in package.entries
        if name in each.text and len(each.words.places(entry.name)) > (each.name == entry.name)
    ]
    # Each program of a package may have one of its own.
    has_modules = any(each.files for each in package.files[entry.path])
    users = [each for each in users if has_modules or each.path == entry.path]
    if len(users) != 1 or (main := users[0]).key != "main" or main.is_unsafe or main.path != entry.path:
        return False
    body = " ".join(main.words.all[main.body + 1 : -1])
    return re.fullmatch(_ONLY_A_CALL.format(exit=_EXIT, name=entry.name), body) is not None
