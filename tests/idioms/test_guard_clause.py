from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "guard-clause"
APPLIES = [
    (
        """
        fn f(o: Option<u8>) -> Result<u8, String> {
            if let Some(x) = o {
                // First.
                if x > 1 {
                    show("a
                b");
                }

                Ok(x) // Last.
            } else {
                return Err(format!("no {}", 1));
            }
        }
        """,
        """
        fn f(o: Option<u8>) -> Result<u8, String> {
            let Some(x) = o else {
                return Err(format!("no {}", 1));
            };
            // First.
            if x > 1 {
                show("a
                b");
            }

            Ok(x) // Last.
        }
        """,
    ),
]
LEAVES = {
    "a lock is held for the branch": """
        fn f(m: &Mutex<Option<u8>>) -> Option<u8> {
            if let Some(x) = *m.lock().unwrap() {
                show(1);
                show(2);
                show(3);
                Some(x)
            } else {
                None
            }
        }
        """,
    "the pattern leaves a guard behind": """
        fn f(g: fn() -> Option<(u8, Guard)>) -> Option<u8> {
            if let Some((x, _)) = g() {
                show(1);
                show(2);
                show(3);
                Some(x)
            } else {
                None
            }
        }
        """,
    "the error is dropped later": """
        fn f(g: fn() -> Result<u8, Guard>) -> Option<u8> {
            if let Ok(x) = g() {
                show(1);
                show(2);
                show(3);
                Some(x)
            } else {
                None
            }
        }
        """,
    "the last expression holds a lock": """
        fn f(o: Option<u8>, m: Mutex<u8>) -> Option<u8> {
            if let Some(x) = o {
                show(1);
                show(2);
                show(3);
                Some(x + *m.lock().unwrap())
            } else {
                None
            }
        }
        """,
    "an item would capture a name": """
        fn f() -> Option<u8> {
            if let Some(x) = Some(next()) {
                fn next() -> u32 { 2 }
                show(2);
                show(3);
                Some(x as u8)
            } else {
                None
            }
        }
        """,
    "alternatives need brackets": """
        fn f(r: Result<u8, u8>) -> Option<u8> {
            if let Ok(x) | Err(x @ 1) = r {
                show(1);
                show(2);
                show(3);
                Some(x)
            } else {
                None
            }
        }
        """,
    "the other branch is no failure": """
        fn f(o: Option<u8>) -> Option<u8> {
            if let Some(x) = o {
                show(1);
                show(2);
                show(3);
                Some(x)
            } else {
                Some(0)
            }
        }
        """,
    "a comment on the failure": """
        fn f(o: Option<u8>) -> Option<u8> {
            if let Some(x) = o {
                show(1);
                show(2);
                show(3);
                Some(x)
            } else {
                None // Unset.
            }
        }
        """,
    "a short branch": "fn f(o: Option<u8>) -> Option<u8> { if let Some(x) = o { show(x); Some(x) } else { None } }",
    "not the end of the function": """
        fn f(o: Option<u8>) -> Option<u8> {
            if let Some(x) = o {
                show(1);
                show(2);
                show(3);
                Some(x + 1)
            } else {
                None
            };
            Some(1)
        }
        """,
}


def test_an_older_rust_gets_nothing():
    check(RULE, APPLIES[0][0], dialect=Dialect(2018, (1, 64)))
