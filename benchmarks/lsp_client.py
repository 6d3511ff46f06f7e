"""The least of an editor: enough to time a server, with no library's cost in the figures."""

import itertools
import json
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path

PATIENCE = 600


class Client:
    def __init__(self, root, settings=None):
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [Path(sys.executable).with_name("reox-lsp")],
            cwd=root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.jobs = 0
        self._inbox = queue.Queue()
        self._numbers = itertools.count(1)
        self._writing = threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()
        capabilities = {"experimental": {"reoxClient": True}}
        self.ask("initialize", processId=None, rootUri=root.as_uri(), capabilities=capabilities)
        self.send({"method": "initialized", "params": {}})
        if settings:
            self.tell("reox/userSettings", settings=settings)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.ask("shutdown")
        self.tell("exit")
        self.process.stdin.close()
        self.process.wait()

    def open(self, file, text):
        document = {"uri": file.as_uri(), "languageId": "rust", "version": 0, "text": text}
        self.tell("textDocument/didOpen", textDocument=document)

    def change(self, file, text):
        document = {"uri": file.as_uri(), "version": next(self._numbers)}
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def actions(self, file, line):
        cursor = {"line": line, "character": 4}
        return self.ask(
            "textDocument/codeAction",
            textDocument={"uri": file.as_uri()},
            range={"start": cursor, "end": cursor},
            context={"diagnostics": []},
        )

    def click(self, action):
        command = action["command"]
        self.tell_request(
            "workspace/executeCommand", command=command["command"], arguments=command["arguments"]
        )

    def tell(self, method, **params):
        self.send({"method": method, "params": params or None})

    def tell_request(self, method, **params):
        self.send({"id": (number := next(self._numbers)), "method": method, "params": params or None})
        return number

    def ask(self, method, **params):
        number = self.tell_request(method, **params)
        return self._next(lambda message: message.get("id") == number and "method" not in message)["result"]

    def next(self, *methods):
        """Drops all that comes before it."""
        return self._next(lambda message: message.get("method") in methods)

    def send(self, message):
        fields = {key: value for key, value in message.items() if value is not None or key == "result"}
        body = json.dumps({"jsonrpc": "2.0", **fields}).encode()
        with self._writing:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def _next(self, is_wanted):
        while not is_wanted(message := self._inbox.get(timeout=PATIENCE)):
            pass
        return message

    def _read(self):
        stream = self.process.stdout
        while header := stream.readline():
            while stream.readline().strip():
                pass
            message = json.loads(stream.read(int(header.partition(b":")[2])))
            if message.get("method") == "reox/status":
                self.jobs = message["params"]["jobs"]
            self._inbox.put(message)
