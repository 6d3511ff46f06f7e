"""Inputs that a model writes, with the real compiler and a scripted author."""

import pytest

from reox_lsp._domain.inputs import Case
from reox_lsp._engine.session import open_project
from reox_lsp._gates.inputs.witness import InputsWitness
from tests.gates.compare.comparing import PASSED, marked, said_of, subject_at

pytestmark = pytest.mark.needs("cargo")


def case(*arguments, **values):
    return Case(tuple(values.items()), arguments)


class Author:
    """Gives each function's rounds in turn, and keeps what it was told."""

    def __init__(self, **rounds):
        self.rounds, self.told = rounds, {}

    async def cases(self, wanted):
        name = wanted.span.of(wanted.base.texts[wanted.path]).decode().split("fn ")[1].split("(")[0]
        self.told.setdefault(name, []).append(wanted)
        return self.rounds[name].pop(0) if self.rounds.get(name) else None


async def witnessed(bench, lib, author):
    bench.crate("")
    rewrites = marked(bench, {"src/lib.rs": lib})
    subject = subject_at(bench.root / "src/lib.rs")
    base = await subject.snapshot()
    async with open_project(subject, base, lambda _: None) as project:
        return await said_of(InputsWitness(project, author), base, rewrites.values())


NUMBERS = {"n": "between(0usize, 6)", "p": "buffer!((0..*n).map(|_| between(-9, 9)).collect::<Vec<i32>>())"}


async def test_faults_and_gaps_go_back_to_the_model_until_the_inputs_count(bench):
    lib = """
        pub unsafe fn clamp(items: *mut i32, count: usize) {
            for at in 0..count {
                if *items.add(at) < 0 { «clamp: *items.add(at) = 1 - 1 ⇒ *items.add(at) = 0»; }
            }
        }
    """
    first = [
        case("p", "1", p="buffer!([1])"),
        case("p", "2", p="buffer!([1])"),
        case("p", '"one"', p="buffer!([1])"),
        case("p", 'std::fs::remove_file("x").is_ok() as usize', p="buffer!([1])"),
        case("v.as_mut_ptr()", "1", v="[1]"),
        case("p", "unsafe { 1 }", p="buffer!([1])"),
    ]
    author = Author(clamp=[first, [case("p", "*n", **NUMBERS)]])
    assert await witnessed(bench, lib, author) == {"clamp": PASSED}
    opening, again = author.told["clamp"]
    assert (opening.parameters, opening.tried) == ((("items", "*mut i32"), ("count", "usize")), ())
    wanted = [
        "",
        "breaks a precondition",
        "mismatched types: expected `usize`, found `&str`",
        "outside effects",
        "cannot be observed",
        "`unsafe`",
    ]
    for (_, fault), part in zip(again.tried, wanted, strict=True):
        assert part in fault
        assert bool(part) == bool(fault)
    assert "no input reaches `*items.add(at) = 1 - 1;" in again.gaps[0]


async def test_a_difference_rejects_and_weak_inputs_show_nothing(bench):
    lib = """
        pub unsafe fn last(items: *const i32, count: usize) -> i32 {
            if count == 0 { return 0; }
            *items.add(«last: count - 1 ⇒ count / 2»)
        }
        pub unsafe fn overrun(items: *const i32, count: usize) -> i32 {
            («overrun: 0..count ⇒ 0..=count»).map(|at| *items.add(at) * 0).sum()
        }
        pub unsafe fn vacuous(item: *mut i32) { *item «vacuous: = *item * 3 ⇒ *= 3»; }
        pub unsafe fn blind(item: *const i32) -> i32 { «blind: *item * 1 + 7 ⇒ 7 + *item» }
        pub unsafe fn loud(item: *const i32) { std::fs::remove_file(«loud: (*item).to_string() ⇒ format!("{}", *item)»).ok(); }
        pub unsafe fn tally(item: *const i32, calls: Calls) -> i32 { «tally: calls.set(1); *item * 3 ⇒ 3 * *item» }
        pub type Calls = std::rc::Rc<std::cell::Cell<u8>>;
        unsafe fn reshaped(item: «reshaped: *const i32 ⇒ &i32») -> i32 { *item }
    """
    zero = [[case("p", p="buffer!([0])")]]
    many = [[case("p", "*n", **NUMBERS)]]
    given_away = case("p", "Calls::default()", p="buffer!([2])")
    kept = case("p", "calls.clone()", p="buffer!([2])", calls="Calls::default()")
    author = Author(
        last=[*many], overrun=[*many], vacuous=zero * 4, blind=[*zero], tally=[[given_away], [kept]]
    )
    said = await witnessed(bench, lib, author)
    assert said["last"] == "let n = &mut 3; let p = buffer!([0, 0, 1]); last(p, 3) returned 1, now returns 0"
    assert "now crashes with signal" in said["overrun"]
    assert said["vacuous"] == "with a model's inputs, the inputs notice nothing with `vacuous` stubbed out"
    assert "notice nothing with `-` in place of `+`" in said["blind"]
    assert len(author.told["vacuous"]) == 3
    assert "no clone of one in `values`" in author.told["tally"][1].tried[0][1]
    assert "`calls`" in said["tally"]
    assert not {"loud", "reshaped"} & {*said, *author.told}


async def test_methods_references_and_generated_arguments(bench):
    lib = """
        pub struct Gate { code: u64, opened: u32 }
        impl Gate {
            pub fn new(code: u64) -> Gate { Gate { code, opened: 0 } }
            pub fn open(&mut self, text: &str, log: &mut Vec<u8>, each: impl Fn(u8) -> u8) {
                let sum = text.bytes().fold(7u64, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
                if sum == self.code && text.len() == 2 { «open: self.opened = self.opened + 1 ⇒ self.opened += 1»; log.push(each(1)); }
            }
        }
    """
    author = Author(open=[[case("gate", '"ab"', "&mut vec![]", "_", gate="Gate::new(9832)")]])
    assert await witnessed(bench, lib, author) == {"open": PASSED}
