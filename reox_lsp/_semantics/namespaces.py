"""The module tree of one crate, and what each name in each module stands for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from reox_lsp._semantics.imports import GLOB, Import, imports_in
from reox_lsp._semantics.outline import Entry

_MOST_ROUNDS = 32


@dataclass(eq=False)
class Module:
    """`names` maps a name to all that it means, in any namespace, and whether each is `pub` here."""

    path: tuple[str, ...]
    parent: "Module | None"
    declaration: Entry | None = None
    entries: list[Entry] = field(default_factory=list)
    names: "dict[str, dict[Target, bool]]" = field(default_factory=dict)
    # The globs that lead out of the crate, or into an enum.
    open_globs: dict[tuple[str, ...], bool] = field(default_factory=dict)


# A tuple is a path that cannot be followed: into another crate, or to an enum's variant.
Target = Entry | Module | tuple[str, ...]


class Namespaces:
    def __init__(self, files: Mapping[Path, Sequence[Entry]], root: Path) -> None:
        self.root = Module((), None)
        self.modules = [self.root]
        self.home: dict[Entry, Module] = {}
        self.members: dict[Entry, list[Entry]] = defaultdict(list)
        # The `use` that makes a name public, which may be under a `cfg` of its own.
        self.exporters: dict[tuple[Module, str], list[Entry]] = defaultdict(list)
        self._declare(files, root)
        self._import()

    def resolve(self, module: Module, path: Sequence[str]) -> list[Target]:
        """Empty for a name that the crate does not know."""
        found = self._first(module, path[0])
        for name in path[1:]:
            found = [each for target in found for each in self._within(target, name)]
        return found

    def _first(self, module: Module, name: str) -> list[Target]:
        if name in ("crate", "self", "super"):
            return [self.root if name == "crate" else module if name == "self" else module.parent or module]
        # Before edition 2018, an import starts at the root.
        return list(module.names.get(name) or self.root.names.get(name, {}))

    def _within(self, target: Target, name: str) -> list[Target]:
        if isinstance(target, Module):
            return [target.parent or target] if name == "super" else list(target.names.get(name, ()))
        if isinstance(target, Entry):
            return [(target.name, name)] if target.kind in ("enum", "struct", "trait", "type") else []
        return [(*target, name)]

    def _declare(self, files: Mapping[Path, Sequence[Entry]], root: Path) -> None:
        pending = [(root, self.root, frozenset([root]))]
        while pending:
            path, outermost, on_the_way = pending.pop()
            inline: dict[Entry, Module] = {}
            for entry in (entry for entry in files.get(path, ()) if not entry.is_test):
                module = self.home[entry] = inline.get(entry.module, outermost) if entry.module else outermost
                if entry.parent is not None and entry.is_member:
                    self.members[entry.parent].append(entry)
                    continue
                module.entries.append(entry)
                target: Target = entry
                if entry.kind == "mod":
                    target = module = inline[entry] = Module((*module.path, entry.name), module, entry)
                    self.modules.append(module)
                if entry.name not in ("", "_") and entry.kind != "macro":
                    self.home[entry].names.setdefault(entry.name, {})[target] = entry.is_pub
                found = [file for file in entry.files if file in files and file not in on_the_way]
                # With `cfg_attr`, a module has a file for each configuration.
                chosen = found if "cfg_attr" in entry.words.vocabulary else found[:1]
                pending += [(file, module, on_the_way | {file}) for file in dict.fromkeys(chosen)]

    def _import(self) -> None:
        imports = [
            (module, entry, each)
            for module in self.modules
            for entry in module.entries
            if entry.kind == "use"
            for each in imports_in(entry.words)
            if each.path
        ]
        explicit = {(module, name) for module in self.modules for name in module.names}
        explicit |= {(module, each.name) for module, _, each in imports}
        for _ in range(_MOST_ROUNDS):
            is_growing = False
            for module, entry, each in imports:
                for name, target, is_pub in list(self._brought(module, entry, each)):
                    if each.name == GLOB and (module, name) in explicit:
                        continue
                    known = module.names.setdefault(name, {})
                    if target not in known or (is_pub and not known[target]):
                        known[target], is_growing = is_pub, True
                        self.exporters[module, name] += [entry] * is_pub
            if not is_growing:
                break

    def _brought(self, module: Module, entry: Entry, each: Import) -> Iterator[tuple[str, Target, bool]]:
        first = each.path[0]
        is_known = first in ("crate", "self", "super") or any(
            not isinstance(target, tuple) or target[0] != first for target in self._first(module, first)
        )
        is_outside = not is_known or (first == each.name and len(each.path) > 1 and first not in module.names)
        for target in [each.path] if is_outside else self.resolve(module, each.path):
            if each.name != GLOB:
                yield each.name, target, entry.is_pub
            elif isinstance(target, Module):
                sees_private = module.path[: len(target.path)] == target.path
                for name, meanings in target.names.items():
                    for meaning, is_pub in meanings.items():
                        if is_pub or sees_private or not isinstance(meaning, tuple):
                            yield name, meaning, is_pub and entry.is_pub
                for path, is_pub in list(target.open_globs.items()):
                    module.open_globs[path] = module.open_globs.get(path) or (is_pub and entry.is_pub)
            else:
                path = target if isinstance(target, tuple) else (target.name,)
                module.open_globs[path] = module.open_globs.get(path) or entry.is_pub
