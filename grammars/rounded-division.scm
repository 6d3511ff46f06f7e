(binary_expression left: (parenthesized_expression (binary_expression)) operator: "/") @rounded-division
