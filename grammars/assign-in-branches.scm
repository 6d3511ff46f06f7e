(if_expression
  consequence: (block [(assignment_expression) (expression_statement (assignment_expression))])
  alternative: (else_clause (block))) @assign-in-branches
