; Asking for a `Some` arm here would miss the matches that put `None` first.
(match_expression) @match-combinator
