"""A real llama.cpp with a small model, whose JSON is valid and whose code is nonsense."""

import socket
import subprocess
import time
import urllib.request
from contextlib import suppress

import pytest

from tests.model_loop.scripts import DIGITS, set_up
from tests.workbench import REPOSITORY

SERVER, MODEL = REPOSITORY / ".tools/llama/bin/llama-server", REPOSITORY / ".tools/small-model.gguf"
BUDGET = 6000
# What `leading_digits` has to do, on inputs that the project's own test lacks.
WITNESS = """
    fn main() {
        for (text, count) in [("", 0), ("7", 1), ("x1", 0), ("12a3", 2), ("-4", 0), ("0/9:", 1), ("31415926 ", 8)] {
            assert_eq!(sample::leading_digits(text.as_bytes()), count);
        }
    }
"""


@pytest.fixture
def llama(tmp_path):
    if not (SERVER.is_file() and MODEL.is_file()):
        pytest.skip("needs llama.cpp and a small model: run .ci/install-llama")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    flags = f"--host 127.0.0.1 --port {port} --threads 1 --ctx-size 4096 --parallel 1 --seed 1 --offline"
    with (
        (tmp_path / "llama.log").open("w") as log,
        subprocess.Popen([SERVER, "--model", MODEL, *flags.split()], stdout=log, stderr=log) as server,
    ):
        try:
            while not is_up(f"http://127.0.0.1:{port}/health"):
                assert server.poll() is None, (tmp_path / "llama.log").read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def is_up(url):
    with suppress(OSError), urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url):
        return True
    return False


@pytest.mark.needs("cargo")
def test_a_run_ends_cleanly_within_its_budget_and_verifies_nothing_wrong(bench, llama):
    bench.crate(DIGITS)
    set_up(bench, "reply-tokens = 500")
    flags = ("--model", "small", "--base-url", llama, "--budget-tokens", BUDGET)
    reply = bench.reox("fix", "--write", "--format", "json", *flags)
    use = reply.json["model"]
    assert (reply.code, reply.json["error"], use["is_estimated"]) == (0, None, False)
    assert use["output_tokens"] > 0
    assert use["input_tokens"] + use["output_tokens"] <= BUDGET
    assert reply.json["rewrites"] or use["remarks"]
    bench.write({"src/main.rs": WITNESS})
    assert subprocess.run(["cargo", "run", "-q"], cwd=bench.root, check=False).returncode == 0
