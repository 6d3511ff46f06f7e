; The joint between two comparisons. The left one may end a longer chain.
(binary_expression
  operator: ["&&" "||"]
  right: [(binary_expression operator: ["<" "<=" ">" ">="]) (parenthesized_expression)]) @ascii-range
