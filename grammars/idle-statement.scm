(expression_statement
  [(identifier) (field_expression) (unary_expression) (index_expression) (integer_literal) (type_cast_expression)]) @idle-statement
