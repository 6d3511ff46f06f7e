APPLIES = [
    (
        """
        fn f(word: &str) {
            if word == "a" {
                // Why.
                show(1);
            } else if matches!(word, "b" | "c" | "d") {
                return;
            } else if "e" == word {
                show(3)
            }
            show(4);
        }
        """,
        """
        fn f(word: &str) {
            match word {
                "a" => {
                    // Why.
                    show(1);
                }
                "b" | "c" | "d" => {
                    return;
                }
                "e" => show(3),
                _ => {}
            }
            show(4);
        }
        """,
    ),
]
LEAVES = {
    "a call": "fn f() { if next() == 1 { show(0); } else if next() == 2 { show(1); } else if next() == 3 { show(2); } }",
    "a name": "fn f(a: u8, b: u8) { if a == 1 { show(0); } else if a == b { show(1); } else if a == 3 { show(2); } }",
    "two subjects": "fn f(a: u8, b: u8) { if a == 1 { show(0); } else if b == 2 { show(1); } else if a == 3 { show(2); } }",
    "a value twice": "fn f(a: u8) { if a == 97 { show(0); } else if a == b'a' { show(1); } else if a == 3 { show(2); } }",
    "another test": "fn f(a: u8) { if a == 1 { show(0); } else if a == 2 { show(1); } else if a == 3 { show(2); } else if a > 4 { show(3); } }",
    "a guard": "fn f(a: u8) { if a == 1 { show(0); } else if matches!(a, 2 if next() > 1) { show(1); } else if a == 3 { show(2); } }",
    "a String": 'fn f(a: String) { if a == "a" { show(0); } else if a == "b" { show(1); } else if a == "c" { show(2); } }',
    "too short": "fn f(a: u8) { if a == 1 { show(0); } else if a == 2 { show(1); } }",
}
