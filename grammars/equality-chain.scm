(binary_expression
  left: (binary_expression operator: ["&&" "||"])
  operator: ["&&" "||"]) @equality-chain
