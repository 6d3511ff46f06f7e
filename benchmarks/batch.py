"""The speed of large runs, each beside its yardstick in the same run.

python benchmarks/batch.py [thousand] [scan]
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import tree_sitter_rust
from crates import fetch
from made_up import BAD, GOOD, OWN_IDIOMS, Function, padded, write_crate
from tree_sitter import Language, Parser

REOX = str(Path(sys.executable).with_name("reox"))
SAMPLE = 10
REAL = ("syn@2.0.90", "regex-automata@0.4.9")


def timed(command, folder):
    """Its seconds, its output, and the most megabytes that it or one of its children held."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        started = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdout=out, stderr=err) as running:
            _, status, usage = os.wait4(running.pid, 0)
        seconds = time.perf_counter() - started
        out.seek(0)
        err.seek(0)
        if status:
            sys.exit(f"{' '.join(command)} failed:\n{err.read().decode()}")
        return seconds, out.read(), usage.ru_maxrss >> 10


def one_at_a_time(folder, functions):
    """The median seconds of a warm build and test after one rewrite."""
    write_crate(folder, functions)
    timed(["cargo", "test"], folder)
    good, seconds = [each for each in functions if each.kind in GOOD], []
    for function in random.Random(2).sample(good, SAMPLE):
        file = folder / function.file
        file.write_text(file.read_text().replace(function.text, function.rewritten))
        seconds.append(timed(["cargo", "build"], folder)[0] + timed(["cargo", "test"], folder)[0])
    return median(seconds)


def thousand(folder):
    kinds = [*(GOOD * 1000)[:990], *(BAD * 10)[:10]]
    random.Random(1).shuffle(kinds)
    functions = [Function(number, kind) for number, kind in enumerate(kinds)]
    each = one_at_a_time(folder / "theirs", functions)
    root = write_crate(folder / "ours", functions, OWN_IDIOMS)
    seconds, out, _ = timed([REOX, "fix", "--format=json"], root)
    verdicts = Counter(
        (rewrite["verdict"], rewrite["evidence"] or rewrite["gate"])
        for rewrite in json.loads(out)["rewrites"]
    )
    again, scanned = (timed([REOX, command], root)[0] for command in ("fix", "scan"))
    timed([REOX, "apply"], root)
    changed = Counter(it.kind in GOOD for it in functions if it.text not in (root / it.file).read_text())
    print(f"delivered {changed[True]} of 990 good rewrites and {changed[False]} of 10 bad: {dict(verdicts)}")
    print(f"from cold: {seconds:.1f} s, {1000 * each / seconds:.1f} times as fast as {each:.2f} s for each")
    print(f"a second run: {again:.2f} s, {again / scanned:.2f} times a scan ({scanned:.2f} s)")


def scan(folder):
    real = folder / "real"
    for crate in REAL:
        shutil.copytree(fetch(crate, folder), real / crate, ignore=shutil.ignore_patterns("tests", "benches"))
    times = []
    for root in (real, *(write_crate(folder / str(lines), padded(lines)) for lines in (100_000, 1_000_000))):
        texts = [file.read_bytes() for file in root.rglob("*.rs")]
        parser, started = Parser(Language(tree_sitter_rust.language())), time.perf_counter()
        for text in texts:
            parser.parse(text)
        parse = time.perf_counter() - started
        seconds, out, megabytes = timed([REOX, "scan"], root)
        times.append(seconds)
        size = f"{sum(text.count(10) for text in texts):,} lines with {out.count(10):,} findings"
        print(
            f"{size}: {seconds:.1f} s, {seconds / parse:.1f} times the parse ({parse:.2f} s), {megabytes} MB"
        )
    print(f"ten times the size takes {times[2] / times[1]:.1f} times as long")


if __name__ == "__main__":
    for benchmark in (thousand, scan):
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as scratch:
                os.environ |= {"REOX_HOME": f"{scratch}/home", "XDG_CONFIG_HOME": f"{scratch}/config"}
                benchmark(Path(scratch).resolve())
