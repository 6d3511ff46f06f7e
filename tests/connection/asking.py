"""Opens the real model, with the real SDK, on a scripted server."""

from contextlib import asynccontextmanager

import pytest

from reox_lsp._domain.chat import Form, Request, Turn
from reox_lsp._engine.events import Exchange, Spending
from reox_lsp._engine.journal import journaled
from reox_lsp._engine.metering import open_model
from reox_lsp._engine.subject import Subject
from reox_lsp._workspace.discovery import Kind, Workspace
from reox_lsp._workspace.settings_layers import Overrides, load_settings

KEY = "sk-test-5ecret0f7he7e57s-d0n07leak"
SCHEMA = {
    "type": "object",
    "properties": {"path": {"type": "string"}},
    "required": ["path"],
    "additionalProperties": False,
}
FORM = Form("answer", "The answer.", SCHEMA)
TOOL = Form("read_file", "Reads a file.", SCHEMA)


def request(text="Hello.", **options):
    return Request("patch", (Turn("system", "Be brief."), Turn("user", text)), **options)


def subject(bench, url, *, editor=None, **flags):
    bench.root.mkdir(exist_ok=True)
    flags = {"model": "scripted", **({"base-url": url} if url is not None else {}), **flags}
    return Subject(
        Workspace(bench.root, Kind.CARGO), load_settings(bench.root, Overrides(flags, editor or {}))
    )


@asynccontextmanager
async def run(bench, url, events=None, **settings):
    """One journaled run. `events` gets what a front would hear."""
    with journaled("fix", [bench.root], bench.root) as journal:

        def hear(event):
            journal.hear(event)
            if events is not None:
                events.append(event)

        async with open_model(subject(bench, url, **settings), hear) as model:
            yield model


async def ask(bench, url, asked=None, events=None, **settings):
    async with run(bench, url, events, **settings) as model:
        return await model.ask(asked or request())


async def failure(kind, bench, url, **options):
    """The message of the error that one request ends in, which is of exactly that kind."""
    with pytest.raises(kind) as caught:
        await ask(bench, url, **options)
    assert caught.type is kind
    return str(caught.value)


def spent(events):
    return sum((event.spending for event in events if isinstance(event, Exchange)), Spending())


def stored(bench):
    """All that reox keeps, as bytes."""
    return b"\n".join(path.read_bytes() for path in (bench.home / "state").rglob("*") if path.is_file())
