"""What a library's root reaches, and what is linked to."""

import pytest

from tests.gates.integrity.judging import check, report_on, trial_of

CRATE = {
    "src/lib.rs": """
use std::fmt::{self, Display};
use std::io;
mod inner;
mod globbed { pub fn wide(x: u8) {} fn narrow(x: u8) {} }
pub mod open { pub const LIMIT: &'static str = "1"; pub(crate) fn near(x: u8) {} }
pub use globbed::*;
pub use inner::{shown as visible, Mode};
type Id = u32;
#[derive(Clone, Debug)]
pub struct Table<T> { pub rows: Vec<T>, cursor: usize, owner: std::sync::Arc<u8> }
impl<T: Clone> Table<T> {
    pub fn new(mut rows: Vec<T>) -> Table<T> { loop {} }
    pub fn first<'a>(&'a self, key: &str) -> &'a T { loop {} }
    pub fn pick<'a>(&self, key: &'a str) -> &'a str { key }
    pub fn id(self) -> Id { 0 }
    fn secret(&self, x: u8) {}
}
pub struct Cursor<'a>(&'a str, pub u8);
impl<'a> Iterator for Cursor<'a> { type Item = u8; fn next(&mut self) -> Option<Self::Item> { None } }
impl<'a> Cursor<'a> { pub fn show(&self, f: &mut fmt::Formatter) -> fmt::Result { loop {} } }
pub struct Config { pub level: u8 }
impl Default for Config { fn default() -> Config { Config { level: 0 } } }
pub trait Shape { fn area(&self) -> f64; fn name(&self) -> u8 { 0 } }
pub fn draw<S: Shape + Send>(shape: S, next: Box<Shape>) -> () {}
pub struct View<'a, T: 'a>(&'a T, pub [u8; 4usize]);
pub fn handle() -> inner::Handle { loop {} }
pub const fn size(all: &Vec<u8>) -> io::Result<usize> { loop {} }
pub unsafe fn sum(all: &[u8]) -> u8 { *all.get_unchecked(0) }
#[macro_export]
macro_rules! twice { ($x:expr) => { $x + $x }; }
macro_rules! getter { ($name:ident) => { pub fn $name() -> u8 { return 1; } }; }
getter!(one);
""",
    "src/inner.rs": """
pub fn shown(x: u8) {}
pub fn hidden(x: u8) {}
pub enum Mode { Fast, Slow(u8), Named { level: u8 } }
pub struct Handle;
impl Handle { pub fn close(&self) {} }
pub struct Unseen;
impl Unseen { pub fn poke(&self) {} }
impl From<Unseen> for Mode { fn from(_: Unseen) -> Mode { loop {} } }
#[no_mangle]
extern "C" fn callback(code: libc::c_int) {}
""",
    "src/main.rs": 'pub fn run(x: u8) {}\n#[export_name = "hook"]\nextern fn on_event(x: u8) {}\nfn main() {}',
}
INNER = "src/inner.rs"

