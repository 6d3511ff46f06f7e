APPLIES = []
FINDS = [
    "fn f() { let mut current_block_7: u64; loop { current_block_7 = 12; match current_block_7 { 12 => break, _ => {} } } }"
]
LEAVES = {
    "a number that is computed": "fn f() { let mut current_block = 0; current_block = next(); match current_block { 1 => show(1), _ => {} } }",
    "never matched": "fn f() { let mut current_block = 0; current_block = 1; show(current_block); }",
}
