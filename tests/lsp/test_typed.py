import random

import pytest

from reox_lsp._domain.edits import apply_edits
from reox_lsp._lsp.typed import lines_typed

LINES = [f"let value_{number} = {number % 7};\n".encode() for number in range(3000)]


@pytest.mark.parametrize("seed", range(30))
def test_the_edits_turn_the_old_text_into_the_new(seed):
    chooser = random.Random(seed)
    old = new = b"".join(LINES if seed % 3 else [b"}\n"] * 3000)
    for _ in range(chooser.randrange(12)):
        start, elsewhere = chooser.randrange(len(new) + 1), chooser.randrange(len(old))
        typed = chooser.choice([b"", b"x", b"\n", old[elsewhere : elsewhere + 2000]])
        new = new[:start] + typed + new[start + chooser.choice([0, 1, 40, 900]) :]
    assert apply_edits(old, list(lines_typed(old, new))) == new


def test_only_the_lines_that_were_typed_in_are_edits():
    typed = [line.replace(b"=", b"= 1 +") if number % 700 == 0 else line for number, line in enumerate(LINES)]
    assert [edit.text for edit in lines_typed(b"".join(LINES), b"".join(typed))] == typed[::700]
