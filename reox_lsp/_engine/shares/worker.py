"""A process that idiomizes one share. It reads a request, and writes its reply."""

import asyncio
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import Snapshot, content_hash
from reox_lsp._engine.batch import Batch
from reox_lsp._engine.checkpoints import Checkpoint
from reox_lsp._engine.events import Attempt
from reox_lsp._engine.idiomize import Run
from reox_lsp._engine.release import release_fingerprint
from reox_lsp._engine.result import Wish
from reox_lsp._engine.session import open_project, start_session
from reox_lsp._engine.shares.messages import Greeting, Reply, Request
from reox_lsp._engine.subject import Subject
from reox_lsp._workspace.homes import workspace_cache
from reox_lsp._workspace.mirror import Mirror
from reox_lsp._workspace.model_key import withdraw_key
from reox_lsp._workspace.settings_layers import Overrides, load_settings
from reox_lsp._workspace.shadow import locked
from reox_lsp._workspace.store import read_sealed, write_sealed


async def reply_to(message: bytes) -> Reply:
    if Greeting.model_validate_json(message).release != release_fingerprint():
        return Reply(refusal="it has another release of reox")
    request = Request.model_validate_json(message)
    home = workspace_cache(request.workspace.identity)
    contents = _contents(request, home / "contents")
    if lacking := frozenset(request.hashes.values()) - contents.keys():
        return Reply(lacking=lacking)
    with _free_folder(home) as folder:
        mirror = _laid(request, contents, folder)
        checkpoint = await _idiomized(request, mirror.copy_of)
    top = request.workspace.root.anchor
    return Reply(checkpoint=_moved(checkpoint, lambda path: top / path.relative_to(mirror.tree)).as_bytes())


def _contents(request: Request, store: Path) -> dict[str, bytes]:
    """Those of the request's files that are here, by hash. The store keeps no others."""
    for content in request.contents.values():
        write_sealed(store / content_hash(content), content)
    wanted = set(request.hashes.values())
    for file in [file for file in store.glob("[!.]*") if file.name not in wanted]:
        file.unlink(missing_ok=True)
    found = {name: request.contents.get(name, read_sealed(store / name)) for name in wanted}
    return {name: content for name, content in found.items() if content is not None}


@contextmanager
def _free_folder(home: Path) -> Iterator[Path]:
    """The first that no other worker on this machine holds, so that its shadow is warm."""
    for number in count():
        if lock := locked(folder := home / f"share-{number}"):
            try:
                yield folder
            finally:
                lock.release()
            return


def _laid(request: Request, contents: dict[str, bytes], folder: Path) -> Mirror:
    texts = {path: contents[name] for path, name in request.hashes.items()}
    mirror = Mirror(folder, request.layout, mounted=False)
    mirror.lay(Snapshot(request.workspace.root, request.hashes, texts, request.links, request.folders))
    for path in request.executables:
        mirror.copy_of(path).chmod(0o755)
    return mirror


async def _idiomized(request: Request, here: Callable[[Path], Path]) -> Checkpoint:
    deadline = None if request.seconds is None else time.monotonic() + request.seconds
    there = request.workspace
    idioms = tuple(str(here(Path(folder))) for folder in request.settings.idioms)
    own = load_settings(here(there.root), Overrides(), {})
    subject = Subject(
        replace(there, root=here(there.root), entry=there.entry and here(there.entry)),
        request.settings.model_copy(update={"idioms": idioms, "storage": own.storage}),
    )
    snapshot = await subject.snapshot()
    async with open_project(subject, snapshot, lambda _: None) as project:
        if project.toolchain != request.toolchain:
            ours, theirs = (set(text.splitlines()) for text in (project.toolchain, request.toolchain))
            has, lacks = (max(odd, default="no clippy") for odd in (ours - theirs, theirs - ours))
            raise ReoxError(f"its toolchain has `{has}`, and this machine's has `{lacks}`")
        session = await start_session(subject, project, snapshot, lambda _: None)
        if session.baseline.outcomes != request.outcomes:
            raise ReoxError("the checks of the untouched code go otherwise there. They may need an env file")
    regions = [replace(region, path=here(region.path)) for region in request.regions]
    batch = Batch(deadline, request.uses_cache, is_confined=True)
    run = Run(subject, snapshot, regions, lambda _: None, Wish(), batch)
    await run.carry_out()
    return replace(run.checkpoint, summary=None)


def _moved(checkpoint: Checkpoint, there: Callable[[Path], Path]) -> Checkpoint:
    def moved(attempt: Attempt) -> Attempt:
        footprint = tuple((there(path), span) for path, span in attempt.footprint)
        return replace(attempt, path=there(attempt.path), footprint=footprint)

    steps = tuple(tuple(replace(file, path=there(file.path)) for file in step) for step in checkpoint.steps)
    return replace(checkpoint.with_attempts(moved), steps=steps)


def _main() -> None:
    withdraw_key()
    try:
        reply = asyncio.run(reply_to(sys.stdin.buffer.read()))
    except (ReoxError, OSError) as error:
        reply = Reply(refusal=str(error))
    sys.stdout.buffer.write(reply.model_dump_json().encode())


if __name__ == "__main__":
    _main()
