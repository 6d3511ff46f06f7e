(for_expression
  body: (block [(compound_assignment_expr) (expression_statement (compound_assignment_expr))])) @sum-loop
