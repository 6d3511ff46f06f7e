"""The code actions at a place."""

from collections.abc import Callable

from lsprotocol import types

from reox_lsp._domain.edits import Span
from reox_lsp._domain.findings import Region
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._lsp import commands
from reox_lsp._lsp.contracts import Hint, Mark
from reox_lsp._lsp.diagnostics import diagnostic_of
from reox_lsp._lsp.documents import Document
from reox_lsp._lsp.findings import Knowledge
from reox_lsp._lsp.marks import Placed

_IDIOMIZE, _SILENCE, _FIX = "refactor.rewrite.idiomize", "refactor.rewrite.silence", "quickfix"
KINDS = [_IDIOMIZE, _SILENCE, _FIX]
_MOST_FINDINGS = 5


class Actions:
    """`note` gives what is known beforehand of a finding's rewrite."""

    def __init__(
        self, document: Document, place: Span, known: Knowledge, note: Callable[[Region], str]
    ) -> None:
        self._document = document
        self._place = place
        self._known = known
        self._note = note
        text = document.text
        last = text.find(b"\n", max(place.start, place.end - 1))
        self._lines = Span(text.rfind(b"\n", 0, place.start) + 1, len(text) if last < 0 else last + 1)

    def offered(
        self, marks: Placed, context: types.CodeActionContext, *, may_run: bool
    ) -> list[types.CodeAction]:
        """Narrowest first."""
        near = [hint for hint in self._known.hints_at(self._lines) if hint.span.overlaps(self._lines)]
        near.sort(key=lambda hint: (not hint.span.touches(self._place), not hint.has_rewrite))
        found = [
            each for mark, span in marks if span.touches(self._lines) for each in self._for_mark(mark, span)
        ]
        # An editor asks at each move of the cursor, and shows a light bulb for any answer.
        is_unasked = context.trigger_kind == types.CodeActionTriggerKind.Automatic
        if is_unasked and not found and not (near and self._known.scan.shows_hints):
            return []
        if may_run:
            found += [*self._for_findings([hint for hint in near if hint.has_rewrite]), *self._for_scopes()]
        found += self._to_silence(near[0]) if near else []
        # Every kind is within the empty one.
        wanted = tuple(f"{getattr(kind, 'value', kind)}.".lstrip(".") for kind in context.only or [""])
        return [each for each in found if f"{each.kind}.".startswith(wanted)]

    def _for_mark(self, mark: Mark, span: Span) -> list[types.CodeAction]:
        model = f" with {mark.again.model}" if mark.again.model else ""
        titles = (
            {commands.PREVIEW: "Preview the unverified rewrite…"}
            if mark.verdict is Verdict.UNVERIFIED
            else {}
        )
        titles |= {
            commands.SHOW_DIFF: f"Show the {mark.verdict} diff",
            commands.RETRY: f"Retry the rewrite{model}",
            commands.DISMISS: f"Dismiss the {mark.verdict} rewrite",
        }
        diagnostics = [diagnostic_of(mark, self._document.positions.range(span))]
        return [
            types.CodeAction(title, _FIX, diagnostics, command=_command(title, name, {"mark": mark.id}))
            for name, title in titles.items()
        ]

    def _for_findings(self, hints: list[Hint]) -> list[types.CodeAction]:
        found = []
        for hint in hints[:_MOST_FINDINGS]:
            note = self._note(Region(self._document.path, hint.span, hint.rule))
            found.append(
                self._action(
                    f"Idiomize: {hint.message}{f' ({note})' * bool(note)}", hint.span, rule=hint.rule
                )
            )
        if hints:
            rule = hints[0].rule
            count = sum(hint.has_rewrite and hint.rule == rule for hint in self._known.scan.hints)
            found += [self._action(f"Idiomize all {count:,} of {rule} in this file", rule=rule)] * (count > 1)
        return found

    def _for_scopes(self) -> list[types.CodeAction]:
        """Each that may send code to a model says so."""
        place, model = self._place, self._known.scan.model
        scopes: list[tuple[str, Span | None]] = [("selection", place)] if place.start < place.end else []
        # A cursor in the margin before `fn`, or a selection of whole lines, still means that function.
        around = self._lines if place.start == place.end else place
        text = around.of(self._document.text)
        start = around.start + len(text) - len(text.lstrip())
        function = self._known.function_around(place) or self._known.function_around(
            Span(start, start + len(text.strip()))
        )
        scopes += [(f"function `{function.name}`", Span(function.start, function.end))] if function else []
        scopes.append(("file", None))
        if model is None:
            return [self._action(f"Idiomize {what}", span, model=False) for what, span in scopes]
        found = [self._action(f"Idiomize {what} with {model}", span, model=model) for what, span in scopes]
        what, span = scopes[0]
        return [
            *found,
            self._action(f"Idiomize {what} with {model}, to a goal…", span, model=model, askGoal=True),
        ]

    def _to_silence(self, hint: Hint) -> list[types.CodeAction]:
        ways = {"here, with a comment": hint.span, "everywhere, in reox.toml": None}
        return [
            self._action(f"Silence {hint.rule} {way}", span, _SILENCE, commands.SILENCE, rule=hint.rule)
            for way, span in ways.items()
        ]

    def _action(
        self,
        title: str,
        span: Span | None = None,
        kind: str = _IDIOMIZE,
        name: str = commands.IDIOMIZE,
        **more: object,
    ) -> types.CodeAction:
        target = {"uri": self._document.uri, **more}
        if span is not None:
            place = self._document.positions.range(span)
            ends = {"start": place.start, "end": place.end}
            target["range"] = {
                key: {"line": end.line, "character": end.character} for key, end in ends.items()
            }
        return types.CodeAction(title, kind, command=_command(title, name, target))


def _command(title: str, name: str, argument: object) -> types.Command:
    return types.Command(title=title, command=name, arguments=[argument])
