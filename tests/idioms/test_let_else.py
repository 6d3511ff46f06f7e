from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "let-else"
APPLIES = [
    (
        """
        fn f(r: Result<u8, ()>) {
            let n = match r {
                Err(_) => {
                    // nothing to do
                    println!("no
                    number");
                    return;
                }
                Ok(value) => value,
            };
            show(n);
        }
        """,
        """
        fn f(r: Result<u8, ()>) {
            let Ok(n) = r else {
                // nothing to do
                println!("no
                    number");
                return;
            };
            show(n);
        }
        """,
    ),
    (
        "fn f(o: Option<u8>) { loop { let mut n = if let Some(x) = o { x } else { break }; n += 1; show(n); } }",
        "fn f(o: Option<u8>) { loop { let Some(mut n) = o else { break }; n += 1; show(n); } }",
    ),
    (
        "enum E { A { w: u8 }, B } fn f(e: &E) { let n = match e { E::A { w } => w, _ => { panic!() } }; show(n); }",
        "enum E { A { w: u8 }, B } fn f(e: &E) { let E::A { w: n } = e else { panic!() }; show(n); }",
    ),
]
LEAVES = {
    "the other arm binds": "fn f(r: Result<u8, u8>) -> u8 { let n = match r { Ok(n) => n, Err(e) => return e }; n }",
    "the other arm stays": "fn f(o: Option<u8>) -> u8 { let n = match o { Some(n) => n, None => 0 }; n }",
    "a guard": "fn f(o: Option<u8>) { let n = match o { Some(n) if n > 0 => n, _ => return }; }",
    "the first arm takes a part": "fn f(o: Option<u8>) { let n = match o { Some(0) => return, Some(n) => n, None => return }; }",
    "the first arm overlaps": "fn f(o: (u8, u8)) { let n = match o { (0, _) => return, (n, _) => n }; }",
    "mut would bind a copy": "fn f(o: &Option<u8>) { let mut n = match o { Some(n) => n, None => return }; n = &1; }",
    "the type coerces": "fn f(o: Option<&String>) { let s: &str = match o { Some(s) => s, None => return }; }",
    "a lock guard": "fn f(m: &Mutex<Vec<u8>>) { let n = match m.lock().unwrap().pop() { Some(n) => n, None => { show(1); return } }; }",
    "a panic would poison the lock": "fn f(m: &Mutex<Vec<u8>>) { let n = match m.lock().unwrap().pop() { Some(n) => n, None => panic!() }; }",
    "the error holds a guard": "fn f(m: &Mutex<u8>) { let g = match m.lock() { Ok(g) => g, Err(_) => { show(1); return } }; }",
    "a comment": "fn f(o: Option<u8>) { let n = match o { /* why */ Some(n) => n, None => return }; }",
    "an attribute": "fn f(o: Option<u8>) { let n = match o { Some(n) => n, #[cfg(all())] None => return }; }",
    "a unit struct with a destructor": "fn look<T>(_: &T) -> Option<u8> { None } fn f() { let n = match look(&Guard) { Some(n) => n, None => { show(1); return } }; }",
    "a constant with a destructor": "fn look<T>(_: &T) -> Option<u8> { None } const G: Guard = Guard; fn f() { let n = match look(&G) { Some(n) => n, None => { show(1); return } }; }",
    "a variant with a destructor": "fn look<T>(_: &T) -> Option<u8> { None } enum E { Idle } impl Drop for E { fn drop(&mut self) {} } fn f() { let n = match look(&E::Idle) { Some(n) => n, None => { show(1); return } }; }",
    "a receiver with a destructor": "impl Guard { fn get(&self) -> Option<u8> { None } } fn f() { let n = match Guard.get() { Some(n) => n, None => { show(1); return } }; }",
    "a cast moves a box": "fn look<T>(_: &T) -> Option<u8> { None } fn f(b: Box<Guard>) { let n = match look(&(b as Box<dyn Send>)) { Some(n) => n, None => { show(1); return } }; }",
    "an iterator owns what is left": "fn f(v: Vec<Guard>) { let n = match v.into_iter().take(0).next() { Some(n) => n, None => { show(1); return } }; }",
    "a zipped collection is owned": "fn f(v: &[u8], g: [Guard; 1]) { let n = match v.iter().zip(g).next() { Some(n) => n, None => { show(1); return } }; }",
    "a constructor would extend a borrow": "enum P<T> { A(u8, T), B } fn f() { let n = match P::A(1, &Mutex::new(Guard)) { P::A(n, _) => n, _ => return }; }",
    "an array would extend a borrow": "fn f() { let n = match [(1, &Mutex::new(Guard))] { [(n @ 1, _)] => n, _ => return }; }",
}


def test_needs_rust_1_65():
    check(RULE, APPLIES[0][0], dialect=Dialect(2021, (1, 64)))
