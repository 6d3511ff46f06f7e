"""`reox rules`"""

from difflib import get_close_matches
from pathlib import Path

from reox_lsp._cli import terminal
from reox_lsp._cli.options import Format
from reox_lsp._domain.errors import ReoxError
from reox_lsp._idioms.catalog import Idiom
from reox_lsp._idioms.choice import Choice
from reox_lsp._idioms.manual import RULES
from reox_lsp._idioms.own import OwnIdiom
from reox_lsp._idioms.unsafe.catalog import UnsafeRule
from reox_lsp._workspace.discovery import workspace_of
from reox_lsp._workspace.settings_layers import Overrides, load_settings


def rules(name: str | None, form: Format) -> None:
    settings = load_settings(workspace_of(Path.cwd() / "lib.rs").root, Overrides())
    # A misspelt name in these is a reason to look here.
    own = Choice(settings.model_copy(update={"select": (), "ignore": ()})).own
    known: dict[str, Idiom | UnsafeRule | OwnIdiom] = {**RULES, **own}
    if name is not None and name not in known:
        close = get_close_matches(name, list(known), 1)
        raise ReoxError(
            f"there is no rule {name!r}. "
            + (f"Did you mean {close[0]}?" if close else "`reox rules` lists them.")
        )
    idioms = [known[name]] if name else list(known.values())
    if form is Format.JSON:
        listed = [
            {"name": idiom.name, "group": idiom.group, "summary": idiom.summary, "manual": idiom.manual}
            for idiom in idioms
        ]
        terminal.show_json({"rules": listed})
    elif name is None:
        width = max(map(len, known)) + 2
        for idiom in idioms:
            terminal.show((idiom.name.ljust(width), "cyan"), (f"{idiom.group:12}", "dim"), idiom.summary)
    elif terminal.results.is_terminal:
        from rich.markdown import Markdown

        terminal.results.print(Markdown(idioms[0].manual), soft_wrap=False)
    else:
        terminal.show(idioms[0].manual)
