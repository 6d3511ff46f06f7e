from pathlib import Path

from reox_lsp._semantics.measures import Measures, total
from reox_lsp._semantics.outline import outline_of
from reox_lsp._semantics.package import Package


def measured(text: str) -> Measures:
    path = Path("/nowhere/lib.rs")
    package = Package({path: outline_of(path, text.encode(), False)})
    return total(package, package.entries)


def test_the_body_of_an_unsafe_function_is_inside_unsafe() -> None:
    found = measured("unsafe fn f(p: *mut u8) {\n  // note\n\n  let x = 1;\n  *p = x as u8;\n}")
    assert (found.unsafe_lines, found.unsafe_operations, found.unsafe_functions) == (2, 1, 1)
    assert (found.raw_pointers, found.casts, found.lines) == (1, 1, 4)


def test_only_the_block_of_a_safe_function_is() -> None:
    found = measured("static mut N: u8 = 0;\nfn f() {\n  g();\n  unsafe {\n    N = 1;\n  }\n  g();\n}")
    assert (found.unsafe_lines, found.unsafe_blocks, found.mutable_statics) == (1, 1, 1)


def test_nesting_counts_branches_inside_branches() -> None:
    assert measured("fn f() { if a { } else if b { } while c { } }").nesting == 0
    assert measured("fn f() { for a in b { if c { } else { loop { } } } }").nesting == 3


def test_tests_and_imports_do_not_count() -> None:
    found = measured("use a as b;\n#[test]\nfn t() { unsafe { *(0 as *mut u8) = 1 } }")
    assert (found.casts, found.unsafe_lines) == (0, 0)
