"""Reads the lints that a toolchain has from the output of `-W help`."""

import re

_ROW = re.compile(
    r"^ *([a-z0-9:-]+)  (?:(?:allow|warn|deny|forbid) .*|([a-z0-9:-]+(?:, [a-z0-9:-]+)*))$", re.MULTILINE
)


def lints_in_help(text: str) -> dict[str, frozenset[str]]:
    """Each lint and group, spelled as in an attribute, with the members of a group."""
    return {
        name.replace("-", "_"): frozenset(members.replace("-", "_").split(", ") if members else ())
        for name, members in _ROW.findall(text)
    }
