import os
import random
import resource
import signal
import subprocess
import sys
from itertools import count

import pytest

from reox_lsp._cli import upkeep
from reox_lsp._cli.options import Format
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.journal import journaled
from reox_lsp._engine.past_runs import past_runs
from reox_lsp._engine.result import Result
from tests.workbench import SCRIPTS

NAMES = ["a.rs", "b.rs", "deep/c.rs", "deep/d é.rs"]
OLD, NEW = (
    {name: f"fn {word}() {{}} // {name}\r\n".encode() * 500 for name in NAMES} for word in ("old", "new")
)


@pytest.fixture
def shown(bench, monkeypatch):
    """A run whose diff is not written yet."""
    bench.write(OLD)
    monkeypatch.chdir(bench.root)
    before, after = (
        Snapshot(bench.root, {}, {}).with_texts({bench.root / n: side[n] for n in NAMES})
        for side in (OLD, NEW)
    )
    with journaled("fix", [bench.root], bench.root) as journal:
        journal.record_result(Result(before, before, after))
    return bench


def files(bench):
    return {
        str(path.relative_to(bench.root)): path.read_bytes()
        for path in bench.root.rglob("*")
        if path.is_file()
    }


def killed(work, is_time):
    """Runs it in a fork, which gets SIGKILL at the first line of the writing for which `is_time`."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == signal.SIGKILL
    numbers = count()

    def trace(frame, event, _):
        if event == "line" and is_time(next(numbers)):
            os.kill(os.getpid(), signal.SIGKILL)
        return trace if frame.f_code.co_filename.endswith(("writer.py", "writing.py", "store.py")) else None

    try:
        sys.settrace(trace)
        work()
    finally:
        os._exit(0)


def apply():
    upkeep.apply(None, Format.JSON)


def undo():
    upkeep.undo(Format.JSON)


def test_200_kills_leave_every_file_whole_and_the_next_run_settles_them(shown):
    chooser, kills, mixed = random.Random(1), 0, 0
    while kills < 200:
        work, moment = undo if files(shown) == NEW else apply, chooser.randrange(300)
        kills += killed(work, moment.__eq__)
        now = files(shown)
        assert all(now[name] in (OLD[name], NEW[name]) for name in NAMES)
        mixed += len({now[name] == OLD[name] for name in NAMES}) == 2
        if chooser.random() < 0.3:
            killed(upkeep.settle, chooser.randrange(200).__eq__)
        upkeep.settle()
        assert files(shown) in (OLD, NEW)
        assert bool(past_runs()[0].written_at) == (files(shown) == NEW)
    assert mixed >= 10


def half_written(bench, work, first):
    assert killed(work, lambda _: (bench.root / NAMES[1]).read_bytes() == first[NAMES[1]])


def test_repeating_a_killed_command_finishes_it_and_no_more(shown):
    for work, goal in ((apply, NEW), (undo, OLD)):
        half_written(shown, work, goal)
        reply = shown.reox(work.__name__)
        assert (reply.code, "is now finished" in reply.err, files(shown)) == (0, True, goal)


def test_an_edit_after_the_kill_is_kept_and_the_rest_put_back(shown):
    half_written(shown, apply, NEW)
    shown.write({NAMES[3]: b"typed"})
    assert "d é.rs has been edited since, so the other files were put back" in shown.reox("apply").err
    assert files(shown) == {**OLD, NAMES[3]: b"typed"}


def test_modes_and_links_stay(shown):
    (shown.root / "a.rs").chmod(0o751)
    (shown.root / "b.rs").rename(shown.folder / "elsewhere.rs")
    (shown.root / "b.rs").symlink_to(shown.folder / "elsewhere.rs")
    for command, goal in (("apply", NEW), ("undo", OLD)):
        assert (shown.reox(command).code, files(shown)) == (0, goal)
        assert ((shown.root / "a.rs").stat().st_mode & 0o777, (shown.root / "b.rs").is_symlink()) == (
            0o751,
            True,
        )


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.chmod(0o444), "the file is read-only"),
        (lambda file: file.write_text("typed"), "has changed since"),
        (lambda file: file.unlink(), "No such file"),
        (lambda file: file.unlink() or file.symlink_to(file.name), "levels of symbolic links"),
        (lambda file: file.unlink() or os.mkfifo(file), "has changed since"),
    ],
)
def test_one_file_that_cannot_be_written_stops_them_all(shown, spoil, cause):
    spoil(shown.root / NAMES[3])
    before = files(shown)
    reply = shown.reox("apply")
    assert (reply.code, cause in reply.err, files(shown)) == (2, True, before)


@pytest.mark.needs("bwrap")
@pytest.mark.parametrize(
    ("mode", "binding", "cause"),
    [(0o555, "--bind", "Permission denied"), (0o755, "--ro-bind", "the file is read-only")],
)
def test_a_read_only_folder_stops_them_all(shown, mode, binding, cause):
    folder = shown.root / "deep"
    mount = [binding, folder, folder]
    folder.chmod(mode)
    # With its capabilities, root may write anywhere.
    command = ["bwrap", "--dev-bind", "/", "/", *mount, "--cap-drop", "ALL", SCRIPTS / "reox", "apply"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    folder.chmod(0o755)
    assert (done.returncode, files(shown)) == (2, OLD)
    assert f"c.rs: {cause}, so nothing was written" in done.stderr
    assert (shown.reox("apply").code, files(shown)) == (0, NEW)


def test_no_room_for_a_file_stops_them_all(shown):
    room = len(NEW[NAMES[1]]) + 1
    done = subprocess.run(
        [SCRIPTS / "reox", "apply"],
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (done.returncode, "c.rs: File too large, so nothing was written" in done.stderr, files(shown)) == (
        2,
        True,
        OLD,
    )
    assert (shown.reox("apply").code, files(shown)) == (0, NEW)
