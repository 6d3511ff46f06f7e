(if_expression consequence: (block "{" . "}") alternative: (else_clause (block))) @empty-branch
