"""The `identical` gate: the changed code was compiled, and compiles to the same thing as before."""
