import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position

from reox_lsp._lsp.positions import Positions

TEXTS = st.lists(st.sampled_from(["a", "é", "字", "🦀", "\n", "\r\n", "\x0c", "\u2028", " "])).map("".join)


@pytest.mark.parametrize(("encoding", "character"), [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
def test_each_encoding_counts_its_own_units(encoding, character):
    text = "x\r\n\x0cé🦀y".encode()
    assert Positions(text, encoding).position(text.index(b"y")) == Position(1, character)


@given(TEXTS, st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_every_place_between_characters_maps_there_and_back(text, encoding):
    positions = Positions(text.encode(), encoding)
    for end in [0, *(match.end() for match in re.finditer(r"\r\n|.", text, re.DOTALL))]:
        offset = len(text[:end].encode())
        assert positions.offset(positions.position(offset)) == offset


def test_a_position_beyond_the_text_is_its_end():
    positions = Positions(b"ab\r\ncd", "utf-16")
    assert [positions.offset(Position(0, 9)), positions.offset(Position(7, 0))] == [2, 6]


def test_a_closed_file_s_byte_order_mark_has_no_column():
    assert Positions("\ufefffn".encode(), "utf-16", hides_bom=True).position(4) == Position(0, 1)
