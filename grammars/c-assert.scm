(call_expression function: (identifier) @_name (#any-of? @_name "__assert_fail" "__assert_rtn" "__assert" "_wassert")) @c-assert
