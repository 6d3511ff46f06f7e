"""A real Neovim with a screen, driven by keystrokes, with a real server behind it."""

import os
import re
import signal
import threading
import time
from contextlib import contextmanager, suppress

import pynvim

from tests.workbench import REPOSITORY, SCRIPTS

PATIENCE = 50
PLUGIN = REPOSITORY / "client-nvim"
WITH_PLUGIN = 'require("reox").setup()'
# The lines of docs/editors.md.
WITHOUT_PLUGIN = """
    vim.lsp.config("reox", { cmd = { "reox-lsp" }, filetypes = { "rust" }, root_markers = { "Cargo.toml" } })
    vim.lsp.enable("reox")
"""
# Neovim's own handler can stop the editor with "Press ENTER".
QUIET_MESSAGES = """
    vim.lsp.handlers["window/showMessage"] = function(_, params)
      vim.g.heard = (vim.g.heard or "") .. params.message .. "\\n"
    end
"""
_SCREEN = """
    if vim.fn.mode() ~= "c" then vim.cmd.redraw() end
    local rows = {}
    for row = 1, vim.o.lines do
      local cells = {}
      for column = 1, vim.o.columns do
        cells[column] = vim.fn.screenstring(row, column)
      end
      rows[row] = table.concat(cells):gsub("%s+$", "")
    end
    return table.concat(rows, "\\n")
"""
_FAULT = re.compile(r"stack traceback|E\d+: |no verdict")
WARNING, INFORMATION, HINT = 2, 3, 4


class Neovim:
    def __init__(self, api):
        self.api = api
        self._process = api.call("getpid")
        self._heard = 0

    @contextmanager
    def _watched(self):
        """A Neovim that waits for a key answers nothing, so it is ended rather than awaited for ever."""
        watchdog = threading.Timer(PATIENCE, os.kill, (self._process, signal.SIGKILL))
        watchdog.start()
        try:
            yield
        finally:
            watchdog.cancel()

    def lua(self, code, *arguments):
        with self._watched():
            self.mode()
            return self.api.exec_lua(code, *arguments)

    def mode(self):
        """A long message passes through the prompt's mode even when Neovim does not stop there."""
        deadline = time.monotonic() + PATIENCE / 5
        while (mode := self.api.api.get_mode()["mode"]) == "r":
            assert time.monotonic() < deadline, "Neovim stopped at a `Press ENTER` prompt"
            time.sleep(0.05)
        return mode

    def press(self, keys):
        self.api.input(keys)

    def run(self, command):
        """Types an Ex command. Later calls come after it, as Neovim takes keys before requests."""
        self.press(f":{command.replace('<', '<lt>')}<CR>")

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            is_hopeless = time.monotonic() > deadline or _FAULT.search(self.messages())
            assert not is_hopeless, f"still waiting:\n{self.screen()}\n{self.messages()}"
            time.sleep(0.05)
        return found

    def screen(self):
        return self.lua(_SCREEN)

    def shows(self, text):
        return self.until(lambda: text in (screen := self.screen()) and screen)

    def messages(self):
        return self.lua('return vim.g.heard or vim.fn.execute("messages")')

    def message(self, pattern):
        """The next message that matches."""

        def find():
            return re.compile(f"^.*({pattern}).*$", re.MULTILINE).search(self.messages(), self._heard)

        found = self.until(find)
        self._heard = found.end()
        return found[0]

    def ending(self):
        """The message that ends a job."""
        return self.message("applied|nothing|cancelled|dropped|discarded|did not apply|failed")

    def open(self, name="src/lib.rs"):
        self.lua("vim.cmd.edit({ ..., magic = { file = false, bar = false } })", name)
        self.until(self.servers)

    def servers(self):
        return self.lua("""
            return vim.tbl_map(function(client)
              return { id = client.id, root = client.root_dir }
            end, vim.lsp.get_clients({ name = "reox", bufnr = 0 }))
        """)

    def text(self, name=None):
        lines = self.lua(
            "local name = ... return vim.api.nvim_buf_get_lines(name and vim.fn.bufadd(name) or 0, 0, -1, true)",
            name or False,
        )
        return "\n".join(lines) + "\n"

    def name(self):
        return self.lua('return vim.fn.expand("%:.")')

    def line(self):
        return self.lua("return vim.api.nvim_get_current_line()")

    def go_to(self, text):
        assert self.lua("return vim.fn.search('\\\\V' .. ..., 'cw')", text), text

    def pick(self, title):
        """Chooses from the list of vim.ui.select, as a person does."""
        listed = re.compile(rf"^(\d+): .*{re.escape(title)}", re.MULTILINE)
        self.until(lambda: self.mode() == "c")
        number = self.until(lambda: listed.search(self.screen()))[1]
        self.press(f"{number}<CR>")

    def answer(self, prompt, text):
        self.until(lambda: prompt in self.lua("return vim.fn.getcmdprompt()"))
        self.press(f"{text}<CR>")

    def click(self, title, at):
        self.go_to(at)
        self.press("gra")
        self.pick(title)

    def diagnostics(self, severity=WARNING):
        return self.lua(
            """
            return vim.tbl_map(function(each)
              return { row = each.lnum, line = vim.fn.getline(each.lnum + 1), message = each.message, source = each.source }
            end, vim.diagnostic.get(0, { severity = ... }))
            """,
            severity,
        )

    def completions(self, command_line):
        return self.lua('return vim.fn.getcompletion(..., "cmdline")', command_line)

    def health(self):
        self.run("silent checkhealth reox")
        return self.until(lambda: ":Reox doctor" in (report := self.text()) and report)

    def status(self):
        return self.lua('return require("reox").status()')

    def quit(self):
        """The servers end first, so that no job outlives its test."""
        with suppress(OSError, EOFError), self._watched():
            self.press("<C-c><C-\\><C-n>")
            self.api.exec_lua(
                """
                local function clients() return vim.lsp.get_clients({ _uninitialized = true }) end
                for _, client in ipairs(clients()) do client:stop() end
                vim.wait(..., function() return #clients() == 0 end)
                vim.cmd("qall!")
                """,
                PATIENCE * 1000,
            )
        self.api.close()


@contextmanager
def neovim(bench, init=WITH_PLUGIN, *, plugin=True):
    """It starts in the bench's root, and `init` is its init.lua."""
    init_file = bench.folder / "init.lua"
    init_file.write_text(init if plugin else WITHOUT_PLUGIN + QUIET_MESSAGES + init)
    env = {f"XDG_{name}_HOME": bench.folder / "nvim" for name in ("STATE", "CACHE", "DATA")}
    env |= {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": REPOSITORY}
    command = ["nvim", "--embed", "--clean", "-n", "-u", str(init_file)]
    api = pynvim.attach("child", argv=["env", *(f"{name}={value}" for name, value in env.items()), *command])
    editor = Neovim(api)
    try:
        api.api.set_current_dir(str(bench.root))
        if plugin:
            api.exec_lua("vim.opt.runtimepath:prepend(...)", str(PLUGIN))
        api.ui_attach(120, 40, ext_linegrid=True)
        editor.until(lambda: editor.lua("return vim.v.vim_did_enter") == 1)
        yield editor
        assert not _FAULT.search(editor.messages()), editor.messages()
    finally:
        editor.quit()
