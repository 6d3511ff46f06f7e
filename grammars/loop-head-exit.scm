(loop_expression body: (block (expression_statement (if_expression !alternative)))) @loop-head-exit
