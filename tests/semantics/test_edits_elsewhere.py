from pathlib import Path

import pytest

from reox_lsp._domain.edits import Span
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._semantics.edits_elsewhere import is_elsewhere

LIB = Path("/crate/src/lib.rs")
TEXT = """
use a::b;
const LIMIT: u8 = 1;
const OTHER: u8 = 2;
fn rewritten() -> u8 { HERE; helper() }
fn helper() -> u8 { LIMIT }
fn unrelated() -> u8 { 3 }
fn on_drop() -> u8 { 4 }
impl Drop for S { fn drop(&mut self) { on_drop(); 5; } }
"""


@pytest.mark.parametrize(
    ("old", "new", "elsewhere"),
    [
        ("{ 3 }", "{ 9 }", True),
        ("= 2", "= 9", True),
        ("fn helper", "// A comment.\nfn   helper", True),
        ("fn unrelated", "fn added() {} fn unrelated", True),
        ("HERE;", "HERE; 9;", False),
        ("{ LIMIT }", "{ 9 }", False),
        ("= 1", "= 9", False),
        ("a::b", "c::b", False),
        ("5;", "9;", False),
        ("{ 4 }", "{ 9 }", False),
        ("fn helper", "#[cfg(unix)] fn helper", False),
    ],
)
def test_whether_an_edit_leaves_the_evidence_for_a_rewrite_standing(old, new, elsewhere):
    before = Snapshot(LIB.parent, {}, {}).with_texts({LIB: TEXT.encode()})
    after = before.with_texts({LIB: TEXT.replace(old, new).encode()})
    start = TEXT.index("HERE")
    assert is_elsewhere(before, after, {LIB: [Span(start, start + 4)]}) is elsewhere
