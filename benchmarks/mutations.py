"""Damages real crates one token at a time, and counts what their tests and `reox verify` make of it.

    python benchmarks/mutations.py FOLDER [--count N] [CRATE@VERSION ...]

Results are appended to FOLDER/CRATE.jsonl, so a run resumes, and crates can be run side by side.
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from crates import fetch
from tree_sitter import Node

from reox_lsp._domain.diffs import unified_diff
from reox_lsp._domain.edits import Edit, apply_edits
from reox_lsp._gates.tested.mutants import mutants_of
from reox_lsp._semantics.files_of_tests import FilesOfTests
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.nodes import code_tokens, span_of
from reox_lsp._syntax.source import Source, parse
from reox_lsp._syntax.testing import spans_of_tests

CRATES = ["base64@0.2.0", "semver-parser@0.7.0", "shlex@0.1.1"]
TEST_SECONDS = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("crates", nargs="*", default=CRATES)
    parser.add_argument("--count", type=int, default=93, help="mutants that build, for each crate")
    options = parser.parse_intermixed_args()
    for crate in options.crates:
        results = measure(crate, options.folder.resolve() / crate, options.count)
        print(crate, dict(Counter(f"{each['tests']}, {each['verdict']}" for each in results)))
        for each in (each for each in results if each["verdict"] == "verified"):
            print(f"verified as {each['evidence']}:\n{each['diff']}")


def measure(crate: str, folder: Path, count: int) -> list[dict[str, str]]:
    root, scratch = fetch(crate, folder), fetch(crate, folder / "scratch")
    if subprocess.run(["cargo", "test"], cwd=scratch, capture_output=True, check=False).returncode:
        sys.exit(f"the tests of {crate} do not pass untouched")
    log = folder.with_name(f"{crate}.jsonl")
    log.touch()
    results = [json.loads(line) for line in log.read_text().splitlines()]
    mutants = list(one_token_mutants(root))
    random.Random(crate).shuffle(mutants)
    for name, edit in mutants[len(results) :]:
        if sum(each["tests"] != "unviable" for each in results) >= count:
            break
        old = (root / name).read_bytes()
        new = apply_edits(old, [edit])
        result = {"diff": unified_diff(name, old, new), "tests": run_tests(scratch, name, new)}
        (scratch / name).write_bytes(old)
        results.append(result if result["tests"] == "unviable" else result | verify(root, result["diff"]))
        with log.open("a") as file:
            file.write(json.dumps(results[-1]) + "\n")
    return [each for each in results if each["tests"] != "unviable"]


def one_token_mutants(root: Path) -> Iterator[tuple[str, Edit]]:
    for path, source, function in functions_of(root):
        for edit in sorted(mutants_of(source, function, [span_of(function)])):
            if len(code_tokens(source, edit.span)) == 1 and b"(" not in edit.text:
                yield str(path.relative_to(root)), edit


def functions_of(root: Path) -> Iterator[tuple[Path, Source, Node]]:
    """Those outside tests."""
    sources = {path: path.read_bytes() for path in sorted(root.rglob("*.rs"))}
    files_of_tests = FilesOfTests(sources)
    for path in (path for path in sources if path not in files_of_tests):
        source = parse(sources[path])
        tests = spans_of_tests(source)
        for item in items_of(source).all:
            if item.is_function and not any(test.contains(item.span) for test in tests):
                yield path, source, item.node


def run_tests(scratch: Path, name: str, text: bytes) -> str:
    (scratch / name).write_bytes(text)
    if subprocess.run(
        ["cargo", "test", "--no-run"], cwd=scratch, capture_output=True, check=False
    ).returncode:
        return "unviable"
    command = ["sh", "-c", "ulimit -v 8000000; cargo test >/dev/null 2>&1"]
    with subprocess.Popen(command, cwd=scratch, start_new_session=True) as tests:
        try:
            return "caught" if tests.wait(TEST_SECONDS) else "missed"
        except subprocess.TimeoutExpired:
            os.killpg(tests.pid, signal.SIGKILL)
            return "caught"


def verify(root: Path, diff: str) -> dict[str, str]:
    command = [str(Path(sys.executable).with_name("reox")), "verify", "--patch", "-", "--format", "json"]
    env = {**os.environ, "REOX_HOME": str(root.with_name("reox-home"))}
    done = subprocess.run(command, cwd=root, env=env, input=diff, capture_output=True, text=True, check=False)
    reply = json.loads(done.stdout) if done.stdout else {"verdict": "error", "reason": done.stderr}
    return {key: reply.get(key) for key in ("verdict", "evidence", "gate", "reason")}


if __name__ == "__main__":
    main()
