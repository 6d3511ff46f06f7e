(type_cast_expression value: (integer_literal) type: [(pointer_type) (type_identifier) (scoped_type_identifier)]) @null-pointer
(call_expression function: (generic_function function: [(identifier) (scoped_identifier)])) @null-pointer
