"""Puts other people's text into Markdown, where it has to stay text."""

import re

_CODE = re.compile(r"(`[^`]+`)")
# All that can start a link, an image, a tag, an entity or emphasis. A colon or an `@` can make a bare link.
_MARKUP = re.compile(r"[\\`*\[\]<&~|$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|^[#>+=-]")


def plain(text: str) -> str:
    """On one line. What stands between backticks is still shown as code."""
    line = " ".join(text.split())
    pieces = [line] if "``" in line else _CODE.split(line)
    return "".join(
        piece if index % 2 else _MARKUP.sub(r"\\\g<0>", piece) for index, piece in enumerate(pieces)
    )


def fenced(text: str, language: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"
