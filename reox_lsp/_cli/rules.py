"""`reox rules`"""

from difflib import get_close_matches

from reox_lsp._cli import terminal
from reox_lsp._cli.options import Format
from reox_lsp._domain.errors import ReoxError
from reox_lsp._idioms.manual import RULES


def rules(name: str | None, form: Format) -> None:
    if name is not None and name not in RULES:
        close = get_close_matches(name, list(RULES), 1)
        raise ReoxError(
            f"there is no rule {name!r}. "
            + (f"Did you mean {close[0]}?" if close else "`reox rules` lists them.")
        )
    idioms = [RULES[name]] if name else list(RULES.values())
    if form is Format.JSON:
        listed = [{"name": idiom.name, "summary": idiom.summary, "manual": idiom.manual} for idiom in idioms]
        terminal.show_json({"rules": listed})
    elif name is None:
        width = max(map(len, RULES)) + 2
        for idiom in idioms:
            terminal.show((idiom.name.ljust(width), "cyan"), idiom.summary)
    elif terminal.results.is_terminal:
        from rich.markdown import Markdown

        terminal.results.print(Markdown(idioms[0].manual), soft_wrap=False)
    else:
        terminal.show(idioms[0].manual)
