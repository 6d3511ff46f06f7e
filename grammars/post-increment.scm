(let_declaration
  pattern: (identifier) @_name
  value: (identifier)
  (#match? @_name "fresh[0-9]+$")) @post-increment
