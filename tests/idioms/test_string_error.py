APPLIES = []
FINDS = [
    'fn f(a: u8) -> Result<(), String> { if a > 1 { return Err(format!("{}", a)); } Err("b".into()) }',
]
LEAVES = {
    "public": 'pub fn f(a: bool) -> Result<(), &\'static str> { if a { return Err("a"); } Err("b") }',
    "one message": 'fn f() -> Result<(), &\'static str> { Err("a") }',
}
