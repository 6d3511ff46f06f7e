APPLIES = []
FINDS = ["type K = c_uint; const A: K = 1; const B: K = 3; const C: K = 2 as K;"]
LEAVES = {
    "flags": "type K = c_uint; const A: K = 1; const B: K = 2; const C: K = 4;",
    "too few": "type K = c_uint; const A: K = 0; const B: K = 1;",
}
