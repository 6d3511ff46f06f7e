"""How time grows on code of extreme shapes: each at a quarter of its size, and at all of it.

python benchmarks/extremes.py [scan] [fix]
"""

import os
import sys
import tempfile
from pathlib import Path

from batch import REOX, timed
from made_up import write_crate


def function(lines):
    steps = (
        f"    y = y.wrapping_mul({n}) ^ (x as u32);\n"
        if n % 10 == 0
        else f"    let v{n} = y ^ {n};\n"
        if n % 2
        else f"    y = y.wrapping_add(v{n - 1});\n"
        for n in range(lines)
    )
    return {"src/lib.rs": f"pub fn f(x: u32) -> u32 {{\n    let mut y = x;\n{''.join(steps)}    y\n}}\n"}


def chain(arms):
    tests = " else ".join(f"if x == {n} {{\n        (y as u32) ^ {n}\n    }}" for n in range(arms))
    return {"src/lib.rs": f"pub fn f(x: u32, y: u32) -> u32 {{\n    {tests} else {{\n        0\n    }}\n}}\n"}


def files(count):
    """One in 50 has something to rewrite."""
    groups = range(count // 100)
    texts = {"src/lib.rs": "".join(f"pub mod g{group};\n" for group in groups)}
    for group in groups:
        texts[f"src/g{group}/mod.rs"] = "".join(f"pub mod m{n};\n" for n in range(100))
        for n in range(100):
            factor = f"{n}{' as u8 as u32' * (n % 50 == 0)}"
            texts[f"src/g{group}/m{n}.rs"] = (
                f"pub fn f{group}_{n}(x: u32) -> u32 {{\n    x.wrapping_mul({factor})\n}}\n"
            )
    return texts


if __name__ == "__main__":
    for command in (each for each in ("scan", "fix") if each in sys.argv[1:] or not sys.argv[1:]):
        for shape, size in ((function, 50_000), (chain, 2_000), (files, 10_000)):
            with tempfile.TemporaryDirectory() as scratch:
                os.environ |= {"REOX_HOME": f"{scratch}/home", "XDG_CONFIG_HOME": f"{scratch}/config"}
                roots = [write_crate(Path(scratch, str(n)), [], shape(n)) for n in (size // 4, size)]
                small, large = (timed([REOX, command], root)[0] for root in roots)
            print(
                f"{command}, {shape.__name__} of {size:,}: {large:.1f} s, {large / small:.1f} times a quarter"
            )
