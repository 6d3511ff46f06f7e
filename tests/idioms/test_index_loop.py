APPLIES = [
    (
        "fn f(bytes: &[u8]) { for i in 0..bytes.len() { show(bytes[i] + 1); } }",
        "fn f(bytes: &[u8]) { for &byte in bytes { show(byte + 1); } }",
    ),
    (
        "fn f(entries: Vec<String>) { for i in 0..entries.len() { show((i, &entries[i], entries[i].len())); } }",
        "fn f(entries: Vec<String>) { for (i, entry) in entries.iter().enumerate() { show((i, entry, entry.len())); } }",
    ),
    (
        "fn f(v: &mut [u32]) { for i in 0..v.len() { v[i] = 8/v[i]; } }",
        "fn f(v: &mut [u32]) { for value in v.iter_mut() { *value = 8/ *value; } }",
    ),
    (
        "fn f(b: &mut Bag) { for i in 0..b.items.len() { b.size += b.items[i] as usize; } }",
        "fn f(b: &mut Bag) { for &item in &b.items { b.size += item as usize; } }",
    ),
    (
        "fn f(mut bags: Vec<Bag>) { for i in 0..bags.len() { bags[i].grow(); } }",
        "fn f(mut bags: Vec<Bag>) { for bag in &mut bags { bag.grow(); } }",
    ),
    (
        'fn f(types: &[u32], value: u8) { for i in 0..types.len() { println!("{value} {i} {}", types[i]); } }',
        'fn f(types: &[u32], value: u8) { for (i, &item) in types.iter().enumerate() { println!("{value} {i} {}", item); } }',
    ),
    (
        """
        fn f(v: &[String]) {
            for i in 0..v.len() {
                let word = &v[i];
                show(word);
            }
        }
        """,
        """
        fn f(v: &[String]) {
            for word in v {
                show(word);
            }
        }
        """,
    ),
    (
        "fn f(s: &str) { let raw = s.as_bytes(); for i in 0..s.len() { show(raw[i]); } }",
        "fn f(s: &str) { let raw = s.as_bytes(); for &byte in raw { show(byte); } }",
    ),
    (
        "fn f(v: &[u8]) { let n = v.len(); show(n); for i in 0..n { show(v[i]); } }",
        "fn f(v: &[u8]) { let n = v.len(); show(n); for &byte in v { show(byte); } }",
    ),
    (
        "fn f() { let mut v = [0u8; 4]; for i in 0..4 { v[i] += 1; } show(v); }",
        "fn f() { let mut v = [0u8; 4]; for byte in &mut v { *byte += 1; } show(v); }",
    ),
]
LEAVES = {
    "it has grown since it was measured": "fn f(v: &mut Vec<u8>) { let n = v.len(); v.push(n as u8); for i in 0..n { show(v[i]); } }",
    "another of that name was measured": "fn f(v: &[u8]) { let n = v.len(); let v = &v[..n / 2]; for i in 0..n { show(v[i]); } }",
    "a part of an array": "fn f(v: [u8; 4]) { for i in 0..3 { show(v[i]); } }",
    "an array that is made in the loop": "fn f() { for i in 0..2 { let v = [1u8; 2]; show(v[i]); } }",
    "a second collection": "fn f(a: &[u8], b: &[u8]) { for i in 0..a.len() { show(a[i] + b[i]); } }",
    "a neighbour": "fn f(v: &[u8]) { for i in 0..v.len() - 1 { show(v[i] + v[i + 1]); } }",
    "another start": "fn f(v: &[u8]) { for i in 1..v.len() { show(v[i]); } }",
    "an inclusive range": "fn f(v: &[u8]) { for i in 0..=v.len() { show(v[i]); } }",
    "a user's collection": "fn f(r: &Ring) { for i in 0..r.len() { show(r[i]); } }",
    "a user's Vec": "type Vec = Ring; fn f(r: &Vec) { for i in 0..r.len() { show(r[i]); } }",
    "the slice moves on": "fn f(mut v: &[u8]) { for i in 0..v.len() { show(v[i]); v = &v[1..]; } }",
    "the index is shadowed": "fn f(v: &[u8]) { for i in 0..v.len() { let i = i / 2; show(v[i]); } }",
    "the collection is shadowed": "fn f(v: &[u8]) { for i in 0..v.len() { let v = [1]; show(v[i]); } }",
    "a macro may shadow the index": "macro_rules! zero { ($i:ident) => { let $i = 0; } } fn f(v: &[u8]) { for i in 0..v.len() { zero!(i); show(v[i]); } }",
    "a declaration that may be left out": "fn f(v: &Ring) { #[cfg(any())] let v = vec![1]; for i in 0..v.len() { show(v[i]); } }",
    "the owner is changed": "fn f(b: &mut Bag) { for i in 0..b.items.len() { show(b.items[i]); b.grow(); } }",
    "a macro quotes it": "fn f(v: &[u8]) { for i in 0..v.len() { assert!(v[i] > 0); } }",
    "clone would copy the reference": "fn f<T: Clone>(v: &[T]) { for i in 0..v.len() { show(v[i].clone()); } }",
    "into_iter would borrow": "fn f(v: &[[u8; 2]]) { for i in 0..v.len() { show(v[i].into_iter()); } }",
    "a pointer can change it": "unsafe fn f(mut v: [u8; 2]) { let p = v.as_mut_ptr(); for i in 0..v.len() { *p = 1; show(v[i]); } }",
    "bytes of another string": "fn f(s: &str, t: &str) { let raw = s.as_bytes(); let s = t; for i in 0..s.len() { show(raw[i]); } }",
    "a method changes a scalar element": "fn f(v: &mut [u8]) { for i in 0..v.len() { v[i].make_ascii_uppercase(); } }",
    "a method advances an element": "use std::io::Read; fn f(v: &mut [&[u8]]) { for i in 0..v.len() { v[i].read_exact(&mut [0]).unwrap(); } }",
    "a method changes a part of an element": "fn f(mut v: Vec<(char, u8)>) { for i in 0..v.len() { v[i].0.make_ascii_uppercase(); } }",
    "an address is printed": 'fn f(v: &[Box<u8>]) { for i in 0..v.len() { println!("{:#p}", v[i]); } }',
}
