(type_cast_expression
  value: [
    (integer_literal) (char_literal) (unary_expression) (parenthesized_expression) (type_cast_expression)
  ]) @literal-cast
