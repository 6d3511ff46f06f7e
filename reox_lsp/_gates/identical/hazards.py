"""Edits that can compile to the same code here, and still be wrong. Only the source shows them."""

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from functools import cached_property, partial

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._domain.gate import Change
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.identical.conditions import STANDARD_MACROS, Conditions
from reox_lsp._gates.identical.conversions import (
    Declared,
    are_plain,
    conversions_in,
    step_in,
    types_outside_casts,
)
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.ranges import is_forward_distance
from reox_lsp._syntax.expressions import method_call, parent_of
from reox_lsp._syntax.nodes import ancestors, code_text, code_tokens, enclosing, modifier, nearest, span_of
from reox_lsp._syntax.source import Source, parse

_NATIVE_ORDER = re.compile(r"(?:to|from)_(?:ne_bytes|le|be)|Native\w*|transmute(?:_copy)?|align_to(?:_mut)?")
_FIXED_ORDER = re.compile(r"(?:to|from)_[lb]e_bytes")
_MEASURES = re.compile(r"(?:size|align|offset)_of(?:_val)?|line|column")
_INTEGER_TYPE = re.compile(r"[ui](?:8|16|32|64|128|size)$|^c_\w+$")
_WIDE = frozenset({"u64", "i64", "u128", "i128"})
_AFTER_LITERAL = re.compile(rb"(?:(?<![\w.])\d\w*|')(?:\s+as\s+[\w:]+)*\s+as\s+[\w:]*$")
_AFTER_AS = re.compile(rb"\bas\s+[\w:]*$")
_MEMBER = re.compile(rb"\s*::\s*(\w+)")
_HOLDS_CAST = frozenset({"type_cast_expression", "token_tree", "use_as_clause"})
_CALLS = re.compile(rb"\s*(?:\(|::\s*<)")
_LOOKED_UP = re.compile(rb"\.contains\($")
_INVOKES = re.compile(rb"\s*!\s*[(\[{]")
_C_MODULE = r"(?:core::ffi|std::ffi|std::os::raw)::"
_C_IMPORT = re.compile(rf"^use (?:::)?{_C_MODULE}\{{?(?:\s*c_\w+,?)+\s*\}}?;", re.MULTILINE)
_C_PATH = re.compile(rf"\b{_C_MODULE}\w+")
_C_NAME = re.compile(r"\bc_\w+")
_NUMBERS = ("integer_literal", "char_literal")
_ZERO = re.compile(r"0(?:_?i(?:32|size))?")
# These four read words with a space between each two.
_CAST = re.compile(r" as (?::: )?(?:\w+ :: )*\w+")
_ZERO_STEP = re.compile(r"\. (?:wrapping_)?offset \( 0 \)")
_WRAPPING_STEP = re.compile(r"\bwrapping_(?:offset|add|sub) \((?: -)?")
_C_PREFIX = re.compile(r"(?::: )?\b(?:core|std) :: ffi ::")
_NO_OPERATION = frozenset({"(", ")", ",", ";", "return", "0", "#"})
_LOOK_BEHIND = 200
# Safe wherever they are called, on the standard types.
_SAFE_CALLS = re.compile(
    r"is_\w+|(?:wrapping|checked|saturating)_(?:add|sub|mul|div|neg|shl|shr|offset)|cast(?:_mut|_const)?"
    r"|null(?:_mut)?|from|into|len|contains|min|max|iter(?:_mut)?|enumerate|any|all|map|first|last|rev"
    r"|then(?:_some)?|ok_or|unwrap_or|default|abs|div_ceil|rotate_(?:left|right)|Some|Ok|Err"
)


def hazard_in(
    trial: Trial, change: Change, conditions: Conditions, declared: tuple[Declared, Declared]
) -> str | None:
    """`declared` is of the base and of the result."""
    old = _Side(parse(trial.old_text(change.path)), change.old)
    new = _Side(parse(trial.new_text(change.path)), change.new)
    words = {*old.words, *new.words}
    is_unsafe = old.is_unsafe or new.is_unsafe
    if any(_NATIVE_ORDER.fullmatch(word) or (is_unsafe and _FIXED_ORDER.fullmatch(word)) for word in words):
        return "the change may depend on the target's byte order"
    sized = conditions.sized_in(old.source, new.source)
    if _measures(old, new, conditions) or (
        _depends_on_width(old, new, sized)
        and not _only_imports_c_types(old, new)
        and not _converts_alike(trial, change, (old, new), sized, declared)
    ):
        return "the change may depend on the target's pointer width"
    if new.followed_by(_INVOKES) - old.followed_by(_INVOKES) - STANDARD_MACROS:
        return "the new code uses a macro that may hide an unsafe operation"
    analysis = partial(declared[1].analysis, change.path)
    if new.is_unsafe and _asks_more(old, new, analysis) and not _keeps_operations(trial, change, declared):
        return "the new code may have a safety condition that the old code lacks"
    return None


