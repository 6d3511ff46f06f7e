"""reox makes Rust idiomatic, and shows that it still does the same thing.

The command line, the settings and the language server are the interface. Every module is private.
"""

__all__: list[str] = []
