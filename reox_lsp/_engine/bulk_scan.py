"""The findings of many files at once, on every core."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from reox_lsp._domain.findings import Finding
from reox_lsp._engine.survey import Survey, find_in
from reox_lsp._engine.workers import in_forks
from reox_lsp._semantics.crate_facts import CrateFacts
from reox_lsp._semantics.declarations import Declaration, declarations
from reox_lsp._syntax.source import parse

# Below this, starting processes takes longer than they save.
_FEWEST_BYTES = 200_000
_Found = Mapping[Path, Sequence[Finding]]


async def scan_all(survey: Survey, texts: Mapping[Path, bytes]) -> _Found:
    """As `Survey.findings_on_disk`, but it remembers nothing."""
    if sum(map(len, texts.values())) < _FEWEST_BYTES:
        return await survey.findings_on_disk(list(texts), texts)
    sources = survey.sources_around(list(texts), texts)
    wanted = {path for path, text in texts.items() if not survey.why_left_alone(path, text)}
    crates, is_silenced = list(survey.crates(sources, wanted)), survey.silence_in(sources)
    own = tuple(survey.choice.own.values())

    def of_file(path: Path, facts: CrateFacts) -> _Found:
        findings = find_in(sources[path], facts, own)
        return {path: [each for each in findings if not is_silenced(path, each.rule, each.span)]}

    declared = iter(await in_forks([partial(_declared, text) for crate in crates for text in crate.values()]))
    # A whole package is the longest job, so those go first.
    jobs: list[Callable[[], _Found]] = [
        partial(survey.unsafe_findings, sources, [path for path in crate if path in wanted])
        for crate in crates
    ]
    for crate in crates:
        dialect = survey.dialect(next(iter(crate)), sources)
        facts = CrateFacts(dialect, frozenset().union(*islice(declared, len(crate))))
        jobs += [partial(of_file, path, facts) for path in crate if path in wanted]
    found: dict[Path, list[Finding]] = {path: [] for path in texts}
    for path, findings in (pair for part in await in_forks(jobs) for pair in part.items()):
        found[path] = sorted([*found[path], *findings], key=lambda each: (each.span, each.rule))
    return found


def _declared(text: bytes) -> frozenset[Declaration]:
    return declarations(parse(text))
