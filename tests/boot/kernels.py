"""The example kernel on a bench, some wrong edits of it, and the emulators that are running it."""

import shutil

import psutil
import pytest

from tests.workbench import REPOSITORY

NEEDS_QEMU = pytest.mark.needs("cargo", "cargo-clippy", "make", "qemu-system-x86_64")
DRIVER = "src/e1000.rs"
LOST = "20 packets transmitted, 0 received, 100.0% packet loss"
NO_TRANSMISSION = ("ENABLE | PAD_SHORT_FRAMES", "PAD_SHORT_FRAMES")
NO_VOLATILE_READ = ("        card.read(INTERRUPT_CAUSE);\n", "")
# Only the `stats` command counts errors, and the boot check never types it.
UNREACHED = ("counter < 5", "counter < 4")


def example_kernel(bench):
    """Its emulator is named for the bench, so that it can be found."""
    shutil.copytree(REPOSITORY / "examples/ping-kernel", bench.root, ignore=shutil.ignore_patterns("target"))
    edit(bench, "Makefile", "-nodefaults", f"-name {name_of(bench)} -nodefaults")
    return bench


def edit(bench, name, old, new):
    assert bench.read(name).count(old) == 1, old
    bench.write({name: bench.read(name).replace(old, new).encode()})


def name_of(bench):
    return f"bench-{hash(bench.folder) % 10**12}"


def emulators(bench):
    """The QEMUs that run this bench's kernel. One that has ended has no command line."""
    running = psutil.process_iter(["cmdline"], ad_value=[])
    return [each for each in running if name_of(bench) in (each.info["cmdline"] or [])]
