(type_cast_expression value: (string_literal)) @c-string
