; The rule looks for the one `push` in the body, which may stand under an `if`.
(for_expression) @push-loop
