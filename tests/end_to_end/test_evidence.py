"""The strongest evidence that can be had, as `reox verify` reports it."""

import pytest

from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")

LIB = """
    pub fn same(x: u32) -> u32 {
        return x / 2;
    }

    pub fn count(text: &str) -> usize {
        let mut found = Vec::new();
        for word in text.split(' ') {
            found.push(word.to_string());
        }
        found.len()
    }

    pub fn is_long(path: &str) -> bool {
        std::fs::read(path).unwrap_or_default().len() > 3
    }

    pub fn logged(path: &str) -> usize {
        std::fs::read(path).unwrap_or_default().len() * 2
    }

    #[test]
    fn files() {
        std::fs::write("three", "abc").unwrap();
        std::fs::write("four", "abcd").unwrap();
        assert!(is_long("four") && !is_long("three"));
        logged("four");
    }
"""
IDENTICAL = ("return x / 2;", "x / 2")
COMPARED = ("word.to_string()", "word")
TESTED = (".len() > 3", ".escape_ascii().count() > 3")
REACHED = ("* 2", "* 3")


def functions(result):
    return {each["name"]: (each["verdict"], each["evidence"]) for each in result["functions"]}


def test_each_function_has_its_own_evidence_and_the_change_that_of_the_weakest(bench):
    bench.crate(LIB)
    result = bench.verify(IDENTICAL, COMPARED, TESTED, REACHED, flags=())
    assert functions(result) == {
        "same": ("verified", "identical"),
        "count": ("verified", "compared"),
        "is_long": ("verified", "tested"),
        "logged": ("unverified", "reached"),
    }
    assert (result["verdict"], result["evidence"]) == ("unverified", "reached")
    assert "the checks still pass with" in result["reason"]


def test_a_change_that_fails_a_test_gets_its_counterexample_too(bench):
    bench.crate(LIB + "    #[test]\n    fn halves() { assert_eq!(same(9), 4); }\n")
    result = bench.verify(("x / 2", "x / 3"), COMPARED, flags=())
    assert (result["gate"], functions(result)) == (
        "test",
        {"same": ("rejected", None), "count": ("unverified", "compared")},
    )
    assert "same(2) returned 1, now returns 0" in result["functions"][0]["reason"]


def test_running_does_not_vouch_for_a_new_reference_from_a_pointer(bench):
    lib = """
        /// # Safety
        /// `p` has to be valid for reads.
        pub unsafe fn size(p: *const Vec<u8>) -> usize {
            std::mem::ManuallyDrop::new(p.read()).len() + 1
        }

        #[test]
        fn sizes() { assert_eq!(unsafe { size(&vec![7]) }, 2); }
    """
    bench.crate(lib)
    result = bench.verify(
        ("std::mem::ManuallyDrop::new(p.read()).len()", "(&*p).iter().filter(|b| **b > 0).count()")
    )
    assert (result["verdict"], "reference" in result["reason"]) == ("unverified", True)


CONFIGURED = """
    pub fn price(items: u8) -> u32 {
        #[allow(unused_mut)]
        let mut total = u32::from(items) * 5;
        #[cfg(feature = "discount")]
        if items > 200 {
            total -= 1;
        }
        total
    }

    pub fn separator(wide: bool) -> usize {
        #[cfg(windows)]
        let wide = !wide;
        if wide { 2 } else { 1 }
    }
"""


def test_code_that_depends_on_a_cfg_is_checked_under_each_one_that_can_be_built(bench):
    bench.crate(CONFIGURED, {"Cargo.toml": manifest(extra="[features]\ndiscount = []")})
    assert bench.verify(("items > 200", "items >= 201"), flags=())["verdict"] == "verified"
    wrong = bench.verify(("items > 200", "items >= 200"), flags=())
    assert wrong["reason"] == "with the features discount, price(200) returned 1000, now returns 999"
    broken = bench.verify(("let mut total", "let total"), flags=())
    assert (broken["gate"], broken["reason"].partition(", ")[0]) == ("build", "with the features discount")
    foreign = bench.verify(("if wide { 2 } else { 1 }", "1 + usize::from(wide)"), flags=())
    assert (foreign["verdict"], "`cfg(windows)`" in foreign["reason"]) == ("unverified", True)


@pytest.mark.needs("git")
def test_since_takes_added_tests_and_items_but_not_a_changed_manifest(bench):
    bench.crate(LIB)
    bench.commit()
    added = "\npub fn triple(x: u8) -> u8 {\n    x * 3\n}\n"
    test = "#[test]\nfn triples() {\n    assert_eq!(sample::triple(2), 6);\n}\n"
    bench.write(
        {"src/lib.rs": bench.read().replace(*IDENTICAL) + added, "tests/new.rs": test, "README.md": "Words."}
    )
    reply = bench.reox("verify", "--since", "HEAD")
    assert reply.code == 0, reply.out
    assert "verified   identical src/lib.rs:1  same" in reply.out

    bench.write({"Cargo.toml": manifest(extra="[profile.dev]\noverflow-checks = false")})
    result = bench.reox("verify", "--since", "HEAD", "--format", "json").json
    assert (result["verdict"], "it changes Cargo.toml" in result["reason"]) == ("unverified", True)
