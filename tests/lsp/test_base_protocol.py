"""What the specification asks of any server, seen by a client that writes its own bytes."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from subprocess import PIPE

import pytest

from tests.lsp.test_quiet_findings import NO_PROGRAMS, summing
from tests.workbench import REPOSITORY, SCRIPTS

PATIENCE = 60
LITERALS = {
    "textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}
}


class Wire:
    def __init__(self, bench, process):
        self.process = process
        self.uri = (bench.root / "src/lib.rs").as_uri()

    def write(self, body, header=b"Content-Length: "):
        self.process.stdin.write(b"%b%d\r\n\r\n%b" % (header, len(body), body))

    def send(self, **fields):
        self.write(json.dumps({"jsonrpc": "2.0", **fields}).encode())

    def read(self, method=None):
        """The next message with that method, or the next reply."""
        while True:
            length = int(self.process.stdout.readline().partition(b":")[2])
            while self.process.stdout.readline().strip():
                pass
            body = b""
            while len(body) < length:
                body += self.process.stdout.read(length - len(body))
            if (message := json.loads(body)).get("method") == method:
                return message

    def ask(self, method, **params):
        """The result, or the error's code."""
        self.send(id=0, method=method, params=params)
        reply = self.read()
        return reply["error"]["code"] if "error" in reply else reply["result"]

    def start(self, capabilities=None, **params):
        params = {"processId": None, "rootUri": None, "capabilities": capabilities or {}, **params}
        return self.ask("initialize", **params)["capabilities"]

    def open(self, uri=None):
        item = {"uri": uri or self.uri, "languageId": "rust", "version": 1, "text": summing("total")}
        self.send(method="textDocument/didOpen", params={"textDocument": item})

    def actions(self, uri=None, **context):
        return self.ask(
            "textDocument/codeAction",
            textDocument={"uri": uri or self.uri},
            range={"start": self.loop(), "end": self.loop()},
            context={"diagnostics": [], **context},
        )

    def loop(self):
        before = summing("total").partition("for v0")[0].split("\n")
        return {"line": len(before) - 1, "character": len(before[-1])}

    def silence_everywhere(self):
        arguments = [{"uri": self.uri, "rule": "sum-loop"}]
        self.send(
            id=1,
            method="workspace/executeCommand",
            params={"command": "reox.silence", "arguments": arguments},
        )

    def ending(self):
        """The exit code and the log, once every process of the server has let go of that."""
        return self.process.wait(PATIENCE), self.process.stderr.read().decode()


@contextmanager
def served(bench):
    bench.crate(summing("total"))
    env = {**os.environ, "PYTHONPATH": str(REPOSITORY), **NO_PROGRAMS}
    command = [SCRIPTS / "reox-lsp"]
    with subprocess.Popen(
        command, 0, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=bench.root, env=env
    ) as process:
        try:
            yield Wire(bench, process)
        finally:
            process.kill()


def test_a_request_out_of_turn_is_refused(bench):
    with served(bench) as wire:
        wire.open()
        assert [wire.actions(), wire.ask("shutdown")] == [-32002, -32002]
        wire.start()
        assert [wire.actions(), wire.ask("initialize", capabilities={})] == [[], -32600]
        assert [wire.ask("shutdown"), wire.actions()] == [None, -32600]
        wire.send(method="exit")
        assert wire.ending() == (0, "")


def test_exit_waits_for_the_answer_to_shutdown(bench):
    with served(bench) as wire:
        wire.start()
        wire.open()
        assert wire.actions()
        wire.send(id=0, method="shutdown")
        wire.send(method="exit")
        assert (wire.read()["result"], wire.ending()) == (None, (0, ""))


def test_exit_without_shutdown_is_a_failure(bench):
    with served(bench) as wire:
        wire.send(method="exit")
        assert wire.ending() == (1, "")


def test_a_message_that_cannot_be_read_is_answered(bench):
    with served(bench) as wire:
        wire.start()
        for body, code in ((b"{", -32700), (b"[]", -32600)):
            wire.write(body, b"content-length:")
            reply = wire.read()
            assert (reply["id"], reply["error"]["code"]) == (None, code)
        assert [wire.ask("textDocument/hover", position=7), wire.ask("$/unknown")] == [-32602, -32601]


def test_values_of_a_later_protocol_are_passed_over(bench):
    later = {"documentSymbol": {"symbolKind": {"valueSet": [1, 99]}}, "hover": {"contentFormat": ["html"]}}
    with served(bench) as wire:
        wire.start({"textDocument": later}, trace="compact")
        wire.open()
        assert wire.actions(triggerKind=9)


@pytest.mark.parametrize("streams", [["stdout"], ["stdout", "stdin"]])
def test_the_server_ends_quietly_when_its_client_dies(bench, streams):
    with served(bench) as wire:
        wire.start({"workspace": {"applyEdit": True, "workspaceEdit": {"resourceOperations": ["create"]}}})
        wire.silence_everywhere()
        wire.read("workspace/applyEdit")
        wire.process.stdout.close()
        wire.send(id=2, method="reox/model")
        if "stdin" in streams:
            wire.process.stdin.close()
        assert wire.ending() == (1, "")


def test_the_server_ends_with_the_editor_s_process(bench):
    with served(bench) as wire, subprocess.Popen(["cat"], stdin=PIPE) as editor:
        wire.start(processId=editor.pid)
        time.sleep(2)
        editor.communicate()
        assert wire.ending() == (1, "")


def test_an_editor_in_another_container_is_not_taken_for_dead(bench):
    with served(bench) as wire:
        wire.start(processId=2**31 - 1)
        time.sleep(2)
        assert wire.ask("shutdown") is None


def test_a_client_that_claims_nothing_gets_commands_plain_text_and_no_edit(bench):
    with served(bench) as wire:
        assert wire.start()["codeActionProvider"] is True
        wire.open()
        assert {type(action["command"]) for action in wire.actions()} == {str}
        hover = wire.ask("textDocument/hover", textDocument={"uri": wire.uri}, position=wire.loop())[
            "contents"
        ]
        assert (hover["kind"], hover["value"].partition("\n")[0]) == ("plaintext", "reox: sum-loop")
        wire.silence_everywhere()
        assert "takes no edits" in wire.read("window/showMessage")["params"]["message"]


def test_a_file_is_created_only_by_a_client_that_can_and_a_bad_reply_ends_the_wait(bench):
    with served(bench) as wire:
        wire.start({"workspace": {"applyEdit": True}})
        wire.silence_everywhere()
        assert "lets no server create" in wire.read("window/showMessage")["params"]["message"]
        bench.write({"reox.toml": ""})
        wire.silence_everywhere()
        wire.send(id=wire.read("workspace/applyEdit")["id"], result={})
        assert "failed to apply" in wire.read("window/showMessage")["params"]["message"]


def test_the_empty_kind_holds_every_action_and_another_host_s_file_is_not_ours(bench):
    with served(bench) as wire:
        wire.start(LITERALS)
        local, remote = (wire.uri.replace("://", f"://{host}") for host in ("localhost", "other.invalid"))
        wire.open(remote)
        assert wire.actions(remote) == []
        wire.open(local)
        assert wire.actions(local, only=[""]) == wire.actions(local) != []
