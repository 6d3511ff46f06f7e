"""The "Idiomize" actions at a place, and the argument of the command that they run."""

from collections.abc import Mapping, Sequence
from typing import Any

from lsprotocol.converters import get_converter
from lsprotocol.types import CodeAction, CodeActionParams, Command, Range

from reox_lsp._domain.edits import Span
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Finding, Region
from reox_lsp._engine.result import Wish
from reox_lsp._lsp.documents import Document, Documents, path_of
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.nodes import name_of
from reox_lsp._syntax.source import parse

KIND = "refactor.rewrite.idiomize"
IDIOMIZE = "reox.idiomize"
_MOST_FINDINGS = 5
_converter = get_converter()


def actions_at(
    document: Document, findings: Sequence[Finding], params: CodeActionParams, model: str | None
) -> list[CodeAction]:
    """Narrowest first. Each that may send code to `model` says so."""
    wanted = params.context.only
    if wanted and not any(f"{KIND}.".startswith(f"{getattr(kind, 'value', kind)}.") for kind in wanted):
        return []
    positions, source = document.positions, parse(document.text)
    place = positions.span(params.range)

    def action(title: str, span: Span | None = None, **more: object) -> CodeAction:
        target = {"uri": document.uri, **more}
        if span is not None:
            target["range"] = _converter.unstructure(positions.range(span))
        return CodeAction(title, KIND, command=Command(title=title, command=IDIOMIZE, arguments=[target]))

    lines = source.lines.whole(place)
    near = [finding for finding in findings if finding.edits and finding.span.overlaps(lines)]
    near.sort(key=lambda finding: not finding.span.touches(place))
    actions = [
        action(f"Idiomize: {each.message}", each.span, rule=each.rule) for each in near[:_MOST_FINDINGS]
    ]
    wider = [("selection", place)] * (place.start < place.end)
    # A cursor in the margin before `fn`, or a selection of whole lines, still means that function.
    text = (lines if place.start == place.end else place).of(document.text)
    start = (lines if place.start == place.end else place).start + len(text) - len(text.lstrip())
    items = items_of(source)
    item = items.at(place)
    item = item if item and item.is_function else items.at(Span(start, start + len(text.strip())))
    if item is not None and item.is_function:
        wider.append((f"function `{name_of(source, item.node)}`", item.span))
    scopes: list[tuple[str, Span | None]] = [*wider, ("file", None)]
    if model is None:
        return [*actions, *(action(f"Idiomize {what}", span, model=False) for what, span in scopes)]
    actions += [action(f"Idiomize {what} with {model}", span, model=model) for what, span in scopes]
    what, span = scopes[0]
    return [*actions, action(f"Idiomize {what} with {model}, to a goal…", span, model=model, askGoal=True)]


def options_of(arguments: Sequence[Any]) -> dict[str, Any]:
    first = arguments[0] if arguments else None
    return first if isinstance(first, dict) else {"uri": first}


def wish_of(options: Mapping[str, Any]) -> Wish:
    goal = options.get("goal")
    if not isinstance(goal, str | None):
        raise ReoxError("the `goal` of a reox command has to be text.")
    return Wish(goal, document=bool(options.get("document")), retry=bool(options.get("retry")))


def region_of(arguments: Sequence[Any], documents: Documents) -> Region:
    """Reads `{uri, range?, rule?}`, or a bare URI."""
    target = options_of(arguments)
    path = path_of(str(target.get("uri")))
    if path is None or path.suffix != ".rs":
        raise ReoxError(f"{IDIOMIZE} needs the `uri` of a Rust file. Save the buffer as a .rs file first.")
    document = documents.get(path)
    if document.version is None and not path.is_file():
        raise ReoxError(f"{path} does not exist. Give the path of a workspace, crate, folder or .rs file.")
    if target.get("range") is None:
        return Region(path)
    try:
        span = document.positions.span(_converter.structure(target["range"], Range))
    except Exception:
        raise ReoxError(
            f"the `range` given to {IDIOMIZE} is no LSP range. Give a `start` and an `end`."
        ) from None
    return Region(path, span, str(target["rule"]) if target.get("rule") else None)
