from pathlib import Path

import pytest

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.respelling import only_respells

PATH = Path("/crate/lib.rs")


@pytest.mark.parametrize(
    ("frame", "old", "new", "is_same"),
    [
        ("#[cfg(windows)] fn f() { P { @, y } }", "x: x", "x", True),
        ("fn f() { P { @x } }", "x: ", "", True),
        ("fn f() { match n { 1@5 => {} } }", "...", "..=", True),
        ("trait T { fn f(@); }", "&mut u8", "_: &mut u8", True),
        ("trait T { fn f(@u8) {} }", "", "_: ", True),
        ("trait T { fn f(@); }", "&mut u8", "_: &u8", False),
        ("trait T { fn f(@u8); }", "_: ", "", False),
        ("trait T { fn f(@u8) {} }", "x: ", "_: ", False),
        ("fn f() { match n { 1@5 => {} } }", "...", "..", False),
        ("fn f() { match n { @ => {} } }", "1...5", "1..=6", False),
        ("fn f() { P { @ } }", "x: y", "y", False),
        ("fn f() { P { @ } }", "x: y", "x", False),
        ("fn f() { P { @ } }", "x: x", "y: y", False),
        ("fn f() { P { @ } }", "x: x, y: y", "y, x", False),
        ("fn f() { P { @x.y } }", "x: ", "", False),
        ("fn f() { P { @ } }", "x: x.y", "x", False),
        ("fn f() { P { @ } }", "#[cfg(a)] x: x", "x", False),
        ("fn f() { g(|@u8| u8) }", "", "_: ", False),
        ("fn f() { P { // why@x,\n ..d } }", "\n x: ", "", False),
        ("fn f() { stringify!(P { @ }) }", "x: x", "x", False),
        ("fn f() { try!(P { @ }) }", "x: x", "x", False),
        ("#[traced] impl P { fn f() { P { @ } } }", "x: x", "x", False),
        ("#[doc::traced] fn f() { P { @ } }", "x: x", "x", False),
    ],
)
def test_only_what_the_language_defines_as_the_same_needs_no_evidence(frame, old, new, is_same):
    span = Span(frame.index("@"), frame.index("@") + len(old))
    files = (FileEdits(PATH, (Edit(span.start, span.end, new.encode()),)),)
    rewrite = Rewrite(Proposer.PATCH, "", "", PATH, span, files)
    base = Snapshot(PATH.parent, {}, {}).with_texts({PATH: frame.replace("@", old).encode()})
    assert only_respells(Trial(base, [rewrite]), rewrite) == is_same
