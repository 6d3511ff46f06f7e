(binary_expression left: [(if_expression) (parenthesized_expression (if_expression))] operator: ["==" "!="]) @ternary-condition
