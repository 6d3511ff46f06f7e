"""Tells the editor of the attempts that a job turned down."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.findings import Region
from reox_lsp._domain.rewrite import Proposer
from reox_lsp._engine.events import Attempt
from reox_lsp._engine.journal import Journal
from reox_lsp._engine.result import Result
from reox_lsp._engine.subject import Subject
from reox_lsp._lsp.backstage.wording import refusal
from reox_lsp._lsp.contracts import Front, Mark, Order
from reox_lsp._workspace.model_key import redact, secrets_near
from reox_lsp._workspace.store import write_atomically


class Marker:
    """For one try in one workspace."""

    def __init__(self, front: Front, journal: Journal, order: Order, subject: Subject) -> None:
        self._front = front
        self._journal = journal
        self._order = order
        self._subject = subject
        self._early: list[str] = []

    def show_early(self, attempt: Attempt) -> None:
        """A model's goal may take minutes, so its attempts are shown as they fail."""
        if attempt.path in self._subject.buffers:
            self._early += self._add([(attempt, attempt.span)], self._subject.buffers)

    def withdraw(self) -> None:
        self._front.clear_marks(b"", [], self._early)

    def show(self, asked: Result, regions: Sequence[Region], applied: Result | None) -> None:
        """In place of what earlier runs said of the same `regions`."""
        self.withdraw()
        for region in regions:
            self._front.clear_marks(
                asked.taken.texts.get(region.path, b"") if region.span else b"", [region], []
            )
        if applied is not None:
            self._add(applied.refused, applied.after.texts)
        else:
            self._add([(attempt, attempt.span) for attempt, _ in asked.refused], asked.before.texts)

    def _add(self, refused: Iterable[tuple[Attempt, Span]], texts: Mapping[Path, bytes]) -> list[str]:
        marks: dict[Path, list[tuple[Mark, Span]]] = defaultdict(list)
        for attempt, span in refused:
            marks[attempt.path].append((self._mark(attempt), span))
        for path in marks:
            self._front.add_marks(path, texts.get(path, b""), marks[path])
        return [mark.id for own in marks.values() for mark, _ in own]

    def _mark(self, attempt: Attempt) -> Mark:
        run, number, headline = self._journal.run, self._journal.number_of(attempt), refusal(attempt)
        gates = [(each.gate, each.status, each.reason) for each in attempt.gates]
        listed = "\n".join(f"{gate:11}{status:8}{reason}".rstrip() for gate, status, reason in gates)
        more = f"`reox log {run} {number}` names the full logs.\n"
        told = "\n\n".join(filter(None, [headline, listed, attempt.detail, more]))
        cache, keys = self._subject.cache, secrets_near([self._subject.workspace.root])
        return Mark(
            run,
            number,
            attempt.rule,
            attempt.verdict,
            headline,
            attempt.gate,
            attempt.detail,
            attempt.diff,
            gates,
            shown_file(cache, f"{run}/{attempt.verdict}-{number}.diff", f"{headline}\n\n{attempt.diff}"),
            shown_file(cache, f"{run}/gates-{number}.log", redact(told, keys)),
            self._again(attempt),
        )

    def _again(self, attempt: Attempt) -> Order:
        if attempt.proposer is Proposer.MODEL:
            model = self._subject.settings.model
            return replace(
                self._order, region=Region(attempt.path), is_for_function=False, retry=True, model=model
            )
        rule = attempt.rule if attempt.proposer in (Proposer.RULE, Proposer.OWN) else None
        return Order(Region(attempt.path, rule=rule), retry=True, model=False)


def shown_file(cache: Path, name: str, text: str) -> Path:
    """Any editor can open a file. `reox clean` removes these."""
    file = cache / "shown" / name
    write_atomically(file, text.encode(errors="replace"))
    return file
