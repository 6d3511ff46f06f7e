"""Finding, installing and restarting the server."""

import re
import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.editors.vscode_crates import write_frost
from tests.editors.vscode_host import NEEDS
from tests.workbench import SCRIPTS

pytestmark = NEEDS

DOWN = re.compile("reox is not running")
INSTALL_MS = 600_000


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def test_a_missing_server_is_installed_and_later_updated_and_a_failed_install_leaves_nothing(bench, vscode):
    write_frost(bench)
    witness = bench.folder / "imported"
    bench.write({f"{module}.py": f"open({str(witness)!r}, 'w')" for module in ("venv", "pip")})
    tools = bench.folder / "tools"
    tools.mkdir()
    for name in ("bash", "sh", "dirname", "readlink", "uname"):  # For code-server's launcher.
        (tools / name).symlink_to(shutil.which(name))
    python = Path(sys.executable).resolve()

    def fails_with(text):
        window.notice(text).get_by_role("button", name="Try Again").wait_for()
        assert not list(vscode.storage.iterdir())

    with vscode.window(path=str(tools), env={"PYTHONPATH": ""}) as window:
        window.open()
        expect(window.status).to_have_attribute("aria-label", DOWN)
        window.notice("is not on PATH").get_by_role("button", name="Install").click()
        fails_with("there is no Python on PATH")

        script(tools / "python3", "echo Python 3.9.2")
        window.command("reox: Install Server")
        fails_with("python3 is Python 3.9.2")

        # Half of the work succeeds: there is an environment, and it has no pip.
        script(tools / "python3", f'[ "$2" = -m ] && exec {python} "$@" --without-pip\nexec {python} "$@"')
        window.command("reox: Install Server")
        fails_with("No module named pip")

        script(tools / "python3", f'exec {python} "$@"')
        window.command("reox: Install Server")
        expect(window.hints).to_have_count(1, timeout=INSTALL_MS)
        [first] = vscode.storage.iterdir()
        [server] = vscode.servers()
        assert str(first / "bin/reox-lsp") in server.cmdline()

        (first / "wheel.sha256").write_text("of an earlier wheel")
        window.command("reox: Restart Server")
        window.notice("updating the server")
        expect(window.hints).to_have_count(1, timeout=INSTALL_MS)
        [second] = set(vscode.storage.iterdir()) - {first}
        [server] = vscode.servers()
        assert str(second / "bin/reox-lsp") in server.cmdline()
    assert not witness.exists()


def test_the_path_setting_counts_at_once_and_a_server_that_dies_is_restarted(bench, vscode):
    write_frost(bench)
    script(bench.folder / "broken", "exit 7")
    with vscode.window() as window:
        window.open()
        expect(window.hints).to_have_count(1)
        for path, complaint in {
            "./reox-lsp": "has to be an absolute path",
            str(bench.folder / "absent"): "no such program",
            str(bench.folder / "broken"): "exited with code 7",
        }.items():
            vscode.configure({"reox.path": path}, "Machine")
            window.notice(complaint)
            expect(window.status).to_have_attribute("aria-label", DOWN)
            expect(window.hints).to_have_count(0)
        vscode.configure({"reox.path": str(SCRIPTS / "reox-lsp")}, "Machine")

        killed = []
        for _ in range(3):
            [server] = window.until(lambda: [each for each in vscode.servers() if each not in killed])
            window.idle()
            expect(window.hints).to_have_count(1)
            server.kill()
            killed.append(server)
        window.notice("keeps stopping").get_by_role("button", name="Restart").click()
        expect(window.hints).to_have_count(1)

        window.command("reox: Run Doctor")
        expect(window.tab).to_contain_text("reox doctor")
        expect(window.code).to_contain_text("sandbox")
