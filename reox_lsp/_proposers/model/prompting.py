"""Fills in the prompts, which are the Jinja files in prompts/."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


def prompt(name: str, /, **values: object) -> str:
    return _environment().get_template(f"{name}.md.j2").render(values).strip()


def fenced(code: str, language: str = "rust") -> str:
    """In a fence that nothing inside can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`{3,}", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "prompts"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["fenced"] = fenced
    return environment
