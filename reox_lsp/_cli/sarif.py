"""SARIF 2.1.0, which code scanning services show beside a pull request."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from reox_lsp._domain.edits import Span
from reox_lsp._domain.lines import Lines
from reox_lsp._idioms.catalog import rule_named

_BASE = "%SRCROOT%"


@dataclass(frozen=True)
class Remark:
    rule: str
    message: str
    path: Path
    lines: Lines
    span: Span
    properties: dict[str, object] = field(default_factory=dict)


def as_sarif(remarks: Sequence[Remark], root: Path) -> dict[str, object]:
    """It has no `fixes`: a service would apply them one by one, and only the whole diff is verified."""
    # Services look for the files from the top of the repository.
    root = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    names = sorted({remark.rule for remark in remarks})
    run = {
        "tool": {
            "driver": {"name": "reox", "version": version("reox-lsp"), "rules": list(map(_rule, names))}
        },
        "originalUriBaseIds": {_BASE: {"uri": root.as_uri().rstrip("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(remark, names.index(remark.rule), root) for remark in remarks],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(name: str) -> dict[str, object]:
    rule = rule_named(name)
    return {"id": name, "shortDescription": {"text": rule.summary if rule else name}}


def _result(remark: Remark, rule_index: int, root: Path) -> dict[str, object]:
    lines, span = remark.lines, remark.span
    place = {
        "artifactLocation": {
            "uri": quote(os.fsencode(os.path.relpath(remark.path, root))),
            "uriBaseId": _BASE,
        },
        "region": {
            "startLine": lines.number(span.start),
            "startColumn": lines.column(span.start),
            "endLine": lines.number(span.end),
            "endColumn": lines.column(span.end),
        },
    }
    return {
        "ruleId": remark.rule,
        "ruleIndex": rule_index,
        "level": "note",
        "message": {"text": _plain(remark.message)},
        "locations": [{"physicalLocation": place}],
        "properties": remark.properties,
    }


def _plain(message: str) -> str:
    """In a message, braces hold placeholders and brackets hold links."""
    for mark, escaped in (("\\", "\\\\"), ("[", "\\["), ("]", "\\]"), ("{", "{{"), ("}", "}}")):
        message = message.replace(mark, escaped)
    return message
