import pytest

from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "extern-crate"
APPLIES = [
    (
        """
        extern crate core;
        fn f() -> u8 { core::cmp::min(1, 2) }
        """,
        "fn f() -> u8 { core::cmp::min(1, 2) }",
    ),
]
LEAVES = {
    "only linked": "extern crate core;",
    "named only under a cfg": "extern crate core; #[cfg(test)] use core::cmp;",
    "no dependency": "extern crate alloc; use alloc::vec::Vec;",
    "exported": "pub extern crate core; use core::cmp;",
    "renamed": "extern crate core as base; use core::cmp;",
    "reached through a module": "extern crate core; use core::cmp; use self::core::mem;",
    "a comment": """
        // For the kernel.
        extern crate core;
        use core::cmp;
        """,
}


def test_edition_2015_needs_it():
    check(RULE, APPLIES[0][0], dialect=Dialect(2015))


def test_another_file_may_reach_it_through_the_root():
    check(RULE, APPLIES[0][0], elsewhere="use crate::core::mem;")


@pytest.mark.parametrize(
    ("crate", "code", "imports"),
    [
        ("log", 'fn f() { warn!("a"); error!("b"); log::info!("c"); }', "use log::{error, warn};"),
        ("alloc", "fn f() { vec![1]; }", "extern crate alloc;\nuse alloc::vec;"),
        ("log", 'mod other; fn f() { warn!("a"); }', None),
        ("log", 'mod inner { fn f() { warn!("a"); } }', None),
        ("log", '#[cfg(unix)] fn f() { warn!("a"); }', None),
        ("unknown", 'fn f() { warn!("a"); }', None),
    ],
)
def test_macros_are_imported_where_one_import_serves(crate, code, imports):
    check(RULE, f"#[macro_use]\nextern crate {crate};\n{code}", imports and f"{imports}\n{code}")
