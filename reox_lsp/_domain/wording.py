"""Pieces of text for a person or a model to read."""

import re


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def fenced(code: str, language: str = "rust") -> str:
    """In a fence that nothing inside can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`{3,}", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"
