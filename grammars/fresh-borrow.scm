(let_declaration
  pattern: [(identifier) (ref_pattern)] @_name
  (#match? @_name "fresh[0-9]+$")) @fresh-borrow
