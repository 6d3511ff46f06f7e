"""How to write a type, a constant or a path of the standard library at a given place."""

import re
from collections import Counter

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import Constant
from reox_lsp._semantics.integers import plain_name
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.types import INTEGER_RANGES, RUST_INTEGERS, Type, imported_as
from reox_lsp._syntax.expressions import MIRRORED


def standard_module(analysis: Analysis, place: Node, module: str) -> str:
    """`ptr`, `std::ptr` or `core::ptr`."""
    if imported_as(analysis.source, place, module) in (f"std::{module}", f"core::{module}"):
        return module
    root = "core" if analysis.facts.no_std else "std"
    return f"{'::' * (analysis.facts.dialect.edition == 2015)}{root}::{module}"


@remembered
def integer_type(analysis: Analysis, held: Type) -> str | None:
    """A primitive's name, or else the path by which the file mostly names the type in a signature or cast."""
    if plain_name(held) in RUST_INTEGERS:
        return plain_name(held)
    pattern = rb"(?:\bas|:|->|\*const|\*mut)\s+((?:::)?(?:\w+::)*%b)\b" % held.name.encode()
    spellings = Counter(re.findall(pattern, analysis.source.text))
    return spellings.most_common(1)[0][0].decode() if spellings else None


def character(constant: Constant, held: Type, spelled: str) -> str:
    """With a type of its own."""
    return f"b{constant.text}" if plain_name(held) == "u8" else f"b{constant.text} as {spelled}"


def is_useless_comparison(symbol: str, value: int, held: Type, *, is_left: bool) -> bool:
    """rustc warns of an unsigned `x >= 0` once it can see the literal. `is_left` is the literal's side."""
    symbol = MIRRORED.get(symbol, "") if is_left else symbol
    values = INTEGER_RANGES[held.name]
    return (value == values.start and symbol in (">=", "<")) or (
        value == values.stop - 1 and symbol in ("<=", ">")
    )
