"""Lets the model pick and word the next few goals."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from reox_lsp._domain.chat import Model
from reox_lsp._proposers.model.briefing import Briefing
from reox_lsp._proposers.model.context import listing, surroundings
from reox_lsp._proposers.model.conversation import Conversation
from reox_lsp._proposers.model.goals import Kind, ModelGoal
from reox_lsp._proposers.model.items import address_of, called, entries_at, is_leaf, title_of
from reox_lsp._proposers.model.prompting import prompt
from reox_lsp._proposers.model.replies import form_of, read
from reox_lsp._proposers.model.view import View
from reox_lsp._semantics.measures import measure
from reox_lsp._semantics.outline import Entry

_MOST_GOALS = 8
_MOST_CALLEES = 12
_LONGEST_GOAL = 1500


class _Step(BaseModel):
    items: Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
    goal: str


class _Plan(BaseModel):
    goals: list[_Step]


_FORM = form_of("submit", "Submit the plan. This ends your turn.", _Plan)


async def plan(
    model: Model, briefing: Briefing, view: View, offered: Sequence[ModelGoal], setbacks: Sequence[str]
) -> list[ModelGoal] | None:
    """Goals that each take in some of what is `offered`. None when the plan names none of that."""
    entries = [entry for goal in offered for entry in entries_at(view, goal.items)]
    loop, room = briefing.loop, briefing.room
    text = prompt(
        "plan",
        facts=briefing.facts(view, entries),
        outline=[_described(view, entry, goal) for goal in offered for entry in entries_at(view, goal.items)],
        code=listing(view, entries, room),
        surroundings=surroundings(view, entries, room // 4),
        setbacks=setbacks[-_MOST_GOALS:],
        most=_MOST_GOALS,
    )
    system = prompt("planner", has_tools=loop.tools, needed=briefing.needed)
    conversation = Conversation(model, system, _FORM, loop.turns, loop.tools, room)
    steps = read(await conversation.say(text, view, "plan"), _Plan, _as_plan).goals
    goals = [goal for step in steps[:_MOST_GOALS] if (goal := _goal_of(view, step, entries, offered))]
    return goals if goals or not steps else None


def _as_plan(value: Any) -> Any:
    return {"goals": value} if isinstance(value, list) else value


def _goal_of(
    view: View, step: _Step, entries: Sequence[Entry], offered: Sequence[ModelGoal]
) -> ModelGoal | None:
    near = [e for package in dict.fromkeys(view.package(e.path) for e in entries) for e in package.entries]
    named: list[Entry] = []
    for given in step.items:
        file, _, name = given.rpartition(".rs:")
        path = view.find(f"{file}.rs") if file else None
        scopes = ([e for e in scope if path in (None, e.path) and is_leaf(e)] for scope in (entries, near))
        named += next(filter(None, (called(name.strip(": "), scope) for scope in scopes)), [])
    items = tuple(dict.fromkeys(map(address_of, named)))
    covered = [goal for goal in offered if not set(goal.items).isdisjoint(items)]
    if not covered or not step.goal.strip():
        return None
    notes = tuple(dict.fromkeys(note for goal in covered for note in goal.notes))
    return ModelGoal(Kind.PLANNED, step.goal.strip()[:_LONGEST_GOAL], items, notes)


def _described(view: View, entry: Entry, goal: ModelGoal) -> str:
    package = view.package(entry.path)
    measures = measure(package, entry)
    signs = [f"{measures.lines} lines"]
    if measures.unsafe_lines:
        signs.append(f"{measures.unsafe_lines} of them unsafe")
    elif goal.kind is not Kind.PLAIN:
        signs.append(goal.kind.replace("-", " "))
    used = dict.fromkeys(
        title_of(callee)
        for _, callee in package.callees(entry)
        if not callee.is_foreign and callee is not entry
    )
    uses = f"; uses {', '.join(list(used)[:_MOST_CALLEES])}" * bool(used)
    return f"{view.name(entry.path)}: {title_of(entry)} ({', '.join(signs)}{uses})"
