(expression_statement [(identifier) (field_expression) (unary_expression) (index_expression)]) @idle-statement
