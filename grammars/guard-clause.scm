(function_item
  body: (block
    (expression_statement
      (if_expression condition: (let_condition) alternative: (else_clause (block))) @guard-clause)))
