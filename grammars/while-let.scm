(loop_expression
  body: (block [
    (let_declaration alternative: (_))
    (expression_statement [(match_expression) (if_expression condition: (let_condition))])
  ])) @while-let
