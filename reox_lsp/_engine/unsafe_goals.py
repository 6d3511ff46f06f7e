"""The findings and goals of the rules that remove `unsafe`. It is slow to import."""

from collections.abc import Callable, Sequence
from pathlib import Path

from reox_lsp._domain.crates import Dialect
from reox_lsp._domain.edits import Span
from reox_lsp._domain.findings import Finding, Region
from reox_lsp._domain.rewrite import UnsafeWork
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._idioms.unsafe.catalog import UNSAFE_RULES, proposals_for
from reox_lsp._idioms.unsafe.program import Program
from reox_lsp._proposers.rules import goal_from_proposal
from reox_lsp._semantics.packages import by_package


def work_in(
    snapshot: Snapshot,
    regions: Sequence[Region],
    dialect_at: Callable[[Path], Dialect],
    is_silenced: Callable[[Path, str, Span], bool],
) -> UnsafeWork:
    def is_wanted(rule: str, path: Path, span: Span) -> bool:
        return any(region.path == path and region.covers(rule, span) for region in regions)

    work = UnsafeWork()
    rules = [rule for rule in UNSAFE_RULES if any(region.rule in (None, rule) for region in regions)]
    for folder, paths in by_package(region.path for region in regions).items() if rules else ():
        program = Program(snapshot, folder, dialect_at(paths[0]), is_wanted)
        for rule, proposal in proposals_for(program, rules):
            if any(is_silenced(path, rule, span) for path, span in (*proposal.places, *proposal.others)):
                continue
            places = [place for place in proposal.places if is_wanted(rule, *place)]
            for path, span in places:
                edits = () if proposal.declined else tuple(proposal.edits[path])
                work.findings.setdefault(path, []).append(
                    Finding(rule, proposal.message, span, edits, proposal.declined)
                )
            if not proposal.declined and not proposal.waits:
                work.stages[proposal.is_last].append(goal_from_proposal(rule, proposal, places[0]))
    return work
