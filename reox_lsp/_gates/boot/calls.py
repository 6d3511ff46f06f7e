"""Finds the rewrites that drop, add, repeat or reorder a call into another crate.

The integrity gate cannot see a device access in there, and a boot seldom notices that one is gone.
"""

from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.integrity.comparison import comparisons_of
from reox_lsp._gates.integrity.ordering import disturbed_steps
from reox_lsp._semantics.ordered_operations import Steps, with_outside_calls


def disturbed_calls(trial: Trial) -> dict[Rewrite, str]:
    """Each with what it does."""
    found: dict[Rewrite, str] = {}
    for comparison in comparisons_of(trial, allows_additions=False):
        sides = (Steps(side, with_outside_calls) for side in (comparison.old, comparison.new))
        for offence in disturbed_steps(comparison, *sides):
            near = [
                rewrite
                for place in offence.places
                for rewrite in trial.rewrites_at(place.path, place.span, new=place.is_new)
            ]
            for rewrite in near or trial.rewrites:
                found.setdefault(rewrite, offence.reason)
    return found
