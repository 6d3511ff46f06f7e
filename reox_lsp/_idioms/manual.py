"""Every rule, and the text of docs/rules.md. Run this module to print it."""

import re
import sys
from collections.abc import Mapping

from reox_lsp._idioms.catalog import IDIOMS, Idiom
from reox_lsp._idioms.unsafe.catalog import UNSAFE_RULES, UnsafeRule

RULES: Mapping[str, Idiom | UnsafeRule] = {**IDIOMS, **UNSAFE_RULES}
_INTRODUCTION = """\
# Built-in rules

<!-- Generated from the rules' docstrings: python -m reox_lsp._idioms.manual > docs/rules.md -->

`reox rules NAME` prints one entry of this page. All rules have this in common:

- They skip test code, and any statement with a syntax error.
- They take types from declarations in the crate. Where a rule needs a type that none gives, it finds nothing.
- Those for casts and pointers look inside `println!`, `vec!`, `assert_eq!` and their like, but not where the
  text of an argument is printed, as in an `assert!` with no message.
- They respect the edition, `rust-version`, a pinned toolchain and `no_std`.
- A fix that would lose a comment or touch an attribute is declined. The finding stays, with the reason.

| rule | summary |
|---|---|
"""


def manual() -> str:
    rows = (f"| [`{name}`](#{name}) | {idiom.summary} |\n" for name, idiom in RULES.items())
    entries = (
        f"\n## {name}\n\n{idiom.summary}\n\n{re.sub(r'(?m)^## ', '### ', idiom.manual)}"
        for name, idiom in RULES.items()
    )
    return "".join([_INTRODUCTION, *rows, *entries])


if __name__ == "__main__":
    sys.stdout.write(manual())
