(for_expression pattern: (identifier) value: (range_expression)) @index-loop
