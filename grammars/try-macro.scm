; The parser sees `try!(e)` masked as the call `try_(e)`.
((call_expression function: (identifier) @name) @try-macro
 (#match? @name "^(r_)?try_+$"))
