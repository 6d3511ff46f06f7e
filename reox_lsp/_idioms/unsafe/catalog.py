"""The rules that remove `unsafe`, by name, and what they propose for a package.

The rule `some-name` is the module `rules/some_name.py`. Its docstring is its manual entry.
"""

import inspect
import pkgutil
import re
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from itertools import pairwise
from types import MappingProxyType

from reox_lsp._domain.edits import in_order
from reox_lsp._idioms.unsafe import rules
from reox_lsp._idioms.unsafe.leftovers import clear_up
from reox_lsp._idioms.unsafe.program import Program
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._syntax.nodes import COMMENTS, tokens
from reox_lsp._syntax.source import parse


@dataclass(frozen=True, slots=True)
class UnsafeRule:
    name: str
    summary: str
    manual: str
    propose: Callable[[Program], Iterator[Proposal]]
    lints: tuple[str, ...] = ()
    group = "unsafe"


def _load(module_name: str) -> UnsafeRule:
    module = import_module(f"{rules.__name__}.{module_name}")
    summary, _, manual = inspect.cleandoc(module.__doc__ or "").partition("\n\n")
    return UnsafeRule(
        module_name.replace("_", "-"), summary, manual + "\n", module.propose, getattr(module, "LINTS", ())
    )


UNSAFE_RULES: Mapping[str, UnsafeRule] = MappingProxyType(
    {rule.name: rule for rule in (_load(module.name) for module in pkgutil.iter_modules(rules.__path__))}
)


def proposals_for(program: Program, names: Container[str] = UNSAFE_RULES) -> list[tuple[str, Proposal]]:
    """Those that the request covers, each with its rule."""
    found = [
        (name, proposal)
        for name, rule in UNSAFE_RULES.items()
        if name in names
        for proposal in rule.propose(program)
        if any(program.is_wanted(name, *place) for place in proposal.places)
    ]
    for _, proposal in found:
        proposal.declined = proposal.declined or _loss(program, proposal)
    clear_up(program, [proposal for _, proposal in found if not proposal.declined and not proposal.waits])
    for _, proposal in found:
        for path, tidying in proposal.tidying.items():
            tidying[:] = [
                each
                for each in tidying
                if not any(each.span.overlaps(edit.span) for edit in proposal.edits[path])
            ]
        if not proposal.declined and any(
            one.end > other.start
            for edits in proposal.edits.values()
            for one, other in pairwise(in_order(edits))
        ):
            proposal.declined = "its edits run into each other"
    return found


def _loss(program: Program, proposal: Proposal) -> str:
    for path, edits in proposal.edits.items():
        text = program.snapshot.texts[path]
        for edit in (each for each in edits if re.search(rb"//|/\*", each.span.of(text))):
            is_note = re.match(rb"(?i)(?://|/\*)\s*safety", edit.span.of(text))
            if not is_note and any(token.type in COMMENTS for token in tokens(parse(text), edit.span)):
                return "a comment would be lost"
    return ""
