"""The names of the commands, and how their arguments are read."""

from collections.abc import Sequence
from typing import Any

from lsprotocol.types import Position, Range

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Region
from reox_lsp._lsp.contracts import Json, Order
from reox_lsp._lsp.documents import Documents, path_of

IDIOMIZE = "reox.idiomize"
IDIOMIZE_WORKSPACE = "reox.idiomizeWorkspace"
CANCEL = "reox.cancel"
RETRY = "reox.retry"
SHOW_DIFF = "reox.showDiff"
DISMISS = "reox.dismiss"
PREVIEW = "reox.preview"
SILENCE = "reox.silence"


def options_of(arguments: Sequence[Any]) -> Json:
    """A bare URI will do."""
    first = arguments[0] if arguments else None
    return first if isinstance(first, dict) else {"uri": first}


def order_of(options: Json, region: Region | None) -> Order:
    goal, model = options.get("goal"), options.get("model")
    if not isinstance(goal, str | None):
        raise ReoxError("the `goal` of a reox command has to be text.")
    if options.get("scope") not in (None, "function"):
        raise ReoxError(f'the `scope` of {IDIOMIZE} can only be "function".')
    if region is not None and region.rule and model is None:
        model = False  # A rule's rewrite takes none.
    return Order(
        region,
        is_for_function=options.get("scope") == "function",
        goal=goal,
        document=bool(options.get("document")),
        retry=bool(options.get("retry")),
        model=model if isinstance(model, str) or model is False else None,
    )


def region_of(options: Json, documents: Documents, command: str = IDIOMIZE) -> Region:
    """Reads `{uri, range?, rule?}`."""
    path = path_of(str(options.get("uri")))
    if path is None or path.suffix != ".rs":
        raise ReoxError(f"{command} needs the `uri` of a Rust file. Save the buffer as a .rs file first.")
    document = documents.get(path)
    if document.version is None and not path.is_file():
        raise ReoxError(f"{path} does not exist. Give the path of a workspace, crate, folder or .rs file.")
    rule, given = str(options["rule"]) if options.get("rule") else None, options.get("range")
    if given is None:
        return Region(path, None, rule)
    try:
        place = Range(position_of(given["start"]), position_of(given["end"]))
    except (KeyError, TypeError, ValueError):
        raise ReoxError(
            f"the `range` given to {command} is no LSP range. Give a `start` and an `end`."
        ) from None
    return Region(path, document.positions.span(place), rule)


def position_of(given: Json) -> Position:
    return Position(int(given["line"]), int(given["character"]))
