"""Keeps the shadows and the journal under their caps."""

import time
from contextlib import suppress

from reox_lsp._domain.errors import ReoxError
from reox_lsp._engine.past_runs import past_runs
from reox_lsp._engine.writing import pending_runs
from reox_lsp._workspace.homes import cache_home
from reox_lsp._workspace.mirror import remove
from reox_lsp._workspace.settings import StorageSettings
from reox_lsp._workspace.shadow import free_shadows
from reox_lsp._workspace.store import bytes_in, read_cache, write_cache

# Adding up a target folder takes seconds.
_SECONDS_BETWEEN = 3600
_NEWEST_RUNS_KEPT = 10


def keep_under_caps(caps: StorageSettings) -> None:
    """Call it while holding a shadow, which then stays."""
    file, now = cache_home() / "trimmed.json", time.time()
    last = read_cache(file)
    if last.get("caps") == repr(caps) and last.get("hour") == now // _SECONDS_BETWEEN:
        return
    # Another process may be deleting the same files.
    with suppress(OSError, ReoxError):
        write_cache(file, {"caps": repr(caps), "hour": now // _SECONDS_BETWEEN})
        free_shadows(down_to=int(caps.shadows_gb * 1e9))
        _trim_journal(int(caps.journal_mb * 1e6))


def _trim_journal(most_bytes: int) -> None:
    """The oldest go first, and last of all those that `reox undo` could still take back."""
    runs, pending = past_runs(), pending_runs()
    sizes = {run.name: bytes_in(run.folder) for run in runs}
    if (excess := sum(sizes.values()) - most_bytes) <= 0:
        return
    old = [run for run in reversed(runs[_NEWEST_RUNS_KEPT:]) if run.is_readable and run.name not in pending]
    for run in sorted(old, key=lambda run: run.written_at is not None):
        if excess > 0:
            remove(run.folder)
            excess -= sizes[run.name]
