"""What a model is told of a crate before it is given any code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from reox_lsp._domain.verdicts import Evidence
from reox_lsp._proposers.model.items import title_of
from reox_lsp._proposers.model.view import View
from reox_lsp._semantics.outline import Entry
from reox_lsp._workspace import manifests
from reox_lsp._workspace.settings import LoopSettings

# Code takes fewer characters a token than prose does.
_CHARACTERS_PER_TOKEN = 3
_MOST_NAMES = 40


@dataclass(frozen=True)
class Briefing:
    """`versions` is what `rustc -vV` prints. `edition` is that of a crate with no manifest."""

    loop: LoopSettings
    versions: str
    edition: int | None
    needed: Evidence

    @property
    def room(self) -> int:
        return self.loop.context_tokens * _CHARACTERS_PER_TOKEN

    def facts(self, view: View, entries: Sequence[Entry]) -> list[str]:
        """Of the crate that the first of `entries` is in, and of which of them have to keep their form."""
        home = manifests.nearest_manifest_folder(entries[0].path.parent) if self.edition is None else None
        release = re.search(r"rustc \d\S*", self.versions)
        facts = [f"Built with {release[0]}."] if release else []
        if home is None:
            facts.append(f"Edition {self.edition or 2021}. No dependencies.")
        else:
            dialect = manifests.dialect_of(home)
            oldest = ".".join(map(str, dialect.oldest_rust or ()))
            facts.append(
                f"Edition {dialect.edition}." + f" It has to build with Rust {oldest}." * bool(oldest)
            )
            facts.append(f"Dependencies: {_dependencies(manifests.read_manifest(home)) or 'none'}.")
        package = view.package(entries[0].path)
        if any(entry.kind == "attribute" and "no_std" in entry.words.vocabulary for entry in package.entries):
            facts.append("The crate is `no_std`.")
        if fixed := [entry for entry in entries if view.is_fixed(entry)]:
            facts.append(
                f"Other crates, traits or tests depend on these signatures, so keep them: {_names(fixed)}."
            )
        return facts


def _dependencies(manifest: manifests.Table) -> str:
    """Names and versions only: a URL can hold a password."""
    listed = []
    for name, given in list(manifests.table_at(manifest, "dependencies").items())[:_MOST_NAMES]:
        version = given.get("version", "") if isinstance(given, dict) else given
        listed.append(f"{name} {version}".strip())
    return ", ".join(listed)


def _names(entries: Sequence[Entry]) -> str:
    return ", ".join(f"`{title_of(entry)}`" for entry in entries[:_MOST_NAMES])
