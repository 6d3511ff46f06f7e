"""`reox fix`"""

import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial
from math import isfinite
from pathlib import Path

from reox_lsp._cli import fix_text, terminal
from reox_lsp._cli.fix_json import Fixed
from reox_lsp._cli.options import FindingsFormat
from reox_lsp._cli.picking import picked
from reox_lsp._cli.scope import Scope
from reox_lsp._cli.series import check_folder, write_series
from reox_lsp._cli.targets import common_root
from reox_lsp._cli.upkeep import settle
from reox_lsp._domain.errors import ReoxError
from reox_lsp._engine.batch import Batch, Pool
from reox_lsp._engine.events import Event, Listener
from reox_lsp._engine.idiomize import idiomize
from reox_lsp._engine.journal import Journal, journaled
from reox_lsp._engine.result import Result, Wish
from reox_lsp._engine.shares.pools import LocalPool, cluster_pool
from reox_lsp._engine.subject import Subject
from reox_lsp._engine.together import agreed
from reox_lsp._engine.writing import write_run
from reox_lsp._workspace.settings_layers import Overrides

_UNVERIFIED = 3


@dataclass(frozen=True)
class Manner:
    """How the run goes, and what becomes of its result."""

    form: FindingsFormat
    write: bool
    check: bool
    interactive: bool
    patches: Path | None
    time_limit: float | None
    no_cache: bool
    jobs: int | None
    cluster: str | None

    def check_flags(self) -> None:
        given = {name for name, value in vars(self).items() if value not in (None, False)}
        for first, *others in (("patches", "interactive", "jobs", "cluster"), ("jobs", "cluster")):
            for other in sorted(given.intersection(others)) if first in given else ():
                raise ReoxError(f"--{first} and --{other} do not go together. Give one of them.")
        if self.time_limit is not None and not (isfinite(self.time_limit) and self.time_limit > 0):
            raise ReoxError(f"--time-limit {self.time_limit:g} is no time. Give seconds, such as 300.")
        if self.patches is not None:
            check_folder(self.patches)


async def fix(scope: Scope, flags: Overrides, wish: Wish, manner: Manner) -> int:
    manner.check_flags()
    settle(*scope.paths)
    deadline = None if manner.time_limit is None else time.monotonic() + manner.time_limit
    targets = await scope.targets(flags)
    roots = list(dict.fromkeys(subject.workspace.root for subject, _ in targets))
    with journaled("fix", roots, Path.cwd()) as journal:
        listening = partial(_listening, journal, set())
        runs: list[tuple[Subject, Result]] = []
        async with _pool(manner) as pool:
            batch = Batch(deadline, not manner.no_cache, bool(manner.patches), scope.shard is not None, pool)
            with listening() as hear:
                runs += [
                    (each, await idiomize(each, regions, hear, wish, batch)) for each, regions in targets
                ]
        had_offers = any(result.changes for _, result in runs)
        if manner.interactive:
            runs = [(each, await picked(each, it, listening) if it.changes else it) for each, it in runs]
        with listening() as hear:
            results = await agreed(runs, hear)
        for result in results:
            journal.record_result(result)
        root, has_changes = common_root(roots), any(result.changes for result in results)
        patches = write_series(results, root, manner.patches) if manner.patches else []
        fixed = Fixed(journal, root, results, has_changes and (manner.write or manner.interactive), patches)
        if fixed.is_written:
            write_run(journal, fixed.changes)
    if manner.form is FindingsFormat.TEXT:
        fix_text.show(fixed, with_diff=not (manner.interactive or manner.patches), had_offers=had_offers)
    else:
        terminal.show_json(fixed.as_json() if manner.form is FindingsFormat.JSON else fixed.as_sarif())
    if fixed.fault:
        raise ReoxError(fixed.fault)
    if manner.check and not has_changes and not fixed.is_finished:
        return _UNVERIFIED
    return int(manner.check and has_changes)


@asynccontextmanager
async def _pool(manner: Manner) -> AsyncIterator[Pool | None]:
    if manner.cluster is not None:
        async with cluster_pool(manner.cluster) as pool:
            yield pool
    else:
        yield LocalPool(manner.jobs) if manner.jobs and manner.jobs > 1 else None


@contextmanager
def _listening(journal: Journal, said: set[str]) -> Iterator[Listener]:
    with terminal.progress(said) as display:

        def hear(event: Event) -> None:
            journal.hear(event)
            display(event)

        yield hear
