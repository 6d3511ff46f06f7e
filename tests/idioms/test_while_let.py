APPLIES = [
    (
        "fn f(mut v: Vec<u8>) { loop { let Some(x) = v.pop() else { break }; show(x); } }",
        "fn f(mut v: Vec<u8>) { while let Some(x) = v.pop() { show(x); } }",
    ),
    (
        "fn f(m: &Mutex<Vec<u8>>) { 'a: loop { if let Some(x) = m.lock().unwrap().pop() { if x > 1 { break 'a; } } else { break; } } }",
        "fn f(m: &Mutex<Vec<u8>>) { 'a: while let Some(x) = m.lock().unwrap().pop() { if x > 1 { break 'a; } } }",
    ),
    (
        """
        fn f(g: fn() -> Result<u8, ()>) {
            loop {
                match g() {
                    Err(_) => break,
                    Ok(x) => show(x),
                }
            }
        }
        """,
        """
        fn f(g: fn() -> Result<u8, ()>) {
            while let Ok(x) = g() {
                show(x);
            }
        }
        """,
    ),
]
LEAVES = {
    "the lock would be held for the round": "fn f(m: &Mutex<Vec<u8>>) { loop { let Some(x) = m.lock().unwrap().pop() else { break }; show(x); } }",
    "more follows the match": "fn f(mut v: Vec<u8>) { loop { match v.pop() { Some(x) => show(x), None => break } show(1); } }",
    "a guard": "fn f(mut v: Vec<u8>) { loop { match v.pop() { Some(x) if x > 1 => show(x), _ => break } } }",
    "the first arm takes some of the second": "fn f(mut v: Vec<u8>) { loop { match v.pop() { Some(0) => break, x => show(x) } } }",
    "a break with a value": "fn f(mut v: Vec<u8>) { loop { let Some(x) = v.pop() else { break }; break show(x); } }",
    "a jump in the subject": "fn f() { loop { match Some(if next() > 1 { continue } else { 1 }) { Some(x) => show(x), _ => break } } }",
    "an outer loop's break": "fn f(mut v: Vec<u8>) { 'a: loop { show(1); loop { let Some(x) = v.pop() else { break 'a }; show(x); } } }",
    "an item that the subject names": "fn f() { loop { let Some(x) = g() else { break }; show(x); fn g() -> Option<u8> { None } } }",
    "a value that is thrown away": "fn f(mut v: Vec<u8>) { loop { match v.pop() { Some(x) => { x + 1 } None => break }; } }",
}
