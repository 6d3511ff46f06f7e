"""One module per idiom: its manual entry, precondition and rewrite."""
