"""As much of a terminal as a line editor needs: it asks where the cursor is, and waits for the answer."""

import re

from reox_lsp._workspace.process import TERMINAL_SIZE

_PIECE = re.compile(rb"\x1b\[(?P<numbers>[0-9;?]*)(?P<command>[@-~])|\x1b[78]|[^\x00-\x1f]+|.", re.DOTALL)
_UNFINISHED_ESCAPE = re.compile(rb"\x1b(?:\[[0-9;?]{0,20})?\Z")
# The later bytes of a character, and the probes' signals.
_WITHOUT_WIDTH = bytes([*range(0x7F, 0xC0), *range(0xF7, 0x100)])
_DIRECTIONS = {b"A": (-1, 0), b"B": (1, 0), b"C": (0, 1), b"D": (0, -1)}


class Cursor:
    def __init__(self) -> None:
        self.was_asked_for = False
        self._place = self._saved = (1, 1)
        self._held = b""

    def follow(self, output: bytes) -> tuple[bytes, bytes]:
        """The output, and what to type in answer. A jump that goes nowhere is left out: it breaks no line."""
        output, self._held = self._held + output, b""
        if unfinished := _UNFINISHED_ESCAPE.search(output):
            output, self._held = output[: unfinished.start()], unfinished[0]
        kept, answers = [], []
        for piece in _PIECE.finditer(output):
            before = self._place
            if piece[0] == b"\x1b[6n":
                self.was_asked_for = True
                answers.append(b"\x1b[%d;%dR" % self._place)
            elif piece[0] in (b"\x1b7", b"\x1b[s"):
                self._saved = self._place
            else:
                row, column = self._after(piece)
                self._place = max(1, min(row, TERMINAL_SIZE[0])), max(1, min(column, TERMINAL_SIZE[1]))
            if piece["command"] not in (b"H", b"f") or self._place != before:
                kept.append(piece[0])
        return b"".join(kept), b"".join(answers)

    def _after(self, piece: re.Match[bytes]) -> tuple[int, int]:
        row, column = self._place
        first, second, *_ = [*(int(each[:6]) if each.isdigit() else 1 for each in _numbers(piece)), 1, 1]
        if piece["command"] in _DIRECTIONS:
            down, right = _DIRECTIONS[piece["command"]]
            return row + down * first, column + right * first
        if piece[0][0] >= ord(" "):
            return row, column + len(piece[0].translate(None, _WITHOUT_WIDTH))
        return {
            b"H": (first, second),
            b"f": (first, second),
            b"G": (row, first),
            b"u": self._saved,
            b"\x1b8": self._saved,
            b"\r": (row, 1),
            b"\n": (row + 1, column),
            b"\b": (row, column - 1),
        }.get(piece["command"] or piece[0], self._place)


def _numbers(piece: re.Match[bytes]) -> list[bytes]:
    return (piece["numbers"] or b"").split(b";")
