"""Real VS Code for a test: code-server on loopback with the packaged extension, seen through Chromium."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

import psutil
import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from tests.editors.vscode_window import PATIENCE_SECONDS, Window
from tests.workbench import REPOSITORY, SCRIPTS

NEEDS = pytest.mark.needs("code-server", "chromium", "npm", "make", "cargo", "cargo-clippy")
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
QUIET = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "extensions.ignoreRecommendations": True,
    "remote.autoForwardPorts": False,
    "json.schemaDownload.enable": False,
    "chat.disableAIFeatures": True,
    "git.enabled": False,
    "workbench.enableExperiments": False,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.reduceMotion": "on",
    "workbench.colorTheme": "Default Dark Modern",
    "security.workspace.trust.startupPrompt": "never",
    "files.autoSave": "off",
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "editor.cursorBlinking": "solid",
    "editor.quickSuggestions": {"other": "off"},
}


def code_server(*arguments, folder, path, env=None):
    """Its launcher wants the Node.js that came with it first on PATH."""
    program = Path(shutil.which("code-server")).resolve()
    return subprocess.Popen(
        [program, "--config", folder / "config.yaml", "--user-data-dir", folder / "data", *arguments],
        env={
            **os.environ,
            "PATH": f"{program.parent}{os.pathsep}{path}",
            "PYTHONPATH": str(REPOSITORY),
            "XDG_DATA_HOME": str(folder),
            "EXTENSIONS_GALLERY": "{}",
            # Otherwise extensions get the PATH of a login shell.
            "VSCODE_CLI": "1",
            **(env or {}),
        },
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.fixture(scope="session")
def extensions(tmp_path_factory):
    """A folder with the .vsix installed. Parallel workers share the build."""
    folder = tmp_path_factory.mktemp("code-server")
    (REPOSITORY / "dist").mkdir(exist_ok=True)
    with FileLock(REPOSITORY / "dist/.lock"):
        subprocess.run(["make", "vsix"], cwd=REPOSITORY, check=True)
    arguments = [
        "--extensions-dir",
        folder / "extensions",
        "--install-extension",
        REPOSITORY / "dist/reox.vsix",
    ]
    output, _ = code_server(*arguments, folder=folder, path=os.environ["PATH"]).communicate()
    assert "successfully installed" in output, output
    return folder / "extensions"


@pytest.fixture
def vscode(bench, extensions):
    """Each test has its own code-server and browser, since settings, secrets and PATH belong to those.

    Playwright's event loop must also be gone before an async test runs.
    """
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        yield Host(bench, extensions, browser)
        browser.close()


class Host:
    def __init__(self, bench, extensions, browser):
        self.bench, self.extensions, self.browser = bench, extensions, browser
        self.folder = bench.folder / "code-server"
        self.storage = self.folder / "data/User/globalStorage/reox.reox"
        self.usual_path = f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"
        self._settings = {"User": dict(QUIET), "Machine": {"reox.verifyAhead": "never"}}
        self._process = None

    def configure(self, settings, scope="User"):
        """`Machine` is for the settings of that scope, since code-server is a remote to its page."""
        self._settings[scope] |= settings
        file = self.folder / "data" / scope / "settings.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".new").write_text(json.dumps(self._settings[scope]))
        file.with_suffix(".new").replace(file)

    def servers(self):
        """The reox-lsp processes that this VS Code runs."""
        found = []
        for child in psutil.Process(self._process.pid).children(recursive=True):
            with suppress(psutil.Error):
                found += [child] * any(part.endswith("/reox-lsp") for part in child.cmdline()[:2])
        return found

    @contextmanager
    def window(self, *, target=None, path=None, env=None, asks_for_trust=False, size=(1280, 900)):
        """`target` is a folder or a .code-workspace file."""
        self.configure({})
        self.configure({}, "Machine")
        target = target or self.bench.root
        flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--extensions-dir", self.extensions]
        flags += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
        flags += ["--disable-workspace-trust"] * (not asks_for_trust)
        self._process = code_server(*flags, folder=self.folder, path=path or self.usual_path, env=env)
        page = self.browser.new_page(viewport={"width": size[0], "height": size[1]}, locale="en-US")
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        try:
            page.goto(
                f"{self._address()}?{urlencode({'folder' if target.is_dir() else 'workspace': target})}"
            )
            yield Window(page)
        except BaseException:
            page.screenshot(path=self.bench.folder / "failure.png")
            print(f"See {self.bench.folder / 'failure.png'}")  # noqa: T201
            raise
        finally:
            page.close()
            self._end()

    def _address(self):
        said = ""
        for line in self._process.stdout:
            said += line
            if listening := re.search(r"listening on (http://127\.0\.0\.1:\d+/)", line):
                return listening[1]
        raise AssertionError(f"code-server did not start:\n{said}")

    def _end(self):
        launcher = psutil.Process(self._process.pid)
        for process in [*launcher.children(recursive=True), launcher]:
            with suppress(psutil.Error):
                process.kill()
        self._process.stdout.close()
        self._process.wait()
