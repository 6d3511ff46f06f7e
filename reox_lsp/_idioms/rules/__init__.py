"""One module for each idiom: its manual entry, its precondition and its rewrite."""
