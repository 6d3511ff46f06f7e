"""Rewrites from a language model."""
