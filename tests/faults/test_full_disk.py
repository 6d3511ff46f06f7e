"""With a real disk that is full: a small tmpfs in a mount namespace of the test's own."""

import json
import shutil
import subprocess

import pytest

from tests.batch.crates import cast, modules
from tests.workbench import SCRIPTS

pytestmark = pytest.mark.needs("cargo", "bwrap")


def on_small_disk(bench, folder, megabytes, script):
    """`fill N` leaves N kilobytes free on it."""
    folder.mkdir(parents=True, exist_ok=True)
    mounts = ["--dev-bind", "/", "/", "--size", str(megabytes << 20), "--tmpfs", folder]
    tools = """
        disk=$1; PATH=$2:$PATH
        fill() { head -c "$1"k /dev/zero >"$disk/room"; cat /dev/zero >"$disk/ballast" 2>&-; rm "$disk/room"; }
    """
    command = ["bwrap", *mounts, "--chdir", bench.root, "sh", "-c", tools + script, "sh", folder, SCRIPTS]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_no_room_for_the_second_file_leaves_the_first_as_it_was(bench):
    modules(bench, {"a": cast("one"), "b": cast("two") + "// filler\n" * 5000})
    assert len(bench.fix()) == 2
    shutil.copytree(bench.root, bench.folder / "before")
    script = """
        cp -R ../before/. . && fill 16
        reox apply; echo $?
        rm ballast; diff -r . ../before; echo $?
        reox apply >&2; cat src/a.rs src/b.rs | grep -c 'wrapping_mul(3)'
    """
    done = on_small_disk(bench, bench.root, 1, script)
    assert done.stdout.split() == ["2", "0", "2"]
    assert "b.rs: No space left on device, so nothing was written" in done.stderr


def test_a_build_that_finds_no_room_is_no_verdict_and_is_not_remembered(bench):
    bench.crate(cast("one") + "#[test]\nfn triples() {\n    assert_eq!(one(1), 3);\n}\n")
    # That is room for `cargo check`, and not for the program with the tests.
    script = 'fill 2000; reox fix; echo $?; rm "$disk/ballast"; reox fix --format json'
    done = on_small_disk(bench, bench.home / "cache", 200, script)
    code, _, second = done.stdout.partition("\n")
    assert (code, "Free some space with `reox clean`" in done.stderr) == ("2", True)
    assert "untouched" not in done.stderr
    assert [each["verdict"] for each in json.loads(second)["rewrites"]] == ["verified"]
