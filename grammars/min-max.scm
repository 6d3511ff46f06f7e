(if_expression condition: [(binary_expression) (parenthesized_expression)]) @min-max
