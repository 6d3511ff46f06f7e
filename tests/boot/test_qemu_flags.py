"""What the stand-in hands on to QEMU. A program that prints its arguments takes QEMU's place."""

import os
import subprocess
from importlib import resources

import pytest

QUIET = "-nodefaults -d int"


def handed_on(folder, flags):
    (folder / "show").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    (folder / "show").chmod(0o700)
    stand_in = resources.files("reox_lsp._workspace.boot") / "qemu.sh"
    env = {"PATH": f"{stand_in.parent}:{os.defpath}", "REOX_QEMU": str(folder / "show")}
    return subprocess.run(["sh", stand_in, *flags], env=env, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("-netdev user,id=a", "-netdev user,id=a,restrict=on"),
        ("--nic user,restrict=off,model=e1000", "--nic user,model=e1000,restrict=on"),
        ("-net nic -net user,hostfwd=tcp::2222-:22", "-net nic -net user,restrict=on"),
        ("-s -gdb tcp::1234 -no-shutdown -daemonize -m 64", "-m 64"),
    ],
)
def test_the_network_is_restricted_and_nothing_takes_a_fixed_port(tmp_path, given, expected):
    printed = handed_on(tmp_path, f"{given} {QUIET}".split()).stdout
    assert printed.split() == f"{expected} {QUIET} -no-reboot".split()


def test_the_default_card_is_restricted_and_an_argument_keeps_its_spaces(tmp_path):
    printed = handed_on(tmp_path, ["-append", "a  b"]).stdout.splitlines()
    assert printed[:4] == ["-append", "a  b", "-nic", "user,restrict=on"]


@pytest.mark.parametrize(
    "network", ["tap,id=a", "bridge", "user,guestfwd=tcp:10.0.2.9:1-cmd:true", '{"id":"a"}']
)
def test_a_network_that_leaves_qemu_is_refused(tmp_path, network):
    done = handed_on(tmp_path, ["-netdev", network])
    assert (done.returncode, done.stdout) == (125, "")
    assert f"cannot use `-netdev {network}`" in done.stderr
