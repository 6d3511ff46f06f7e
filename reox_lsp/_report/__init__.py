"""One self-contained HTML page about a run, made from the journal alone."""
