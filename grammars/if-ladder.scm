(if_expression alternative: (else_clause (if_expression alternative: (else_clause (if_expression))))) @if-ladder
