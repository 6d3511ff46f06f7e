(while_expression condition: [(binary_expression) (parenthesized_expression)]) @counter-loop
