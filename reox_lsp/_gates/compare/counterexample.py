"""Puts two transcripts that differ into words. The runtime's `transcript.rs` explains their letters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

_SEPARATOR = "\x1e"
_RUN = re.compile(r"\[([\w.-]+)(?:, \1){7,}\]")
_LONGEST_VALUE = 160
_LONGEST_SCRIPT = 700
_EFFECTS = {"o": 'printed "{}"', "e": 'printed "{}" to stderr', "w": 'wrote "{}"', "k": "called {}"}
_PRESENT = {"printed": "prints", "wrote": "writes", "called": "calls", "did": "does"}


@dataclass(frozen=True)
class Difference:
    reason: str
    detail: str


@dataclass(frozen=True)
class Seen:
    """`result` is None unless the call returned. `values` are what it left in its arguments, by name."""

    story: str
    result: str | None
    values: dict[str, str]


@dataclass
class _Call:
    text: str
    types: list[str] = field(default_factory=list)
    effects: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    result: str = ""
    # How it ended, in the past tense and the present, if it did not return.
    stop: tuple[str, str] | None = None


def difference_between(old_text: str, new_text: str) -> Difference | None:
    """None when the two sides were not given the same thing to do, so that no difference counts."""
    olds, news = _calls(old_text), _calls(new_text)
    index = next((n for n, pair in enumerate(zip(olds, news, strict=False)) if pair[0] != pair[1]), None)
    if index is None:
        return None
    old, new = olds[index], news[index]
    if old.text != new.text or any(one != other for one, other in zip(old.types, new.types, strict=False)):
        return None
    last = (
        old.text.partition(" = ")[2].removesuffix(".unwrap()")
        if old.text.startswith("let mut v")
        else old.text
    )
    before = _folded([call.text for call in olds[:index] if call.text])
    last = _RUN.sub(_as_repetition, last)
    # State is looked at after all the calls, and so comes with the last of them.
    script = "; ".join([*before, last] if last else before).replace("; }; ", "; } ")
    if len(script) > _LONGEST_SCRIPT:
        script = f"{script[: _LONGEST_SCRIPT // 2]} .. {script[-_LONGEST_SCRIPT // 2 :]}"
    lines = [*(f"{text};" for text in before), last, f"// before: {_story(old)}", f"// now: {_story(new)}"]
    return Difference(f"{script} {_contrast(old, new)}", "\n".join(lines))


def outcome_in(transcript: str) -> Seen:
    """Of its last call."""
    calls = [call for call in _calls(transcript) if call.text]
    last = calls[-1]
    values = dict(value.replace("`", "", 2).split("\t", 1) for value in last.values if "\t" in value)
    lent = [f"`{name}`\t{value}" for name, value in values.items() if f"let {name} = " in transcript]
    story = f"{'; '.join(call.text for call in calls)} {_story(replace(last, values=lent))}"
    return Seen(story, None if last.stop else last.result, values)


def _folded(statements: Sequence[str]) -> list[str]:
    folded = []
    for text, run in groupby(_RUN.sub(_as_repetition, statement) for statement in statements):
        count = len(list(run))
        folded += [f"for _ in 0..{count} {{ {text}; }}"] if count > 3 else [text] * count
    return folded


def _as_repetition(run: re.Match[str]) -> str:
    return f"[{run[1]}; {run[0].count(',') + 1}]"


def _contrast(old: _Call, new: _Call) -> str:
    if old.stop != new.stop or (old.result != new.result and not old.stop):
        past = old.stop[0] if old.stop else f"returned {_short(old.result, new.result)}".strip()
        present = new.stop[1] if new.stop else f"returns {_short(new.result, old.result)}".strip()
        return f"{past}, now {present}"
    if old.effects != new.effects:
        shared = next(
            (n for n, (a, b) in enumerate(zip(old.effects, new.effects, strict=False)) if a != b), 0
        )
        was, now = (" and ".join(call.effects[shared:]) or "did nothing of the kind" for call in (old, new))
        for past, present in _PRESENT.items():
            now = (present + now.removeprefix(past) if now.startswith(past) else now).replace(
                f" and {past} ", f" and {present} "
            )
        return f"{_short(was, now)}, now {_short(now, was)}"
    for one, other in zip(old.values, new.values, strict=False):
        if one != other:
            (name, _, was), now = one.partition("\t"), other.partition("\t")[2]
            return f"left {name} as {_short(was, now)}, now as {_short(now, was)}"
    return "behaves differently"


def _story(call: _Call) -> str:
    ending = call.stop[0] if call.stop else f"returned {call.result}".strip()
    values = ["left {} as {}".format(*value.split("\t", 1)) for value in call.values if "\t" in value]
    return ", ".join([*call.effects, ending, *values])[: 10 * _LONGEST_VALUE]


def _short(text: str, other: Sequence[str]) -> str:
    """The stretch around where it first differs from `other`."""
    if len(text) <= _LONGEST_VALUE:
        return text
    same = next(
        (n for n, (a, b) in enumerate(zip(text, other, strict=False)) if a != b), min(len(text), len(other))
    )
    start = max(0, min(same - _LONGEST_VALUE // 2, len(text) - _LONGEST_VALUE))
    end = start + _LONGEST_VALUE
    return ".." * (start > 0) + text[start:end] + ".." * (end < len(text))


def _calls(transcript: str) -> list[_Call]:
    calls = [_Call("")]
    for entry in transcript.split(_SEPARATOR)[1:]:
        letter, text, call = entry[:1], entry[1:], calls[-1]
        if letter == "c":
            calls.append(_Call(text))
        elif letter == "t":
            call.types.append(text)
        elif letter == "r":
            call.result = text
        elif letter == "a":
            call.values.append(text)
        elif letter in _EFFECTS:
            call.effects.append(_EFFECTS[letter].format(text))
        elif letter == "x":
            verbs = (
                ("exited with", "exits with") if text.startswith("code") else ("crashed with", "crashes with")
            )
            call.stop = f"{verbs[0]} {text}", f"{verbs[1]} {text}"
        else:
            call.stop = ("panicked", "panics") if letter == "p" else ("never returned", "never returns")
    return calls