def respells_a_step(trial: Trial, change: Change, declared: tuple[Declared, Declared]) -> bool:
    """Whether it only writes `p.offset(1)` as `p.add(1)`, or the like."""
    extent = change.rewrite.extents()[change.path]
    if len(change.rewrite.files) > 1 or b"offset" not in extent.of(trial.old_text(change.path)):
        return False
    old = step_in(declared[0].analysis(change.path), extent)
    after = trial.span_after(change.path, extent)
    return old is not None and old == step_in(declared[1].analysis(change.path), after)


class _Side:
    def __init__(self, source: Source, spans: Sequence[Span]) -> None:
        self.source, self.spans = source, spans
        self.tokens = [token for span in spans for token in code_tokens(source, span)]
        self.words = [source.of(token) for token in self.tokens]

    @cached_property
    def is_unsafe(self) -> bool:
        return any(_is_in_unsafe_code(token) for token in self.tokens)

    def naming_integers(self, aliases: Container[str]) -> list[Span]:
        pairs = zip(self.words, self.tokens, strict=True)
        return [span_of(token) for word, token in pairs if word in aliases or _INTEGER_TYPE.search(word)]

    def followed_by(self, pattern: re.Pattern[bytes]) -> set[str]:
        return {
            self.source.of(token)
            for token in self.tokens
            if token.type.endswith("identifier") and pattern.match(self.source.text, token.end_byte)
        }

    def preceded_by(self, pattern: re.Pattern[bytes], token: Node) -> bool:
        start = token.start_byte
        return bool(pattern.search(self.source.text, max(0, start - _LOOK_BEHIND), start))

    def conversions(self, types: Container[str]) -> Counter[str]:
        """Each cast to one of `types` with its operand, and each path through one. A literal's is neither."""
        found: Counter[str] = Counter()
        for word, token in zip(self.words, self.tokens, strict=True):
            if word not in types or self.preceded_by(_AFTER_LITERAL, token):
                continue
            if self.preceded_by(_AFTER_AS, token):
                cast = next(node for node in ancestors(token) if node.type in _HOLDS_CAST or not node.parent)
                found[code_text(self.source, cast)] += 1
            elif (member := _MEMBER.match(self.source.text, token.end_byte)) and word not in _WIDE:
                found.update([f"{word}::{member[1].decode()}"] * (member[1] != b"from"))
        return found

    def integer_types(self, aliases: Container[str]) -> set[str]:
        suffixes = {found[0] for word in self.words if (found := _INTEGER_TYPE.search(word))}
        return suffixes | {word for word in self.words if word in aliases}

    def operations(self) -> list[str]:
        """Its words, but for casts, brackets, steps of zero, and which number or character a literal is."""
        words = (
            ("0" if _ZERO.fullmatch(word) else "#") if token.type in _NUMBERS else word
            for word, token in zip(self.words, self.tokens, strict=True)
        )
        kept = _WRAPPING_STEP.sub("wrapping_offset (", _CAST.sub("", " ".join(words)))
        kept = _ZERO_STEP.sub("", kept)
        return [word for word in _C_PREFIX.sub("", kept).split() if word not in _NO_OPERATION]

    def unchecked_operations(self) -> Counter[str]:
        """Dereferences and borrows. Inside a macro's arguments, any `*` or `&` could be one."""
        return Counter(
            token.type
            for token in self.tokens
            if token.type in ("*", "&", "&&", "ref", "unsafe", "mutable_specifier")
            and not self.preceded_by(_LOOKED_UP, token)
            and token.parent is not None
            and token.parent.type not in ("binary_expression", "pointer_type", "let_declaration", "let_chain")
        )


