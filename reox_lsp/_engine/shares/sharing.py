"""Sends each worker a share of the files, and the workspace by content."""

import os
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from reox_lsp._domain.snapshot import content_hash
from reox_lsp._domain.wording import counted
from reox_lsp._engine.batch import Batch, Pool, PoolError
from reox_lsp._engine.checkpoints import Checkpoint
from reox_lsp._engine.course import Course
from reox_lsp._engine.events import Notice, Progress
from reox_lsp._engine.goals import findings_in
from reox_lsp._engine.release import release_fingerprint
from reox_lsp._engine.shares.merging import merged
from reox_lsp._engine.shares.messages import Reply, Request
from reox_lsp._engine.shares.splitting import dealt
from reox_lsp._workspace.cores import all_of
from reox_lsp._workspace.environment import without_tokens
from reox_lsp._workspace.homes import cargo_home
from reox_lsp._workspace.model_key import is_env_file, key_files, secrets_near

MOST_BYTES = 256 << 20
# A request that is sent again may reach another worker, which lacks other files.
_MOST_SENDINGS = 5
# Of a time limit. The rest is for verifying what they send.
_WORKERS_PART = 0.6


async def head_start(course: Course, pool: Pool, batch: Batch) -> Checkpoint | None:
    """What the workers found and this machine has verified again. The rest is left to its own rounds."""

    def do_here(error: PoolError, what: str) -> None:
        course.listener(Notice(f"{what} is done on this machine: {error}", is_passing=True))

    async def result_of(paths: list[Path]) -> Checkpoint:
        regions = tuple(region for region in course.regions if region.path in paths)
        try:
            return await _asked(pool, request.model_copy(update={"regions": regions}), contents)
        except PoolError as error:
            do_here(error, "a worker's share")
            return Checkpoint()

    try:
        if not (size := await pool.size()):
            raise PoolError("the cluster has no workers")
        contents = _contents(course)
    except PoolError as error:
        do_here(error, "all of the work")
        return None
    request = _request(course, contents, batch)
    findings = await findings_in(course.survey, course.latest, course.regions)
    shares = [paths for paths in dealt({path: len(findings[path]) for path in findings}, size) if paths]
    course.listener(Progress(f"waiting for {counted(len(shares), 'worker')}"))
    return await merged(course, await all_of([result_of(paths) for paths in shares]))


async def _asked(pool: Pool, request: Request, contents: Mapping[Path, bytes]) -> Checkpoint:
    by_hash = {request.hashes[path]: content for path, content in contents.items()}
    for _ in range(_MOST_SENDINGS):
        try:
            reply = Reply.model_validate_json(await pool.ask(request.model_dump_json(by_alias=True).encode()))
            if reply.checkpoint:
                return Checkpoint.from_bytes(reply.checkpoint)
        except ValidationError:
            raise PoolError("its reply cannot be read") from None
        except ValueError:
            raise PoolError("a file's name is not UTF-8") from None
        if reply.refusal:
            raise PoolError(reply.refusal.rstrip("."))
        sent = {**request.contents, **{name: by_hash[name] for name in reply.lacking}}
        request = request.model_copy(update={"contents": sent})
    raise PoolError("it keeps asking for files")


def _contents(course: Course) -> dict[Path, bytes]:
    """Without the secrets that reox can tell. With the versions of dependencies that were resolved here."""
    snapshot, lock = course.latest, course.latest.root / "Cargo.lock"
    private, keys = key_files(snapshot.root), [key.encode() for key in secrets_near([snapshot.root])]
    sources = {path: path for path in snapshot.hashes if not _is_private(path) and path not in private}
    sources |= {idiom.file: idiom.file for idiom in course.survey.choice.own.values()}
    if (resolved := course.session.project.shadow.mirror.copy_of(lock)).is_file():
        sources.setdefault(lock, resolved)
    try:
        if sum(file.stat().st_size for file in sources.values() if file not in snapshot.texts) > MOST_BYTES:
            raise PoolError(f"the workspace has more than {MOST_BYTES >> 20} MB to send")
        contents = {path: snapshot.texts.get(path) or file.read_bytes() for path, file in sources.items()}
    except OSError as error:
        raise PoolError(f"{error.filename} cannot be read") from None
    return {
        path: without_tokens(content) if path.parent.name == ".cargo" else content
        for path, content in contents.items()
        if not any(key in content for key in keys)
    }


def _is_private(path: Path) -> bool:
    is_cargos = path.parent.name == ".cargo" and path.name.startswith("credentials")
    return is_cargos or is_env_file(path) or path.is_relative_to(cargo_home())


def _request(course: Course, contents: Mapping[Path, bytes], batch: Batch) -> Request:
    project, snapshot = course.session.project, course.latest
    return Request(
        release=release_fingerprint(),
        toolchain=project.toolchain,
        outcomes=course.session.baseline.outcomes,
        workspace=project.workspace,
        layout=replace(project.shadow.layout, repository=None),
        settings=project.settings.model_copy(update={"model": None, "base_url": None}),
        hashes={path: content_hash(content) for path, content in contents.items()},
        executables=frozenset(path for path in contents if os.access(path, os.X_OK)),
        links=dict(snapshot.links),
        folders=snapshot.folders | set(map(Path, project.settings.idioms)),
        seconds=None if batch.deadline is None else (batch.deadline - time.monotonic()) * _WORKERS_PART,
        uses_cache=batch.uses_cache,
    )
