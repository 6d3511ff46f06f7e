"""Writes probes into a source file. No line moves, so `line!()` and doctest names stay as they were."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib import resources

from reox_lsp._domain.edits import Edit
from reox_lsp._gates.reach.sites import Form, Site


def probe_edits(arguments: Mapping[Site, str], helper: str) -> list[Edit]:
    """Each site calls `helper`, with a slot of its own and then its `arguments`."""
    by_function: dict[int, list[Site]] = defaultdict(list)
    for site in sorted(arguments):
        by_function[site.function].append(site)
    # At one offset: what closes, innermost first; then the helper; then what opens, outermost first.
    pieces: list[tuple[tuple[int, ...], str]] = []
    for offset, sites in by_function.items():
        pieces.append(((offset, 1), helper.replace("SLOTS", str(len(sites)))))
        for slot, site in enumerate(sites):
            call = f"__reox_probe({slot}, {arguments[site]});"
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


@cache
def on_one_line(package: str, name: str) -> str:
    """A file of Rust, without its comments."""
    lines = resources.files(package).joinpath(name).read_text().splitlines()
    return " " + " ".join(line.strip() for line in lines if not line.lstrip().startswith("//"))
