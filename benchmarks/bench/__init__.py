"""Measures proposers, models and speed on pinned crates. docs/bench.md is its manual."""
