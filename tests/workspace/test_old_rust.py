"""Rust 1.75, first on PATH, with rustup's current release installed beside it."""

import os
import time
from textwrap import dedent

import pytest

from tests.end_to_end.test_evidence import COMPARED, IDENTICAL, LIB, REACHED, TESTED, functions
from tests.workbench import OLD_CARGO, manifest

pytestmark = pytest.mark.needs("cargo", str(OLD_CARGO))
OLD = {"PATH": f"{OLD_CARGO.parent}:{os.environ['PATH']}"}
UNWRAPS = "pub fn half(x: Option<u8>) -> u8 {\n    if x.is_some() {\n        return x.unwrap() / 2;\n    }\n    0\n}\n"


def test_each_kind_of_evidence_can_be_had(bench):
    hashing = "pub fn set(x: u8) -> usize { std::collections::HashSet::from([x, 1]).len() }\n"
    bench.crate(dedent(LIB) + hashing, {"Cargo.toml": manifest("two-words")})
    result = bench.verify(IDENTICAL, COMPARED, TESTED, REACHED, ("[x, 1]", "[1, x]"), flags=(), env=OLD)
    assert functions(result) == {
        "same": ("verified", "identical"),
        "count": ("verified", "compared"),
        "is_long": ("verified", "tested"),
        "logged": ("unverified", "reached"),
        "set": ("verified", "compared"),
    }


def test_what_it_cannot_support_is_said(bench):
    bench.crate("pub fn byte(a: &str) -> u8 {\n    return std::fs::read(a).unwrap()[3];\n}\n")
    assert "before Rust 1.89, a change that moves a panic" in bench.reox("doctor", env=OLD).out
    result = bench.verify(("return ", ""), ("[3];", "[3]"), env=OLD)
    assert result["verdict"] == "unverified"
    assert "before Rust 1.89, a panic that moves" in result["detail"]
    bench.write({"Cargo.toml": manifest(edition="2024")})
    assert "`edition2024` is required. Mend that" in " ".join(bench.reox("fix", env=OLD).err.split())


def test_its_own_clippy_advises_in_a_shadow_that_a_newer_cargo_has_used(bench):
    files = {
        "Cargo.toml": manifest(extra='[dependencies]\npart = { path = "part" }\n[workspace]\n'),
        "part/Cargo.toml": manifest("part"),
        # Only a newer clippy objects to it.
        "part/src/lib.rs": "pub const MOST: u8 = std::u8::MAX;\n",
    }
    bench.crate(UNWRAPS, files)
    assert bench.reox("doctor").code == 0
    rewrites = bench.fix("--write", env=OLD)
    assert [(each["rule"], each["verdict"]) for each in rewrites] == [
        ("clippy::unnecessary_unwrap", "verified")
    ]
    assert "if let Some(x) = x {\n        return x / 2;" in bench.read()


def test_a_build_that_only_looks_fresh_is_made_again(bench):
    bench.crate(LIB)
    assert bench.verify(IDENTICAL, env=OLD)["verdict"] == "verified"
    later = time.time() + 3600
    for file in bench.home.glob("cache/shadows/*/*/tree/**/sample/target/**/*"):
        os.utime(file, (later, later))
    assert bench.verify(("> 3", "> 4"), env=OLD)["gate"] == "test"
