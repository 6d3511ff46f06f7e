(binary_expression
  left: [(binary_expression operator: "&") (parenthesized_expression (binary_expression operator: "&"))]
  operator: ["==" "!="]
  right: (identifier)) @flag-test
