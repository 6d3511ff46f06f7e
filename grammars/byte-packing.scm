(binary_expression operator: ["|" "+" "^"]) @byte-packing
(array_expression . (type_cast_expression)) @byte-packing
(expression_statement [
  (call_expression arguments: (arguments . (type_cast_expression) .))
  (assignment_expression left: (index_expression) right: (type_cast_expression))
]) @byte-packing
