"""Every built-in idiom, by name.

The idiom `some-name` is the module `rules/some_name.py` and the query `grammars/some-name.scm`, which
captures `@some-name`. The module's docstring is its manual entry, and its `examine` judges each capture.
Its `LINTS`, if it has any, are those of rustc and clippy whose `#[allow]` also means this idiom.
Its `GROUP`, for `select` and `ignore`, is `transpiled` unless it says otherwise.
With `IN_MACROS = True`, it sees well-known macros as calls (see `_semantics/opening.py`).
"""

import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from types import MappingProxyType
from typing import TYPE_CHECKING

from tree_sitter import Node

from reox_lsp._idioms import rules
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis

if TYPE_CHECKING:
    from reox_lsp._idioms.unsafe.catalog import UnsafeRule


@dataclass(frozen=True, slots=True)
class Idiom:
    name: str
    summary: str
    # Markdown, with second-level headings and no title.
    manual: str
    examine: Callable[[Node, Analysis], Suggestion | None]
    lints: tuple[str, ...] = ()
    in_macros: bool = False
    group: str = "transpiled"


def _load(module_name: str) -> Idiom:
    module = import_module(f"{rules.__name__}.{module_name}")
    summary, _, manual = inspect.cleandoc(module.__doc__ or "").partition("\n\n")
    name = module_name.replace("_", "-")
    lints, in_macros = getattr(module, "LINTS", ()), getattr(module, "IN_MACROS", False)
    group = getattr(module, "GROUP", "transpiled")
    return Idiom(name, summary, manual + "\n", module.examine, lints, in_macros, group)


IDIOMS: Mapping[str, Idiom] = MappingProxyType(
    {idiom.name: idiom for idiom in (_load(module.name) for module in pkgutil.iter_modules(rules.__path__))}
)


def rule_named(name: str) -> "Idiom | UnsafeRule | None":
    """None for a lint, whose name has no hyphen. The rules that remove `unsafe` are slow to import."""
    if name in IDIOMS or "-" not in name:
        return IDIOMS.get(name)
    from reox_lsp._idioms.unsafe.catalog import UNSAFE_RULES

    return UNSAFE_RULES.get(name)
