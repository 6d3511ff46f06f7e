"""Kernels that do not boot even untouched. Each gets its own message, and leaves no emulator behind."""

import pytest

from tests.boot.kernels import DRIVER, LOST, NEEDS_QEMU, NO_TRANSMISSION, edit, emulators, example_kernel

pytestmark = NEEDS_QEMU

START = "    clock::start();\n"
FIRST_LINE = "'e1000: link up, address 52:54:00:12:34:56'"


def at_start(code):
    return "src/main.rs", START, f"{START}    {code}\n"


def setting(line):
    return "reox.toml", "[boot]\n", f"[boot]\n{line}\n"


FAULTS = {
    "no QEMU for make": (
        [("Makefile", "qemu-system-x86_64", "qemu-system-nonesuch")],
        "the boot check needs QEMU, and qemu-system-nonesuch was not found on PATH. Install it: `apt install",
    ),
    "no QEMU for the command": (
        [("reox.toml", "make run", "qemu-system-nonesuch -nic user,restrict=on")],
        "the boot check needs QEMU, and qemu-system-nonesuch was not found on PATH",
    ),
    "no image": (
        [("Makefile", "-kernel $(KERNEL)", "-kernel absent")],
        f"at step 1 of 3: the machine stopped before it printed {FIRST_LINE}: the boot command exited with "
        "code 2",
    ),
    "a lost ping": (
        [(DRIVER, *NO_TRANSMISSION)],
        f"the boot check fails even untouched, at step 3 of 3: the machine printed {LOST!r}",
    ),
    "a panic": (
        [at_start('None::<u8>.expect("the cause is on the next line");')],
        "the cause is on the next line",
    ),
    "a hang": (
        [
            ("Makefile", "-nodefaults", "-S -nodefaults"),
            setting("timeout = 1"),
        ],
        f"the machine hung: it went silent, and had not printed {FIRST_LINE} after 1 s",
    ),
    "a triple fault": (
        [at_start('unsafe { asm!("ud2") };')],
        f"the machine had a triple fault before it printed {FIRST_LINE}",
    ),
    "a reset": (
        [at_start("port::write8(0xcf9, 6);")],
        f"the machine reset or switched itself off before it printed {FIRST_LINE}",
    ),
    "a flood": (
        [at_start('(0..).for_each(|_: u64| serial::write(b"no end "));')],
        "the machine flooded its console with more than 256 KB",
    ),
}


@pytest.mark.parametrize(("edits", "message"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_named(bench, edits, message):
    example_kernel(bench)
    for each in edits:
        edit(bench, *each)
    reply = bench.reox("fix")
    assert (reply.code, reply.out) == (2, "")
    assert message in reply.err
    assert not emulators(bench)
