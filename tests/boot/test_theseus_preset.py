"""The preset, on a mock that has a checkout's layout and prints a checkout's lines. It holds no Theseus."""

import os
import sys

import pytest
from lsprotocol import types

from tests.lsp.session import editing
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo", "make", "git")

DRIVER = "kernel/e1000/src/lib.rs"
UNTIDY = "pub fn is_small(x: u8) -> bool { x == 1 || x == 2 || x == 5 }\n"
MAKEFILE = f"""
    iso:
    \t@true
    orun:
    \t@{os.path.realpath(sys.executable)} machine.py $(SERIAL2)
"""
MACHINE = rf"""
    import socket, sys

    line = socket.socket(socket.AF_UNIX)
    line.connect(sys.argv[1].removeprefix("unix:"))
    keys = line.makefile("rb")
    print("[I] captain: initialization done!", flush=True)
    assert keys.read(1) == b"\r"
    line.sendall(b"\r\x1b[J> \x1b[6n")
    assert keys.read(6) == b"\x1b[1;3R"
    assert keys.read(19) == b"ping 10.0.2.2 -c 2\r"
    count, loss = (2, 0) if "\n    e1000_pci_dev.pci_enable_intx(true);" in open("{DRIVER}").read() else (0, 100)
    line.sendall(b"\r\n2 packets transmitted, %d packets num_received, %.1f%% packet loss\r\n" % (count, loss))
    keys.read()
"""
SOURCE = """
    fn init() {
        let interrupt_num = {
            11
        };
        // Not a call: pci_enable_intx
    }
"""


@pytest.fixture
def checkout(bench, monkeypatch):
    bench.write(
        {
            "Cargo.toml": '[workspace]\nmembers = ["kernel/*"]\n',
            "Makefile": MAKEFILE,
            "machine.py": MACHINE,
            "cfg/x86_64-unknown-theseus.json": "{}",
            "kernel/nano_core/Cargo.toml": manifest("nano_core"),
            "kernel/nano_core/src/lib.rs": "",
            "kernel/e1000/Cargo.toml": manifest("e1000", edition="2015"),
            DRIVER: SOURCE,
        }
    )
    for name in ("nasm", "grub-mkrescue", "xorriso", "qemu-system-x86_64"):
        bench.write({f"../tools/{name}": "#!/bin/sh\n"})
        (bench.folder / "tools" / name).chmod(0o700)
    monkeypatch.setenv("PATH", f"{bench.folder}/tools:{os.environ['PATH']}")
    bench.set_user_settings(f"read = ['{sys.base_prefix}']")
    return bench


def checks_of(bench):
    return {each["check"]: each for each in bench.reox("doctor", "--format", "json").json["checks"]}


def test_doctor_leads_from_a_fresh_checkout_to_a_ping(checkout):
    assert 'Put `preset = "theseus"` in reox.toml' in checks_of(checkout)["preset"]["message"]
    assert checkout.reox("init").code == 0

    lost = checks_of(checkout)["boot"]
    assert f"Add `e1000_pci_dev.pci_enable_intx(true);` after line 4 of {DRIVER}" in lost["message"]
    assert len(list(checkout.home.rglob("tree"))) == 1, "it was built a second time, without the sandbox"
    checkout.write({"../mend.diff": lost["detail"].encode()})
    checkout.git("apply", "../mend.diff")

    assert checks_of(checkout)["boot"]["health"] == "ok"


async def test_the_editor_offers_the_missing_line(checkout):
    checkout.write({"reox.toml": 'preset = "theseus"', DRIVER: checkout.read(DRIVER) + UNTIDY})
    async with editing(checkout) as editor:
        editor.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda params: params.actions[0])
        editor.open(DRIVER)
        await editor.click("Idiomize: ", "x == 1", name=DRIVER)
        await editor.message("made that edit")
        assert editor.text(DRIVER).split("\n")[4].strip() == "e1000_pci_dev.pci_enable_intx(true);"


def test_the_preset_is_refused_elsewhere(bench):
    bench.crate("", {"reox.toml": 'preset = "theseus"'})
    reply = bench.reox("fix")
    assert (reply.code, "is not a checkout of Theseus" in reply.err) == (2, True)
