"""The language server: a thin front over the engine."""
