"""What the rules know of a whole crate.

Names are looked up across the crate, whatever their module. A name that could mean two different things is
unknown, so an answer never depends on which of them is in scope. So is a name that a glob import of
another crate, or a macro, may supply where it is written.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from hashlib import sha256

from reox_lsp._domain.crates import Dialect
from reox_lsp._semantics.declarations import Declaration, Kind, declarations
from reox_lsp._semantics.types import BY_MACRO, BY_NAME, C_FLOATS, PRELUDE, SHAPES, STANDARD, UNKNOWN, Type
from reox_lsp._syntax.source import parse

_KNOWN_CRATES = ("std", "core", "alloc", "libc")
_PRELUDE_FUNCTIONS = ("drop", "size_of", "size_of_val", "align_of", "align_of_val")
_MAX_STEPS = 16


@dataclass(frozen=True)
class CrateFacts:
    dialect: Dialect
    declarations: frozenset[Declaration] = frozenset()

    def __getstate__(self) -> dict[str, object]:
        """Without the caches: a thread pickles these for a worker while scans go on filling them."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def no_std(self) -> bool:
        return self.declares(Kind.NO_STD, "")

    def declares(self, kind: Kind, name: str) -> bool:
        return (kind, name) in self._index

    def declared(self, kind: Kind, name: str) -> set[Type]:
        """The type of each such declaration, as it was written."""
        return self._index.get((kind, name), set())

    def redefines_macro(self, name: str) -> bool:
        """Whether `name!` may be another macro than the standard library's."""
        roots = {path.name.partition("::")[0] for path in self.declared(Kind.IMPORT, name)}
        return self.declares(Kind.MACRO, name) or not roots.issubset(_KNOWN_CRATES)

    def resolve(self, written: Type) -> Type:
        """`written`, with aliases and imports followed."""
        if written not in self._resolved:
            self._resolved[written] = self._resolve(written, _MAX_STEPS)
        return self._resolved[written]

    def item(self, kind: Kind, path: str) -> Type:
        """The type of the crate's own constant, static or function."""
        name = path.rpartition("::")[2]
        rivals = {Kind.CONSTANT, Kind.STATIC, Kind.FUNCTION} - {kind}
        if not self._is_own(path) or self._imports(name) or any(self.declares(each, name) for each in rivals):
            return UNKNOWN
        return self._agreed(kind, name)

    def item_at(self, kind: Kind, path: Type) -> Type:
        """As `item`, for a path as it is written in one place."""
        is_doubtful = path.name in _PRELUDE_FUNCTIONS or self.may_be_foreign(path)
        return UNKNOWN if is_doubtful else self.item(kind, path.name)

    def means_only_variant(self, written: Type) -> bool:
        """Whether a bare name can be nothing but a variant of one of the crate's own enums."""
        rivals = (Kind.CONSTANT, Kind.STATIC, Kind.FUNCTION, Kind.NOMINAL)
        return not (
            any(self.declares(kind, written.name) for kind in rivals)
            or self._imports(written.name)
            or self.may_be_foreign(written)
            or written.name == "None"
        )

    def may_be_foreign(self, written: Type) -> bool:
        """Whether a path may mean something other than what the crate declares under its name."""
        return BY_MACRO in written.sources or bool(self._foreign_globs(written))

    def is_standard(self, written: Type) -> bool:
        """Whether a path leads into the standard library."""
        root = written.name.partition("::")[0]
        origins = {each.name.partition("::")[0] for each in self.declared(Kind.IMPORT, root)} or {root}
        is_declared = any(self.declares(kind, root) for kind in (Kind.NOMINAL, Kind.ALIAS, Kind.MODULE))
        return origins.issubset(_KNOWN_CRATES) and not is_declared

    def may_have_destructor(self, name: str) -> bool:
        """Whether the crate's own type of this name may implement `Drop`."""
        return not self._with_destructor.isdisjoint((name, "*"))

    def member(self, kind: Kind, owner: Type, name: str) -> Type:
        """The type of a field or inherent method of one of the crate's own types."""
        return self._agreed(kind, f"{owner.name.removeprefix('crate::')}.{name}") if owner.is_own else UNKNOWN

    def pointer_method(self, name: str) -> Type:
        """The type of a method that one of the crate's traits gives to raw pointers."""
        return self._agreed(Kind.FUNCTION, f"*.{name}")

    def discriminants(self, resolved: Type) -> range | None:
        """What a cast of one of the crate's own enums can give, if none of its variants has fields."""
        name = resolved.name.removeprefix("crate::")
        if not resolved.is_own or self.declared(Kind.NOMINAL, name) != {Type("enum")}:
            return None
        highest = _only(self.declared(Kind.DISCRIMINANT, name)).name
        return range(int(highest) + 1) if highest.isdecimal() else None

    def derives_equality(self, resolved: Type) -> bool:
        return self.declared(Kind.EQUALITY, resolved.name.removeprefix("crate::")) == {Type("derived")}

    def is_struct(self, resolved: Type) -> bool:
        return self.declared(Kind.NOMINAL, resolved.name.removeprefix("crate::")) == {Type("struct")}

    @cached_property
    def _index(self) -> dict[tuple[Kind, str], set[Type]]:
        index = defaultdict(set)
        for kind, name, written in self.declarations:
            index[kind, name].add(written)
        return dict(index)

    @cached_property
    def _resolved(self) -> dict[Type, Type]:
        return {}

    @cached_property
    def _with_destructor(self) -> set[str]:
        found = {name for kind, name in self._index if kind == Kind.DESTRUCTOR}
        pending = list(found)
        while pending:
            name = pending.pop()
            targets = self.declared(Kind.ALIAS, name) | self.declared(Kind.IMPORT, name)
            fresh = {target.name.rpartition("::")[2] for target in targets} - found
            found |= fresh
            pending += fresh
        return found

    def _foreign_globs(self, written: Type) -> set[str]:
        """The glob imports of other crates that may supply a name, also by way of the crate's modules."""
        direct = set(written.sources) - {BY_NAME, BY_MACRO}
        passed_on = self.declared(Kind.GLOB, "pub") if BY_NAME in written.sources else set()
        if written.name.startswith(("self::", "super::")) or any(map(self._is_own_glob, direct)):
            passed_on = self.declared(Kind.GLOB, "pub") | self.declared(Kind.GLOB, "")
        return {
            path
            for path in direct | {each.name for each in passed_on}
            # The standard library's `io::prelude` and its like hold only traits.
            if not self._is_own_glob(path) and not (path.startswith("std::") and path.endswith("::prelude"))
        }

    def _is_own_glob(self, path: str) -> bool:
        return self._is_own(f"{path}::*") or (self.declares(Kind.NOMINAL, path) and not self._imports(path))

    def _may_be_replaced(self, written: Type) -> bool:
        name = written.name.rpartition("::")[2]
        if name not in STANDARD:
            return self.may_be_foreign(written)
        # No prelude replaces a standard type, but `heapless::*` does.
        return name[0].isupper() and any(
            path.partition("::")[0] not in _KNOWN_CRATES and not path.endswith("::prelude")
            for path in self._foreign_globs(written)
        )

    def _agreed(self, kind: Kind, name: str) -> Type:
        return _only({self.resolve(written) for written in self.declared(kind, name)})

    def _resolve(self, written: Type, steps: int) -> Type:
        if steps == 0 or written == UNKNOWN:
            return UNKNOWN
        arguments = tuple(self._resolve(argument, steps // 2) for argument in written.arguments)
        if written.name in SHAPES or written.name == "fn":
            return Type(written.name, arguments, qualifier=written.qualifier)
        name = written.name.rpartition("::")[2]
        if not self._is_own(written.name):
            is_standard = written.name.partition("::")[0] in _KNOWN_CRATES and name in STANDARD
            return Type(C_FLOATS.get(name, name), arguments) if is_standard else UNKNOWN
        if self._may_be_replaced(written):
            return UNKNOWN
        meanings = {self._resolve(target, steps - 1) for target in self.declared(Kind.ALIAS, name)}
        meanings |= {
            self._resolve(Type(path.name, written.arguments), steps - 1) for path in self._imports(name)
        }
        if self.declares(Kind.NOMINAL, name):
            meanings.add(Type(f"crate::{name}"))
        if name in PRELUDE or (not meanings and name in STANDARD and name.startswith("c_")):
            meanings.add(Type(C_FLOATS.get(name, name), arguments))
        return _only(meanings)

    def _imports(self, name: str) -> list[Type]:
        """Those that give `name` a meaning which the crate's own declarations of it do not."""
        return [
            path
            for path in self.declared(Kind.IMPORT, name)
            if not self._is_own(path.name) or path.name.rpartition("::")[2] != name
        ]

    def _is_own(self, path: str) -> bool:
        root, separator, _ = path.partition("::")
        if not separator or root in ("crate", "self", "super"):
            return True
        if (
            root == self.dialect.library
            and root not in _KNOWN_CRATES
            and not self.declares(Kind.MODULE, root)
        ):
            return all(each.name == root for each in self.declared(Kind.IMPORT, root))
        origins = {each.name.partition("::")[0] for each in self.declared(Kind.IMPORT, root)}
        return self.declares(Kind.MODULE, root) and all(
            origin in ("crate", "self", "super") or self.declares(Kind.MODULE, origin) for origin in origins
        )


def crate_facts(texts: Iterable[bytes], dialect: Dialect) -> CrateFacts:
    """`texts` holds every file of the crate."""
    return _merged(tuple(map(declared_in, texts)), dialect)


def declared_in(text: bytes) -> frozenset[Declaration]:
    return _declared_in(_File(sha256(text).digest(), [text]))


def note_declared(text: bytes, declared: frozenset[Declaration]) -> frozenset[Declaration]:
    """What another process found in `text`, which then needs no parse here."""
    return _declared_in(_File(sha256(text).digest(), [declared]))


# Most keystrokes change no declaration, and then the same facts come back with their look-ups warm.
@lru_cache(maxsize=16)
def _merged(files: tuple[frozenset[Declaration], ...], dialect: Dialect) -> CrateFacts:
    return CrateFacts(dialect, frozenset().union(*files))


@dataclass(frozen=True, slots=True)
class _File:
    """A cache key that does not keep the text of every keystroke alive."""

    digest: bytes
    unread: list[bytes | frozenset[Declaration]] = field(compare=False)


@lru_cache(maxsize=1 << 15)
def _declared_in(file: _File) -> frozenset[Declaration]:
    given = file.unread.pop()
    return _shared(declarations(parse(given)) if isinstance(given, bytes) else given)


@lru_cache(maxsize=64)
def _shared(declared: frozenset[Declaration]) -> frozenset[Declaration]:
    return declared


def _only(meanings: set[Type]) -> Type:
    return next(iter(meanings)) if len(meanings) == 1 else UNKNOWN
