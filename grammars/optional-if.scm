(if_expression
  consequence: (block . (call_expression function: (identifier)) .)
  alternative: (else_clause (block . (identifier) .))) @optional-if
