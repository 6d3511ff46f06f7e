"""Fills in the page, which is the files in templates/."""

import base64
import hashlib
import re
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from reox_lsp._domain.verdicts import Evidence
from reox_lsp._engine.past_runs import PastRun
from reox_lsp._report import figures
from reox_lsp._report.contents import contents_of

# Every report starts with this, whichever release wrote it.
OPENING = "<!doctype html>\n<!-- reox report -->\n"
# What a browser would drop or obey. A change of direction can make code read as other code.
_UNSEEN = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
_CODE = re.compile(r"`([^`]+)`")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def page_of(run: PastRun) -> str:
    style, script = (
        files(__package__).joinpath("templates", name).read_text(encoding="utf-8")
        for name in ("report.css", "report.js")
    )
    policy = (
        f"default-src 'none'; style-src {_hash_source(style)}; script-src {_hash_source(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    standing = run.standing_attempts
    template = _environment().get_template("page.html.j2")
    return OPENING + template.render(
        policy=Markup(policy),
        style=Markup(style),
        script=Markup(script),
        run=run,
        contents=contents_of(run),
        measures=figures.measures_of(run),
        verdicts=figures.verdicts_of(standing),
        evidence=figures.evidence_of(standing),
        rules=figures.verdicts_by_rule(standing),
        meanings={evidence: evidence.meaning for evidence in reversed(Evidence)},
    )


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        finalize=_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "grouped": "{:,}".format,
        "counted": lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}",
        "duration": _duration,
        "split_at_code": _CODE.split,
        "uncoloured": lambda output: _COLOUR.sub("", output).replace("\r\n", "\n"),
    }
    return environment


def _visible(value: object) -> object:
    if isinstance(value, Markup):
        return value
    return _UNSEEN.sub(lambda match: f"\\u{{{ord(match[0]):x}}}", "" if value is None else str(value))


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{seconds:.1f} s"


def _hash_source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
