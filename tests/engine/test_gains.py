import re

import pytest

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.gains import gains_in

BEFORE = """
unsafe fn gone(p: *const u8) -> u8 {
    let x = *p;
    x
}
fn narrowed(x: i32) {
    unsafe {
        let y = x as u8;
        let z = y + 1;
        libc::putchar(z);
    }
}
unsafe fn shortened(p: *mut u8) {
    let x = 1;
    *p = x;
}
"""
AFTER = """
fn gone(p: &u8) -> u8 {
    *p
}
fn narrowed(x: i32) {
    let y = x as u8;
    let z = y + 1;
    unsafe { libc::putchar(z) };
}
unsafe fn shortened(p: *mut u8) {
    *p = 1;
}
"""


def gains(folder, before, after):
    path, other = folder / "lib.rs", folder / "other.rs"
    old = Snapshot(folder, {}, {}).with_texts({path: before.encode(), other: BEFORE.encode()})
    return gains_in(old, old.with_texts({path: after.encode()}), [path], (4, 1))


def test_narrowing_and_shortening_are_told_apart_from_removal(tmp_path):
    found = gains(tmp_path, BEFORE, AFTER)
    assert found.ways_out_of_unsafe["removed"] == 2
    assert found.ways_out_of_unsafe["narrowed"] == 2
    assert found.ways_out_of_unsafe["shortened"] == 1
    assert str(found) == (
        "unsafe operations 3 -> 2, lines inside unsafe 7 -> 2, raw pointers 2 -> 1, findings 4 -> 1"
    )


@pytest.mark.needs("cargo")
def test_fix_shows_the_measures_as_text_and_as_json(bench):
    bench.crate("pub fn is_three(n: u8) -> bool {\n    n == 3 as i32 as u8\n}\n")
    assert re.search(r"casts +2 +0\n +findings +1 +0\n", bench.reox("fix").err)
    measures = bench.reox("fix", "--format", "json").json["measures"]
    assert measures["casts"] == {"before": 2, "after": 0}
    assert measures["unsafe_lines"] == dict.fromkeys(
        ("before", "after", "removed", "narrowed", "shortened"), 0
    )


def test_the_gains_of_several_workspaces_add_up(tmp_path):
    one = gains(tmp_path, BEFORE, AFTER)
    assert [(row.before, row.after) for row in (one + one).rows] == [
        (2 * row.before, 2 * row.after) for row in one.rows
    ]
    assert (one + one).narrowed_lines == 2 * one.narrowed_lines
