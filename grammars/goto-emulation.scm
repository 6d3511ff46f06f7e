(let_declaration pattern: (identifier) @_name (#match? @_name "current_block(_[0-9]+)?$")) @goto-emulation
