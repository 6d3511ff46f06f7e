(match_expression
  body: (match_block (match_arm pattern: (match_pattern (tuple_struct_pattern))))) @match-combinator
