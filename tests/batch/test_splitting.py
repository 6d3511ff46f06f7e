"""How few builds it takes to find what fails, and that the verdicts are the same for it."""

import pytest

from tests.batch.crates import (
    TWO_ROUNDS,
    WRONG_ADVICE,
    cast,
    count,
    counting,
    open_folder,
    verdicts,
    workspace,
)
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")
WRAPPING = {
    "reox.toml": 'idioms = "idioms"',
    "idioms/wrap.scm": '((field_identifier) @match (#eq? @match "saturating_sub") (#set! replace "wrapping_sub"))',
}
GOOD = "".join(cast(f"good_{n}", n + 2) for n in range(40))


def floored(name):
    return f"pub fn {name}(x: u32) -> u32 {{\n    x.saturating_sub(1)\n}}\n"


def test_only_affected_packages_are_tested_until_the_end(bench):
    folder = open_folder(bench)
    packages = {
        "base": [TWO_ROUNDS + counting(folder, "base")],
        "user": [counting(folder, "user"), "base"],
        "apart": [counting(folder, "apart")],
    }
    workspace(bench, packages)
    assert [each["verdict"] for each in bench.fix()] == ["verified"] * 2
    assert [count(folder, name) for name in packages] == [4, 4, 2], "untouched, each round, and in full"


def test_a_package_that_only_seemed_unaffected_still_has_its_say(bench):
    spy = '#[test]\nfn spies() {\n    assert!(std::fs::read_to_string("../base/src/lib.rs").unwrap().contains("for x"));\n}\n'
    workspace(bench, {"base": [TWO_ROUNDS + cast("triple") + "#[test]\nfn runs() {}\n"], "apart": [spy]})
    reply = bench.reox("fix", "--format=json")
    assert "a package that seemed unaffected fails its tests" in reply.err
    assert verdicts(reply.json["rewrites"]) == [
        ("base/src/lib.rs", "literal-cast", "verified"),
        ("base/src/lib.rs", "search-loop", "rejected"),
    ]
    assert "any(" not in reply.json["diff"]


def test_a_dependent_packages_doctest_rejects_in_the_round_itself(bench):
    doctest = "/// ```\n/// assert_eq!(base::floor(0), 0);\n/// ```\npub fn documented() {}\n"
    workspace(
        bench,
        {
            "base": [floored("floor") + cast("triple")],
            "user": [doctest, "base"],
            "apart": ["#[test]\nfn runs() {}\n"],
        },
    )
    bench.write(WRAPPING)
    reply = bench.reox("fix", "--format=json")
    assert [(each["verdict"], each["gate"]) for each in reply.json["rewrites"]] == [
        ("rejected", "test"),
        ("verified", None),
    ]
    assert "seemed unaffected" not in reply.err


@pytest.mark.parametrize("by", ["names", "probes"])
def test_failing_tests_point_at_the_rewrites_that_they_run(bench, by):
    folder = open_folder(bench)
    bad = "".join(floored(f"bad_{n}") for n in range(3))
    calls = ", ".join([*(f"bad_{n}" for n in range(3)), *(f"good_{n}" for n in range(40))])
    table = f"pub static ALL: [fn(u32) -> u32; 43] = [{calls}];\n"
    callees = [f"bad_{n}" if by == "names" else f"ALL[{n}]" for n in range(3)]
    tests = "".join(
        f"#[test]\nfn floors_{n}() {{\n    assert_eq!({it}(0), 0);\n}}\n" for n, it in enumerate(callees)
    )
    bench.crate(GOOD + bad + table + tests + counting(folder, "runs"), WRAPPING)
    rewrites = bench.fix()
    assert [each["verdict"] for each in rewrites] == ["verified"] * 40 + ["rejected"] * 3
    assert [each["reason"].split("`")[1] for each in rewrites[40:]] == [f"floors_{n}" for n in range(3)]
    # Untouched, three times with them all, untouched again, with the three alone, and without them.
    assert count(folder, "runs") == 7


def test_a_good_rewrite_is_not_blamed_for_the_function_that_it_calls(bench):
    folder = open_folder(bench)
    caller = """
pub fn any_differs(xs: &[f64]) -> bool {
    for x in xs {
        if differs(*x, 1.0) {
            return true;
        }
    }
    false
}
"""
    bench.crate(
        WRONG_ADVICE + caller + WRONG_ADVICE.replace("differs", "moved") + GOOD + counting(folder, "runs")
    )
    rewrites = bench.fix()
    assert [each["verdict"] for each in rewrites] == ["rejected", "verified", "rejected", *["verified"] * 40]
    assert [each["reason"].partition("(")[0] for each in rewrites[:3:2]] == ["differs", "moved"]


def test_a_rewrite_that_a_failing_test_merely_names_is_not_blamed(bench):
    test = """
#[test]
fn prints() {
    assert_eq!(sample::good_0(1), 2);
    assert_eq!(std::process::Command::new(env!("CARGO_BIN_EXE_sample")).output().unwrap().stdout, b"0\\n");
}
"""
    main = floored("floor") + 'fn main() {\n    println!("{}", floor(0));\n}\n'
    bench.crate(GOOD, {"src/main.rs": main, "tests/program.rs": test, **WRAPPING})
    assert verdicts(bench.fix()) == [
        *[("src/lib.rs", "literal-cast", "verified")] * 40,
        ("src/main.rs", "wrap", "rejected"),
    ]


@pytest.mark.parametrize("order", [("app", "dep"), ("dep", "app")])
def test_a_workspace_has_a_say_in_the_rewrites_of_one_that_it_is_built_from(bench, order):
    spy = '#[test]\nfn pinned() {\n    assert!(std::fs::read_to_string("../dep/src/lib.rs").unwrap().contains("as u8"));\n}\n'
    app = manifest("app", '[dependencies]\ndep = { path = "../dep" }')
    bench.write(
        {
            "app/Cargo.toml": app,
            "app/src/lib.rs": cast("one") + spy,
            "dep/Cargo.toml": manifest("dep"),
            "dep/src/lib.rs": cast("two"),
        }
    )
    reply = bench.reox("fix", "--write", *order)
    assert "does not pass its test gate: test `pinned` fails" in reply.err
    assert (cast("one") in bench.read("app/src/lib.rs"), bench.read("dep/src/lib.rs")) == (False, cast("two"))


def test_a_rewrite_is_tried_again_without_the_change_to_the_signature_around_it(bench):
    code = """
        fn total(xs: &Vec<u32>) -> u32 {
            let mut sum = 1u32;
            for i in 0..xs.len() {
                sum = sum.wrapping_mul(31) ^ xs[i];
            }
            sum
        }

        fn main() {
            let xs: Vec<u32> = std::env::args().map(|it| it.len() as u32).collect();
            println!("{}", total(&xs));
        }
    """
    bench.write({"Cargo.toml": manifest(), "src/main.rs": code})
    assert verdicts(bench.fix("--select=index-loop,specific-parameter")) == [
        ("src/main.rs", "index-loop", "verified"),
        ("src/main.rs", "specific-parameter", "unverified"),
    ]
