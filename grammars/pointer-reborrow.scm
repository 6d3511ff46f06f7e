(type_cast_expression value: (reference_expression)) @pointer-reborrow
