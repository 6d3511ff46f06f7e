from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "push-loop"
APPLIES = [
    (
        "fn f(v: &[u32]) -> Vec<u32> { let mut r = Vec::with_capacity(v.len()); for x in v { r.push(x * 2); } return r; }",
        "fn f(v: &[u32]) -> Vec<u32> { v.iter().map(|x| x * 2).collect() }",
    ),
    (
        "fn f(n: usize) { let mut r = Vec::<u8>::new(); for _ in 0..n { r.push(0); } r[0] = 1; }",
        "fn f(n: usize) { let mut r: Vec<u8> = vec![0; n]; r[0] = 1; }",
    ),
    (
        "fn f(n: u8) { let mut r = vec![]; for _ in 0..n { r.push(next()); } show(r.len()); }",
        "fn f(n: u8) { let r: Vec<_> = (0..n).map(|_| next()).collect(); show(r.len()); }",
    ),
    (
        "fn f(s: &str) { let mut r = Vec::with_capacity(64); for c in s.chars() { r.push(c); } show(r); }",
        "fn f(s: &str) { let mut r = Vec::with_capacity(64); r.extend(s.chars()); show(r); }",
    ),
    (
        "fn f(v: &[u8], r: &mut Vec<u8>) { for &x in v { r.push(x) } }",
        "fn f(v: &[u8], r: &mut Vec<u8>) { r.extend_from_slice(v); }",
    ),
    (
        "fn f(r: &mut Vec<u8>) { for i in 0..9 { if i > 2 { r.push(i * i); } } }",
        "fn f(r: &mut Vec<u8>) { r.extend((0..9).filter(|&i| i > 2).map(|i| i * i)); }",
    ),
    (
        "fn f(b: &mut Bag) { for x in &b.items { b.out.push(x + 1); } }",
        "fn f(b: &mut Bag) { b.out.extend(b.items.iter().map(|x| x + 1)); }",
    ),
    (
        "fn f(r: &mut Vec<u8>, n: usize) { for _ in 0..n { r.push(b' '); } }",
        "fn f(r: &mut Vec<u8>, n: usize) { r.extend(std::iter::repeat_n(b' ', n)); }",
    ),
    (
        """
        fn f(measured_distances: &[u64], correction_factor: u64) {
            let mut corrected_distances = Vec::new();
            for distance in measured_distances {
                corrected_distances.push(distance * correction_factor);
            }
            show(corrected_distances);
        }
        """,
        """
        fn f(measured_distances: &[u64], correction_factor: u64) {
            let corrected_distances: Vec<_> = measured_distances
                .iter()
                .map(|distance| distance * correction_factor)
                .collect();
            show(corrected_distances);
        }
        """,
    ),
    (
        "fn f(v: Vec<(Guard, Guard)>, r: &mut Vec<u8>) { for (_a, _b) in v { r.push(1); } }",
        "fn f(v: Vec<(Guard, Guard)>, r: &mut Vec<u8>) { r.extend(v.into_iter().map(|(_a, _b)| 1)); }",
    ),
    (
        "fn f(v: Vec<(Bag, Guard)>, r: &mut Vec<usize>) { for (b, _g) in v { r.push(b.size); } }",
        "fn f(v: Vec<(Bag, Guard)>, r: &mut Vec<usize>) { r.extend(v.into_iter().map(|(b, _g)| b.size)); }",
    ),
    (
        "fn f(n: u8) -> Vec<impl Copy> { let mut r: Vec<u64> = vec![]; for i in 0..n { r.push(1 << i); } r }",
        "fn f(n: u8) -> Vec<impl Copy> { let r: Vec<u64> = (0..n).map(|i| 1 << i).collect(); r }",
    ),
    (
        "fn f<T: Copy>(v: &[T], r: &mut Vec<T>) { for &x in v { r.push(x) } }",
        "fn f<T: Copy>(v: &[T], r: &mut Vec<T>) { r.extend(v.iter().copied()); }",
    ),
]
LEAVES = {
    "it reads the target": "fn f(r: &mut Vec<usize>) { for _ in 0..3 { r.push(r.len()); } }",
    "a format string reads the target": 'fn f(r: &mut Vec<String>) { for _ in 0..3 { r.push(format!("{r:?}")); } }',
    "the bound reads the target": "fn f(r: &mut Vec<u8>) { for _ in r.len()..3 { r.push(0); } }",
    "a question mark": "fn f(v: &[Option<u8>], r: &mut Vec<u8>) -> Option<()> { for x in v { r.push((*x)?); } None }",
    "a question mark in a macro": 'fn f(v: &[Option<u8>], r: &mut Vec<String>) -> Option<()> { for x in v { r.push(format!("{}", (*x)?)); } None }',
    "an await": "async fn f(r: &mut Vec<u8>) { for i in 0..3 { r.push(async { i }.await); } }",
    "a hidden jump": "fn f(r: &mut Vec<()>) { for i in 0..3 { r.push(skip_if!(i > 1)); } }",
    "a user's push": "fn f(r: &mut Ring) { for i in 0..3 { r.push(i); } }",
    "a user's iter": "fn f(ring: &Ring, r: &mut Vec<u32>) { for x in ring.iter() { r.push(x + 1); } }",
    "the capacity is read": "fn f() -> usize { let mut r = Vec::new(); for i in 0..3 { r.push(i); } r.capacity() }",
    "two statements": "fn f(r: &mut Vec<u8>) { for i in 0..3 { r.push(i); show(i); } }",
    "an attribute on the loop": "fn f(r: &mut Vec<u8>) { #[cfg(unix)] for i in 0..3 { r.push(i); } }",
    "an attribute on the push": "fn f(r: &mut Vec<u8>) { for i in 0..3 { #[cfg(unix)] r.push(i); } }",
    "a comment": "fn f(r: &mut Vec<u8>) { for i in 0..3 { /* why */ r.push(i); } }",
}


def test_an_old_crate_without_std_gets_what_it_has():
    check(
        RULE,
        "fn f(r: &mut Vec<u8>) { for _ in 0..4 { r.push(0); } }",
        "fn f(r: &mut Vec<u8>) { r.extend(::core::iter::repeat(0).take(4)); }",
        dialect=Dialect(2015, (1, 40)),
        elsewhere="#![no_std] use alloc::vec::Vec;",
    )
