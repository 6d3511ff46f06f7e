"""`make bench` on a local crate, with real cargo and the real SDK. The replies are model-written."""

import json
import signal
import subprocess
import sys
import threading

import pytest

from benchmarks.bench.plan import load_plan
from tests.model_loop.scripts import DIGITS, RIGHT, declined, digits_as, set_up
from tests.model_server import ModelServer, held, http_error, text_of
from tests.workbench import REPOSITORY, Reply

pytestmark = pytest.mark.needs("cargo", "cargo-clippy", "git")

FOR_CLIPPY = "    pub fn unrelated(all: &[u32]) -> u32 {\n        return all.iter().sum();\n    }\n"
PLAN = f"""
[[crate]]
name = "sample"
path = "sample"
good = {{ file = "src/lib.rs", lines = [3, 7], text = "{RIGHT}" }}
bad = {{ file = "src/lib.rs", lines = [5, 5], text = "count += 3;" }}
"""


def start(bench, *flags, plan=PLAN):
    (bench.folder / "plan.toml").write_text(plan)
    places = ["--plan", bench.folder / "plan.toml", "--out", bench.folder / "out"]
    command = [sys.executable, "-m", "benchmarks.bench", *places, *flags]
    return subprocess.Popen(
        command, cwd=REPOSITORY, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def finish(process):
    out, err = process.communicate()
    assert "Traceback" not in err, err
    return Reply(process.returncode, out, err)


def records(bench, kind):
    lines = (bench.folder / "out/results.jsonl").read_text().splitlines()
    return [record for line in lines if line.endswith("}") and (record := json.loads(line))["kind"] == kind]


def test_with_no_model_it_measures_the_free_proposers_and_the_yardsticks(bench):
    bench.crate(DIGITS + FOR_CLIPPY)
    with ModelServer() as server:
        set_up(bench, top=f'model = "my-own"\nbase-url = "{server.url}"')
        reply = finish(start(bench))
    assert (reply.code, server.requests) == (0, []), reply.err
    [validation], [speed] = records(bench, "validation"), records(bench, "speed")
    assert validation["tests"] == {"the tests in src/lib.rs (sample): tests::counts_digits": "passed"}
    rules, clippy = records(bench, "cell")
    assert "clippy::needless_return" not in [attempt["rule"] for attempt in rules["attempts"]]
    assert [(each["rule"], each["verdict"]) for each in clippy["attempts"]] == [
        ("clippy::needless_return", "verified")
    ]
    assert clippy["tests"] == validation["tests"]
    assert speed["sample_seconds"] and speed["second_is_same"] and speed["clippy_tests_pass"]
    assert "1 (100%)" in reply.out
    assert "No model was named" in reply.err
    log = bench.reox("log", clippy["run"], env={"REOX_HOME": str(bench.folder / "out")})
    assert "clippy::needless_return" in log.out


def test_model_cells_differ_by_their_axes_and_resume(bench, monkeypatch):
    bench.crate(DIGITS + "    pub const UNRELATED: u8 = 0;\n")
    monkeypatch.setenv("OTHER_KEY", "sk-of-this-model-0123456789")

    def wrong_then_right(body):
        if "get_unchecked" not in text_of(body):
            return declined()
        return digits_as(RIGHT if len(body["messages"]) > 2 else "text.len().min(7)")

    with ModelServer([held(threading.Event(), declined())]) as server:
        plan = f"""{PLAN}
            [[model]]
            name = "scripted"
            base-url = "{server.url}"
            key-variable = "OTHER_KEY"
            budget = {{ input-price = 1, output-price = 2 }}
        """

        def run(contexts, repairs):
            axes = ["--proposers", "model", "--contexts", contexts, "--repairs", repairs]
            return start(bench, "--no-speed", *axes, plan=plan)

        process = run("region", "0")
        server.wait_for(1)
        process.send_signal(signal.SIGTERM)
        assert finish(process).code == 130

        server.script = lambda _: http_error(401, "wrong key")
        reply = finish(run("region,file", "0"))
        assert (reply.code, len(server.requests), records(bench, "cell")) == (1, 2, [])
        assert "1 of 3 steps are on record" in reply.err

        with (bench.folder / "out/results.jsonl").open("a") as file:
            file.write('{"format": 1, "cut sh')
        server.script = wrong_then_right
        assert finish(run("region,file", "0")).code == 0
        asked = len(server.requests)
        assert finish(run("tools", "1")).code == 0
        region, file, tools = (server.requests[index] for index in (2, asked - 1, asked))
        asked = len(server.requests)
        reply = finish(run("tools", "1"))
        assert len(server.requests) == asked
    shown = [("UNRELATED" in each.text, "tools" in each.body) for each in (region, file, tools)]
    assert shown == [(False, False), (True, False), (False, True)]
    assert tools.headers["authorization"] == "Bearer sk-of-this-model-0123456789"
    cells = records(bench, "cell")
    rates = [(cell["context"], cell["first_try_rate"], cell["final_rate"]) for cell in cells]
    assert rates == [("region", 0, 0), ("file", 0, 0), ("tools", 0, 1)]
    repaired = cells[-1]
    assert repaired["attempts"][0]["failed_tests"] == [*repaired["tests"]]
    assert repaired["money"] == pytest.approx(
        (repaired["input_tokens"] + 2 * repaired["output_tokens"]) / 1e6
    )
    assert f"{repaired['input_tokens'] + repaired['output_tokens']:,}" in reply.out


@pytest.mark.parametrize(
    ("old", "new", "code", "cause"),
    [
        ("count += 3;", "count += missing;", 1, "the bad rewrite is not rejected for what it does"),
        (RIGHT, "text.len()", 1, "the good rewrite is rejected"),
        ("[3, 7]", "[3, 70]", 1, "has no lines 3 to 70"),
        ("good =", 'test = "echo broken; false"\ngood =', 1, "exited with 1.\nbroken"),
        ('path = "sample"', 'path = "gone"', 1, "has no Cargo.toml"),
        ('path = "sample"', 'version = "^1"', 2, "crate.0.version"),
        ("[[crate]]", '[matrix]\ngates = ["strict"]\n[[crate]]', 2, "matrix.gates.0"),
        (
            "[[crate]]",
            '[[model]]\nname = "m"\nbase-url = "http://127.0.0.1:1"\nbudget = { token = 1 }\n[[crate]]',
            2,
            "budget.token",
        ),
    ],
)
def test_nothing_is_measured_from_a_faulty_plan(bench, old, new, code, cause):
    bench.crate(DIGITS)
    reply = finish(start(bench, plan=PLAN.replace(old, new)))
    assert (reply.code, cause in reply.err) == (code, True), reply.err
    assert not (bench.folder / "out/results.jsonl").exists()


def test_the_default_plan_is_pinned_and_names_no_model():
    plan = load_plan(REPOSITORY / "benchmarks/bench/plan.toml", {}, [], [])
    assert all(crate.version for crate in plan.crates)
    assert not plan.models
