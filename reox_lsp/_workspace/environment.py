"""What a command may know of the user's environment: the build's own variables and toolchains, no secrets."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from reox_lsp._workspace import manifests
from reox_lsp._workspace.homes import cargo_home, rustup_home
from reox_lsp._workspace.model_key import KEY_VARIABLE, secrets_near

_BASICS = re.compile(r"PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\w+|TZ|CI|SOURCE_DATE_EPOCH")
_BUILD = re.compile(
    r"(CARGO|CLIPPY|BINDGEN|CMAKE|LLVM|PYO3|NIX|OPENSSL|PKG_CONFIG|PROTOC|SCCACHE|CCACHE)(_[\w.-]+)?|RUST\w*"
    r"|((HOST|TARGET)_)?(CC|CXX|CPP|AR|AS|LD|NM|RANLIB|(C|CXX|CPP|AR|AS|LD)FLAGS|CXXSTDLIB)(_[\w.-]+)?"
    r"|(DYLD_(FALLBACK_)?)?LIBRARY_PATH|CPATH|C(PLUS)?_INCLUDE_PATH|(LIB)?CLANG_PATH"
    r"|\w+_(LIB_DIR|INCLUDE_DIR|STATIC|NO_PKG_CONFIG|USE_PKG_CONFIG)"
    r"|SDKROOT|DEVELOPER_DIR|MACOSX_DEPLOYMENT_TARGET|CONDA_BUILD_SYSROOT|JAVA_HOME|ANDROID_NDK\w*|SQLX_OFFLINE"
)
_NETWORK = re.compile(
    r"(https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|CURL_CA_BUNDLE|GIT_SSL_CAINFO", re.IGNORECASE
)
_SECRET_NAME = re.compile(r"TOKEN|SECRET|PASSW|CREDENTIAL|AUTH|(^|_)KEY($|_)", re.IGNORECASE)
_SECRET_VALUE = re.compile(r"://[^/\s]*@")
# These would change the output that reox reads, or let tests bless their own results.
_FIXED = {
    "CARGO_NET_OFFLINE": "true",
    "CARGO_TERM_COLOR": "never",
    "CARGO_TERM_QUIET": "false",
    "CARGO_TERM_VERBOSE": "false",
    "CARGO_TERM_PROGRESS_WHEN": "never",
    "GIT_OPTIONAL_LOCKS": "0",
    "INSTA_FORCE_PASS": "0",
    "INSTA_UPDATE": "no",
    "RUST_BACKTRACE": "0",
    "RUST_TEST_NOCAPTURE": "0",
    "TERM": "xterm",
}
# What the programs in a `bin` folder need from beside it.
_BESIDE_BIN = (
    "lib",
    "lib64",
    "libexec",
    "include",
    "versions",
    "plugins",
    "*-linux-*",
    "*-none-*",
    "pyvenv.cfg",
)


def build_environment(root: Path, extra_names: Sequence[str]) -> dict[str, str]:
    """`extra_names` are patterns from the user's own settings, and pass all but a model's key."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if (name != KEY_VARIABLE and any(fnmatchcase(name, pattern) for pattern in extra_names))
        or (
            (_BASICS.fullmatch(name) or _BUILD.fullmatch(name))
            and not (_SECRET_NAME.search(name) or _SECRET_VALUE.search(value))
        )
    }
    keys = secrets_near([root])
    kept = {name: value for name, value in kept.items() if not any(key in value for key in keys)}
    homes = {"CARGO_HOME": str(cargo_home()), "RUSTUP_HOME": str(rustup_home())}
    return {**_rustup_override(root), **kept, **homes, **_FIXED}


def network_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if _NETWORK.fullmatch(name)}


def toolchain_paths(env: Mapping[str, str]) -> set[Path]:
    """What has to stay readable when the home folder is hidden."""
    found = {rustup_home(), *(cargo_home() / name for name in ("bin", "registry", "git"))}
    found |= {toolchain.resolve() for toolchain in rustup_home().glob("toolchains/*")}
    programs = [
        shutil.which(env.get(name.upper(), name), path=env.get("PATH")) for name in ("cargo", "rustc", "cc")
    ]
    folders = [Path(folder) for folder in env.get("PATH", "").split(":")]
    for folder in [*folders, *(Path(program).resolve().parent for program in programs if program)]:
        if folder.is_absolute():
            found |= {folder, *_beside(folder)}
    for name, value in env.items():
        if name not in ("CARGO_HOME", "CARGO_TARGET_DIR") and (
            _BUILD.fullmatch(name) or _NETWORK.fullmatch(name)
        ):
            found |= {Path(path) for path in re.findall(r"(?:^|[\s:=,]|-[ILB])(/[^\s:,]+)", value)}
    private = (Path.home().resolve(), cargo_home())
    resolved = {path for given in found if os.access(given, os.R_OK) for path in (given, given.resolve())}
    return {path for path in resolved if not any(folder.is_relative_to(path.resolve()) for folder in private)}


def cargo_configs_without_secrets() -> dict[Path, bytes]:
    files = (cargo_home() / name for name in ("config.toml", "config"))
    return {file: without_tokens(file.read_bytes()) for file in files if file.is_file()}


def without_tokens(config: bytes) -> bytes:
    """Old versions of cargo kept registry tokens in the config file."""
    return re.sub(rb"""\b(token|secret-key)(\s*=\s*)("[^"]*"|'[^']*')""", rb'\1\2""', config)


def moves_target(root: Path, files: Iterable[Path]) -> bool:
    """Whether one of cargo's settings files sends its output elsewhere, perhaps out of the shadow."""
    folders = {cargo_home(), *(folder / ".cargo" for folder in (root, *root.parents))}
    folders |= {file.parent for file in files if file.parent.name == ".cargo"}
    configs = (folder / name for folder in folders for name in ("config", "config.toml"))
    tables = (manifests.table_at(manifests.read_lenient(config), "build") for config in configs)
    return any("target-dir" in table or "build-dir" in table for table in tables)


def _beside(folder: Path) -> Iterator[Path]:
    if folder.name in ("bin", "shims"):
        for pattern in _BESIDE_BIN:
            yield from folder.parent.glob(pattern)
        if (folder.parent / "conda-meta").is_dir():
            yield folder.parent


def _rustup_override(root: Path) -> dict[str, str]:
    """`rustup override` goes by the folder's path, which a plain copy does not have."""
    overrides = manifests.table_at(manifests.read_lenient(rustup_home() / "settings.toml"), "overrides")
    for folder in (root, *root.parents):
        if str(folder) in overrides:
            return {"RUSTUP_TOOLCHAIN": str(overrides[str(folder)])}
        if any(folder.glob("rust-toolchain*")):
            break
    return {}
