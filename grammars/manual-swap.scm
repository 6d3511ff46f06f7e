(let_declaration
  pattern: (identifier)
  value: [(identifier) (field_expression) (index_expression) (unary_expression)]) @manual-swap
