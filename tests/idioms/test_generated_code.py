"""Seeded functions in the style of a transpiler, through all rules at once."""

from collections import Counter
from random import Random

import pytest

from reox_lsp._syntax.source import Source
from tests.idioms.checking import findings, settle
from tests.idioms.running import outputs
from tests.idioms.test_every_fix import comments

COUNT = 120
VARIABLES = {"a": "u8", "b": "c_char", "c": "c_int", "d": "c_uint", "e": "c_ulong", "g": "i16", "n": "usize"}
TYPES = [*VARIABLES.values(), "c_int", "c_int", "i32", "u64", "c_long", "isize"]
NUMBERS = [0, 0, 1, 1, 2, 3, 7, 31, 32, 127, 128, 200, 255, 256, 65535, 2147483647]
INPUTS = "[0_i64, 1, 2, -1, 97, 128, 200, 32767, -2147483648, 4294967295, i64::MIN]"
ARGUMENTS = ", ".join(f"{'xy'[number % 2]} as _" for number in range(len(VARIABLES)))
CALLS = f"for x in {INPUTS} {{ for y in [x, 1, -3] {{ report(move || unsafe {{ f({ARGUMENTS}) }}); }} }}"


class Transpiler(Random):
    def function(self):
        parameters = ", ".join(f"mut {name}: {held}" for name, held in VARIABLES.items())
        body = "".join(f"    {self.statement(number)}\n" for number in range(3))
        return (
            f"unsafe fn f({parameters}) -> impl std::fmt::Debug {{\n"
            "    let mut table: [u8; 8] = [1, 2, 3, 200, 5, 6, 7, 255];\n"
            "    let mut bytes: [u8; 16] = [9; 16];\n"
            "    let mut p: *mut u8 = bytes.as_mut_ptr().offset(4 as c_int as isize);\n"
            f"{body}    ({', '.join(VARIABLES)}, table, bytes)\n}}\n"
        )

    def statement(self, number):
        name, held = self.choice(list(VARIABLES.items()))
        value, byte, fresh = self.value(held), self.value("u8", 1), f"fresh{number}"
        return self.choice(
            [
                f"{name} = {value};",
                f"{name} ^= {value};",
                f"if {self.condition(2)} {{ {name} = {value}; }}",
                f"let mut t: {held} = 0; t = {value}; {name} = t;",
                f"let ref mut {fresh} = *p.offset({self.choice([0, 1, -1])} as c_int as isize); *{fresh} = {byte};",
                f"let {fresh} = p; p = p.offset(1); *{fresh} = {byte};",
                f"let mut i: c_int = 0; i = 0 as c_int; while i < 3 as c_int {{ {name} ^= {value}; i += 1; }}",
                f"*table.as_mut_ptr().offset((a as c_int & 7 as c_int) as isize) = {byte};",
                "let mut t: u8 = table[1]; table[1] = table[3]; table[3] = t;",
                f"match {self.value('c_int', 1)} {{ 1 | 97 => {{ {name} = {value}; }} {self.choice([2, 200, 300])} => {{ a = 5; }} _ => {{}} }}",
            ]
        )

    def value(self, held, depth=2):
        text, own = self.operand(depth)
        while self.random() < 0.3:
            own = self.choice(TYPES)
            text = f"{text} as {own}"
        return text if own == held and self.random() < 0.7 else f"{text} as {held}"

    def operand(self, depth):
        held, kind = self.choice(TYPES), self.randrange(11 if depth else 6)
        if kind < 3:
            return self.choice([*VARIABLES.items(), ("*p", "u8"), ("*p.offset(0 as c_int as isize)", "u8")])
        if kind < 6:
            number = self.choice(NUMBERS)
            return self.choice([f"{number} as c_int"] * 3 + [f"-({number} as c_int)", "'a' as i32"]), "c_int"
        left, right = (self.value(held, depth - 1) for _ in range(2))
        if kind == 6:
            return f"({self.condition(depth - 1)}) as c_int", "c_int"
        if kind == 7:
            return f"(if {self.condition(depth - 1)} {{ {left} }} else {{ {right} }})", held
        if kind == 8:
            return f"(({left}) {self.choice(['<<', '>>'])} {self.choice([1, 4, 7, 8, 31])} as c_int)", held
        return f"({left} {self.choice('+-*/%&|^&|')} {right})", held

    def condition(self, depth):
        held = self.choice(TYPES)
        if depth and self.random() < 0.2:
            return f"{self.condition(depth - 1)} {self.choice(['&&', '||'])} {self.condition(depth - 1)}"
        if self.random() < 0.3:
            return f"{self.value(held, depth)} {self.choice(['==', '!='])} 0"
        symbol = self.choice(["==", "!=", "<", "<=", ">", ">="])
        return f"({self.value(held, depth)}) {symbol} {self.value(held, max(depth - 1, 0))}"

    def commented(self, text):
        for number in range(3):
            place = self.choice([at for at, character in enumerate(text) if character in " ("]) + 1
            text = text[:place] + self.choice([f"/*{number}*/", f"//{number}\n"]) + text[place:]
        return text


FUNCTIONS = [Transpiler(seed).function() for seed in range(COUNT)]


def test_the_functions_give_the_rules_work():
    counts = Counter(found.rule for text in FUNCTIONS for found in findings(text) if found.edits)
    expected = """array-through-pointer bool-through-int dummy-initialiser fresh-borrow literal-cast manual-swap
        needless-mut pointer-offset post-increment redundant-cast widened-arithmetic widened-comparison"""
    assert counts.keys() >= set(expected.split())


def test_the_output_settles_parses_and_keeps_its_comments():
    for seed, text in enumerate(FUNCTIONS[: COUNT // 2]):
        commented = Transpiler(seed).commented(text)
        fixed = settle(commented)
        assert not list(Source(fixed.encode()).errors()), fixed
        assert comments(fixed) == comments(commented), commented


@pytest.mark.needs("rustc")
def test_the_output_builds_and_does_the_same(tmp_path):
    fixed = [settle(text) for text in FUNCTIONS]

    printed = outputs(tmp_path, [(text, CALLS) for text in [*FUNCTIONS, *fixed]])

    for old, new, before, after in zip(FUNCTIONS, fixed, printed[:COUNT], printed[COUNT:], strict=True):
        assert before == after, f"{old}\n{new}"
    assert sum("Some" in line for line in printed) > len(printed) * 0.8
