(type_cast_expression value: (parenthesized_expression (binary_expression))) @widened-arithmetic