def _measures(old: _Side, new: _Side, conditions: Conditions) -> bool:
    called = (name for side in (old, new) for name in side.followed_by(_CALLS) | side.followed_by(_INVOKES))
    return any(map(_MEASURES.fullmatch, called)) or bool(conditions.measured & ({*old.words} ^ {*new.words}))


def _only_imports_c_types(old: _Side, new: _Side) -> bool:
    """From the standard library, into a file where their names meant nothing else."""
    uses = {enclosing(token, ("use_declaration",)) for token in new.tokens[:1] + new.tokens[-1:]}
    texts = [new.source.of(use) if use else "" for use in uses]
    if len(texts) != 1 or not _C_IMPORT.fullmatch(texts[0]):
        return False
    before = old.source.text.decode(errors="replace")
    known = {name for use in _C_IMPORT.findall(before) for name in _C_NAME.findall(use)}
    added = set(_C_NAME.findall(texts[0])) - known
    return added.isdisjoint(_C_NAME.findall(_C_PATH.sub("", before)))


def _converts_alike(
    trial: Trial,
    change: Change,
    sides: tuple[_Side, _Side],
    sized: Container[str],
    declared: tuple[Declared, Declared],
) -> bool:
    found = []
    for side, whole, types in zip(sides, _wholes(trial, change), declared, strict=True):
        analysis = types.analysis(change.path)
        if not are_plain(analysis, side.naming_integers(sized)):
            return False
        outside = types_outside_casts(analysis, whole.naming_integers(sized))
        found.append((outside, conversions_in(analysis, whole.spans[0])))
    return found[0] == found[1]


def _wholes(trial: Trial, change: Change) -> tuple[_Side, _Side]:
    """All that the rewrite spans in the file, changed or not."""
    path = change.path
    extent = change.rewrite.extents()[path]
    old = _Side(parse(trial.old_text(path)), [extent])
    return old, _Side(parse(trial.new_text(path)), [trial.span_after(path, extent)])


def _depends_on_width(old: _Side, new: _Side, sized: set[str]) -> bool:
    before, after = old.integer_types(sized), new.integer_types(sized)
    if not after <= before and not sized.isdisjoint(before | after):
        return True
    # `(a.len() * 8) as u64` is `a.len() as u64 * 8` only where `usize` is that wide.
    lost, gained = (side.conversions(sized | _WIDE) for side in (old, new))
    # `from` exists only where it loses nothing on any target.
    return bool(gained - lost) or (bool(lost - gained) and {"from", "into"}.isdisjoint(new.words))


def _asks_more(old: _Side, new: _Side, analysis: Callable[[], Analysis]) -> bool:
    calls = new.followed_by(_CALLS) - old.followed_by(_CALLS)
    doubtful = [
        token
        for word, token in zip(new.words, new.tokens, strict=True)
        if word in calls and not _SAFE_CALLS.fullmatch(word)
    ]
    steps = [token for token in doubtful if new.source.of(token) != "as_ptr"]
    return (
        len(steps) > old.words.count("offset")
        or not all(_is_harmless_call(analysis(), token) for token in doubtful)
        or bool(new.unchecked_operations() - old.unchecked_operations())
    )


def _keeps_operations(trial: Trial, change: Change, declared: tuple[Declared, Declared]) -> bool:
    """The tokens on each side of what was deleted count as changed, though they are not new."""
    old, new = _wholes(trial, change)
    return old.operations() == new.operations() or respells_a_step(trial, change, declared)


def _is_harmless_call(analysis: Analysis, name: Node) -> bool:
    """`as_ptr` of a literal, or a step that asks of its pointer just what `offset` does."""
    call = method_call(analysis.source, parent_of(parent_of(analysis.source.node_at(span_of(name)))))
    if not call or call.name == "as_ptr":
        return call is not None and call.receiver.type == "string_literal"
    if (
        call.name not in ("add", "sub")
        or len(call.arguments) != 1
        or type_of(analysis, call.receiver).name != "*"
    ):
        return False
    return is_forward_distance(analysis, call.arguments[0])


def _is_in_unsafe_code(token: Node) -> bool:
    return token.type == "unsafe" or nearest(token, _is_unsafe) is not None


def _is_unsafe(node: Node) -> bool:
    if node.type == "function_item":
        return modifier(node, "unsafe") is not None
    return node.type == "unsafe_block" or (
        node.type == "token_tree" and any(child.type == "unsafe" for child in node.children)
    )
