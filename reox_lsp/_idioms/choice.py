"""Which rules and lints a person has asked for, with `select` and `ignore`."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches

from reox_lsp._domain.errors import ReoxError
from reox_lsp._idioms.catalog import rule_named
from reox_lsp._idioms.own import OwnIdiom, own_idioms
from reox_lsp._workspace.settings import Settings

GROUPS = ("transpiled", "written", "unsafe", "own", "clippy", "rustc")
# With no compiler to ask, a lint is known by its form.
_LINT = re.compile(r"clippy::\w+|[a-z0-9]+(?:_[a-z0-9]+)+|deprecated|unused")


class Choice:
    """Making one reads the person's own idioms, and checks every name that needs no compiler."""

    def __init__(self, settings: Settings) -> None:
        self.own: Mapping[str, OwnIdiom] = own_idioms(settings.idioms)
        self._selected, self._ignored = frozenset(settings.select), frozenset(settings.ignore)
        self._lint_groups: Mapping[str, Collection[str]] = {}
        for name, idiom in self.own.items():
            if rule_named(name) or name in GROUPS or _LINT.fullmatch(name):
                raise ReoxError(f"{idiom.file}: `{name}` is the name of a built-in rule or group. Rename it.")
        for name in sorted(self._selected | self._ignored):
            is_misspelt_rule = self._is_rule(name.replace("_", "-"))
            if not self._is_rule(name) and name not in GROUPS and (is_misspelt_rule or not is_lint(name)):
                raise self._unknown(name, [re.sub("-", "_", name)] * name.startswith("clippy::"))

    @property
    def lints(self) -> list[str]:
        """The lints, and groups of them, that were named."""
        return sorted(filter(is_lint, self._selected | self._ignored))

    def learn_lints(self, known: Mapping[str, Collection[str]]) -> None:
        """`known` has each lint and group of the toolchain, with the group's members."""
        self._lint_groups = known
        has_clippy = "clippy::all" in known
        for name in self.lints:
            if name not in known and (has_clippy or not name.startswith("clippy::")):
                raise self._unknown(name, known)

    def wants(self, name: str) -> bool:
        """What is named itself comes before what is named by a group, and `ignore` before `select`."""
        for names in self._names_for(name):
            if not self._ignored.isdisjoint(names):
                return False
            if not self._selected.isdisjoint(names):
                return True
        return not self._selected

    def _names_for(self, name: str) -> list[Collection[str]]:
        if name in self.own:
            return [[name], ["own"]]
        if rule := rule_named(name):
            return [[name], rule.lints, [rule.group]]
        groups = [group for group in self.lints if name in self._lint_groups.get(group, ())]
        return [[name], groups, ["clippy" if name.startswith("clippy::") else "rustc"]]

    def _is_rule(self, name: str) -> bool:
        return name in self.own or rule_named(name) is not None

    def _unknown(self, name: str, lints: Collection[str]) -> ReoxError:
        from reox_lsp._idioms.manual import RULES

        setting = "select" if name in self._selected else "ignore"
        known = [
            *RULES,
            *self.own,
            *GROUPS,
            *(lint for rule in RULES.values() for lint in rule.lints),
            *lints,
        ]
        known = [each for each in known if each != name]
        spellings = [f"clippy::{name.replace('-', '_')}", name.replace("-", "_")]
        close = [each for each in spellings if each in known] or get_close_matches(
            name.lower(), known, 1, 0.7
        )
        mend = f"Did you mean `{close[0]}`?" if close else "`reox rules` lists the rules and their groups."
        return ReoxError(f"`{setting}` names `{name}`, which is no rule, group or lint. {mend}")


def is_lint(name: str) -> bool:
    return bool(_LINT.fullmatch(name))
