"""Writes or takes back what a run showed, so that even a crash leaves no workspace half written."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import FileChange
from reox_lsp._engine.journal import Journal
from reox_lsp._engine.past_runs import PastRun, find_run, past_runs, run_named
from reox_lsp._workspace.homes import state_home
from reox_lsp._workspace.store import write_atomically
from reox_lsp._workspace.writer import content_of, discard_staged, write_changes

_Ending = Literal["written", "undone"]
_RUN_AGAIN = "Run `reox fix` again."


def write_run(journal: Journal, changes: Sequence[FileChange]) -> None:
    with _alone():
        _write(journal, changes, "written", _RUN_AGAIN)


def apply_run(name: str | None, cwd: Path) -> PastRun:
    fixes = (run for run in past_runs(cwd) if run.header["command"] == "fix")
    run = find_run(name, cwd) if name else next(fixes, None)
    if run is None:
        raise ReoxError(f"there is no run to apply in {cwd}. Run `reox fix` first.")
    if not (changes := run.changes()):
        raise ReoxError(f"run {run.name} has no verified diff to write. `reox log {run.name}` shows why.")
    if all(content_of(change.path) == change.new for change in changes):
        raise ReoxError(f"the diff of run {run.name} is written already. `reox undo` takes it back.")
    write_run(Journal(run.folder), changes)
    return run


def undo_last_write(cwd: Path) -> PastRun:
    written = (run for run in past_runs(cwd) if run.written_at)
    run = max(written, key=lambda run: run.written_at or "", default=None)
    if run is None:
        raise ReoxError(f"reox has written nothing in {cwd} to take back. `reox log` lists the runs.")
    mend = f"The earlier text is in {run.folder / 'texts'}, and `reox log {run.name}` shows the diff."
    with _alone():
        _write(Journal(run.folder), [change.reversed() for change in run.changes()], "undone", mend)
    return run


def settle_writes(places: Sequence[Path]) -> list[tuple[PastRun, _Ending | None, str]]:
    """Finishes or takes back each write near `places` that was cut short.

    Gives its run, what the journal now says of it if it was finished, and a sentence for the user.
    """
    settled = []
    if any(_pending_home().glob("[!.]*")):
        with _alone():
            for note in sorted(_pending_home().glob("[!.]*")):
                run = run_named(note.name)
                if run is None:
                    note.unlink()
                elif any(map(run.is_about, places)):
                    ending: _Ending = "undone" if note.read_bytes() == b"undone" else "written"
                    settled += _settle(run, ending)
                    note.unlink(missing_ok=True)
    return settled


def pending_runs() -> set[str]:
    return {note.name for note in _pending_home().glob("*")}


def _settle(run: PastRun, ending: _Ending) -> list[tuple[PastRun, _Ending | None, str]]:
    changes = [change if ending == "written" else change.reversed() for change in run.changes()]
    discard_staged(changes)
    done = [change for change in changes if content_of(change.path) == change.new]
    left = [change for change in changes if content_of(change.path) == change.old]
    what = f"{'the write' if ending == 'written' else 'the undoing'} of run {run.name} was cut short"
    if not done:
        return []
    if len(done) + len(left) == len(changes):
        _write(Journal(run.folder), left, ending, _RUN_AGAIN)
        return [(run, ending, f"{what}, and is now finished")]
    write_changes([change.reversed() for change in done], _RUN_AGAIN)
    edited = next(change.path for change in changes if change not in done and change not in left)
    return [(run, None, f"{what}. {edited} has been edited since, so the other files were put back")]


def _write(journal: Journal, changes: Sequence[FileChange], ending: _Ending, mend: str) -> None:
    note = _pending_home() / journal.run
    is_resumed = note.exists()
    write_atomically(note, ending.encode())
    try:
        write_changes(changes, mend)
    except ReoxError:
        if not is_resumed:
            note.unlink()
        raise
    # The files are written whatever happens here, and the note lets a later run tell the journal.
    with suppress(OSError):
        journal.append(ending)
        note.unlink()


@contextmanager
def _alone() -> Iterator[None]:
    """So a note that is there belongs to a process that has died."""
    with FileLock(state_home() / "writing.lock"):
        yield


def _pending_home() -> Path:
    return state_home() / "writing"
