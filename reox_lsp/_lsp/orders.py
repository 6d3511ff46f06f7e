"""Answers the commands. Each returns at once."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from reox_lsp._domain.errors import ReoxError
from reox_lsp._lsp import commands
from reox_lsp._lsp.asking import show_file
from reox_lsp._lsp.contracts import Delivery, Json
from reox_lsp._lsp.delivery import deliver
from reox_lsp._lsp.parts import Parts


def answer_commands(parts: Parts) -> None:
    for name, answer in _ANSWERS.items():
        _register(parts, name, answer)

    @parts.server.command(commands.CANCEL)
    async def cancel(*_: Any) -> None:
        await parts.ahead.stop()
        if not await parts.jobs.cancel_all():
            parts.editor.say("nothing is running.")


def _register(parts: Parts, name: str, answer: Callable[[Parts, Json], None]) -> None:
    @parts.server.command(name)
    def command(*arguments: Any) -> None:
        try:
            answer(parts, commands.options_of(arguments))
        except ReoxError as error:
            parts.editor.say(error.message, "error")


def _idiomize(parts: Parts, options: Json) -> None:
    order = commands.order_of(options, commands.region_of(options, parts.documents))
    parts.jobs.idiomize(order, asks_goal=bool(options.get("askGoal")))


def _idiomize_workspace(parts: Parts, options: Json) -> None:
    parts.jobs.idiomize(commands.order_of(options, None), asks_goal=bool(options.get("askGoal")))


def _retry(parts: Parts, options: Json) -> None:
    path, mark, span = parts.marks.find(options.get("mark"))
    assert mark.again.region is not None
    parts.jobs.idiomize(replace(mark.again, region=replace(mark.again.region, path=path, span=span)))


def _dismiss(parts: Parts, options: Json) -> None:
    for path in parts.marks.clear(b"", [], [str(options.get("mark"))]):
        parts.diagnostics.refresh(path, at_once=True)


def _show_diff(parts: Parts, options: Json) -> None:
    editor, (_, mark, _) = parts.editor, parts.marks.find(options.get("mark"))

    async def show() -> None:
        if editor.is_reox_client:
            editor.notify("reox/showAttempt", await editor.scanner.attempt(mark.run, mark.number))
        elif not await show_file(editor, mark.diff_file):
            editor.say(f"the diff is in {mark.diff_file}, and `reox log {mark.run} {mark.number}` shows it.")

    parts.jobs.start(show())


def _preview(parts: Parts, options: Json) -> None:
    path, mark, _ = parts.marks.find(options.get("mark"))

    async def offer() -> None:
        await parts.engine.offer_unverified(path, mark, await parts.editor.state())

    parts.jobs.start(offer())


def _silence(parts: Parts, options: Json) -> None:
    editor, region = parts.editor, commands.region_of(options, parts.documents, commands.SILENCE)
    text = parts.documents.get(region.path).text
    if region.rule is None or not region.rule.replace("-", "_").replace("::", "_").isidentifier():
        raise ReoxError(f"{commands.SILENCE} needs the name of a `rule`.")

    async def silence() -> None:
        change = await editor.scanner.silencing(
            region, replace(await editor.state(), buffers={region.path: text})
        )
        is_setting = region.span is None
        if await deliver(editor, [change], save=is_setting) is not Delivery.APPLIED:
            raise ReoxError(f"{change.path.name} has changed, or the editor refused the edit. Try again.")
        if is_setting:
            parts.diagnostics.refresh_all()
            when = "" if editor.is_reox_client else " once you save it"
            editor.say(f"{change.path.name} ignores {region.rule}{when}.")

    parts.jobs.start(silence())


_ANSWERS: dict[str, Callable[[Parts, Json], None]] = {
    commands.IDIOMIZE: _idiomize,
    commands.IDIOMIZE_WORKSPACE: _idiomize_workspace,
    commands.RETRY: _retry,
    commands.DISMISS: _dismiss,
    commands.SHOW_DIFF: _show_diff,
    commands.PREVIEW: _preview,
    commands.SILENCE: _silence,
}
