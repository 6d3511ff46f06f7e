"""Whether the macros around a token treat it as a part of an expression, and no more."""

import re

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.macros import FORMATTING, KEYWORDS_BEFORE_NOT
from reox_lsp._semantics.memory import remembered
from reox_lsp._syntax.nodes import ancestors, code_text, descendants, macro_name, name_of
from reox_lsp._syntax.precedence import followed

_EVALUATING = FORMATTING | {"vec", "try", "assert_eq", "assert_ne"}
_INVOKED = re.compile(r"(\w+) ?! [(\[{]")
_TAKES_APART = re.compile(r": (?:tt\b|(?:ident|path|ty|pat|meta) !)|\b(?:r#)?try ?! \( \$\w+ :")


def is_one_piece(code: str) -> bool:
    """Whether a `?` would apply to all of it. A metavariable is one piece, and a repetition may not be."""
    plain = re.sub(r"\$(?=\w)", "_", code)
    return not plain.lstrip().startswith("{") and followed(plain, "?") == f"{plain}?"


def is_only_evaluated(analysis: Analysis, token: Node) -> bool:
    """Then another spelling of the same expression means the same there."""
    source = analysis.source
    for outer in ancestors(token):
        before = outer.prev_sibling
        if outer.type == "attribute":
            return False
        if outer.type != "token_tree" or not before:
            continue
        if outer.parent and outer.parent.type == "macro_invocation":
            name = macro_name(source, outer.parent) or ""
        elif before.type == "!" and before.prev_sibling:
            name = source.of(before.prev_sibling)
        elif before.prev_sibling and source.of(before.prev_sibling) == "!" and before.type == "identifier":
            name = source.of(before.prev_sibling.prev_sibling or before)
            if name == "macro_rules":
                return False  # Its patterns cannot be told from its code.
            continue
        else:
            continue
        if (
            name.lstrip("$").isidentifier()
            and name not in KEYWORDS_BEFORE_NOT
            and not _evaluates(analysis, name)
        ):
            return False
    return True


@remembered
def _evaluates(analysis: Analysis, macro: str) -> bool:
    """So does every macro that it invokes, to which it could pass its arguments on."""
    seen, pending = {macro}, [macro]
    while pending:
        name = pending.pop()
        if name in _EVALUATING and not analysis.facts.redefines_macro(name):
            continue
        bodies = _definitions(analysis, None).get(name)
        if not bodies or any(map(_TAKES_APART.search, bodies)):
            return False
        fresh = {each for body in bodies for each in _INVOKED.findall(body)} - seen - KEYWORDS_BEFORE_NOT
        seen |= fresh
        pending += fresh
    return True


@remembered
def _definitions(analysis: Analysis, _: None) -> dict[str, list[str]]:
    source = analysis.source
    found: dict[str, list[str]] = {}
    for node in descendants(source.root, not_into={"token_tree", "macro_definition"}):
        if node.type == "macro_definition":
            found.setdefault(name_of(source, node) or "", []).append(code_text(source, node))
    return found
