"""Writes probes into a source file. No line moves, so `line!()` and doctest names stay as they were."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib import resources
from pathlib import Path

from reox_lsp._domain.edits import Edit
from reox_lsp._gates.reach.sites import Form, Site


def probe_edits(reports: Mapping[Site, Path], counted: frozenset[Site]) -> list[Edit]:
    """Each site appends to its file in `reports`: the first time that it runs, or each time if `counted`."""
    by_function: dict[int, list[Site]] = defaultdict(list)
    for site in sorted(reports):
        by_function[site.function].append(site)
    # At one offset: what closes, innermost first; then the helper; then what opens, outermost first.
    pieces: list[tuple[tuple[int, ...], str]] = []
    for offset, sites in by_function.items():
        pieces.append(((offset, 1), _helper().replace("SLOTS", str(len(sites)))))
        for slot, site in enumerate(sites):
            call = f"__reox_probe({slot}, {_literal(str(reports[site]))}, {str(site in counted).lower()});"
            opening, closing = _text(site, call)
            start, end = site.span.start, site.span.end
            pieces.append(((start, 2, min(site.form, Form.BEFORE), -end, site.form), opening))
            pieces += [((end, 0, -start, -site.form), closing)] * bool(closing)
    return [Edit(order[0], order[0], text.encode()) for order, text in sorted(pieces)]


def _text(site: Site, call: str) -> tuple[str, str]:
    if site.form is Form.CONDITION:
        return f"{{ {call} true }} && ", ""
    if site.form is Form.BEFORE:
        return f"{{ {call} ", " }"
    if site.form is Form.AFTER:
        return "(", f", {call.removesuffix(';')}).0 "
    return f" {' '.join(site.condition.split(chr(10)))} {call} ", ""


def _literal(text: str) -> str:
    return '"' + re.sub(r"[^\w/.-]", lambda match: f"\\u{{{ord(match[0]):x}}}", text, flags=re.ASCII) + '"'


@cache
def _helper() -> str:
    lines = resources.files(__package__).joinpath("probe.rs").read_text().splitlines()
    return " " + " ".join(line.strip() for line in lines if not line.lstrip().startswith("//"))
