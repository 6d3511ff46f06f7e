(function_item return_type: (generic_type)) @string-error
