"""Whether running a macro's statement shows that a token among its arguments ran."""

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
_BEFORE_CLOSURE = frozenset({"(", ",", "[", "move", "="})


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
        if word in _BRANCHING or (word.startswith("|") and before in _BEFORE_CLOSURE):
            return False
    return True
