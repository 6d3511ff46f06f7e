"""Which parts of a file are tests."""

import re

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._syntax.nodes import (
    attribute_text,
    attributes,
    outer_attributes,
    past_attributes,
    span_of,
)
from reox_lsp._syntax.source import Source

_TEST = r"(?:\w+::)*(?:test|bench|rstest|test_case|quickcheck|\w+_test)(?:\(.*\))?"
_TEST_ATTRIBUTE = re.compile(rf"{_TEST}|cfg_attr\((?:[^(),]|\((?:[^()]|\([^()]*\))*\))*,{_TEST},?\)")
_ONLY_UNDER_TEST = re.compile(r"cfg\((?:test|doctest|all\((?:(?:[^()]|\([^()]*\))*,)?test(?:,.*)?\))\)")
_ATTRIBUTE_START = re.compile(rb"#!?\s*\[[^\]]*(?:test|bench|quickcheck)")

_ATTRIBUTES = ("attribute_item", "inner_attribute_item")


def marks_test(attribute: str) -> bool:
    return bool(_TEST_ATTRIBUTE.fullmatch(attribute) or _ONLY_UNDER_TEST.fullmatch(attribute))


def spans_of_tests(source: Source) -> list[Span]:
    """Each test function, and whatever exists only under `cfg(test)`, with its attributes."""
    if any(marks_test(attribute) for attribute in attributes(source, source.root)):
        return [Span(0, len(source.text))]
    spans: list[Span] = []
    for match in _ATTRIBUTE_START.finditer(source.text):
        if spans and match.start() < spans[-1].end:
            continue
        attribute = source.node_at(Span(match.start(), match.start() + 1)).parent
        if attribute and attribute.type in _ATTRIBUTES and marks_test(attribute_text(source, attribute)):
            target = _target_of(attribute)
            start = span_of([*outer_attributes(target), target][0]).start
            spans = [*(span for span in spans if span.start < start), Span(start, target.end_byte)]
    return spans


def _target_of(attribute: Node) -> Node:
    if attribute.type == "inner_attribute_item" and attribute.parent:
        return attribute.parent.parent or attribute.parent
    if attribute.parent and attribute.parent.type == "match_arm":
        return attribute.parent
    return past_attributes(attribute)
