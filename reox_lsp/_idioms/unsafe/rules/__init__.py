"""One module for each rule. Its docstring is its manual entry."""
