import os
import signal
import sys
from pathlib import Path

import psutil
import pytest

from reox_lsp._workspace.process import Command, Ending, Limits, run
from reox_lsp._workspace.run_check import is_line, run_program


def shell(script, seconds=120, **limits):
    return Command(["sh", "-c", script], Path("/"), {"PATH": os.environ["PATH"]}, Limits(seconds, **limits))


@pytest.mark.parametrize(
    ("command", "ending"),
    [
        (shell("sleep 1000", seconds=0.2), Ending.TIME),
        (shell("yes", output_mb=1), Ending.OUTPUT),
        (
            shell(
                f"{sys.executable} -c 'import time; x = b\"x\" * (200 << 20); time.sleep(1000)'",
                memory_mb=100,
            ),
            Ending.MEMORY,
        ),
    ],
)
async def test_a_command_is_stopped_at_each_limit(command, ending):
    finished = await run(command)
    assert (finished.ending, finished.code) == (ending, None)


async def test_a_command_runs_at_low_priority_and_leaves_no_child_behind():
    finished = await run(shell("nice; sleep 1000 & echo $!"))
    niceness, child = map(int, finished.stdout.split())
    assert niceness > os.nice(0) or niceness == 19
    try:
        orphan = psutil.Process(child)
        while orphan.status() != psutil.STATUS_ZOMBIE:
            assert orphan.status() != psutil.STATUS_SLEEPING
    except psutil.NoSuchProcess:
        pass


async def test_a_failure_is_seen_when_the_parent_ignores_its_children():
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    assert (await run(shell("exit 3"))).code == 3


@pytest.mark.parametrize(
    ("expected", "line", "matches"),
    [
        ("0.0% loss", " 0.0% loss ", True),
        ("0.0% loss", "100.0% loss", False),
        ("ok", "not ok", False),
        ("on * port *", "on lo port 80", True),
        ("a*a", "a", False),
    ],
)
def test_expected_lines_match_whole(expected, line, matches):
    assert is_line(expected, line) is matches


@pytest.mark.parametrize(
    ("script", "typed", "missing"),
    [
        (r"printf '\033[1mone\033[0m\033[5;1Htwo'; sleep 1000", "", None),
        ("read word; echo one; echo $word; sleep 1000", "two\n", None),
        ("echo one; read word", "two\n", "two"),
        ("echo two; echo one", "", "two"),
    ],
)
async def test_a_run_check_waits_for_its_lines_in_order_and_then_ends_the_program(script, typed, missing):
    ran = await run_program(shell(script), ["one", "two"], typed)
    assert ran.missing == missing
    assert ran.finished.ending is (Ending.EXITED if missing else Ending.STOPPED)
