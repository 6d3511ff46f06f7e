APPLIES = [
    (
        "fn f(o: Option<u32>) -> u32 { match o { None => 0, Some(n) => n } }",
        "fn f(o: Option<u32>) -> u32 { o.unwrap_or(0) }",
    ),
    (
        "fn f(o: Option<u32>) -> u32 { match o { Some(n) => n, None => next() } }",
        "fn f(o: Option<u32>) -> u32 { o.unwrap_or_else(|| next()) }",
    ),
    (
        "fn f(o: Option<u8>, e: &str) -> Result<u8, String> { match o { Some(n) => Ok(n), None => Err(e.into()) } }",
        "fn f(o: Option<u8>, e: &str) -> Result<u8, String> { o.ok_or_else(|| e.into()) }",
    ),
    (
        "fn f(v: &[u8]) -> Option<u8> { match v.first() { Some(n) => Some(n + 1), None => None } }",
        "fn f(v: &[u8]) -> Option<u8> { v.first().map(|n| n + 1) }",
    ),
    (
        "enum E { Idle } impl Drop for E { fn drop(&mut self) {} } impl E {\nfn f(o: Option<E>) -> E { match o { Some(x) => x, None => Self::Idle } } }",
        "enum E { Idle } impl Drop for E { fn drop(&mut self) {} } impl E {\nfn f(o: Option<E>) -> E { o.unwrap_or_else(|| Self::Idle) } }",
    ),
    (
        "enum E { Idle } impl Drop for E { fn drop(&mut self) {} } type A = E;\nfn f(o: Option<E>) -> E { match o { Some(x) => x, None => A::Idle } }",
        "enum E { Idle } impl Drop for E { fn drop(&mut self) {} } type A = E;\nfn f(o: Option<E>) -> E { o.unwrap_or_else(|| A::Idle) }",
    ),
    (
        "enum E { Idle } impl Drop for E { fn drop(&mut self) {} } use E::*;\nfn f(o: Option<E>) -> E { match o { Some(x) => x, None => Idle } }",
        "enum E { Idle } impl Drop for E { fn drop(&mut self) {} } use E::*;\nfn f(o: Option<E>) -> E { o.unwrap_or_else(|| Idle) }",
    ),
    (
        "enum E { Idle } impl Drop for E { fn drop(&mut self) {} } use E::Idle as Off;\nfn f(o: Option<E>) -> E { match o { Some(x) => x, None => Off } }",
        "enum E { Idle } impl Drop for E { fn drop(&mut self) {} } use E::Idle as Off;\nfn f(o: Option<E>) -> E { o.unwrap_or_else(|| Off) }",
    ),
    (
        "enum E { Idle } type A = E; impl Drop for A { fn drop(&mut self) {} }\nfn f(o: Option<E>) -> E { match o { Some(x) => x, None => E::Idle } }",
        "enum E { Idle } type A = E; impl Drop for A { fn drop(&mut self) {} }\nfn f(o: Option<E>) -> E { o.unwrap_or_else(|| E::Idle) }",
    ),
    (
        "enum E { Idle } macro_rules! noisy { ($t:ty) => { impl Drop for $t { fn drop(&mut self) {} } } } noisy!(E);\nfn f(o: Option<E>) -> E { match o { Some(x) => x, None => E::Idle } }",
        "enum E { Idle } macro_rules! noisy { ($t:ty) => { impl Drop for $t { fn drop(&mut self) {} } } } noisy!(E);\nfn f(o: Option<E>) -> E { o.unwrap_or_else(|| E::Idle) }",
    ),
    (
        "struct S(Guard); impl S { const EMPTY: S = S(Guard); }\nfn f(o: Option<S>) -> S { match o { Some(x) => x, None => S::EMPTY } }",
        "struct S(Guard); impl S { const EMPTY: S = S(Guard); }\nfn f(o: Option<S>) -> S { o.unwrap_or_else(|| S::EMPTY) }",
    ),
    (
        "struct S(Guard);\nfn f(o: Option<S>) -> S { match o { Some(x) => x, None => S(Guard) } }",
        "struct S(Guard);\nfn f(o: Option<S>) -> S { o.unwrap_or_else(|| S(Guard)) }",
    ),
    (
        "enum E { Idle } impl E {\nfn f(o: Option<E>) -> E { match o { Some(x) => x, None => Self::Idle } } }",
        "enum E { Idle } impl E {\nfn f(o: Option<E>) -> E { o.unwrap_or(Self::Idle) } }",
    ),
]
LEAVES = {
    "a reference to an option": "fn f(o: &Option<u8>) { show(match o { Some(n) => Ok(n), None => Err(()) }); }",
    "a return": "fn f(o: Option<u8>) -> u8 { 1 + match o { Some(n) => n, None => return 0 } }",
    "a question mark": "fn f(o: Option<u8>, p: Option<u8>) -> Option<u8> { match o { Some(n) => Some(n + p?), None => None } }",
    "an inner closure takes a variable": "fn f(o: Option<usize>, b: Bag) -> usize { match o { Some(n) => n, None => (move || b.peek())() } }",
    "a guard": "fn f(o: Option<u8>) -> u8 { match o { Some(n) if n > 1 => n, _ => 0 } }",
    "a constant function": "const fn f(o: Option<u8>) -> u8 { match o { Some(n) => n, None => 0 } }",
    "a closure would drop the fallback early": "fn f(o: Option<u8>, b: Bag) -> Result<u8, Bag> { match o { Some(n) => Ok(n), None => Err(b) } }",
}
