; The parser sees `try!(e)` masked as the call `try_(e)`.
((call_expression function: (identifier) @name) @try-macro
 (#match? @name "^(r_)?try_+$"))
((token_tree (identifier) @try-macro) (#match? @try-macro "^(r_)?try_+$"))
((token_repetition (identifier) @try-macro) (#match? @try-macro "^(r_)?try_+$"))
