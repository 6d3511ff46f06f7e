"""Where reox keeps its own files. None of them is in a workspace."""

import os
import re
from pathlib import Path

import platformdirs

from reox_lsp._domain.snapshot import content_hash


def cache_home() -> Path:
    return _moved("cache") or platformdirs.user_cache_path("reox").resolve()


def state_home() -> Path:
    return _moved("state") or platformdirs.user_state_path("reox").resolve()


def user_settings_file() -> Path:
    return platformdirs.user_config_path("reox") / "reox.toml"


def shadows_home() -> Path:
    return cache_home() / "shadows"


def workspace_cache(identity: Path) -> Path:
    label = re.sub(r"[^A-Za-z0-9_-]", "_", identity.name)[:24]
    return shadows_home() / f"{label}-{content_hash(os.fsencode(identity))[:12]}"


def cargo_home() -> Path:
    return Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo").resolve()


def rustup_home() -> Path:
    return Path(os.environ.get("RUSTUP_HOME") or Path.home() / ".rustup").resolve()


def _moved(part: str) -> Path | None:
    home = os.environ.get("REOX_HOME")
    return Path(home).expanduser().resolve() / part if home else None
