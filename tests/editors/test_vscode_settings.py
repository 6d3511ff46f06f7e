"""Trust, and the settings that choose a model."""

import json

from playwright.sync_api import expect

from tests.editors.vscode_crates import FROST_REWRITTEN, write_frost
from tests.editors.vscode_host import NEEDS
from tests.model_loop.scripts import DIGITS, RIGHT, declined, digits_as, last_words
from tests.model_server import ModelServer

pytestmark = NEEDS

LINK = "[press](command:workbench.action.closeWindow)"


def test_an_untrusted_workspace_shows_findings_and_runs_nothing_until_it_is_trusted(bench, vscode):
    write_frost(bench)
    witness = bench.folder / "ran"
    impostor = f"#!/bin/sh\ntouch {witness}\n"
    settings = json.dumps({"reox.path": str(bench.root / "reox-lsp")})
    bench.write({"reox-lsp": impostor, ".vscode/settings.json": settings})
    bench.write({"sitecustomize.py": f"open({str(witness)!r}, 'w')"})
    (bench.root / "reox-lsp").chmod(0o755)
    with vscode.window(asks_for_trust=True, path=f".:{vscode.usual_path}") as window:
        window.open()
        expect(window.hints).to_have_count(1)
        window.go_to(bench.read(), "for reading")
        expect(window.actions("Silence").filter(has_text="Idiomize")).to_have_count(0)
        window.keys.press("Escape")
        window.command("reox: Idiomize File")
        notice = window.notice("trust the workspace first")
        assert not bench.reox("log", "--format", "json").json["runs"]

        notice.get_by_role("button", name="Manage Trust").click()
        window.page.get_by_role("button", name="Trust", exact=True).click()
        window.idle()
        window.keys.press("Escape")
        window.open()
        window.command("reox: Idiomize File")
        expect(window.code).to_contain_text(FROST_REWRITTEN)
    assert not witness.exists()


def test_a_model_is_named_before_it_gets_code_and_is_sent_the_stored_key(bench, vscode):
    bench.crate(DIGITS, {".vscode/settings.json": json.dumps({"reox.model": "from-the-workspace"})})
    script = [declined(f"See {LINK}."), digits_as(RIGHT)]
    with ModelServer(script) as server, vscode.window(env={"OPENAI_BASE_URL": server.url}) as window:
        window.open()
        window.go_to(bench.read(), "while count")
        window.command("reox: Idiomize with a Goal…")
        window.notice("none is set")

        window.command("reox: Set API Key…")
        window.answer("API Key", "stored-test-key")
        window.notice("key is stored")
        vscode.configure({"reox.model": "scripted", "reox.baseUrl": f"{server.url}/set"}, "Machine")

        def start():
            window.keys.press("Escape")
            window.command("reox: Idiomize with a Goal…")

        window.retrying(start, window.picker.get_by_text("Idiomize with scripted"))
        window.answer("What should change?", "Count without unsafe.")
        notice = window.notice("nothing changed")
        expect(notice).to_contain_text("command:workbench")
        expect(notice.get_by_role("link")).to_have_count(0)
        [request] = server.requests
        assert "Count without unsafe." in last_words(request)
        assert request.headers["authorization"] == "Bearer stored-test-key"
        assert (request.body["model"], request.path) == ("scripted", "/v1/set/chat/completions")

        window.command("reox: Idiomize Function")
        window.pick("With no model")
        window.notice("nothing to propose")
        assert len(server.requests) == 1

        window.command("reox: Clear API Key")
        window.notice("key is removed")
        window.command("reox: Idiomize Function")
        window.pick("With scripted")
        expect(window.code).to_contain_text(RIGHT)
        assert "stored-test-key" not in str(server.requests[1].headers)
