(call_expression function: [(identifier) (scoped_identifier)] @_name (#match? @_name "^(libc::)?(malloc|calloc)$")) @c-heap
