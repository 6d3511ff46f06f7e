"""Feeds the readers of other programs' output with damaged copies of the real thing.

    python benchmarks/fuzz.py SECONDS [patches] [ir] [tests] [messages] [signals]

Each reader gets that long. It may refuse its input, but must not crash, or find a pass that is not there.
"""

import difflib
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._gates.identical.comparison import compare, read
from reox_lsp._gates.identical.compiler import Emitted
from reox_lsp._gates.identical.ir import UnreadableError
from reox_lsp._proposers.patch_file import patched_texts
from reox_lsp._workspace.boot.signals import separated, signals_in
from reox_lsp._workspace.libtest import read_results
from reox_lsp._workspace.messages import read_output

CODE = """/// ```
/// assert_eq!(sample::scaled(&[1]), 7);
/// ```
pub fn scaled(xs: &[u32]) -> u32 {
    let mut unused = 0;
    xs.iter().map(|x| x * 7).sum()
}
#[test]
fn right() {}
#[test]
fn wrong() {
    assert_eq!(scaled(&[]), 1);
}
"""
ODD = [
    b"\0",
    b"\xff",
    b"\r",
    b"\n",
    b"../",
    b"/",
    b'"',
    b"\\",
    b"9" * 5000,
    b"-1",
    b"[" * 2000,
    b"null",
    "٣".encode(),
]


def damaged(data, chooser):
    for _ in range(chooser.choice([1, 1, 2, 5])):
        start = chooser.randint(0, len(data))
        end, other = start + chooser.choice([0, 1, 1, 8, 80, len(data)]), chooser.randint(0, len(data))
        pieces = [
            b"",
            chooser.choice(ODD),
            chooser.randbytes(1),
            data[other : other + chooser.randrange(200)],
        ]
        data = data[:start] + chooser.choice(pieces) + data[end:]
    return data


def printed(folder, *command, code=CODE):
    (folder / "src").mkdir(exist_ok=True)
    (folder / "Cargo.toml").write_text('[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n')
    (folder / "src/lib.rs").write_text(code)
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    ).stdout


def patches(folder):
    snapshot = Snapshot(folder, {}, {}).with_texts({folder / "src/lib.rs": CODE.encode()})
    sides = (text.splitlines(True) for text in (CODE, CODE.replace("7", "8").replace("1);\n}", "0);\n}")))
    patch = "".join(difflib.unified_diff(*sides, "a/src/lib.rs", "b/src/lib.rs", n=1))
    patch += '--- /dev/null\n+++ "b/src/\\303\\251.rs"\n'
    patch += "@@ -0,0 +1 @@\n+fn new() {}\n\\ No newline at end of file\n"

    def check(data):
        with suppress(ReoxError):
            assert all(path.resolve().is_relative_to(folder) for path in patched_texts(data, snapshot))

    return patch.encode(), check


def ir(folder):
    def emitted(code):
        flags = "--crate-type=lib", "-O", "--emit=llvm-ir,mir"
        printed(folder, "rustc", *flags, "src/lib.rs", code=code.replace("pub fn", "#[inline(never)] pub fn"))
        return b"\n=====\n".join((folder / name).read_bytes() for name in ("lib.ll", "lib.mir"))

    def compiled(data):
        code, _, bodies = data.decode(errors="surrogateescape").partition("\n=====\n")
        return read(Emitted(code, bodies), lambda name: name.endswith(".rs"))

    # No small damage can undo a difference that is in so many places.
    other, seed = compiled(emitted(CODE.replace("x * 7", "x / 3 + x % 5"))), emitted(CODE)
    assert compare(compiled(seed), compiled(seed), {}).is_same

    def check(data):
        with suppress(UnreadableError):
            assert not compare(other, compiled(data), {}).is_same

    return seed, check


def tests(folder):
    def check(data):
        text = data.decode(errors="replace")
        passed = {each.name for each in read_results(text).passed}
        if "wrong" in passed:
            assert re.search(r"test wrong \.\.\. (?!FAILED)", text), "a failed test passed"

    seed = printed(folder, "cargo", "test", "--no-fail-fast")
    assert len(read_results(seed.decode()).passed) == 3
    return seed, check


def messages(folder):
    def check(data):
        output = read_output(data.decode(errors="replace"), Path)
        assert not output.finished_well, "a failed build passed"
        assert all(each.headline for each in output.messages)

    return printed(folder, "cargo", "check", "--message-format=json", code=CODE + "fn f() { 1 }\n"), check


def signals(_folder):
    """No damage to the reports of some probes makes that of another."""
    sent = [
        bytes([0xF7, *(0xF8 + digit for digit in random.Random(n).choices(range(8), k=12))])
        for n in range(21)
    ]
    unsent = signals_in(sent.pop())

    def check(data):
        assert unsent.isdisjoint(signals_in(separated(data)[1]))

    return "booting é\r\n".encode().join(sent), check


READERS = (patches, ir, tests, messages, signals)


def fuzz(reader, folder, goes_on):
    """How many inputs it took. `goes_on` is given their number so far."""
    seed, check = reader(folder)
    number = 0
    while goes_on(number):
        try:
            check(damaged(seed, random.Random(number)))
        except Exception as error:
            error.add_note(f"at input {number} of `{reader.__name__}`")
            raise
        number += 1
    return number


if __name__ == "__main__":
    if len(sys.argv) < 2 or not sys.argv[1].isdigit():
        sys.exit(__doc__)
    for chosen in (each for each in READERS if each.__name__ in sys.argv[2:] or not sys.argv[2:]):
        with tempfile.TemporaryDirectory() as scratch:
            end = time.monotonic() + int(sys.argv[1])
            inputs = fuzz(chosen, Path(scratch).resolve(), lambda _, end=end: time.monotonic() < end)
        print(f"{chosen.__name__}: {inputs:,} inputs")
