(call_expression
  function: (field_expression field: (field_identifier) @_method)
  (#any-of? @_method "offset" "wrapping_offset")) @pointer-offset
