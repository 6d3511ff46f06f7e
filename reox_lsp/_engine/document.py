"""The "document" goal: doc comments from what functions were seen to do."""

from collections.abc import Mapping
from pathlib import Path

from reox_lsp._domain.chat import BadReplyError, Model
from reox_lsp._domain.inputs import Case
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.course import Course
from reox_lsp._gates.compare.counterexample import Seen
from reox_lsp._gates.doctests import DoctestGate
from reox_lsp._gates.inputs.observation import Observations, UnobservedError
from reox_lsp._proposers.model.briefing import Briefing
from reox_lsp._proposers.model.documenting import (
    documented,
    has_doc_comment,
    has_example,
    paragraphs_for,
    starts_a_line,
)
from reox_lsp._proposers.model.examples import forms_of, imports_for
from reox_lsp._proposers.model.goals import entries_in
from reox_lsp._proposers.model.inputs import ModelAuthor
from reox_lsp._proposers.model.items import Address, address_of, entries_at
from reox_lsp._proposers.model.view import View, view_of
from reox_lsp._semantics.exposure import library_of
from reox_lsp._semantics.outline import Entry
from reox_lsp._workspace import manifests

_LONGEST_STORY = 400


class Documenter:
    def __init__(self, course: Course, model: Model, briefing: Briefing, remarks: list[str]) -> None:
        project = course.session.project
        self._course = course
        self._model = model
        self._briefing = briefing
        self._remarks = remarks
        self._observations = Observations(project, ModelAuthor(model, briefing, for_examples=True))
        self._doctests = DoctestGate(project)
        *gates, evidence = course.session.gates(None, allows_additions=True)
        self._gates = [*gates, self._doctests, evidence]

    async def run(self) -> None:
        addresses = self._wanted()
        if not addresses:
            self._remarks.append("no public function here lacks an example. Select one to document it anyway")
        for done, address in enumerate(addresses):
            self._course.waiting = len(addresses) - done
            self._course.announce(f"documenting `{address.key}`")
            try:
                await self._document(address)
            except (UnobservedError, BadReplyError) as error:
                self._remarks.append(f"`{address.key}` is not documented: {error}")
        self._course.waiting = 0

    def _wanted(self) -> list[Address]:
        """What the user selected, or else the public functions with no example."""
        view, regions = view_of(self._course.latest), self._course.regions
        is_picked = all(region.span for region in regions)
        return [
            address_of(entry)
            for entry in entries_in(view, regions)
            if entry.kind == "fn" and entry.words[entry.body] == "{" and starts_a_line(view, entry)
            if is_picked or _lacks_docs(view, entry)
        ]

    async def _document(self, address: Address) -> None:
        course, view = self._course, view_of(self._course.latest)
        [function] = entries_at(view, [address])
        head = view.files[function.path].actual(function.span_of(function.start, function.body))
        seen = await self._observations.of(course.latest, function.path, head)
        seen = {case: each for case, each in seen.items() if not _names_this_machine(each.story, view)}
        if not seen:
            raise UnobservedError("its results hold a path of this machine")
        stories = [each.story[:_LONGEST_STORY] for each in seen.values()]
        paragraphs = await paragraphs_for(self._model, self._briefing, view, function, stories)
        example = await self._example(view, function, seen)
        if not paragraphs and not example:
            self._remarks.append(f"the model has nothing to add to the documentation of `{address.key}`")
            return
        rewrite = documented(view, function, paragraphs, [example] * bool(example))
        [ruling] = (await course.judge([rewrite], self._gates)).rulings
        course.record(ruling, course.new_goal(), keep=True)
        if ruling.verdict is Verdict.VERIFIED:
            course.advance(ruling.trial.result)

    async def _example(self, view: View, function: Entry, seen: Mapping[Case, Seen]) -> list[str]:
        """Each call in the plainest form that passes as a doctest by itself."""
        forms = [
            (case, form, [*imports, *form])
            for case, each in seen.items()
            if each.result is not None
            for form in forms_of(function, case, each.result, each.values)
            if (imports := imports_for(view, function, form)) is not None
        ]
        if not forms:
            return []
        tryout = documented(view, function, [], [whole for _, _, whole in forms])
        passes, _ = await self._doctests.passes(Trial(view.snapshot, [tryout]))
        chosen: dict[Case, list[str]] = {}
        for (case, form, _), does_pass in zip(forms, passes, strict=False):
            if does_pass:
                chosen.setdefault(case, form)
        is_long = any(len(form) > 1 for form in chosen.values())
        lines = [line for form in chosen.values() for line in [*[""] * is_long, *form]]
        return [*(imports_for(view, function, lines) or ()), *[""] * (not is_long), *lines] if lines else []


def _names_this_machine(text: str, view: View) -> bool:
    """As `env!("CARGO_MANIFEST_DIR")` does. That is for no model, and is true nowhere else."""
    return any(len(folder.parts) > 1 and str(folder) in text for folder in (view.snapshot.root, Path.home()))


def _lacks_docs(view: View, function: Entry) -> bool:
    if function.trait or function.key == "main":
        return False
    is_lone = manifests.nearest_manifest_folder(function.path.parent) is None
    if is_lone or library_of(view.package(function.path), view.snapshot) is None:
        return not has_doc_comment(view, function)
    return imports_for(view, function, []) is not None and not has_example(view, function)
