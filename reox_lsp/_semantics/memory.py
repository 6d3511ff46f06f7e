"""Answers that are worked out once for an analysis, a package or a program."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

Memory = dict[Any, Any]


class _Remembering(Protocol):
    memory: Memory


_Owner = TypeVar("_Owner", bound=_Remembering)
_Key = TypeVar("_Key", bound=Hashable)
_Answer = TypeVar("_Answer")


def remembered(question: Callable[[_Owner, _Key], _Answer]) -> Callable[[_Owner, _Key], _Answer]:
    """Keeps each answer for as long as the first argument lives."""

    @wraps(question)
    def ask(owner: _Owner, key: _Key) -> _Answer:
        if (question, key) not in owner.memory:
            owner.memory[question, key] = question(owner, key)
        return cast("_Answer", owner.memory[question, key])

    return ask
