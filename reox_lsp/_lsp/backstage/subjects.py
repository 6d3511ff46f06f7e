"""From the editor's state to the workspaces and regions that an order means."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reox_lsp._domain.diffs import word_edits
from reox_lsp._domain.edits import OffsetMap, Span
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Region
from reox_lsp._engine.subject import Subject
from reox_lsp._lsp.contracts import Order, State
from reox_lsp._lsp.renames import renamed
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.discovery import Workspace, discover, workspace_of
from reox_lsp._workspace.model_key import adopt_keys
from reox_lsp._workspace.settings_layers import Overrides, load_settings


def subject_of(workspace: Workspace, state: State) -> Subject:
    adopt_keys(*state.keys)
    settings = load_settings(workspace.root, Overrides(editor=state.settings, own=state.own_settings))
    if not settings.editor.trusted:
        raise ReoxError("this workspace is not trusted, so reox runs nothing in it. Trust it first.")
    return Subject(workspace, settings, state.buffers)


def as_promised(subject: Subject, promised: object) -> Subject:
    """Code goes to no model but the one that the clicked action named, if the settings changed since."""
    if promised is False:
        return replace(subject, settings=subject.settings.model_copy(update={"model": None}))
    if isinstance(promised, str) and promised != subject.settings.model:
        raise ReoxError(f"{promised} is no longer the model in your settings. Choose the action again.")
    if not isinstance(promised, str) and not subject.settings.is_model_trusted:
        raise ReoxError(
            f"only the editor's settings name {subject.settings.model}, and a workspace can change those, so "
            "nothing was sent. Choose an action that names the model, or set `model` in your own reox.toml."
        )
    return subject


def work_of(order: Order, state: State) -> dict[Workspace, list[Region]]:
    region = order.region
    if region is None:
        return {workspace: list(map(Region, files)) for workspace, files in in_folders(state).items()}
    if order.is_for_function:
        region = replace(region, span=_function_at(text_of(region.path, state.buffers), region.span))
    return {workspace_of(region.path): [region]}


def in_folders(state: State) -> dict[Workspace, list[Path]]:
    """A folder with no Rust in it is passed over, unless all are such."""
    folders = state.folders or [workspace_of(path).identity for path in state.buffers]
    if not folders:
        raise ReoxError("no folder or Rust file is open. Open one first.")
    found: dict[Workspace, list[Path]] = {}
    for folder in folders:
        with suppress(ReoxError):
            for workspace, files in discover([folder]).items():
                found[workspace] = list(dict.fromkeys([*found.get(workspace, ()), *files]))
    return found or discover(folders)


def followed(regions: Sequence[Region], old: State, new: State) -> list[Region]:
    """Without those whose file is gone."""
    found = []
    for region in regions:
        path = renamed(region.path, new.renames[len(old.renames) :])
        if path not in new.buffers and not path.is_file():
            continue
        span, before = region.span, old.buffers.get(region.path)
        if span is not None and before is not None and before != (now := text_of(path, new.buffers)):
            typing = OffsetMap(word_edits(before, now))
            span = typing.follow(span) or typing.cover(span)
        found.append(replace(region, path=path, span=span))
    return found


def text_of(path: Path, buffers: Mapping[Path, bytes]) -> bytes:
    try:
        return buffers[path] if path in buffers else path.read_bytes()
    except OSError as error:
        raise ReoxError(f"cannot read {path}: {error.strerror}. Check that it still exists.") from None


def _function_at(text: bytes, place: Span | None) -> Span:
    source = parse(text)
    line = source.lines.whole(Span(place.start, place.start)) if place else Span(0, 0)
    functions = [item.span for item in items_of(source).all if item.is_function and item.span.overlaps(line)]
    if place is None or not functions:
        raise ReoxError("the cursor is not in a function. Move it into one, or idiomize the file.")
    return next((span for span in functions if span.touches(place)), functions[0])
