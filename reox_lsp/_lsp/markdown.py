"""Puts other people's text into Markdown, where it has to stay text."""

import re

_CODE = re.compile(r"(`[^`]+`)")
# All that can start a link, an image, a tag, an entity or emphasis. A colon or an `@` can make a bare link.
_MARKUP = re.compile(r"[\\`*\[\]<&~|$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|^[#>+=-]")
_OWN_MARKUP = re.compile(r"^(`{3,})\w*\n(.*?)\n\1$|(`[^`]+`)|\\(.)|\*\*", re.MULTILINE | re.DOTALL)


def plain(text: str) -> str:
    """On one line. What stands between backticks is still shown as code."""
    line = " ".join(text.split())
    pieces = [line] if "``" in line else _CODE.split(line)
    return "".join(
        piece if index % 2 else _MARKUP.sub(r"\\\g<0>", piece) for index, piece in enumerate(pieces)
    )


def unmarked(text: str) -> str:
    """For an editor that shows no Markdown: without fences, escapes and bold type."""
    return _OWN_MARKUP.sub(lambda found: found[2] or found[3] or found[4] or "", text)
