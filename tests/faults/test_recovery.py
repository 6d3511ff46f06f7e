import os
import random

import pytest

from tests.batch.crates import TWO_ROUNDS, WRONG_ADVICE, cast, modules, started, verdicts, workspace

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")


def test_three_runs_at_once_write_one_result_that_can_be_undone(bench):
    modules(bench, {"a": cast("one"), "b": cast("two")})
    flags = "fix", "--write"
    with started(bench, *flags) as one, started(bench, *flags) as two, started(bench, *flags) as three:
        said = [each.communicate()[1] for each in (one, two, three)]
    assert sum("Wrote 2 files" in each for each in said) == 1
    assert not any("Traceback" in each for each in said)
    assert [bench.read(f"src/{name}.rs").count("wrapping_mul(3)") for name in "ab"] == [1, 1]
    assert bench.reox("undo").code == 0
    assert (bench.read("src/a.rs"), bench.read("src/b.rs")) == (cast("one"), cast("two"))


@pytest.mark.parametrize("share", [1, 0.3])
def test_a_cache_whose_files_were_cut_short_gives_the_same_verdicts(bench, share):
    bench.crate(TWO_ROUNDS + WRONG_ADVICE + "#[test]\nfn finds() {\n    assert!(has_seven(&[7]));\n}\n")
    first, chooser = bench.fix(), random.Random(1)
    for file in sorted(each for each in (bench.home / "cache").rglob("*") if each.is_file()):
        if chooser.random() < share or file.parent.name == "checkpoints":
            file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    second = bench.fix()
    assert (verdicts(second), [it["evidence"] for it in second]) == (
        verdicts(first),
        [it["evidence"] for it in first],
    )


@pytest.mark.parametrize("share", [0.5, 0])
@pytest.mark.parametrize("suffix", ["rmeta", "rlib"])
def test_a_dependency_that_cargo_takes_for_built_is_built_again(bench, suffix, share):
    used = "#[test]\nfn calls() {\n    assert_eq!(below::one(), one(1) - 2);\n}\n"
    workspace(
        bench, {"below": ("pub fn one() -> u32 {\n    1\n}\n",), "above": (cast("one") + used, "below")}
    )
    assert len(bench.fix()) == 1
    files = list(bench.home.glob(f"cache/shadows/**/deps/libbelow-*.{suffix}"))
    for file, status in [(file, file.stat()) for file in files]:
        os.truncate(file, int(status.st_size * share))
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    bench.write({"above/src/lib.rs": cast("one") + cast("two") + used})
    reply = bench.reox("fix", "--format=json")
    assert files
    assert [each["verdict"] for each in reply.json["rewrites"]] == ["verified"] * 2
    assert "even untouched" not in reply.err
