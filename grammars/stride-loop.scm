(for_expression pattern: (identifier) value: (call_expression)) @stride-loop
(while_expression condition: (binary_expression left: (identifier) operator: "<")) @stride-loop
