from tests.idioms.checking import findings

RULE = "manual-swap"
APPLIES = [
    (
        "fn f(mut a: u8, mut b: u8) { let t = a; a = b; b = t; show((a, b)); }",
        "fn f(mut a: u8, mut b: u8) { std::mem::swap(&mut a, &mut b); show((a, b)); }",
    ),
    (
        "fn f(b: &mut Bag, i: usize) { let t: u32 = b.items[i]; b.items[i] = b.items[i - 1]; b.items[i - 1] = t; }",
        "fn f(b: &mut Bag, i: usize) { b.items.swap(i, i - 1); }",
    ),
    (
        "struct At { x: u8, y: u8 } fn f(p: &mut At) { let t = p.x; p.x = p.y; p.y = t; }",
        "struct At { x: u8, y: u8 } fn f(p: &mut At) { std::mem::swap(&mut p.x, &mut p.y); }",
    ),
]
LEAVES = {
    "the spare is read again": "fn f(mut a: u8, mut b: u8) { let t = a; a = b; b = t; show((a, b, t)); }",
    "an index that is swapped": "fn f(v: &mut [usize], mut i: usize) { let t = i; i = v[i]; v[i] = t; }",
    "an index that reads an element": "fn f(v: &mut [usize]) { let t = v[0]; v[0] = v[v[0]]; v[v[0]] = t; }",
    "an index with a side effect": "fn f(v: &mut [u8]) { let t = v[0]; v[0] = v[next() as usize]; v[next() as usize] = t; }",
    "a rotation": "fn f(mut a: u8, mut b: u8, mut c: u8) { let t = a; a = b; c = t; b = 0; show((a, b, c)); }",
    "raw pointers": "unsafe fn f(a: *mut u8, b: *mut u8) { let t = *a; *a = *b; *b = t; }",
}


def test_a_swap_through_raw_pointers_is_reported():
    [finding] = findings(LEAVES["raw pointers"], RULE)
    assert "unsafe" in finding.declined
