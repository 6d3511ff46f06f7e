"""The key to a model's server: where it is found, and keeping it out of everything else."""

import codecs
import io
import os
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._workspace.homes import user_settings_file
from reox_lsp._workspace.text_files import read_as_utf8

KEY_VARIABLE = "OPENAI_API_KEY"
ENV_FILE = ".env"
REDACTED = "[redacted key]"
_MOST_FILE_BYTES = 1_000_000
_ENV_FILE_NAME = re.compile(r"\.env(rc|[._-].*)?|.*\.env")
# It also takes a key in a comment, or one whose quote is not closed.
_ASSIGNMENT = re.compile(rf"""(?<!\{{)({KEY_VARIABLE}['"]?[ \t]*[=:])[^\r\n]*""")
_MENTION = re.compile(rf"[^#=]*\b{KEY_VARIABLE}\b")
_withdrawn: dict[str, str] = {}
_FROM_EDITOR = "the editor's secret storage"


@dataclass(frozen=True)
class Key:
    value: str = field(repr=False)
    origin: str


def withdraw_key() -> None:
    """Takes the key out of this process's environment, under any name, so that no child inherits it."""
    key = _withdrawn[KEY_VARIABLE] = os.environ.pop(KEY_VARIABLE, "").strip()
    for name in [name for name, value in os.environ.items() if _is_secret(key) and value.strip() == key]:
        del os.environ[name]


def withdrawn_key() -> str:
    return _withdrawn.get(KEY_VARIABLE, "")


def adopt_keys(withdrawn: str, from_editor: str) -> None:
    """For a process of reox's own, which is told the keys rather than inheriting them."""
    _withdrawn.update({KEY_VARIABLE: withdrawn, _FROM_EDITOR: from_editor.strip()})


def find_keys(roots: Iterable[Path]) -> Iterator[Key]:
    """The one to use comes first."""
    if value := _withdrawn.get(_FROM_EDITOR):
        yield Key(value, _FROM_EDITOR)
    if value := os.environ.get(KEY_VARIABLE, "").strip() or _withdrawn.get(KEY_VARIABLE):
        yield Key(value, f"the variable {KEY_VARIABLE}")
    for file in env_files(roots):
        if value := read_env_file(file).get(KEY_VARIABLE):
            yield Key(value, str(file))


def secrets_near(roots: Iterable[Path]) -> frozenset[str]:
    """Every key that could be used there, not only the first."""
    return frozenset(key.value for key in find_keys(roots) if _is_secret(key.value))


def redact(text: str, secrets: Collection[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, REDACTED)
    return text


def users_env_file() -> Path:
    return user_settings_file().with_name(ENV_FILE).absolute()


def env_files(roots: Iterable[Path]) -> list[Path]:
    folders = [user_settings_file().parent, *roots, Path()]
    # A Python environment is often a folder of this name.
    return list(dict.fromkeys((at / ENV_FILE).absolute() for at in folders if _is_small_file(at / ENV_FILE)))


def key_files(root: Path) -> set[Path]:
    """The env files in and above a workspace that may hold a key, with links resolved."""
    return {file.resolve() for file in env_files([root, *root.parents]) if KEY_VARIABLE in _text_of(file)}


def read_env_file(file: Path) -> dict[str, str]:
    """`${NAME}` is not expanded, or a workspace could pass any variable off as its key."""
    return _variables(_text_of(file))


def unread_key_line(file: Path) -> int | None:
    """The number of a line that is meant to give the key, in a file from which no key can be read."""
    if KEY_VARIABLE in read_env_file(file):
        return None
    lines = enumerate(_text_of(file).splitlines(), 1)
    return next((number for number, line in lines if _MENTION.match(line)), None)


def is_env_file(path: Path) -> bool:
    return _ENV_FILE_NAME.fullmatch(path.name) is not None


def without_key(content: bytes, secrets: Collection[str]) -> bytes:
    """An env file with its key and those `secrets` blanked, and all else as it was."""
    orders = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    encoding = orders.get(content[:2], "latin-1")
    text = content.decode(encoding, errors="replace")
    own = _variables(text.removeprefix(codecs.BOM_UTF8.decode("latin-1"))).get(KEY_VARIABLE, "")
    blanked = _ASSIGNMENT.sub(r"\1", text)
    for secret in filter(_is_secret, [own, *secrets]):
        blanked = blanked.replace(secret, "")
    return content if blanked == text else blanked.encode(encoding)


def _text_of(file: Path) -> str:
    try:
        return read_as_utf8(file).decode(errors="replace")
    except ReoxError:
        return ""


def _variables(text: str) -> dict[str, str]:
    from dotenv.parser import parse_stream  # Unlike `dotenv_values`, it logs nothing about bad lines.

    bindings = parse_stream(io.StringIO(text))
    return {found.key: found.value.strip() for found in bindings if found.key and found.value is not None}


def _is_secret(key: str) -> bool:
    """Local servers get words such as `ollama` or `none` for a key, which must stay in the source."""
    return len(key) >= 16 or (len(key) >= 8 and any(map(str.isdigit, key)))


def _is_small_file(path: Path) -> bool:
    try:
        return path.is_file() and path.stat().st_size <= _MOST_FILE_BYTES
    except OSError:
        return False
