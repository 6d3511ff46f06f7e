"""Decides where requests go, and whether the key goes with them."""

import ipaddress
import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from reox_lsp._domain.chat import EndpointError
from reox_lsp._workspace.homes import user_settings_file
from reox_lsp._workspace.model_key import (
    KEY_VARIABLE,
    Key,
    env_files,
    find_keys,
    read_env_file,
    unread_key_line,
    users_env_file,
)
from reox_lsp._workspace.settings import SETTINGS_FILE, Settings

OPENAI_URL = "https://api.openai.com/v1"
URL_VARIABLE = "OPENAI_BASE_URL"
_URL_VARIABLES = (URL_VARIABLE, "OPENAI_API_BASE")


@dataclass(frozen=True)
class Endpoint:
    model: str
    url: str = field(repr=False)
    key: Key | None
    # False when only the editor names it. Such a server gets no credential of any kind.
    is_trusted: bool = True
    # With no key: why, and how to give one. It matters only if the server asks for one.
    lack: str = ""

    @property
    def address(self) -> str:
        """The URL without the password or query that it may hold."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    def __str__(self) -> str:
        key = f"the key from {self.key.origin}" if self.key else "no key"
        return f"{self.model} at {self.address}, with {key}"


def choose_endpoint(settings: Settings, root: Path) -> Endpoint:
    """Sends nothing."""
    if not settings.model:
        raise EndpointError(f"no model is named. Use --model, or set `model` in {user_settings_file()}.")
    ambient = _ambient_url()
    url = ambient if settings.base_url is None else _tidy(settings.base_url)
    if not settings.is_base_url_trusted and (url != ambient or not settings.base_url):
        return _editors_own(settings.model, _tidy(settings.base_url or ""))
    key, lack = _key_for(root)
    if url is None:
        _refuse_other_intent(settings, root)
        if key is None:
            raise EndpointError(
                f"there is no key for OpenAI. {lack}, or name another server with --base-url."
            )
    return Endpoint(settings.model, OPENAI_URL if url is None else _checked(url), key, lack=lack)


def _ambient_url() -> str | None:
    """From the user's environment or their own env file, never from a workspace's."""
    own = read_env_file(users_env_file()) if users_env_file() in env_files([]) else {}
    return _tidy(os.environ.get(URL_VARIABLE, "")) or _tidy(own.get(URL_VARIABLE, "")) or None


def _key_for(root: Path) -> tuple[Key | None, str]:
    """The key, or else what to do about its lack."""
    key = next(find_keys([root]), None)
    if key is None:
        for file in env_files([root]):
            if line := unread_key_line(file):
                return None, f"Line {line} of {file} cannot be read: write it as {KEY_VARIABLE}=KEY"
        return None, f"Set {KEY_VARIABLE}, in the environment or in {users_env_file()}"
    if key.value.startswith("$"):
        return None, f"The key from {key.origin} names a variable, which is not expanded: give the key itself"
    if not (key.value.isascii() and key.value.isprintable()) or " " in key.value:
        return None, f"The key from {key.origin} holds a space or an odd character: copy it again"
    return key, ""


def _editors_own(model: str, url: str) -> Endpoint:
    mend = f"Put `base-url` in {user_settings_file()}, since a workspace can change an editor's settings."
    if not url:
        raise EndpointError(f"the editor's settings give an empty base URL. Remove it. {mend}")
    lack = f"Only the editor names it, so it gets none. {mend.removesuffix('.')}"
    endpoint = Endpoint(model, _checked(url), None, is_trusted=False, lack=lack)
    # Parsers disagree on which host a URL with `@` or a backslash names.
    if not endpoint.is_loopback or "@" in url or "\\" in url:
        raise EndpointError(f"only the editor names {endpoint.address}, so nothing was sent there. {mend}")
    return endpoint


def _refuse_other_intent(settings: Settings, root: Path) -> None:
    """Whoever wrote a base URL where it does not count did not mean their source to go to OpenAI."""
    files = [root / SETTINGS_FILE] if "base-url" in settings.passed_over else []
    for file in env_files([root]):
        variables = read_env_file(file)
        if any(_tidy(variables.get(name, "")) not in ("", OPENAI_URL) for name in _URL_VARIABLES):
            files.append(file)
    if files:
        raise EndpointError(
            f"{files[0]} names a base URL, which that file may not choose, so nothing was sent. "
            f"Name the server with --base-url, or with `base-url` in {user_settings_file()}."
        )


def _tidy(url: str) -> str:
    """The SDK adds the route, which people often paste too."""
    return url.strip().rstrip("/").removesuffix("/chat/completions")


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or not url.isprintable() or " " in url:
        shown = url.rpartition("@")[2].partition("?")[0]
        raise EndpointError(f"the base URL {shown!r} is not a URL. Write it like http://localhost:11434/v1.")
    return url
