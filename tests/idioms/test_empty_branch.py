APPLIES = [
    ("fn f(a: f32) { if a < 1.0 {} else { show(1); } }", "fn f(a: f32) { if !(a < 1.0) { show(1); } }"),
    ("fn f(a: bool) { if !a {} else { show(1); } }", "fn f(a: bool) { if a { show(1); } }"),
]
LEAVES = {
    "a comment": "fn f(a: bool) { if a { /* fine */ } else { show(1); } }",
    "a pattern": "fn f(o: Option<u8>) { if let Some(_) = o {} else { show(1); } }",
    "a listed case": "fn f(a: u8) { if a == 0 { show(0); } else if a == 1 {} else { show(1); } }",
    "a statement that may be compiled": "fn f(a: bool) { if a { #[cfg(test)] show(0); } else { show(1); } }",
}
