"""The files that a source file brings in."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._syntax.nodes import ancestors, name_of, outer_attributes
from reox_lsp._syntax.source import Source

MODULE_DECLARATION = re.compile(rb"(mod)(?<!\wmod)\s+(?:r#)?\w+\s*;")
_STRING = rb'(?:r(#*)"([^\0\n]+?)"\1|"((?:[^"\\\0]|\\[^\0])+)")'
_INCLUDE = re.compile(rb"include(?<!\winclude)(?:_str|_bytes)?\s*!\s*[(\[{]\s*" + _STRING)
_PATH_ATTRIBUTE = re.compile(rb"\bpath\s*=\s*" + _STRING)
# Not those of control characters, which stay as they are written, and so name no file.
_ESCAPE = re.compile(rb"""\\(?:([\\"'])|x([2-7][0-9a-fA-F])|u\{([0-9a-fA-F]{1,6})\}|\r?\n\s*)""")


@dataclass(frozen=True)
class Inclusion:
    """A `mod name;` or an `include!`. The first of `candidates` that exists is the file."""

    span: Span
    candidates: tuple[Path, ...]
    module: Node | None = None


def inclusions(source: Source, path: Path) -> Iterator[Inclusion]:
    for match in _INCLUDE.finditer(source.text):
        yield Inclusion(Span(*match.span()), (_joined(path.parent, _value(match)),))
    for match in MODULE_DECLARATION.finditer(source.text):
        node = source.node_at(Span(*match.span(1))).parent
        if node is not None and node.type == "mod_item":
            yield Inclusion(Span(*match.span()), _module_files(source, path, node), node)
        elif node is not None and node.type == "token_tree":
            name = match[0][3:-1].decode().strip().removeprefix("r#")
            yield Inclusion(Span(*match.span()), _files_named(name, _folders_of(path)))


def _module_files(source: Source, path: Path, module: Node) -> tuple[Path, ...]:
    outer = [node for node in ancestors(module) if node.type == "mod_item"][:0:-1]
    inline = [next(iter(_path_attributes(source, node)), _name(source, node)) for node in outer]
    folders = [folder.joinpath(*inline) for folder in _folders_of(path)]
    explicit = [
        _joined(folder, given)
        for given in _path_attributes(source, module)
        for folder in (folders if inline else [path.parent])
    ]
    return (*explicit, *_files_named(_name(source, module), folders))


def _folders_of(path: Path) -> list[Path]:
    """Whether a file is a crate root cannot be seen in it, so a plain name has two."""
    return [path.parent] if path.stem in ("mod", "lib", "main") else [path.with_suffix(""), path.parent]


def _files_named(name: str, folders: list[Path]) -> tuple[Path, ...]:
    return tuple(_joined(folder, file) for folder in folders for file in (f"{name}.rs", f"{name}/mod.rs"))


def _path_attributes(source: Source, module: Node) -> list[str]:
    marks = (node.byte_range for node in outer_attributes(module))
    return [_value(given) for mark in marks for given in _PATH_ATTRIBUTE.finditer(source.text, *mark)]


def _value(string: re.Match[bytes]) -> str:
    return os.fsdecode(string[2] or _ESCAPE.sub(_unescaped, string[3]))


def _unescaped(escape: re.Match[bytes]) -> bytes:
    if digits := escape[2] or escape[3]:
        code = int(digits, 16)
        return chr(code).encode(errors="replace") if 0 < code <= sys.maxunicode else escape[0]
    return escape[1] or b""


def _name(source: Source, module: Node) -> str:
    return name_of(source, module) or ""


def _joined(folder: Path, relative: str) -> Path:
    return Path(os.path.normpath(folder / relative))
