(let_declaration
  value: [
    (match_expression)
    (if_expression condition: (let_condition) alternative: (else_clause (block)))
  ]) @let-else
