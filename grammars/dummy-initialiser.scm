(let_declaration (mutable_specifier) type: (_) value: (_)) @dummy-initialiser
