"""Finds the JSON in a model's reply, and describes the JSON that is wanted."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from reox_lsp._domain.chat import BadReplyError, Form

Shape = TypeVar("Shape", bound=BaseModel)

_THINKING = re.compile(r"\A\s*<(think|thinking)>.*?</\1>", re.DOTALL)
# An empty list counts only on a line of its own: prose has `vec![]` in it.
_OPENER = re.compile(r'\{\s*"|\[\s*[{"]|^\[\s*\]\s*$', re.MULTILINE)
_MOST_STARTS = 200
# Models put real line breaks in strings.
_DECODER = json.JSONDecoder(strict=False)


def read(text: str, shape: type[Shape], wrap: Callable[[Any], Any] = lambda value: value) -> Shape:
    """The last JSON value in `text` that fits `shape` after `wrap`. Prose and fences may surround it."""
    found: Shape | None = None
    problem = ""
    for value in _values(_THINKING.sub("", text)):
        if isinstance(value, str):
            problem = problem or value
            continue
        try:
            found = shape.model_validate(wrap(value))
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"])) or "the reply"
            problem = problem or f"the JSON has the wrong form: {place}: {fault['msg']}"
    if found is None:
        raise BadReplyError(problem or "the reply holds no JSON")
    return found


def form_of(name: str, description: str, shape: type[BaseModel]) -> Form:
    return Form(name, description, _strict(shape.model_json_schema(mode="serialization")))


def _values(text: str) -> Iterator[Any]:
    """Each outermost list or object. For one that is broken, what is wrong with it."""
    position = 0
    for _ in range(_MOST_STARTS):
        if not (opener := _OPENER.search(text, position)):
            return
        try:
            value, position = _DECODER.raw_decode(text, opener.start())
            json.dumps(value, ensure_ascii=False).encode()
            yield value
        except json.JSONDecodeError as error:
            yield f"the JSON is broken: {error.msg.removesuffix(' at')} at line {error.lineno}"
            # A sound part of a broken list must not pass for the whole.
            if error.pos > opener.end() + 1:
                return
            position = opener.end()
        except (ValueError, RecursionError):
            yield "the JSON is nested too deeply, or holds something that is not text"
            return


def _strict(schema: Any) -> Any:
    """Every field required and no other allowed, as OpenAI's strict mode demands."""
    if isinstance(schema, list):
        return [_strict(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    named = ("properties", "$defs")
    strict = {
        key: {name: _strict(each) for name, each in value.items()} if key in named else _strict(value)
        for key, value in schema.items()
        if key not in ("title", "default", "description")
    }
    if strict.get("type") == "object":
        properties = strict.setdefault("properties", {})
        strict |= {"required": list(properties), "additionalProperties": False}
    return strict
