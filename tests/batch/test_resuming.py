import signal

import pytest

from tests.batch.crates import (
    TWO_ROUNDS,
    WRONG_ADVICE,
    cast,
    count,
    counting,
    holding,
    open_folder,
    started,
    until,
)

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")
RECALLED = "these are an earlier run's verdicts (--no-cache judges afresh)"
PATIENT = {"reox.toml": "[test]\ntimeout = 600\n"}


def fix(bench, *flags):
    reply = bench.reox("fix", "--format=json", *flags)
    assert reply.code == 0, reply.err
    return {**reply.json, "run": None}, reply.err


def test_a_second_run_gives_the_same_without_testing_until_anything_changes(bench):
    folder = open_folder(bench)
    bench.crate(cast("triple") + WRONG_ADVICE + counting(folder, "runs"))
    first, _ = fix(bench)
    assert [each["verdict"] for each in first["rewrites"]] == ["verified", "rejected"]
    runs = count(folder, "runs")
    second, said = fix(bench)
    assert (second, count(folder, "runs")) == (first, runs)
    assert RECALLED in said
    assert "NAN" in bench.reox("log", "last", first["rewrites"][1]["attempt"]).out

    assert bench.reox("apply").code == 0
    written, said = fix(bench)
    assert RECALLED in said
    assert (written["diff"], count(folder, "runs")) == ("", runs)
    assert written == {**fix(bench, "--no-cache")[0], "run": None}
    assert count(folder, "runs") > runs

    assert RECALLED not in fix(bench, "--retry")[1]
    assert RECALLED not in fix(bench, "--min-evidence", "identical")[1]
    assert RECALLED not in bench.reox("fix", env={"RUSTFLAGS": "-Coverflow-checks=off"}).err
    bench.write({"data.txt": "a test may read any file"})
    assert RECALLED not in fix(bench)[1]


def test_an_edit_to_an_own_idiom_outside_the_workspace_is_seen(bench):
    idiom = '((integer_literal) @match (#eq? @match "0x10") (#set! replace "{}"))'
    bench.crate("pub fn size() -> u32 {\n    0x10\n}\n", {"reox.toml": 'idioms = "../idioms"'})
    for text, verdict in (("16", "verified"), ("17", "rejected")):
        bench.write({"../idioms/decimal.scm": idiom.format(text)})
        assert [each["verdict"] for each in bench.fix()] == [verdict]


def test_a_damaged_cache_is_no_cache(bench):
    bench.crate(cast("triple"))
    first, _ = fix(bench)
    files = [
        *bench.home.glob("cache/shadows/*/checkpoints/*"),
        *bench.home.glob("cache/shadows/*/baselines/*"),
    ]
    assert len(files) >= 3
    for file in files:
        file.write_bytes(file.read_bytes().replace(b"identical", b"compared").replace(b"passed", b"failed"))
    second, said = fix(bench)
    assert (second, RECALLED in said) == (first, False)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_what_was_verified_outlasts_the_run(bench, ending):
    folder = open_folder(bench)
    bench.crate(TWO_ROUNDS + holding(folder, "lib.rs", "xs.contains"), PATIENT)
    with started(bench, "fix", "--write") as running:
        until((folder / "held").exists)
        running.send_signal(ending)
        said = running.communicate()[1]
    assert ("goes on from what was verified" in said) == (ending == signal.SIGINT)
    assert "for x in xs" in bench.read()
    (folder / "hold").unlink()
    [before] = bench.reox("log", "last", "--format=json").json["attempts"]

    result, said = fix(bench, "--write")
    assert "going on from what an earlier run verified" in said
    assert [each["rule"] for each in result["rewrites"]] == ["search-loop", "clippy::manual_contains"]
    assert "    xs.contains(&7)\n" in bench.read()
    again = bench.reox("log", "last", "--format=json").json["attempts"][0]
    assert [gate["seconds"] for gate in again["gates"]] == [gate["seconds"] for gate in before["gates"]]


def test_a_time_limit_delivers_what_is_verified_by_then(bench):
    folder = open_folder(bench)
    bench.crate(TWO_ROUNDS + holding(folder, "lib.rs", "xs.contains"), PATIENT)
    nothing, said = fix(bench, "--time-limit", "0.001")
    assert (nothing["finished"], nothing["diff"]) == (False, "")
    assert "the time limit was reached" in said
    assert bench.reox("fix", "--check", "--time-limit", "0.001").code == 3
    # Each run goes on from the last, so this ends however slow the machine is.
    for seconds in (4, 8, 16, 32, 64, 128):
        partial, _ = fix(bench, "--time-limit", seconds)
        if partial["diff"]:
            break
    assert not partial["finished"]
    assert "+    xs.iter().any(" in partial["diff"]
    (folder / "hold").unlink()
    whole, _ = fix(bench, "--time-limit", "600")
    assert whole["finished"]
    assert "+    xs.contains(&7)" in whole["diff"]
