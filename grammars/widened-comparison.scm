(binary_expression operator: ["==" "!=" "<" "<=" ">" ">="]) @widened-comparison
(match_expression value: [(type_cast_expression) (parenthesized_expression)]) @widened-comparison
