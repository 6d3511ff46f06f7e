"""The one helper through which the rules are tested.

Each rule's module lists `APPLIES` (before, after), `LEAVES`, and in `FINDS` what it reports without a fix.
test_every_fix.py runs them: `-k min-max` picks one rule's. It also compiles the snippets beside `PRELUDE`, so
that no rule is let off by a typing slip.
"""

from textwrap import dedent

from reox_lsp._domain.crates import Dialect
from reox_lsp._domain.edits import apply_edits, hull
from reox_lsp._idioms.finder import find
from reox_lsp._semantics.crate_facts import crate_facts
from reox_lsp._syntax.source import Source

PRELUDE = """
#[allow(unused_imports)] use std::{os::raw::{c_char, c_int, c_uint, c_ulong}, sync::Mutex};
fn show<T>(_: T) {}
fn next() -> u32 { 1 }
#[allow(unused_macros)] macro_rules! skip_if { ($c:expr) => { if $c { continue } } }
struct Bag { items: Vec<u32>, out: Vec<u32>, size: usize }
impl Bag { fn grow(&mut self) { self.size += 1; } fn peek(&self) -> usize { self.size } }
struct Guard;
impl Drop for Guard { fn drop(&mut self) {} }
struct Ring(Vec<u32>);
impl Ring { fn len(&self) -> usize { 1 } fn push(&mut self, _: u32) {} fn iter(&self) -> Option<u32> { None } }
impl std::ops::Index<usize> for Ring { type Output = u32; fn index(&self, _: usize) -> &u32 { &0 } }
"""
DEFAULT = Dialect()


def check(rule, before, after=None, *, dialect=DEFAULT, elsewhere=""):
    """With no `after`, the rule must leave `before` alone. `elsewhere` is another file of the crate."""
    fixed = settle(tidy(before), rule, dialect=dialect, elsewhere=elsewhere)
    assert fixed == tidy(before if after is None else after), fixed


def findings(text, rule=None, *, dialect=DEFAULT, elsewhere=""):
    facts = crate_facts([text.encode(), PRELUDE.encode(), elsewhere.encode()], dialect)
    return [finding for finding in find(Source(text.encode()), facts) if rule in (None, finding.rule)]


def settle(text, rule=None, **crate):
    """Applies fixes as the engine does: those with disjoint extents together, until none is left."""
    for _ in range(10):
        taken, edits = [], []
        for finding in findings(text, rule, **crate):
            extent = hull([finding.span, *(edit.span for edit in finding.edits)])
            if finding.edits and not any(extent.overlaps(other) for other in taken):
                taken.append(extent)
                edits += finding.edits
        if not edits:
            return text
        text = apply_edits(text.encode(), edits).decode()
    raise AssertionError(f"fixing does not settle:\n{text}")


def tidy(snippet):
    return dedent(snippet).strip("\n") + "\n"
