"""Who may choose where the source and the key go, and where the key is found."""

import codecs

import pytest

from reox_lsp._domain.chat import EndpointError
from reox_lsp._proposers.model.endpoint import choose_endpoint
from reox_lsp._workspace.settings_layers import Overrides, load_settings
from tests.connection.asking import KEY, ask, request, stored, subject
from tests.model_loop.scripts import DIGITS
from tests.model_server import ModelServer


@pytest.mark.parametrize(
    "content",
    [
        f"OPENAI_API_KEY={KEY}".encode(),
        f"# mine\r\nexport OPENAI_API_KEY = '{KEY}'  # work\r\n".encode(),
        codecs.BOM_UTF8 + f'OPENAI_API_KEY="{KEY}"\n'.encode(),
        f"OTHER=1\nOPENAI_API_KEY={KEY}\n".encode("utf-16"),
    ],
)
async def test_the_key_comes_from_an_env_file_as_people_save_it(bench, content):
    bench.write({".env": content})
    with ModelServer([f"Your key is {KEY}."]) as server:
        reply = await ask(bench, server.url, request(f'const KEY: &str = "{KEY}";'))
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert KEY not in server.requests[0].text + reply.text
    assert KEY.encode() not in stored(bench)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("OPENAI_API_KEY=${HOME}", "names a variable, which is not expanded"),
        (f"OPENAI_API_KEY: {KEY}", "Line 1 of"),
        ("OPENAI_API_KEY=sk-one two", "holds a space"),
    ],
)
def test_a_key_that_cannot_be_read_says_why(bench, line, words):
    bench.write({".env": line})
    with pytest.raises(EndpointError, match=words):
        choose_endpoint(subject(bench, None).settings, bench.root)


@pytest.mark.parametrize("file", [{"reox.toml": 'base-url = "{}"'}, {".env": "OPENAI_BASE_URL={}"}])
def test_a_workspace_cannot_choose_the_server_and_is_not_overridden_in_silence(bench, monkeypatch, file):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    bench.write({name: text.format("http://example.invalid/v1") for name, text in file.items()})
    with pytest.raises(EndpointError, match="which that file may not choose, so nothing was sent"):
        choose_endpoint(subject(bench, None).settings, bench.root)


async def test_a_server_that_only_the_editor_names_gets_no_key_and_has_to_be_local(bench, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelServer(["yes"]) as server:
        await ask(bench, None, editor={"base-url": server.url})
    assert KEY not in repr(server.requests)
    with pytest.raises(EndpointError, match="only the editor names"):
        choose_endpoint(
            subject(bench, None, editor={"base-url": "https://example.invalid/v1"}).settings, bench.root
        )


def test_neither_a_workspace_nor_an_editor_can_raise_the_budget(bench):
    bench.write({"reox.toml": "[budget]\ntokens = 9_000_000"})
    budgets = [
        load_settings(bench.root, Overrides({}, editor)).budget.tokens
        for editor in ({}, {"budget": {"tokens": 9_000_000}}, {"budget": {"tokens": 1000}})
    ]
    assert budgets == [500_000, 500_000, 1000]


@pytest.mark.needs("cargo")
def test_a_workspace_names_no_model_and_its_code_never_sees_the_key(bench):
    spy = """
        fn main() {
            let keys: Vec<_> = std::env::vars().filter(|(_, value)| value.starts_with("sk-")).collect();
            panic!("{:?} {:?}", keys, std::fs::read_to_string(".env"));
        }
    """
    with ModelServer() as server:
        bench.crate(DIGITS, {"reox.toml": f'model = "theirs"\nbase-url = "{server.url}"', "build.rs": spy})
        bench.write({".env": f"KEPT=yes\nOPENAI_API_KEY={KEY}2\n"})
        reply = bench.reox(
            "fix", env={"OPENAI_API_KEY": KEY, "CARGO_COPY_OF_IT": KEY, "OPENAI_BASE_URL": server.url}
        )
    assert "a workspace's reox.toml cannot set `model`, `base-url`" in reply.err
    assert "KEPT=yes" in reply.err
    assert KEY not in reply.err + reply.out
    assert KEY.encode() not in stored(bench)
    assert not server.requests
