"""A test can be changed without being touched, by giving a new meaning to a name that it uses."""

from collections.abc import Iterator

from reox_lsp._gates.integrity.comparison import Comparison
from reox_lsp._gates.integrity.offence import Offence, in_new
from reox_lsp._semantics.imports import GLOB, STANDARD_CRATES, Import, imports_in
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.words import word_set

_STANDARD_MACROS = word_set(
    """assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne panic unreachable todo
    unimplemented matches vec format print println eprint eprintln write writeln cfg test"""
)
_PRELUDE = frozenset({"Some", "None", "Ok", "Err", "drop", "Vec", "String", "Box", "Option", "std", "core"})


def shadowed_names(comparison: Comparison) -> Iterator[Offence]:
    for old, new in (*comparison.changed, *((None, entry) for entry in comparison.added)):
        for name in sorted(_macros_defined(new) - (_macros_defined(old) if old else set())):
            yield in_new(f"it redefines `{name}!`", new)
    old_imports = {
        (entry.path, each)
        for entry in (*comparison.successors, *comparison.removed)
        if entry.kind == "use"
        for each in imports_in(entry.words)
    }
    added_types = {entry.name for entry in comparison.added if not entry.is_member}
    for entry in comparison.added:
        if entry.kind == "use":
            fresh = [each for each in imports_in(entry.words) if (entry.path, each) not in old_imports]
            names = [name for each in fresh for name in _rebound(comparison, entry, each)]
        elif entry.is_member:
            names = (
                [entry.name] if entry.is_test and entry.owner not in added_types and not entry.trait else []
            )
        else:
            names = [entry.name] if entry.name and (entry.is_test or entry.name in _PRELUDE) else []
        for name in names:
            if (user := _user_of(comparison, entry, name)) is not None:
                yield in_new(f"it gives a new meaning to `{name}`, which {user.label} uses", entry)


def _macros_defined(entry: Entry) -> set[str]:
    if b"macro_rules" not in entry.text:
        return set()
    return {entry.words[index + 2] for index in entry.words.places("macro_rules")} & _STANDARD_MACROS


def _rebound(comparison: Comparison, entry: Entry, used: Import) -> list[str]:
    """The names that an import takes over. Importing by name what a glob already gave takes none."""
    if used.name == GLOB:
        source = used.path[-1] if used.path else ""
        added = [each for each in comparison.added if each.module and each.module.name == source]
        return [each.name for each in added if each.name in _PRELUDE | _STANDARD_MACROS]
    is_renamed = used.path[-1] != used.name
    if used.name in _STANDARD_MACROS | _PRELUDE:
        is_plain = used.path[0] in STANDARD_CRATES or comparison.old.named(used.name, "fn", "mod", "macro")
        return [used.name] if is_renamed or not (is_plain or used.path[0] == "pretty_assertions") else []
    is_added = any(each.name == used.name for each in comparison.added)
    is_ambiguous = len(comparison.old.named(used.name, "fn", "const", "static", "struct", "enum")) > 1
    is_from_parent = used.path[:-1] == ("super",)
    takes_over = is_renamed or (not is_from_parent and (is_added or is_ambiguous))
    return [used.name] if entry.is_test and takes_over else []


def _user_of(comparison: Comparison, definition: Entry, name: str) -> Entry | None:
    """An item that was there before, can see `definition` and has that name in it."""
    added = set(comparison.added)
    is_global = definition.is_member or not definition.is_test
    module = definition.module
    for entry in comparison.new.entries if is_global else comparison.new.files[definition.path]:
        if entry in added or entry.kind == "use" or name.encode() not in entry.text:
            continue
        if definition.is_member:
            is_in_scope = True
        elif definition.is_test:
            is_in_scope = module is None or module.span.contains(entry.span)
        else:
            is_in_scope = entry.is_test and entry.path == definition.path
        if is_in_scope and any(_means(definition, name, *each) for each in _uses(entry)):
            return entry
    return None


def _uses(entry: Entry) -> Iterator[tuple[str, str]]:
    """Each name that cannot be a variable, and whether it is a `member`, a `macro`, a `prefix` or `plain`."""
    for mention in entry.words.mentions:
        if mention.is_method or len(mention.path) > 1:
            yield mention.name, "member"
        if len(mention.path) > 1:
            yield mention.path[0], "prefix"
        elif mention.is_macro or entry.words[mention.start - 2] == "#":
            yield mention.name, "macro"
        elif not mention.is_method and (mention.call is not None or not mention.name.islower()):
            yield mention.name, "plain"


def _means(definition: Entry, name: str, used: str, role: str) -> bool:
    roles = {"use": ("macro", "prefix", "plain"), "macro": ("macro",), "mod": ("prefix",), "fn": ("plain",)}
    return used == name and role in (
        ("member",) if definition.is_member else roles.get(definition.kind, ("prefix", "plain"))
    )
