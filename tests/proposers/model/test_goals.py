from reox_lsp._domain.edits import Span
from reox_lsp._domain.findings import Region
from reox_lsp._proposers.model.goals import candidates, collide, stated
from tests.proposers.model.viewing import everywhere, view

LIB = """
    pub fn plain(n: u32) -> u32 { if n > 1 { n } else { 1 } }
    pub fn trivial() -> u32 { 1 }
    pub fn entry(data: &mut [i32]) { unsafe { outer(data.as_mut_ptr()) } }
    unsafe fn outer(p: *mut i32) { inner(p); *p += COUNT; }
    unsafe fn inner(p: *mut i32) { *p = 1; }
    static mut COUNT: i32 = 0;
    fn check(n: i32) -> i32 { if n < 0 { return -(1 as i32); } 0 }
    pub fn public_check(n: i32) -> i32 { if n < 0 { return -1; } 0 }
    fn jump() { let mut current_block = 1; match current_block { 1 => {} _ => {} } }
    const KIND_A: u8 = 0;
    const KIND_B: u8 = 1;
    const KIND_C: u8 = 2;
    const WIDTH: u32 = 1;
    const DEPTH: u32 = 2;
    const HEIGHT: u32 = 3;
    fn linted() {}
    #[test]
    fn test() { unsafe { if true {} } }
"""


def listed(goals):
    return [(str(goal.kind), *(key for _, key in goal.items)) for goal in goals]


def test_unsafe_code_comes_first_and_callees_before_callers(bench):
    seen = view(bench, LIB)
    start = bench.read().index("fn linted")
    goals = candidates(seen, everywhere(seen), {bench.root / "src/lib.rs": [(Span(start, start + 2), "odd")]})
    assert listed(goals) == [
        ("static-mut", "COUNT"),
        ("remove-unsafe", "inner"),
        ("remove-unsafe", "outer"),
        ("remove-unsafe", "entry"),
        ("goto-emulation", "jump"),
        ("status-code", "check"),
        ("constants-to-enum", "KIND_A", "KIND_B", "KIND_C"),
        ("leftover-findings", "linted"),
        ("idiomize", "plain"),
        ("idiomize", "public_check"),
    ]
    assert goals[7].notes == ("odd",)
    assert collide(seen, goals[1], goals[2])
    assert collide(seen, goals[2], goals[0])
    assert not collide(seen, goals[1], goals[4])


def test_a_selection_is_taken_at_its_word_and_a_finding_is_the_rules(bench):
    seen, path = view(bench, LIB), bench.root / "src/lib.rs"
    span = Span(bench.read().index("trivial"), bench.read().index("trivial") + 1)
    assert listed(candidates(seen, [Region(path, span)], {})) == [("idiomize", "trivial")]
    assert candidates(seen, [Region(path, span, "index-loop")], {}) == []


def test_a_stated_goal_is_about_the_items_that_it_names(bench):
    seen = view(bench, LIB)
    assert listed([stated(seen, everywhere(seen), "inline `inner` in outer")]) == [
        ("stated-goal", "outer", "inner")
    ]
    assert len(stated(seen, everywhere(seen), "tidy up").items) == 16
