(binary_expression left: [(type_cast_expression) (parenthesized_expression) (integer_literal)] operator: ["==" "!="]) @bool-through-int
