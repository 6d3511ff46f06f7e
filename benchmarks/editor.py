"""The server's speed and memory, each beside its yardstick in the same run.

python benchmarks/editor.py [start] [typing] [click] [memory]
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles

import psutil
import tree_sitter_rust
from lsp_client import Client
from tree_sitter import Language, Parser

EXAMPLE = Path(__file__).parents[1] / "examples/weather"
MANIFEST = '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n'
FUNCTION = """/// The squares of the readings above {n}.
pub fn squares_{n}(readings: &[u32]) -> Vec<u32> {{
    let mut found = Vec::new();
    for reading in readings {{
        found.push(reading.wrapping_mul(*reading) ^ {n});
    }}
    found
}}
pub fn level_{n}(reading: u32) -> u32 {{
    match reading % 3 {{ 0 => reading / 2, 1 => {n}, _ => reading.saturating_sub({n}) }} }}
"""
# A rewrite of each kind of evidence, and a test, so that `cargo test` has work to do.
CLICKS = {
    "identical": "pub fn scaled_{n}(x: u32) -> u32 {{\n    x.wrapping_mul({n} as u8 as u32)\n}}\n",
    "compared": "".join(FUNCTION.splitlines(keepends=True)[1:8]),
}
ROUNDS = 5
TEST = "\n#[test]\nfn runs() {\n    assert_eq!(1 + 1, 2);\n}\n"
NEVER = {"editor": {"verify-ahead": "never"}}


def crate(folder, text):
    (folder / "src").mkdir(parents=True, exist_ok=True)
    (folder / "Cargo.toml").write_text(MANIFEST)
    (folder / "src/lib.rs").write_text(text)
    return folder / "src/lib.rs"


def large_text():
    return "".join(FUNCTION.format(n=n) for n in range(1000))


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def show(what, seconds, yardstick, of):
    print(f"{what}: {seconds * 1000:.0f} ms, {seconds / of:.2f} times {yardstick} ({of * 1000:.0f} ms)")


def start(folder):
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("target"))
    file, imports, starts = folder / "src/lib.rs", [], []
    for _ in range(15):
        imports.append(
            timed(lambda: subprocess.run([sys.executable, "-c", "import pygls.lsp.server"], check=True))
        )
        with Client(folder) as client:
            client.open(file, file.read_text())
            assert client.next("textDocument/publishDiagnostics")["params"]["diagnostics"]
            starts.append(time.perf_counter() - client.started)
    show("start to first diagnostics", median(starts), "importing pygls", median(imports))


def typed(text, chooser):
    """A keystroke in a comment, so that the code still builds, and the line of the loop below it."""
    number = chooser.randrange(1000)
    return text.replace(f"above {number}.", f"above {number}.{chooser.choice('abc ')}", 1), 10 * number + 3


def typing(folder):
    text, chooser, parser = large_text(), random.Random(1), Parser(Language(tree_sitter_rust.language()))
    file = crate(folder, text)
    with Client(folder, NEVER) as client:
        client.open(file, text)
        client.next("textDocument/publishDiagnostics")
        parses = []
        for has_job in (False, True):
            answers = []
            for step in range(300):
                if has_job and not client.jobs:
                    client.tell_request("workspace/executeCommand", command="reox.idiomizeWorkspace")
                    client.next("reox/status")
                text, line = typed(text, chooser)
                started = time.perf_counter()
                client.change(file, text)
                assert client.actions(file, line)[0]["title"].startswith("Idiomize: ")
                answers.append(time.perf_counter() - started)
                # Some pauses are long enough for a scan to begin.
                time.sleep(chooser.choice([0.03, 0.03, 0.15]))
                if not has_job and step % 20 == 0:
                    parses.append(timed(lambda text=text: parser.parse(text.encode())))
            what = f"change and code action, 95th percentile{', during a job' * has_job}"
            show(what, quantiles(answers, n=20)[-1], "the quickest parse", min(parses))


def clicked(client, file, text, *, is_ahead):
    """Seconds from the click to the edit, the new text, and the message."""
    client.change(file, text)
    line = next(number for number, each in enumerate(text.splitlines()) if " as " in each or "for " in each)
    while "(verified" not in (action := client.actions(file, line)[0])["title"] and is_ahead:
        time.sleep(2)
    started = time.perf_counter()
    client.click(action)
    request = client.next("reox/applyEdit")
    seconds = time.perf_counter() - started
    client.change(file, new := edited(text, request["params"]["edit"]["documentChanges"][0]["edits"]))
    client.send({"id": request["id"], "result": {"applied": True}})
    return seconds, new, client.next("window/showMessage")["params"]["message"]


def edited(text, edits):
    lines = text.splitlines(keepends=True)
    for edit in reversed(edits):
        first, last = (
            sum(map(len, lines[: end["line"]])) + end["character"]
            for end in (edit["range"]["start"], edit["range"]["end"])
        )
        text = text[:first] + edit["newText"] + text[last:]
    return text


def click(folder):
    """A click starts from the last one's text, or else from a new one, whose tests have to run too."""
    for evidence, function in CLICKS.items():
        text = "".join(function.format(n=n) for n in range(3 * ROUNDS + 1)) + TEST
        file, twin = (crate(folder / name / evidence, text) for name in ("ours", "theirs"))

        def cargo_test(twin=twin):
            subprocess.run(["cargo", "test", "-q"], cwd=twin.parents[1], check=True, capture_output=True)

        with Client(file.parents[1], NEVER) as client:
            client.open(file, text)
            times = defaultdict(list)
            for case in ["cold", *["warm", "after typing"] * ROUNDS, *["ahead"] * ROUNDS]:
                text += f"const _: u32 = {len(text)};\n" * (case == "after typing")
                if case == "ahead" and not times[case]:
                    client.tell("reox/userSettings", settings={"editor": {"verify-ahead": "always"}})
                seconds, text, message = clicked(client, file, text, is_ahead=case == "ahead")
                assert f"Evidence: {evidence}" in message, message
                times[case].append(seconds)
                if case != "ahead":
                    twin.write_text(text)
                    times["cargo"].append(timed(cargo_test))
        for case in ("warm", "after typing"):
            yardstick = median(times["cargo"][1:])
            show(f"click to edit, {evidence}, {case}", median(times[case]), "a warm `cargo test`", yardstick)
        ahead = [round(1000 * each) for each in times["ahead"]]
        print(f"click to edit, {evidence}, verified beforehand: {median(ahead)} ms, the median of {ahead}")


def memory(folder):
    text, chooser = large_text(), random.Random(2)
    file = crate(folder, text)
    with Client(folder) as client:
        client.open(file, text)
        for step in range(1, 10_001):
            text, line = typed(text, chooser)
            client.change(file, text)
            client.actions(file, line)
            if step % 250 == 0:
                client.next("textDocument/publishDiagnostics")
            if step in (1000, 10_000):
                server = psutil.Process(client.process.pid)
                sizes = [each.memory_info().rss >> 20 for each in (server, *server.children(recursive=True))]
                print(f"resident after {step:,} edits: {sum(sizes)} MB in {len(sizes)} processes {sizes}")


if __name__ == "__main__":
    for benchmark in (start, typing, click, memory):
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as scratch:
                os.environ |= {"REOX_HOME": f"{scratch}/home", "XDG_CONFIG_HOME": f"{scratch}/config"}
                benchmark(Path(scratch).resolve() / "sample")
