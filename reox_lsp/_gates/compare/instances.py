"""Picks types for a function's generics, by their bounds."""

from collections.abc import Mapping, Sequence

from reox_lsp._gates.compare import type_text
from reox_lsp._gates.compare.outline import Declaration, Kind, Outline
from reox_lsp._gates.compare.signatures import Generic, generics_of
from reox_lsp._gates.compare.type_text import RUNTIME

INSTANCES = 3
FAKE = f"{RUNTIME}Fake"
_STRING = f"{RUNTIME}String"
_MARKERS = frozenset({"Sized", "Send", "Sync", "Unpin", "Any"})
_USUAL = _MARKERS | {"Debug", "Display", "ToString", "Default", "PartialEq", "PartialOrd"}
_TOTAL = frozenset({"Eq", "Ord", "Hash"})
# The types for a parameter with no telling bound, each with the traits that it has.
_PLAIN = {
    f"{RUNTIME}Tracked": _USUAL | _TOTAL | {"Error"},
    f"{RUNTIME}Keyed": _USUAL | _TOTAL | {"Error", "Clone", "Copy"},
    "f64": _USUAL | {"Clone", "Copy", "FromStr"},
    _STRING: _USUAL | _TOTAL | {"Clone", "FromStr"},
}
_ITERATORS = frozenset({"Iterator", "IntoIterator", "DoubleEndedIterator", "ExactSizeIterator"})
_STREAMS = {"Write": "Writer", "Hasher": "Writer", "Read": "Reader", "BufRead": "Reader"}
_CONVERSIONS = frozenset({"AsRef", "AsMut", "Borrow", "BorrowMut", "Into", "TryInto"})
_OWNED = {"str": _STRING, "Path": f"{RUNTIME}std::path::PathBuf", "OsStr": f"{RUNTIME}std::ffi::OsString"}
_CONSTANTS = {"bool": ("true", "false"), "char": ("'a'",)}


def instance(
    generics: Sequence[Generic], number: int, outline: Outline, fixed: Mapping[str, str] | None = None
) -> dict[str, str]:
    """A type for each name, and for what each projects to, such as `I::Item`."""
    types = dict(fixed or {})
    bounds = {generic.name: generic.bounds for generic in generics}
    for generic in generics:
        if generic.constant:
            values = _CONSTANTS.get(generic.constant, ("3", "1", "8"))
            types.setdefault(generic.name, values[number % len(values)])
        elif generic.name not in types and "::" not in generic.name:
            types |= _choice(generic.name, bounds, number, outline)
    # A bound can name another parameter.
    for _ in generics:
        types = {
            name: type_text.substituted(chosen, {key: types[key] for key in types if key != name})
            for name, chosen in types.items()
        }
    return types


def meets(chosen: str, generic: Generic) -> bool:
    """False when one of the plain types is known to lack a bound."""
    heads = {type_text.head(bound) for bound in generic.bounds}
    return chosen not in _PLAIN or heads <= _PLAIN[chosen]


def _choice(
    name: str, all_bounds: Mapping[str, Sequence[str]], number: int, outline: Outline
) -> dict[str, str]:
    bounds = all_bounds.get(name, ())
    for bound in bounds:
        head, arguments = type_text.head(bound), type_text.arguments(bound)
        if callable_parts := type_text.callable_parts(bound):
            return {name: f"fn({', '.join(callable_parts[0])}) -> {callable_parts[1]}"}
        if outline.of_kind(head, Kind.TRAIT):
            return _implementor(name, bound, number, outline)
        if head in _ITERATORS:
            named = [given.partition("=")[2].strip() for given in arguments if given.startswith("Item")]
            item = f"{name}::Item"
            chosen = named[0] if named else _choice(item, all_bounds, number, outline)[item]
            is_exact = any("ExactSizeIterator" in text for listed in all_bounds.values() for text in listed)
            return {name: f"{RUNTIME}Items<{chosen}{', true' * is_exact}>", item: chosen}
        if head in _STREAMS:
            return {name: RUNTIME + _STREAMS[head]}
        if (
            head in _CONVERSIONS
            and arguments
            and not {"Copy", "Add", "Mul"} & set(map(type_text.head, bounds))
        ):
            given = arguments[0]
            is_slice = given.startswith("[") and len(type_text.split(given[1:-1], ";")) == 1
            return {
                name: f"{RUNTIME}Vec<{given[1:-1]}>" if is_slice else _OWNED.get(type_text.head(given), given)
            }
        if head in ("FromIterator", "Extend") and arguments:
            return {name: f"{RUNTIME}Vec<{arguments[0]}>"}
    heads = set(map(type_text.head, bounds))
    fitting = [chosen for chosen, traits in _PLAIN.items() if heads <= traits]
    if "Error" in heads:
        candidates = fitting or [FAKE]
    elif any(chosen.endswith("Keyed") for chosen in fitting):
        # Floats matter only where values are compared.
        last = "f64" if heads & {"PartialEq", "PartialOrd"} and "f64" in fitting else fitting[-1]
        candidates = ["i32", fitting[0], last]
    else:
        candidates = ["i32", "u8" if heads & _TOTAL else "f64", *fitting[-1:]]
    chosen = candidates[number % len(candidates)]
    return {name: chosen, f"{name}::Err": f"<{chosen} as {RUNTIME}std::str::FromStr>::Err"}


def _implementor(name: str, bound: str, number: int, outline: Outline) -> dict[str, str]:
    """A stand-in first, then the crate's own types."""
    trait = type_text.head(bound)
    blocks = [
        block
        for block in outline.mentioning.get(trait, ())
        if block.kind is Kind.IMPL and type_text.head(block.field("trait")) == trait
    ]
    concrete = [block for block in blocks if not generics_of(block)]
    candidates = [FAKE, *(_from_anywhere(block, outline) for block in concrete)]
    # An `impl` for all types that have some other trait leaves no room for the stand-in's.
    candidates += [_STRING] * (len(candidates) < INSTANCES and len(concrete) < len(blocks))
    chosen = candidates[number % len(candidates)]
    arguments = [given for given in type_text.arguments(bound) if len(type_text.split(given, "=")) == 1]
    path = bound.partition("<")[0] + (f"<{', '.join(arguments)}>" if arguments else "")
    promised = (
        member.name for member in outline.members.get(trait, ()) if member.node.type == "associated_type"
    )
    return {name: chosen, **{f"{name}::{member}": f"<{chosen} as {path}>::{member}" for member in promised}}


def _from_anywhere(block: Declaration, outline: Outline) -> str:
    """The type of an `impl`, which may not be in scope where it is needed."""
    text = type_text.inferred_lifetimes(block.field("type"))
    declared = outline.nearest(block.name, Kind.TYPE, block.module)
    is_local = declared is not None and text.startswith(block.name)
    return "::".join(["crate", *declared.module.names, text]) if declared and is_local else text
