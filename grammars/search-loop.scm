(for_expression body: (block (expression_statement (if_expression !alternative)))) @search-loop
