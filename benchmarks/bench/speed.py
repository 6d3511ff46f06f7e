"""Times `reox fix` beside its yardsticks, one straight after the other."""

from collections.abc import Sequence
from statistics import median

from benchmarks.bench.copies import Copy, Original
from benchmarks.bench.outcomes import seconds_by_gate
from reox_lsp._engine.past_runs import Record

_SAMPLES = 3
_SCANS = 3


def measure_speed(original: Original) -> Record:
    with original.cold_copy() as copy:
        clippy = copy.shell(_clippy_fix(copy)).checked()
        tests = copy.shell(original.crate.test)
    with original.cold_copy() as copy:
        cold, second = copy.reox("fix").checked(), copy.reox("fix").checked()
        scan = median(copy.reox("scan").checked().seconds for _ in range(_SCANS))
        run = copy.keep_run(cold.json["run"])
        attempts = run.of_kind("attempt")
        verified = [attempt for attempt in attempts if attempt["verdict"] == "verified"]
        samples = _one_by_one(copy, [attempt["diff"] for attempt in verified])
    return {
        "run": run.name,
        "attempts": len(attempts),
        "verified": len(verified),
        "cold_seconds": cold.seconds,
        "gate_seconds": seconds_by_gate(run),
        "clippy_fix_seconds": clippy.seconds,
        "clippy_test_seconds": tests.seconds,
        "clippy_tests_pass": tests.code == 0,
        "sample_seconds": samples,
        "one_by_one_seconds": round(median(samples) * len(attempts), 3) if samples else None,
        "second_seconds": second.seconds,
        "second_is_same": second.json["diff"] == cold.json["diff"],
        "scan_seconds": scan,
    }


def _clippy_fix(copy: Copy) -> str:
    """Like reox, it leaves tests alone. A denied lint would stop it before it has fixed the rest."""
    has_library = (copy.root / "src/lib.rs").exists() or b"[lib]" in (copy.root / "Cargo.toml").read_bytes()
    return (
        f"cargo clippy --fix --allow-no-vcs --allow-dirty --bins{' --lib' * has_library} -- --cap-lints=warn"
    )


def _one_by_one(copy: Copy, diffs: Sequence[str]) -> list[float]:
    """The seconds of a warm build and test, for the first few rewrites that apply to the untouched code."""
    copy.shell(copy.crate.test).checked()
    samples: list[float] = []
    for diff in diffs:
        (copy.folder / "sample.diff").write_bytes(diff.encode())
        if len(samples) < _SAMPLES and copy.shell("git apply ../sample.diff").code == 0:
            tested = copy.shell(copy.crate.test)
            samples += [tested.seconds] * (tested.code == 0)
            copy.shell("git apply --reverse ../sample.diff").checked()
    return samples
