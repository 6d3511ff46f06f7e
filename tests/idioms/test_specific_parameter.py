APPLIES = [
    ("fn f<'a>(s: &'a String) -> &'a str { s.trim() }", "fn f<'a>(s: &'a str) -> &'a str { s.trim() }"),
    ("fn f(v: &mut Vec<u8>) { v[0] = 1; v.swap(0, 1); }", "fn f(v: &mut [u8]) { v[0] = 1; v.swap(0, 1); }"),
    ("fn f(v: &mut Vec<u8>) -> u8 { v[v.len() - 1] }", "fn f(v: &[u8]) -> u8 { v[v.len() - 1] }"),
    ("fn f(v: &mut [u8]) -> u8 { v[0] }", "fn f(v: &[u8]) -> u8 { v[0] }"),
    (
        'fn f(v: &Vec<String>) { for x in v { println!("{} {}", x, v[0]); } }',
        'fn f(v: &[String]) { for x in v { println!("{} {}", x, v[0]); } }',
    ),
]
LEAVES = {
    "public": "pub fn f(v: &Vec<u8>) -> u8 { v[0] }",
    "a trait's": "trait T { fn f(v: &Vec<u8>) -> u8 { v[0] } } impl T for u8 { fn f(v: &Vec<u8>) -> u8 { v[1] } }",
    "a clone would copy the reference": "fn f(v: &Vec<u8>) { show(v.clone()); }",
    "its capacity": "fn f(v: &Vec<u8>) -> usize { v.capacity() }",
    "it grows": "fn f(v: &mut Vec<u8>) { v.push(v[0]); }",
    "handed on, perhaps to another impl": "fn f(v: &Vec<u8>) { show(v); }",
    "its address": 'fn f(v: &Vec<u8>) { println!("{:p}", v); }',
    "used as a value": "fn f(v: &Vec<u8>) -> u8 { v[0] } fn g(all: &[Vec<u8>]) { show(all.iter().map(f)); }",
    "an alias": "type Row = Vec<u8>; fn f(v: &Row) -> u8 { v[0] }",
    "a part is lent on": "fn f(v: &mut [u8]) { v[1..].reverse(); }",
    "an element is bound by reference": "fn f(v: &mut [u8]) { let ref mut x = v[0]; *x = 1; }",
}
