"""The model's part in a run. Whatever stops the model, what is verified by then stands."""

from contextlib import suppress
from dataclasses import replace

from reox_lsp._domain.chat import ModelStoppedError
from reox_lsp._domain.rewrite import Proposer
from reox_lsp._domain.verdicts import required_evidence
from reox_lsp._engine.batch import Batch
from reox_lsp._engine.course import Course
from reox_lsp._engine.document import Documenter
from reox_lsp._engine.events import Event, Exchange, ModelStopped, Notice, Spending
from reox_lsp._engine.free_rounds import FreeRounds
from reox_lsp._engine.metering import open_model
from reox_lsp._engine.model_loop import ModelLoop
from reox_lsp._engine.result import ModelUse, Wish
from reox_lsp._engine.subject import Subject
from reox_lsp._gates.inputs.witness import InputsWitness
from reox_lsp._proposers.model.briefing import Briefing
from reox_lsp._proposers.model.inputs import ModelAuthor
from reox_lsp._workspace.sandbox import Mechanism


async def consult(subject: Subject, free: FreeRounds, wish: Wish, batch: Batch) -> tuple[ModelUse, str]:
    """What it took, and the fault that ended it early, if one did."""
    course, use, fault = free.course, ModelUse(subject.settings.model or ""), ""
    sandbox = course.session.project.shadow.sandbox
    if sandbox.mechanism is Mechanism.NONE and subject.settings.sandbox.enabled:
        return use, (
            f"the model was not asked: its code runs only in a sandbox, and {sandbox.lack}. "
            "To do without, pass --no-sandbox, or set `sandbox.enabled = false` in your own reox.toml."
        )
    spent, remarks, stops = Spending(), list[str](), list[ModelStopped]()

    def hear(event: Event) -> None:
        nonlocal spent
        if isinstance(event, Exchange):
            spent += event.spending
        elif isinstance(event, ModelStopped):
            stops.append(event)
        course.listener(event)

    # A gate that asks the model keeps a stop to itself, so stops are learnt from the events.
    with suppress(ModelStoppedError):
        async with open_model(subject, hear) as model, batch.in_time(course.listener):
            briefing = _briefing(course)
            witness = InputsWitness(course.session.project, ModelAuthor(model, briefing))
            loop = ModelLoop(course, model, briefing, witness, use.patches, remarks, retry=wish.retry)
            if wish.goal is None:
                await free.reconsider(witness)
                await loop.improve(free.run)
            elif not wish.is_only_to_document:
                await loop.meet(wish.goal)
            if wish.document or wish.is_only_to_document:
                await Documenter(course, model, briefing, remarks).run()
    for stop in stops:
        if stop.cause == "budget":
            course.listener(Notice(stop.message, is_passing=True))
        else:
            fault = stop.message
    return replace(use, spending=spent, remarks=tuple(remarks)), fault


def _briefing(course: Course) -> Briefing:
    project = course.session.project
    entry, settings = project.workspace.entry, project.settings
    edition = course.survey.dialect(entry, course.latest.texts).edition if entry else None
    return Briefing(
        settings.loop, project.versions, edition, required_evidence(Proposer.MODEL, settings.min_evidence)
    )
