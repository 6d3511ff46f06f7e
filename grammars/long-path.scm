(source_file [(function_item) (struct_item) (union_item) (type_item) (const_item) (static_item)] @long-path)
