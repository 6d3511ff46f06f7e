"""The configurations under which a change has to be checked: one for each form that its code can take."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.edits import Span, hull
from reox_lsp._domain.gate import Change
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._semantics.cfg import Predicate, feature_of
from reox_lsp._semantics.cfg_dependence import CfgDependence, enclosing_predicates, names_defined
from reox_lsp._semantics.memory import remembered
from reox_lsp._syntax.items import Item, items_of
from reox_lsp._syntax.nodes import COMMENTS, descendants, name_of, span_of
from reox_lsp._syntax.source import Source, parse, tree_cache
from reox_lsp._workspace import manifests
from reox_lsp._workspace.configuration import USUAL, Configuration, Features
from reox_lsp._workspace.discovery import Kind
from reox_lsp._workspace.project import Project

_ASSERTIONS = "debug_assertions"
_NO_NAMES = {"self", "_"}
_MOST_ATOMS = 10
_MOST_CONFIGURATIONS = 8
_ANY_CFG = re.compile(rb"\bcfg(?:_attr)?\s*!?\s*\((?!\s*test\s*\))")

Values = Mapping[str, bool]


@dataclass(frozen=True)
class Coverage:
    """What is compiled of a change in each configuration. `gap` names one that cannot be built."""

    parts: Mapping[Configuration, Change | None]
    gap: str = ""


class Configurations:
    def __init__(self, project: Project, trial: Trial) -> None:
        self._project = project
        self._trial = trial
        sides = trial.base.sources(), trial.result.sources()
        self._has_cfg = any(_ANY_CFG.search(text) for side in sides for text in side.values())
        self._sides = [_dependence_in(side) for side in (trial.base, trial.result)]
        self._sides_in = cache(lambda package: [CfgDependence(_within(side, package)) for side in sides])
        self._outside = [CfgDependence(side, from_outside=True) for side in sides]
        self._features = cache(self._features_of)

    def coverage(self, change: Change) -> Coverage:
        gates, inner = self._predicates(change) if self._has_cfg else ((), ())
        atoms = sorted({atom for predicate in [*gates, *inner] for atom in predicate.atoms()})
        if not atoms:
            return Coverage({USUAL: self._part(change, {}) or change})
        if len(atoms) > _MOST_ATOMS:
            return Coverage(
                {USUAL: change}, f"the changed code depends on more than {_MOST_ATOMS} `cfg` options"
            )
        features = self._features(change.path.parent)
        free = [atom for atom in atoms if features and (atom == _ASSERTIONS or feature_of(atom) in features)]
        fixed = [atom for atom in atoms if atom not in free]
        gap = ""
        best: dict[frozenset[tuple[bool, ...]], tuple[tuple[bool, int], Configuration, Values]] = {}
        for values in _assignments(free):
            worlds = [{**values, **rest} for rest in _assignments(fixed)]
            compiled = [world for world in worlds if all(gate.holds(world) for gate in gates)]
            forms = frozenset(tuple(predicate.holds(world) for predicate in inner) for world in compiled)
            found = self._configuration(features, values) if forms else None
            if found is None:
                continue
            if len(forms) > 1:
                named = [atom for atom in fixed if any(atom in predicate.atoms() for predicate in inner)]
                options = ", ".join(f"`cfg({atom})`" for atom in named)
                gap = f"the changed code depends on {options}, which cannot be built both ways here"
            rank = len(compiled) < len(worlds), found[1]
            if forms not in best or rank < best[forms][0]:
                best[forms] = rank, found[0], values
        chosen = sorted(best.values(), key=lambda each: each[:2])
        if len(chosen) > _MOST_CONFIGURATIONS:
            gap = f"the changed code takes more than {_MOST_CONFIGURATIONS} forms under its features"
        parts = {
            configuration: self._part(change, values)
            for _, configuration, values in chosen[:_MOST_CONFIGURATIONS]
        }
        return Coverage(parts, gap) if any(parts.values()) else Coverage({USUAL: change}, gap)

    def _predicates(self, change: Change) -> tuple[Sequence[Predicate], Sequence[Predicate]]:
        """Those that have to hold for the change to be compiled, and those that alter what it means."""
        gates: list[set[Predicate]] = []
        inner: set[Predicate] = set()
        words: list[Counter[str]] = []
        # Among a kernel's many crates, every common name is under a `cfg` somewhere. So there the other
        # packages count only for the names that come or go.
        is_kernel = self._project.settings.boot.command and self._project.settings.build.command
        package = manifests.nearest_manifest_folder(change.path.parent) if is_kernel else None
        sides = self._sides_in(package) if package else self._sides
        for side, (source, spans) in zip(sides, self._texts(change), strict=True):
            tokens = (span.of(source.text).decode(errors="replace") for span in spans)
            words.append(Counter(token.removeprefix("r#") for token in tokens))
            item = items_of(source).by_key.get(change.item)
            if item is not None:
                gates.append(side.gates(change.path, item))
                inner |= side.within(change.path, item.key) | self._of_users(
                    side, change.path, source, item, spans
                )
        for word in (words[0] - words[1]) + (words[1] - words[0]):
            inner = inner.union(*(side.behind(word, False) for side in sides if word.isidentifier()))
        for outside, own, other in zip(self._outside, words, words[::-1], strict=True) if package else ():
            inner = inner.union(*(outside.behind(word, False) for word in (own - other).keys() - _NO_NAMES))
        common = set.intersection(*gates) if gates else set()
        return sorted(common, key=repr), sorted(inner.union(*gates) - common, key=repr)

    def _of_users(
        self, side: CfgDependence, path: Path, source: Source, item: Item, spans: Sequence[Span]
    ) -> set[Predicate]:
        """A declaration's change reaches code that is configured out here."""
        body = item.node.child_by_field_name("body") if item.is_function else None
        if not spans or (body is not None and hull(spans).start >= body.start_byte):
            return set()
        name = name_of(source, item.node)
        if name is not None:
            return side.users([name])
        # An import of a trait, or of everything in a module, is used without being named.
        names = (name for name, _ in names_defined(source, item) if name != "self")
        return side.in_file(path) | side.users(names)

    def _part(self, change: Change, values: Values) -> Change | None:
        """Without what `values` configure out, and with the configured statements that it encloses."""
        sides = []
        for source, spans in self._texts(change):
            item = items_of(source).by_key.get(change.item)
            if item is None or not spans or not _has_cfg(source, item.span):
                sides.append(tuple(spans))
                continue
            every = sorted({*spans, *_configured_statements(source, hull(spans))})
            sides.append(tuple(span for span in every if _may_be_compiled(source, span, values)))
        if sides == [change.old, change.new]:
            return change
        return replace(change, old=sides[0], new=sides[1]) if any(sides) else None

    def _configuration(self, features: Features | None, values: Values) -> tuple[Configuration, int] | None:
        """The one that makes `values` true, and how far it is from the usual one."""
        if features is None or not values:
            return USUAL, 0
        wanted = {name: is_on for atom, is_on in values.items() if (name := feature_of(atom))}
        enabled, assertions = features.nearest_to_default(wanted), values.get(_ASSERTIONS, True)
        if enabled is None:
            return None
        distance = len(enabled ^ features.default) + (not assertions)
        # Other packages, and a test command's own flags, may turn more features on.
        settings, root = self._project.settings, self._trial.base.root
        has_flags = settings.test.command is not None or bool(settings.cargo.feature_flags)
        if distance == 0 and not has_flags and manifests.local_packages(root) == {root}:
            return USUAL, 0
        return Configuration(features.package, tuple(sorted(enabled)), assertions), distance

    def _features_of(self, folder: Path) -> Features | None:
        """None where reox does not run cargo itself, and so cannot switch anything."""
        package = manifests.nearest_manifest_folder(folder)
        runs_cargo = (
            self._project.workspace.kind is Kind.CARGO and self._project.settings.build.command is None
        )
        return Features(package) if package and runs_cargo else None

    def _texts(self, change: Change) -> list[tuple[Source, Sequence[Span]]]:
        trial, path = self._trial, change.path
        return [(parse(trial.old_text(path)), change.old), (parse(trial.new_text(path)), change.new)]


