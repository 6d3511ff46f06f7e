"""Generated crates in which each function draws one rewrite, known to be good or bad."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

FUNCTIONS_IN_A_FILE = 50


@dataclass(frozen=True)
class Kind:
    """`#` stands for the function's number."""

    signature: str
    body: str
    rewritten: str
    check: str


GOOD = [
    Kind("(x: u32) -> u32", "x.wrapping_mul(# as u16 as u32)", "x.wrapping_mul(#)", "(1), #"),
    Kind("(x: u64) -> u64", "(x as u64).wrapping_add(#)", "x.wrapping_add(#)", "(0), #"),
    Kind(
        "(x: i32) -> i32",
        "let mut y = x ^ #;\n    y.wrapping_mul(y | 1)",
        "let y = x ^ #;\n    y.wrapping_mul(y | 1)",
        "(#), 0",
    ),
    Kind("(x: u32) -> u32", "return x / 2 + #;", "x / 2 + #", "(0), #"),
    Kind(
        "(xs: &[u32]) -> bool",
        "for x in xs {\n        if *x > # {\n            return true;\n        }\n    }\n    false",
        "xs.iter().any(|x| *x > #)",
        "(&[# + 1]), true",
    ),
]
# One does not build, a test catches one, and only generated inputs catch the last.
BAD = [
    Kind("(x: u32) -> u32", "x.rotate_left(# % 8)", "", "(0), 0"),
    Kind("(x: u32) -> u32", "x.saturating_sub(# + 1)", "", "(0), 0"),
    Kind("(a: f64, b: f64) -> bool", "let c = b + #.0;\n    a < c || a > c", "", "(0.0, 1.0), true"),
]
IDIOMATIC = Kind(
    "(xs: &[u32], limit: usize) -> Option<u32>",
    "let mut best = None;\n    for (index, x) in xs.iter().take(limit).enumerate() {\n"
    "        match x.checked_mul(#) {\n"
    "            Some(product) if index % 2 == 0 => best = best.max(Some(product)),\n"
    "            Some(_) => {}\n            None => return None,\n        }\n    }\n    best",
    "",
    "(&[], 1), None",
)
_RENAME = '; A wrong idiom.\n((field_identifier) @match (#eq? @match "{}") (#set! replace "{}"))\n'
OWN_IDIOMS = {
    "reox.toml": 'idioms = "idioms"\n',
    "idioms/turn.scm": _RENAME.format("rotate_left", "turn_left"),
    "idioms/wrap.scm": _RENAME.format("saturating_sub", "wrapping_sub"),
}


@dataclass(frozen=True)
class Function:
    number: int
    kind: Kind

    @property
    def module(self) -> str:
        return f"part_{self.number // FUNCTIONS_IN_A_FILE}"

    @property
    def file(self) -> str:
        return f"src/{self.module}.rs"

    @property
    def text(self) -> str:
        return self._with(self.kind.body)

    @property
    def rewritten(self) -> str:
        return self._with(self.kind.rewritten)

    @property
    def test(self) -> str:
        check = f"    fn checks_#() {{\n        assert_eq!(super::step_#{self.kind.check});\n    }}\n"
        return "    #[test]\n" + check.replace("#", str(self.number))

    def _with(self, body: str) -> str:
        return f"pub fn step_#{self.kind.signature} {{\n    {body}\n}}\n\n".replace("#", str(self.number))


def padded(lines: int) -> list[Function]:
    """About that many lines, tests included. One function in five has something to rewrite."""
    kinds = [each for good in GOOD for each in (good, *[IDIOMATIC] * 4)]
    found, size = [], 0
    while size < lines:
        found.append(Function(len(found), kinds[len(found) % len(kinds)]))
        size += (found[-1].text + found[-1].test).count("\n")
    return found


def write_crate(root: Path, functions: list[Function], more: dict[str, str] | None = None) -> Path:
    modules = defaultdict(list)
    for function in functions:
        modules[function.module].append(function)
    files = {
        "Cargo.toml": '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": "".join(f"pub mod {name};\n" for name in sorted(modules)),
        **(more or {}),
    }
    for own in modules.values():
        tests = "".join(function.test for function in own)
        files[own[0].file] = (
            "".join(function.text for function in own) + f"#[cfg(test)]\nmod tests {{\n{tests}}}\n"
        )
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root
