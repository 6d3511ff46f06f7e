; The innermost cast of a chain. The rule climbs from there.
(type_cast_expression
  value: [
    (integer_literal)
    (unary_expression "-" (integer_literal))
    (parenthesized_expression [(integer_literal) (unary_expression "-" (integer_literal))])
  ]) @literal-cast
