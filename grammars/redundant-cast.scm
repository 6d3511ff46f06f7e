(type_cast_expression) @redundant-cast
