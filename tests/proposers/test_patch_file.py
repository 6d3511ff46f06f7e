from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from reox_lsp._domain.diffs import unified_diff
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._proposers.patch_file import patched_texts

ROOT = Path("/repository/crate")
LIB = ROOT / "src/lib.rs"
HUNK = b"@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n"
PATCH = b"--- a/src/lib.rs\n+++ b/src/lib.rs\n" + HUNK


def patched(patch, text=b"one\ntwo\nthree\n", path=LIB):
    return patched_texts(patch, Snapshot(ROOT, {}, {}, folders=frozenset([ROOT])).with_texts({path: text}))


@pytest.mark.parametrize(
    "patch",
    [
        PATCH,
        PATCH.replace(b"\n", b"\r\n"),
        PATCH.removesuffix(b"\n"),
        PATCH.replace(b"-1,3 +1,3", b"-40,3 +40,3"),
        b"Subject: tidy\n---\n src/lib.rs | 2 +-\n\ndiff --git a/src/lib.rs b/src/lib.rs\nindex 1..2 100644\n"
        + PATCH
        + b"-- \n2.39\n",
        b"--- src/lib.rs.orig\t2026-01-01 10:00:00\n+++ src/lib.rs\t2026-01-01 10:00:01\n" + HUNK,
        b"--- src/lib.rs\n+++ /elsewhere/new.rs\n" + HUNK,
        b"--- old/src/lib.rs\n+++ new/src/lib.rs\n" + HUNK,
        b"--- a/crate/src/lib.rs\n+++ b/crate/src/lib.rs\n" + HUNK,
        b"--- a/src/lib.rs\n+++ b/src/lib.rs\n@@ -2 +2 @@\n-two\n+2\n",
    ],
)
def test_the_forms_that_people_save_give_one_result(patch):
    assert patched(patch) == {LIB: b"one\n2\nthree\n"}


def test_the_file_keeps_its_own_line_ends_and_mark():
    assert patched(PATCH, b"\xef\xbb\xbfone\r\ntwo\r\nthree") == {LIB: b"\xef\xbb\xbfone\r\n2\r\nthree"}


def test_a_context_line_may_have_lost_its_space():
    assert patched(PATCH.replace(b" three", b""), b"one\ntwo\n\n") == {LIB: b"one\n2\n\n"}


def test_a_quoted_name():
    patch = b'--- "a/caf\\303\\251.rs"\n+++ "b/caf\\303\\251.rs"\n' + HUNK
    assert list(patched(patch, path=ROOT / "café.rs")) == [ROOT / "café.rs"]


def test_files_are_created_and_deleted():
    patch = b"--- /dev/null\n+++ b/src/new.rs\n@@ -0,0 +1 @@\n+x\n--- a/src/lib.rs\n+++ /dev/null\n@@ -1 +0,0 @@\n-y\n"
    assert patched(patch, b"y\n") == {ROOT / "src/new.rs": b"x\n", LIB: None}


@pytest.mark.parametrize(
    ("patch", "complaint"),
    [
        (b"", "not a unified diff"),
        (b"2c2\n< two\n---\n> 2\n", "not a unified diff"),
        (PATCH.replace(b"-two", b"-deux"), "hunk 1 does not match src/lib.rs:1"),
        (PATCH.replace(b"lib.rs", b"gone.rs"), "src/gone.rs does not exist"),
        (PATCH.replace(b"b/src/lib.rs", b'"b/x\\"').replace(b"lib.rs", b"gone.rs"), "does not exist"),
        (PATCH.replace(b"a/src/lib.rs", b"/dev/null"), "exists already"),
        (PATCH.replace(b"src/lib.rs", b"../../etc/x.rs"), "outside"),
        (PATCH.replace(b"src/lib.rs", b".git/config"), "no source file"),
        (PATCH.replace(b"-1,3 +1,3", b"-1,30 +1,3"), "cut short"),
        (PATCH + b"+four\n", "beyond the end of its hunk"),
        (PATCH.replace(b"-1,3 +1,3", b"..."), "no hunk header"),
        (b"diff --git a/x b/y\nrename from x\nrename to y\n" + PATCH, "a rename"),
    ],
)
def test_a_bad_patch_is_refused_with_its_cause(patch, complaint):
    with pytest.raises(ReoxError, match=complaint):
        patched(patch)


LINES = st.lists(st.sampled_from(["a\n", "b\n", "\n", "-- x\n", "++ y\n", "@@\n"]), max_size=25)
TEXTS = st.tuples(LINES, st.sampled_from(["", "end"])).map(
    lambda parts: ("".join(parts[0]) + parts[1]).encode()
)


@given(TEXTS, TEXTS)
def test_any_diff_applies(old, new):
    assume(old != new)
    assert patched(unified_diff("src/lib.rs", old, new).encode(), old) == {LIB: new}
