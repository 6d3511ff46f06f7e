"""What a macro does with control: whether it runs its arguments, and whether it may leave early."""

import re
from collections.abc import Callable

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._syntax.nodes import code_tokens, macro_name, span_of
from reox_lsp._syntax.source import Source

_ALL = 1 << 30
# How many arguments each evaluates every time. An assertion's message is built only when it fails.
_EAGER_ARGUMENTS = {
    **dict.fromkeys(
        ("print", "println", "eprint", "eprintln", "write", "writeln", "format", "format_args"), _ALL
    ),
    **dict.fromkeys(("panic", "unreachable", "vec", "dbg", "matches", "addr_of", "addr_of_mut"), _ALL),
    "assert": 1,
    "assert_eq": 2,
    "assert_ne": 2,
}
_WITHOUT_CODE = frozenset(
    {"cfg", "concat", "env", "file", "include_bytes", "include_str", "line", "stringify"}
)
_BRANCHING = frozenset(
    {
        "if",
        "match",
        "while",
        "for",
        "loop",
        "async",
        "fn",
        "return",
        "break",
        "continue",
        "&&",
        "||",
        "?",
        "#",
        "{",
    }
)
_EXITS = frozenset({"?", "return", "break", "continue"})
# After an operand, `|` is an operator; anywhere else it opens a closure.
_ENDS_OPERAND = re.compile(r"(?!move$|mut$).*[\w'\")\]]", re.DOTALL)


def is_always_evaluated(source: Source, macro: Node, span: Span, is_standard: Callable[[str], bool]) -> bool:
    arguments = macro.children[-1]
    if span.end <= arguments.start_byte or span.contains(span_of(macro)):
        return True
    name = macro_name(source, macro) or ""
    if name not in _EAGER_ARGUMENTS or not is_standard(name):
        return False
    commas = [child for child in arguments.children if child.type == "," and child.start_byte < span.start]
    is_bracket = span.end - span.start == 1 and span.end == arguments.end_byte
    if len(commas) >= _EAGER_ARGUMENTS[name] and not is_bracket:
        return False
    words = [source.of(token) for token in code_tokens(source, span_of(arguments))]
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        is_other_macro = word == "!" and before.isidentifier() and after in "([{"
        if is_other_macro and (_EAGER_ARGUMENTS.get(before) != _ALL or not is_standard(before)):
            return False
        if word in _BRANCHING or (word.startswith("|") and not _ENDS_OPERAND.fullmatch(before)):
            return False
    return True


def may_leave(source: Source, macro: Node, is_standard: Callable[[str], bool]) -> bool:
    """Any macro that reox does not know may hide a `return`."""
    words = [source.of(token) for token in code_tokens(source, span_of(macro))]
    invoked = [
        name
        for name, bang, bracket in zip(words, words[1:], words[2:], strict=False)
        if bang == "!" and bracket in "([{" and name.isidentifier()
    ]
    is_known = all(
        (name in _EAGER_ARGUMENTS or name in _WITHOUT_CODE) and is_standard(name) for name in invoked
    )
    return macro_name(source, macro) == "try" or not is_known or not _EXITS.isdisjoint(words)
