"""Parsing, and questions that one syntax tree can answer."""