@tree_cache(maxsize=2)
def _dependence_in(side: Snapshot) -> CfgDependence:
    """Every trial of a round has the same base."""
    return CfgDependence(side.sources())


def _within(sources: Mapping[Path, bytes], folder: Path) -> dict[Path, bytes]:
    return {path: text for path, text in sources.items() if path.is_relative_to(folder)}


def _assignments(atoms: Sequence[str]) -> Iterator[dict[str, bool]]:
    return (dict(zip(atoms, values, strict=True)) for values in product((False, True), repeat=len(atoms)))


def _configured_statements(source: Source, span: Span) -> Iterator[Span]:
    """The statements and arms with a `#[cfg]` in `span`. A rewrite around them changes where they stand."""
    for match in re.finditer(rb"#\s*\[\s*cfg", span.of(source.text)):
        start = span.start + match.start()
        attribute = source.node_at(Span(start, start + 1)).parent
        if attribute is not None and attribute.type == "attribute_item":
            target: Node | None = attribute
            while target is not None and (target.type == "attribute_item" or target.type in COMMENTS):
                target = target.next_sibling
            if target is not None:
                yield span_of(next(node for node in descendants(target) if not node.child_count))


def _may_be_compiled(source: Source, span: Span, values: Values) -> bool:
    predicates = enclosing_predicates(source, source.node_at(span))
    return all(
        predicate.holds(values)
        for predicate in predicates
        if predicate.atoms() and predicate.atoms() <= values.keys()
    )


@remembered
def _has_cfg(source: Source, span: Span) -> bool:
    return b"cfg" in span.of(source.text)
