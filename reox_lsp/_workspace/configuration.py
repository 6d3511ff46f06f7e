"""The ways in which a package can be built here: its features, and debug assertions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._workspace import manifests

_WITHOUT_ASSERTIONS = tuple(
    part for profile in ("dev", "test") for part in ("--config", f"profile.{profile}.debug-assertions=false")
)


@dataclass(frozen=True, order=True)
class Configuration:
    """With no `package`, it is the project as its own commands build it."""

    package: str = ""
    features: tuple[str, ...] = ()
    debug_assertions: bool = True

    @property
    def flags(self) -> tuple[str, ...]:
        if not self.package:
            return ()
        features = ("--features", ",".join(self.features)) if self.features else ()
        return ("--no-default-features", *features, *(() if self.debug_assertions else _WITHOUT_ASSERTIONS))

    def __str__(self) -> str:
        features = f"the features {', '.join(self.features)}" if self.features else "no features"
        return features + " and no debug assertions" * (not self.debug_assertions)


USUAL = Configuration()


class Features:
    """A package's features, and what each turns on."""

    def __init__(self, folder: Path) -> None:
        manifest = manifests.read_manifest(folder)
        self.package = str(manifests.table_at(manifest, "package").get("name", ""))
        table = manifests.table_at(manifest, "features")
        listed = {
            name: [str(each) for each in value] for name, value in table.items() if isinstance(value, list)
        }
        hidden = {
            each.removeprefix("dep:")
            for value in listed.values()
            for each in value
            if each.startswith("dep:")
        }
        self._implies: dict[str, list[str]] = {
            name: [] for name in manifests.optional_dependencies(manifest) - hidden
        }
        self._implies |= {name: [each.partition("/")[0] for each in value] for name, value in listed.items()}
        self.default = self._closure(["default"])

    def __contains__(self, name: object) -> bool:
        return name in self._implies

    def nearest_to_default(self, wanted: Mapping[str, bool]) -> frozenset[str] | None:
        """All that is on when `wanted` holds. None when one turns on another that is to be off."""
        off = {name for name, is_on in wanted.items() if not is_on}
        kept = [name for name in self.default if off.isdisjoint(self._closure([name]))]
        enabled = self._closure([*kept, *(wanted.keys() - off)])
        return enabled if off.isdisjoint(enabled) else None

    def _closure(self, names: Iterable[str]) -> frozenset[str]:
        found: set[str] = set()
        pending = list(names)
        while pending:
            name = pending.pop()
            if name in self._implies and name not in found:
                found.add(name)
                pending += self._implies[name]
        return frozenset(found)
