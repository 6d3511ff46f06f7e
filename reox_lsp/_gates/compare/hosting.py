"""Makes a program for this machine of a crate that is meant for another, so that its pure parts can run."""

import json
import re
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from reox_lsp._domain.edits import Edit
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace import manifests, process
from reox_lsp._workspace.invocations import Invocation
from reox_lsp._workspace.project import Project
from reox_lsp._workspace.shadow import Shadow
from reox_lsp._workspace.store import write_atomically

# What only the kernel's own start-up and linker script need. A call into any of it is never run.
_LEFT_OUT = re.compile(rb"^[ \t]*(?:(?:::)?(?:\w+::)*global_asm\s*!|#\[lang\s*=)", re.MULTILINE)
_LINKAGE = re.compile(
    rb"#\[(?:unsafe\()?(?:no_mangle|used(?:\(\w+\))?|(?:export_name|link_section) *= *\"[^\"\n]*\")\)?\]"
)
_BUILD_STD = re.compile(rb"^[ \t]*(?:unstable\.)?build-std(?:-features)?\s*=\s*\[[^\]]*\]", re.MULTILINE)
# What the build sets for the kernel's sake, or anew for each crate.
_OF_THE_TOOLS = re.compile(r"_*(?:CARGO|RUST|REOX|MAKE|MFLAGS|DYLD_|LD_).*|PATH|(?:OLD)?PWD|OUT_DIR|SHLVL|_")
_OPTION = re.compile(r"--cfg[= ]+(\S+)")
_SHAPE = re.compile(r'^target_(?:endian|pointer_width)="(\w+)"', re.MULTILINE)


class Machines:
    """Which machine each crate is built for."""

    def __init__(self, project: Project, snapshot: Snapshot) -> None:
        self.host = "".join(re.findall(r"^host: (\S+)", project.versions, re.MULTILINE))
        self._project = project
        self._configured = project.shadow.env.get("CARGO_BUILD_TARGET") or _configured_target(snapshot)
        self._shapes: dict[str, list[str]] = {}

    def is_foreign(self, invocation: Invocation | None) -> bool:
        return self._project.boots or self._target(invocation) != self.host

    async def is_like_host(self, invocation: Invocation | None) -> bool:
        """In pointer width and byte order. Otherwise a result here says little."""
        host = await self._shape(self.host, None)
        return bool(host) and host == await self._shape(self._target(invocation), invocation)

    def _target(self, invocation: Invocation | None) -> str:
        named = invocation.values("--target") if invocation else [self._configured]
        return next(filter(None, named), self.host)

    async def _shape(self, target: str, invocation: Invocation | None) -> list[str]:
        if target not in self._shapes:
            command = self._project.command
            if invocation is not None and command is not None:
                seconds = self._project.settings.build.timeout
                asking = command.invocations.command(invocation, "rustc", ["--print=cfg"], seconds)
                self._shapes[target] = _SHAPE.findall((await process.run(asking)).stdout)
            elif target.endswith(".json"):
                self._shapes[target] = _shape_in(Path(target))
            else:
                answer = await self._project.ask(["rustc", "--print=cfg", f"--target={target}"])
                self._shapes[target] = _SHAPE.findall(answer.stdout)
        return self._shapes[target]


def hosting_edits(text: bytes) -> Iterator[Edit]:
    yield from (Edit(match.start(), match.start(), b"#[cfg(any())] ") for match in _LEFT_OUT.finditer(text))
    yield from (Edit(*match.span(), b"") for match in _LINKAGE.finditer(text))


def with_stock_library(snapshot: Snapshot) -> Snapshot:
    """The harness needs `std`, which cannot be mixed with a `core` that cargo builds."""
    configs = {path: _text(snapshot, path) for path in _cargo_configs(snapshot)}
    return snapshot.with_texts(
        {path: _BUILD_STD.sub(b"", text) for path, text in configs.items() if _BUILD_STD.search(text)}
    )


def variables_of(invocation: Invocation | None) -> dict[str, str]:
    """Those of the real build that `env!` or a build script can see, and its options for all crates."""
    env = invocation.env if invocation else {}
    kept = {name: value for name, value in env.items() if not _OF_THE_TOOLS.fullmatch(name)}
    flags = env.get("CARGO_ENCODED_RUSTFLAGS", "").replace("\x1f", " ") or env.get("RUSTFLAGS")
    if flags is not None:
        kept["RUSTFLAGS"] = " ".join(f"--cfg={option}" for option in _OPTION.findall(flags))
    return kept


def hosting_environment(shadow: Shadow) -> dict[str, str]:
    """In a target folder of its own, since an image may be made of whatever lies in the usual one."""
    wrapper, target = shadow.scratch / "on_host.sh", str(shadow.root / "target/reox-host")
    write_atomically(wrapper, resources.files(__package__).joinpath(wrapper.name).read_bytes())
    wrapper.chmod(0o700)
    return {"RUSTC_WRAPPER": str(wrapper), "CARGO_TARGET_DIR": target, "CARGO_BUILD_BUILD_DIR": target}


def _cargo_configs(snapshot: Snapshot) -> list[Path]:
    """Nearest first."""
    folders = (snapshot.root, *snapshot.root.parents)
    paths = (folder / ".cargo" / name for folder in folders for name in ("config", "config.toml"))
    return [path for path in paths if path in snapshot.hashes and path.is_file()]


def _text(snapshot: Snapshot, path: Path) -> bytes:
    return snapshot.texts[path] if path in snapshot.texts else path.read_bytes()


def _configured_target(snapshot: Snapshot) -> str:
    for config in _cargo_configs(snapshot):
        named = manifests.table_at(manifests.read_lenient(config), "build").get("target")
        if named:
            target = str(named[0] if isinstance(named, list) else named)
            return str(config.parent.parent / target) if target.endswith(".json") else target
    return ""


def _shape_in(specification: Path) -> list[str]:
    try:
        table = json.loads(specification.read_bytes())
        return [table.get("target-endian", "little"), str(table["target-pointer-width"])]
    except (OSError, ValueError, KeyError, AttributeError):
        return []
