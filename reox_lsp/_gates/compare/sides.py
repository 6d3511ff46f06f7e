"""One crate before and after, and what can be told by reading the two."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from reox_lsp._domain.snapshot import content_hash
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.compare import type_text
from reox_lsp._gates.compare.imports import GLOB, bindings
from reox_lsp._gates.compare.outline import Declaration, Kind, Outline
from reox_lsp._gates.compare.parts import Parts
from reox_lsp._gates.compare.refusals import Why, refusal_to_call
from reox_lsp._gates.compare.signatures import signature_of
from reox_lsp._gates.compare.targets import Target
from reox_lsp._gates.integrity.comparison import comparisons_of

SIDES = (False, True)
_LINKED = ("no_mangle", "export_name", "unsafe(", "macro_export", "link_section", "used")
_UNMANGLED = ("no_mangle", "unsafe(no_mangle)")


class Sides:
    """Each pair is old, then new, so `is_new` is an index."""

    def __init__(self, target: Target, trial: Trial, old: Outline, *, are_inputs_given: bool = False) -> None:
        self.target = target
        self._excused = (Why.UNSAFE, Why.RAW_POINTER) if are_inputs_given else ()
        self.snapshots = trial.base, trial.result
        self.outlines = old, Outline(target.root, trial.result.texts, is_library=target.is_library)
        self.parts = Parts(self.outlines[0]), Parts(self.outlines[1])
        self._trial = trial
        # Each change asks these of all its callers, and there can be thousands of changes.
        self.refusal = cache(self._refusal)
        self.is_exported = cache(self._is_exported)

    def versions(self, key: str) -> Iterator[tuple[bool, Declaration]]:
        for is_new in SIDES:
            if key in self.outlines[is_new].by_key:
                yield is_new, self.outlines[is_new].by_key[key]

    def _refusal(self, key: str) -> Why | None:
        """Why the two versions cannot be given the same arguments."""
        versions = [found for _, found in self.versions(key)]
        if len(versions) < 2 or versions[0].kind is not versions[1].kind:
            return Why.ONE_SIDED
        old, new = map(signature_of, versions)
        names = [[name for name, _ in signature.parameters] for signature in (old, new)]
        is_reordered = any(name in names[1] and names[1].index(name) != n for n, name in enumerate(names[0]))
        if (old.modifiers ^ new.modifiers) - {"const", "unsafe"}:
            return Why.SIGNATURE
        # Where only the spelling differs, the compiler's names for the types will tell.
        is_respelt = len(old.shape) == len(new.shape) and self.is_exported(key)
        if (is_reordered and not self.is_exported(key)) or (old.shape != new.shape and not is_respelt):
            return Why.SIGNATURE
        refusal = refusal_to_call(versions[0]) or refusal_to_call(versions[1])
        return None if refusal in self._excused and versions[0].kind is Kind.FUNCTION else refusal

    def _is_exported(self, key: str) -> bool:
        return any(
            any(mark.startswith(_LINKED) for mark in self.marks(found))
            or _is_public(found, self.outlines[is_new])
            for is_new, found in self.versions(key)
        )

    def marks(self, declaration: Declaration) -> list[str]:
        """Its attributes, but for a `no_mangle` that nothing links to."""
        return [
            mark
            for mark in declaration.attributes
            if mark not in _UNMANGLED or declaration.name not in self._idle_symbols
        ]

    def reach(self, keys: Iterable[str]) -> list[Declaration]:
        """All that these mention by name, and so on, nearest first."""
        found = [pair for key in keys for pair in self.versions(key)]
        seen: set[tuple[bool, str]] = set()
        for is_new, declaration in found:
            for word in sorted(declaration.words):
                if (is_new, word) not in seen:
                    seen.add((is_new, word))
                    named = [
                        *self.outlines[is_new].named.get(word, ()),
                        *self._renamings[is_new].get(word, ()),
                    ]
                    found += [(is_new, other) for other in named]
        return list(dict.fromkeys(declaration for _, declaration in found))

    def changed_within(self, keys: Iterable[str]) -> list[str]:
        """The changed declarations that these may run."""
        implicit = [key for key, is_called_by_name in self._changed.items() if not is_called_by_name]
        reached = {found.key for found in self.reach(keys)} | self._implicit
        return sorted({*implicit, *(reached & self._changed.keys())})

    def fingerprint(self, keys: Iterable[str]) -> str:
        """The same in two trials of one base if they differ only in functions that these cannot call."""
        texts = [(key, _text(self.outlines[1].by_key.get(key))) for key in self.changed_within(keys)]
        others = [path for path in self._trial.paths if path not in self.outlines[1].files]
        hashes = [(str(path), self._trial.result.hashes.get(path)) for path in others]
        return content_hash(repr((self._trial.base.digest, self.target, texts, hashes)).encode())

    @cached_property
    def vague_types(self) -> list[str]:
        """Those whose `Debug` is written by hand."""
        blocks = (found for outline in self.outlines for found in outline.mentioning.get("Debug", ()))
        written = (found for found in blocks if type_text.head(found.field("trait")) == "Debug")
        return sorted({block.name for block in written if block.name})

    @cached_property
    def _idle_symbols(self) -> set[str]:
        comparisons = () if self.target.is_library else comparisons_of(self._trial, allows_additions=False)
        return {
            name for each in comparisons if self.target.root in each.old.files for name in each.idle_symbols
        }

    @cached_property
    def _implicit(self) -> set[str]:
        """What can run without being named, and all that it calls."""
        declarations = self.outlines[1].by_key.items()
        keys = [
            key
            for key, found in declarations
            if (found.trait and not found.derived)
            or found.kind is Kind.OTHER
            or found.word in self.outlines[1].unseen_words
        ]
        return {found.key for found in self.reach(keys)}

    @cached_property
    def _changed(self) -> dict[str, bool]:
        old, new = (outline.by_key for outline in self.outlines)
        return {
            key: found.kind is Kind.FUNCTION and not found.trait
            for key, found in {**old, **new}.items()
            if _text(old.get(key)) != _text(new.get(key))
        }

    @cached_property
    def _renamings(self) -> list[dict[str, list[Declaration]]]:
        found: list[dict[str, list[Declaration]]] = [{}, {}]
        for is_new in SIDES:
            for use in self.outlines[is_new].mentioning.get("as", ()):
                for name, _ in bindings(use) if use.kind is Kind.IMPORT else ():
                    found[is_new].setdefault(name.removeprefix("r#"), []).append(use)
        return found


def _text(declaration: Declaration | None) -> tuple[bytes, list[str]] | None:
    return None if declaration is None else (declaration.code, declaration.attributes)


def _is_public(declaration: Declaration, outline: Outline) -> bool:
    """Errs towards yes."""
    if not outline.is_library:
        return False
    if declaration.trait:
        named = [
            outline.of_kind(declaration.owner, Kind.TYPE),
            outline.of_kind(type_text.head(declaration.trait), Kind.TRAIT),
        ]
        return all(not found or any(each.visibility == "pub" for each in found) for found in named)
    if declaration.holder is not None and declaration.holder.kind is Kind.TRAIT:
        return declaration.holder.visibility == "pub"
    if declaration.visibility != "pub":
        return False
    if declaration.holder is not None:
        owners = outline.of_kind(declaration.owner, Kind.TYPE)
        return not owners or any(owner.visibility == "pub" for owner in owners)
    # A public type can leave a private module as the result of a function.
    if declaration.module.is_public or declaration.kind not in (Kind.FUNCTION, Kind.VALUE):
        return True
    names = {declaration.name, *declaration.module.names}
    public_uses = [use for use in outline.named[""] if use.kind is Kind.IMPORT and use.visibility == "pub"]
    macros = [found for found in outline.mentioning.get(declaration.word, ()) if found.kind is Kind.MACRO]
    return bool(macros) or any(
        name == GLOB or path.rpartition("::")[2] in names
        for use in public_uses
        for name, path in bindings(use)
    )
