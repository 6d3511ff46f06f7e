"""Types as text. Only the compiler resolves names, so types are taken apart and put together by spelling."""

import re
from collections.abc import Iterator, Mapping

RUNTIME = "::__reox::"
_BRACKETS = re.compile(r"->|[<(\[{]|[>)\]}]|[,+;=]")
_NAMED_LIFETIME = re.compile(r"'(?!static\b)\w+")
_BINDER = re.compile(r"\bfor\s*<[^<>]*>\s*")
_PATH = re.compile(r"(?:::)?(?:\w+::)*(\w+)")
_CALLABLE = re.compile(r"(?:dyn |(?:::)?(?:\w+::)+)*(?:fn|Fn|FnMut|FnOnce) ?\(")


def split(text: str, separator: str = ",") -> list[str]:
    """At the separators outside all brackets."""
    cuts = [match.start() for match, depth in _marks(text) if depth == 0 and match[0] == separator]
    pieces = (text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True))
    return [piece.strip() for piece in pieces if piece.strip()]


def end_of(text: str, start: int) -> int:
    """Where the type or the list that goes on at `start` ends: at a bracket that it did not open."""
    ends = (match.start() for match, depth in _marks(text[start:]) if depth < 0)
    return start + next(ends, len(text) - start)


def head(text: str) -> str:
    """`Vec` for `std::vec::Vec<u8>`. Empty for what is not a path."""
    match = _PATH.match(text)
    return match[1] if match else ""


def arguments(text: str) -> list[str]:
    """Those in the first angle brackets, without lifetimes."""
    match = _PATH.match(text)
    if match is None or not text.startswith("<", match.end()):
        return []
    listed = split(text[match.end() + 1 : end_of(text, match.end() + 1)])
    return [argument for argument in listed if not argument.startswith("'")]


def paths_in(text: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The head and the arguments of every path, however deep."""
    for match in _PATH.finditer(text):
        if not match[0].startswith(RUNTIME):
            yield match[1], tuple(arguments(text[match.start() :]))


def callable_parts(text: str) -> tuple[list[str], str] | None:
    """The parameters and the result of `Fn(..) -> ..` or `fn(..) -> ..`."""
    match = _CALLABLE.match(text)
    if match is None:
        return None
    end = end_of(text, match.end())
    result = text[end + 1 :].strip()
    parameters = [re.sub(r"^\w+ ?:(?!:) ?", "", given) for given in split(text[match.end() : end])]
    return parameters, split(result[2:], "+")[0] if result.startswith("->") else "()"


def substituted(text: str, types: Mapping[str, str]) -> str:
    """A key may be a projection, such as `I::Item`."""

    def replacement(match: re.Match[str]) -> str:
        return types.get(match[0]) or types.get(match[1], match[1]) + (match[2] or "")

    return re.sub(r"(?<![\w:'])(\w+)(::\w+)?(?! ?=)", replacement, text)


def inferred_lifetimes(text: str) -> str:
    return _NAMED_LIFETIME.sub("'_", _BINDER.sub("", text))


def plain(text: str) -> str:
    """Without all that can be spelt in several ways."""
    text = re.sub(r"'\w+ ?,? ?|\bdyn |(?:::)?(?:\b[a-z_]\w*::)+", "", _BINDER.sub("", text))
    return text.replace(" ", "").replace("<>", "")


def _marks(text: str) -> Iterator[tuple[re.Match[str], int]]:
    depth = 0
    for match in _BRACKETS.finditer(text):
        depth += (match[0] in "<([{") - (match[0] in ">)]}")
        yield match, depth
