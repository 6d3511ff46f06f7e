(parameter (mutable_specifier) pattern: (identifier)) @needless-mut
(let_declaration (mutable_specifier) pattern: (identifier) type: (_) value: (_)) @needless-mut
