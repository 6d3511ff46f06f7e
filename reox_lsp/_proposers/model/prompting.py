"""Fills in the prompts, which are the Jinja files in prompts/."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from reox_lsp._domain.wording import fenced


def prompt(name: str, /, **values: object) -> str:
    return _environment().get_template(f"{name}.md.j2").render(values).strip()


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
