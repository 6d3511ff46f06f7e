import pytest

from tests.idioms.checking import findings

RULE = "c-heap"
APPLIES = []
FINDS = [
    'extern "C" { fn malloc(_: usize) -> *mut std::ffi::c_void; } unsafe fn f() -> *mut Bag { malloc(64) as *mut Bag }'
]
LEAVES = {
    "an allocator that passes it on": 'extern "C" { fn malloc(_: usize) -> *mut std::ffi::c_void; } unsafe fn f(n: usize) -> *mut std::ffi::c_void { malloc(n) }',
    "a local function": "fn f(malloc: fn() -> *mut u8) -> *mut u16 { malloc() as *mut u16 }",
}


@pytest.mark.parametrize("code", FINDS)
def test_is_reported_without_a_fix(code):
    [finding] = findings(code, RULE)
    assert finding.declined
    assert not finding.edits


@pytest.mark.parametrize("why", LEAVES)
def test_does_not_apply(why):
    assert not findings(LEAVES[why], RULE)
