"""Tells code that a project's people do not edit by hand, and so would not want rewritten."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._workspace import manifests

# As far as rustfmt looks for `@generated`.
_HEADER_LINES = 5
_OPENING = re.compile(
    rb"(?i)\W*(?:(?:this|the) (?:\w+ ){1,2}(?:is|was|has been) )?"
    rb"(?:auto-?|automatically )generated (?:by|from|with)\b"
)
_WARNING = re.compile(
    rb"@generated\b|\bDO NOT (?:EDIT|MODIFY)\b|(?i:\bgenerated\b.*\bdo not (?:edit|modify)\b)"
)
_COMMENT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?://|/\*|\*)")
_VENDOR_FOLDERS = frozenset({"vendor", "vendored", "third_party", "third-party", "3rdparty"})


def is_generated(text: bytes) -> bool:
    header = (line[:500] for line in text[:4000].split(b"\n")[:_HEADER_LINES])
    return any(_COMMENT.match(line) and (_WARNING.search(line) or _OPENING.match(line)) for line in header)


def is_vendored(path: Path, root: Path) -> bool:
    """A module of that name is the project's own, so only a whole package counts."""
    if _VENDOR_FOLDERS.isdisjoint(path.parts):
        return False
    package = manifests.nearest_manifest_folder(path.parent)
    if package is None or not package.is_relative_to(root):
        return False
    return not _VENDOR_FOLDERS.isdisjoint(package.relative_to(root).parts[:-1])


def is_excluded(path: Path, root: Path, patterns: Sequence[str]) -> bool:
    """The patterns are those of .gitignore, from the workspace's root."""
    if not patterns or not path.is_relative_to(root):
        return False
    return _matcher(tuple(patterns))(path.relative_to(root))


@cache
def _matcher(patterns: tuple[str, ...]) -> Callable[[Path], bool]:
    from pathspec import GitIgnoreSpec  # Few workspaces need it, and the server's start would wait.

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except (ValueError, re.error) as error:
        raise ReoxError(f"`exclude` has a broken pattern: {error}. Write it as in .gitignore.") from None