REJECTED = [
    (("all: &Vec<u8>", "all: &[u8]"), "it changes `size` in the public API"),
    (("pub const fn size", "pub fn size"), "it changes `size`"),
    (("io::Result<usize>", "fmt::Result<usize>"), "it changes `size`"),
    (("use std::io;", "use std::fmt as io;"), "it changes `size`"),
    (("pub fn handle", "pub(crate) fn handle"), "it removes `handle`"),
    (("pub fn handle", "pub unsafe fn handle"), "it changes `handle`"),
    (("pub fn handle", "pub async fn handle"), "it changes `handle`"),
    (("pub mod open", "mod open"), "it removes `open`"),
    (("wide(x: u8)", "wide(x: u16)"), "it changes `wide`"),
    (("fn narrow", "pub fn narrow"), "it adds `narrow` to the public API"),
    (("mod inner;", "pub mod inner;"), "it adds `inner`"),
    (("shown as visible", "shown"), "it removes `visible`"),
    ((INNER, "shown(x: u8)", "shown(x: i8)"), "it changes `visible`"),
    ((INNER, "Slow(u8)", "Slow(u16)"), "the variant `Mode::Slow`"),
    ((INNER, "Fast, Slow(u8)", "Slow(u8), Fast"), "the variant `Mode::Fast`"),
    ((INNER, "level: u8 } }", "level: u8 }, Off }"), "the variants of `Mode`"),
    ((INNER, "close(&self)", "close(self)"), "`Handle::close`"),
    ((INNER, "code: libc::c_int", "code: u32"), "the symbol `callback`"),
    ((INNER, "#[no_mangle]\n", ""), "it removes the symbol `callback`"),
    ((INNER, 'extern "C" fn', "fn"), "the symbol `callback`"),
    (("src/main.rs", '"hook"', '"hook2"'), "the symbol `on_event`"),
    (("type Id = u32", "type Id = u64"), "::id`"),
    (("Clone, Debug", "Clone"), "it removes `Debug` for `Table"),
    (("pub rows: Vec<T>", "rows: Vec<T>"), "the field `Table.rows`"),
    (("std::sync::Arc<u8>", "std::rc::Rc<u8>"), "`Send` for `Table`"),
    (("pub level: u8 }", "pub level: u8, seen: bool }"), "it changes `Config`"),
    (("pub level: u8 }", "pub level: u8, pub seen: bool }"), "`Config"),
    (("pub struct Config", "#[non_exhaustive]\npub struct Config"), "it changes `Config`"),
    (("impl<T: Clone>", "impl<T: Copy>"), "it changes `Table"),
    (("pick<'a>(&self, key: &'a str) -> &'a str", "pick(&self, key: &str) -> &str"), "::pick`"),
    (("first<'a>(&'a self, key: &str)", "first<'a>(&'a self, key: &'a str)"), "::first`"),
    (("type Item = u8", "type Item = char"), "Iterator>::Item`"),
    (
        ("impl Default for Config { fn default() -> Config { Config { level: 0 } } }", ""),
        "it removes `Default` for `Config`",
    ),
    (("fn name(&self) -> u8 { 0 }", "fn name(&self) -> u8;"), "it changes `Shape`"),
    (("pub trait Shape", "pub trait Shape: Send"), "it changes `Shape`"),
    (("Shape + Send", "Shape + Send + Sync"), "it changes `draw`"),
    (("($x:expr) => { $x + $x }", "($x:ident) => { $x + $x }"), "the macro `twice!`"),
    (("#[macro_export]\n", ""), "it removes the macro `twice!`"),
    (("$name() -> u8", "$name() -> u16"), "what `getter!` declares"),
    (("getter!(one)", "getter!(uno)"), "what `getter!` declares"),
]
PASSED = [
    ("T: 'a>", "T>"),
    [("4usize", "WIDTH"), ("", "const WIDTH: usize = 4;")],
    ("new(mut rows: Vec<T>) -> Table<T>", "new(items: Vec<T>) -> Self"),
    ("id(self)", "id(mut self: Self)"),
    ("-> Id", "-> u32"),
    ("first<'a>(&'a self, key: &str) -> &'a T", "first(&self, key: &str) -> &T"),
    ("pick<'a>(&self, key: &'a str) -> &'a str", "pick<'k>(&self, key: &'k str) -> &'k str"),
    ("impl<T: Clone> Table<T>", "impl<T> Table<T> where T: Clone,"),
    ("impl<'a> Iterator for Cursor<'a>", "impl Iterator for Cursor<'_>"),
    ("impl<'a> Cursor<'a>", "impl Cursor<'_>"),
    ("impl<'a> Iterator for", "impl<'a> std::iter::Iterator for"),
    ("Option<Self::Item>", "Option<u8>"),
    ("&mut fmt::Formatter)", "&mut std::fmt::Formatter<'_>,)"),
    ("io::Result<usize>", "::std::io::Result<usize>"),
    ("Box<Shape>) -> ()", "Box<dyn Shape>)"),
    (
        "<S: Shape + Send>(shape: S, next: Box<Shape>) -> ()",
        "<T>(shape: T, next: Box<Shape>) where T: Send + Shape",
    ),
    ('&\'static str = "1"', '&str = concat!("1")'),
    ("pub fn handle", "#[must_use]\n#[inline]\npub fn handle"),
    [("-> inner::Handle", "-> Handle"), ("", "use crate::inner::Handle;")],
    (
        "pub unsafe fn sum(all: &[u8]) -> u8 { *all.get_unchecked(0) }",
        "pub fn sum(all: &[u8]) -> u8 { all[0] }",
    ),
    ("#[derive(Clone, Debug)]", "#[derive(Debug)]\n#[derive(std::clone::Clone)]"),
    [
        ("impl Default for Config { fn default() -> Config { Config { level: 0 } } }", ""),
        ("pub struct Config", "#[derive(Default)]\npub struct Config"),
    ],
    ("cursor: usize", "position: u32, dirty: bool"),
    ("(&'a str, pub u8)", "(&'a [u8], pub u8)"),
    ("secret(&self, x: u8)", "secret(x: u16)"),
    ("near(x: u8)", "near(x: u16)"),
    ("narrow(x: u8)", "narrow(x: u16)"),
    ("pub use globbed::*;", "pub use globbed::wide;"),
    (
        "pub use inner::{shown as visible, Mode};",
        "pub use self::inner::Mode;\npub use crate::inner::shown as visible;",
    ),
    ("    fn secret", "}\nimpl<U: Clone> Table<U> {\n    fn secret"),
    ("($x:expr) => { $x + $x }", "($value:expr) => { 2 * $value }"),
    ("return 1;", "1"),
    (INNER, "hidden(x: u8)", "hidden(x: u16)"),
    (INNER, "pub fn hidden(x: u8) {}", ""),
    (INNER, "poke(&self)", "poke(self)"),
    (INNER, "impl From<Unseen> for Mode { fn from(_: Unseen) -> Mode { loop {} } }", ""),
    (INNER, "code: libc::c_int", "mut status: core::ffi::c_int"),
    (INNER, "#[no_mangle]", "#[unsafe(no_mangle)]"),
    [
        (INNER, "pub fn shown(x: u8) {}", "pub use crate::moved::shown;"),
        ("", "mod moved;"),
        ("src/moved.rs", "", "pub fn shown(y: u8) {}"),
    ],
    ("src/main.rs", "run(x: u8)", "run(x: u16)"),
    ("src/main.rs", "extern fn", 'extern "C" fn'),
]


@pytest.mark.parametrize(("change", "reason"), REJECTED + [(change, None) for change in PASSED])
def test_public_api(tmp_path, change, reason):
    check(tmp_path, CRATE, change, reason)


@pytest.mark.parametrize(("change", "reason"), [case for case in REJECTED if "it adds" not in case[1]])
def test_allowing_additions_allows_no_breakage(tmp_path, change, reason):
    check(tmp_path, CRATE, change, reason, allows_additions=True)


def test_the_manifest_names_the_root(tmp_path):
    trial = trial_of(
        tmp_path, {"root.rs": "pub fn f(x: u8) {}"}, ("u8", "u16"), manifest='[lib]\npath = "root.rs"'
    )
    assert "`f`" in report_on(trial).outcome.reason


@pytest.mark.parametrize(("main", "status"), [("", "failed"), ("fn main() {}", "passed")])
def test_a_lone_file_is_a_library_unless_it_has_a_main(tmp_path, main, status):
    trial = trial_of(tmp_path, {"lone.rs": f"pub fn f(x: u8) {{}}\n{main}"}, ("u8", "u16"))
    (tmp_path / "Cargo.toml").unlink()
    assert report_on(trial).outcome.status == status
