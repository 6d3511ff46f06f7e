(unary_expression "*" (call_expression function: (field_expression value: [(call_expression) (parenthesized_expression)]))) @array-through-pointer
