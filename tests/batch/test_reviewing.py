"""Taking a run's result in parts: by picking, or as a series of patches."""

import signal

import pytest

from tests.batch.crates import TWO_ROUNDS, cast, modules, started

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")
THREE = "\n".join(cast(name) for name in ("one", "two", "three"))


def picking(bench, answers):
    with started(bench, "fix", "--interactive") as running:
        said = running.communicate(answers)[1]
    assert running.returncode == 0, said
    return said


@pytest.mark.parametrize(
    ("answers", "kept"),
    [
        ("y\nwhat\n\nN\nyes\n", [False, True, False]),
        ("n\na\n", [True, False, False]),
        ("y", [False, True, True]),
        ("q\n", [True] * 3),
    ],
)
def test_only_what_is_taken_is_written(bench, answers, kept):
    bench.crate(THREE)
    said = picking(bench, answers)
    assert "-    x.wrapping_mul(3 as u8 as u32)\n+    x.wrapping_mul(3)\n" in said
    assert [cast(name) in bench.read() for name in ("one", "two", "three")] == kept
    assert ("y takes it" in said, "You took none" in said) == ("what" in answers, all(kept))
    assert (bench.reox("undo").code == 0, bench.read()) == (not all(kept), THREE)


def test_a_part_that_fails_without_the_rest_is_not_written(bench):
    even = '#[test]\nfn pairs() {\n    assert!(std::fs::read_to_string("src/lib.rs").unwrap().matches(concat!("as ", "u8")).count() != 2);\n}\n'
    bench.crate(THREE + even)
    said = picking(bench, "y\nq\ny\ny\nn\n")
    assert "What you took is rejected without the rest (test: test `pairs` fails" in said
    assert [cast(name) in bench.read() for name in ("one", "two", "three")] == [False, False, True]


def test_ctrl_c_at_a_question_writes_nothing(bench):
    bench.crate(THREE)
    with started(bench, "fix", "-i") as running:
        running.stdin.write("y\n")
        running.stdin.flush()
        said = ""
        while "(2/3)" not in said:
            said += running.stderr.read(1) or pytest.fail(said)
        running.send_signal(signal.SIGINT)
        assert running.wait() == 130
    assert bench.read() == THREE


@pytest.mark.needs("git")
def test_patches_have_one_rule_each_and_apply_in_order(bench):
    modules(bench, {"first": TWO_ROUNDS + cast("one"), "second": cast("two")})
    bench.commit()
    whole = bench.reox("fix", "--format=json").json["diff"]
    reply = bench.reox("fix", "--patches", bench.folder / "series")
    patches = sorted((bench.folder / "series").iterdir())
    assert [each.name for each in patches] == [
        "0001-literal-cast.patch",
        "0002-search-loop.patch",
        "0003-clippy-manual_contains.patch",
    ]
    assert patches[0].read_text().startswith("literal-cast: 2 rewrites, verified by reox (2 identical)\n")
    assert (reply.out, bench.git("status", "--porcelain")) == ("", "")
    for patch in patches:
        bench.git("apply", patch)
    bench.git("apply", "--reverse", bench.write({"../whole.diff": whole.encode()}).parent / "whole.diff")
    assert bench.git("status", "--porcelain") == ""
    assert "has patches already" in bench.reox("fix", "--patches", bench.folder / "series").err
