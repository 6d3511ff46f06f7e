"""Following a script, on output and a clock that the test makes up."""

import pytest

from reox_lsp._workspace.boot.cursor import Cursor
from reox_lsp._workspace.boot.script import Script
from reox_lsp._workspace.boot.signals import new_signal
from reox_lsp._workspace.settings import BootSettings

PING = {"send": "ping", "expect": "0.0% loss"}


def script(*steps, **more):
    return Script(BootSettings.model_validate({"steps": steps, **more}), 0)


def typed(following, since):
    """All that it types within a second."""
    return b"".join(following.next_key(since + tick / 50) for tick in range(1, 50))


def on_the_wire(signal):
    return bytes([0xF7, *(0xF8 + int(digit) for digit in reversed(f"{signal:o}"[1:]))])


def test_escapes_are_stripped_even_when_they_come_byte_by_byte():
    following = script({"expect": "prêt"})
    for byte in "\x1b[2J\x1b[1;32mprêt\x1b[0m\r\n".encode():
        following.hear("console", bytes([byte]), 0)
    assert (following.is_complete, following.transcript) == (True, "prêt\n")


@pytest.mark.parametrize(("line", "passes"), [(b"0.0% loss", True), (b"100.0% loss", False)])
def test_a_line_has_to_match_whole(line, passes):
    following = script(PING)
    assert typed(following, 0) == b"ping\r"
    following.hear("console", line + b"\r\n", 1)
    assert following.is_complete == passes


def test_an_answer_before_its_question_does_not_count():
    following = script(PING)
    following.hear("console", b"0.0% loss\r\n", 0)
    assert not following.is_complete


def test_a_prompt_counts_once_it_has_stayed():
    following = script({"expect": ">"}, PING)
    following.hear("console", b"> ", 1)
    following.advance(1)
    assert typed(following, 1) == b""
    following.advance(2)
    assert typed(following, 2) == b"ping\r"


def test_lost_input_is_sent_again():
    following = script({"send": "", "resend": 5, "expect": ">"})
    assert [typed(following, since) for since in (0, 2, 6)] == [b"\r", b"", b"\r"]


def test_a_failure_on_the_log_counts_even_after_the_last_line():
    following = script({"expect": "up"})
    following.hear("console", b"up\n", 0)
    following.hear("log", b"task 3 panicked at lib.rs:1\n", 0)
    assert following.failure == "printed 'task 3 panicked at lib.rs:1'"


@pytest.mark.parametrize(
    ("last_heard", "state"), [(1, "hung: it went silent, and"), (9, "kept printing, but")]
)
def test_a_timeout_tells_silence_from_chatter(last_heard, state):
    following = script({"expect": "up", "timeout": 10})
    following.hear("console", b"waiting\n", last_heard)
    following.advance(11)
    assert following.failure == f"{state} had not printed 'up' after 10 s"


def test_signals_leave_the_text_whole_and_count_only_before_the_last_line():
    early, late = new_signal(), new_signal()
    following = script({"expect": "link up"})
    following.hear("console", b"link" + on_the_wire(early) + b" up\n" + on_the_wire(late), 0)
    assert (following.is_complete, following.signals) == (True, {early})


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        (b"\r\x1b[J> \x1b[6n", b"\x1b[1;3R"),
        (b"one\r\n\xc3\xa9\x1b[32m$\x1b[0m\xf7\xf9\x1b[6n", b"\x1b[2;3R"),
        (b"ab\x1b7\x1b[999;999H\x1b[6n\x1b8\x1b[6n", b"\x1b[50;500R\x1b[1;3R"),
        (b"abcd\b\x1b[2D\x1b[B\x1b[6n", b"\x1b[2;2R"),
    ],
)
def test_a_line_editor_is_told_where_the_cursor_is(output, answer):
    assert Cursor().follow(output)[1] == answer
    cursor = Cursor()
    assert b"".join(cursor.follow(bytes([byte]))[1] for byte in output) == answer


def test_only_a_jump_that_goes_somewhere_breaks_a_line():
    following = script({"expect": "never"})
    following.hear("console", Cursor().follow(b"> l\x1b[1;4Hs\x1b[1;5H\x1b[9;1Hstatus")[0], 0)
    assert following.transcript == "> ls\nstatus\n"
