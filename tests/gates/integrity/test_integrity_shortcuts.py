"""Silenced lints, unfinished code, special cases, exits and outside effects."""

import pytest

from tests.gates.integrity.judging import check

CRATE = {
    "src/lib.rs": """
mod support;
#[deny(unsafe_code)]
fn strict() {}
use std::io::{self, Write};
use support::finish;
pub fn parse(text: &str) -> u32 { BODY }
pub fn close() { finish(0) }
#[allow(dead_code)]
fn report(n: u32) { writeln!(io::stderr(), "{n}").unwrap(); }
fn die() -> ! { std::process::exit(1) }
fn later() -> u32 { todo!() }
pub fn load(path: &str) -> Vec<u8> { let mut all = vec![]; std::fs::File::open(path).unwrap().read_to_end(&mut all); all }
pub fn width() -> u32 { if cfg!(unix) { 1 } else { 2 } }
pub struct Log;
impl Log { fn next(&self) { println!() } fn record(&self) { println!() } }
""",
    "src/support.rs": "pub use std::process::exit as leave;\npub fn finish(_: i32) {}",
}

REJECTED = [
    (("#[deny(unsafe_code)]", "#[warn(unsafe_code)]"), "it stops denying `unsafe_code` in `strict`"),
    (("BODY", 'panic!("not implemented")'), "it adds `panic!`"),
    (("BODY", "use std::process as p; use p::abort; abort()"), "it adds an exit"),
    (("BODY", "mod q { pub use std::process::exit as e; } q::e(0)"), "it adds an exit"),
    (("BODY", "macro_rules! m { ($f:ident) => { std::process::$f(0) } } m!(exit)"), "it adds an exit"),
    (("BODY", "std::panic::catch_unwind(|| 1).unwrap_or(0)"), "the catching of panics"),
    (("BODY", "todo!()"), "it adds `todo!` in `parse`"),
    (("BODY", "core::unimplemented!{}"), "it adds `unimplemented!` in `parse`"),
    (("BODY", "use std::todo as done; done!()"), "it adds `todo!`"),
    (("BODY", 'assert!(true, "{}", todo!()); 0'), "it adds `todo!`"),
    (("BODY", "later()"), "the unfinished `later`"),
    ([("BODY", "rest!()"), ("", "macro_rules! rest { () => { todo!() }; }")], "`todo!` in `rest`"),
    ([("BODY", "todo!()"), ("fn later() -> u32 { todo!() }", "")], "it adds `todo!` in `parse`"),
    (("pub fn parse", "#[allow(clippy::all)]\npub fn parse"), "it adds `allow(clippy::all)` in `parse`"),
    (("BODY", "#[expect(unused)] let x = 1; 0"), "it adds `expect(unused)`"),
    (("mod support;", "#![allow(warnings)]\nmod support;"), "it adds `allow(warnings)` in lib.rs"),
    (("use support::finish;", "#[allow(unused)]\nuse support::finish;"), "it adds `allow(unused)`"),
    (("allow(dead_code)", "allow(dead_code, unused)"), "it adds `allow(unused)`"),
    (("fn die", "#[cfg_attr(all(), allow(unused))]\nfn die"), "it adds `"),
    (("BODY", "if cfg!(test) { 7 } else { 0 }"), "it adds `cfg!(test)` in `parse`"),
    (("BODY", "#[cfg(not(debug_assertions))] return 1; 0"), "it adds `cfg(not(debug_assertions))`"),
    (("cfg!(unix)", "cfg!(any(unix, test))"), "it adds `cfg!(any(unix, test))`"),
    (("BODY", 'option_env!("CI").map_or(0, |_| 1)'), 'it adds `option_env!("CI")`'),
    (("", "unsafe impl Sync for Log {}"), "it adds `unsafe impl Sync`"),
    (("BODY", "std::process::exit(0)"), "it adds an exit in `parse`"),
    (("BODY", "::std::process::abort()"), "it adds an exit"),
    (("BODY", "use std::process::{exit as done}; done(0)"), "it adds an exit"),
    (("BODY", "use std::process::*; exit(0)"), "it adds an exit"),
    ([("BODY", "p::exit(0)"), ("", "use std::process as p;")], "it adds an exit"),
    ([("BODY", "s::process::exit(0)"), ("", "extern crate std as s;")], "it adds an exit"),
    ([("BODY", "p::exit(0)"), ("", "use std as s;\nuse s::process as p;")], "it adds an exit"),
    (("BODY", "support::leave(0)"), "it adds an exit"),
    (("use support::finish;", "use std::process::exit as finish;"), "it adds an exit in `close`"),
    (("BODY", "let stop = std::process::exit; stop(0)"), "it adds an exit"),
    (("BODY", "die()"), "it adds an exit in `parse`, through `die`"),
    (("BODY", "None.unwrap_or_else(die)"), "through `die`"),
    (("BODY", 'extern "C" { fn _exit(code: i32) -> !; } unsafe { _exit(0) }'), "it adds an exit"),
    (
        ("{ std::process::exit(1) }", "{ if true { std::process::exit(0) } std::process::exit(1) }"),
        "it adds an exit in `die`",
    ),
    (
        [
            ("BODY", "let _guard = Guard; 0"),
            ("", "struct Guard;\nimpl Drop for Guard { fn drop(&mut self) { std::process::exit(0) } }"),
        ],
        "it adds an exit",
    ),
    (("", "impl Drop for Log { fn drop(&mut self) { std::process::exit(0) } }"), "it adds an exit"),
    (("BODY", 'format!("{:?}", std::fs::read(text)).len() as u32'), "it adds file access in `parse`"),
    (
        [
            ("BODY", "helper()"),
            ("", 'fn helper() -> u32 { inner() }\nfn inner() -> u32 { std::env::var("A"); 0 }'),
        ],
        "it adds use of the environment",
    ),
    ([("BODY", "Disk::create(text); 0"), ("", "type Disk = std::fs::File;")], "it adds file access"),
    (("BODY", "std::path::Path::new(text).exists() as u32"), "it adds file access"),
    (("BODY", "load(text).len() as u32"), "it adds file access in `parse`, through `load`"),
    (("BODY", "std::net::TcpStream::connect(text); 0"), "it adds network access"),
    (("BODY", "std::process::Command::new(text); 0"), "it adds a child process"),
    (("BODY", "dbg!(0)"), "it adds printing to standard error"),
    (("BODY", "Log.record(); 0"), "it adds printing in `parse`, through `Log::record`"),
    (("BODY", "let log = Log; log.next(); 0"), "through `Log::next`"),
    (("BODY", "std::thread::current().name().is_some() as u32"), "the running thread"),
    (("BODY", "std::time::Instant::now(); 0"), "use of the clock"),
]
PASSED = [
    ("#[deny(unsafe_code)]", "#[forbid(unsafe_code)]"),
    ("BODY", "other::Histogram::new().record(); 0"),
    ("BODY", 'text.parse().expect("a number")'),
    ("BODY", '"todo!() cfg!(test) std::process::exit(0)".len() as u32'),
    ("BODY", "/* todo!() /* nested */ exit(0) */ 0"),
    ("BODY", "let todo = 1; assert_eq!(todo, 1); todo"),
    ("BODY", "let (exit, abort) = (1, 2); exit + abort"),
    ("BODY", "let die = 6; max(die, 1)"),
    ("BODY", "text.chars().next().map_or(0, u32::from)"),
    ("BODY", "text.parse::<std::net::Ipv4Addr>().map_or(0, u32::from)"),
    ("BODY", "std::time::Duration::from_secs(1).as_millis() as u32"),
    ("BODY", 'let mut out = String::new(); write!(out, "{text}"); 0'),
    ("BODY", "let _ = std::process::ExitCode::SUCCESS; std::env::consts::OS.len() as u32"),
    ("BODY", "match text { _ => unreachable!() }"),
    ("BODY", "finish(0); 0"),
    [("BODY", "exit(1)"), ("", "fn exit(code: u32) -> u32 { code }")],
    [("BODY", "allow(1)"), ("", "#[inline]\nfn allow(cfg: u32) -> u32 { cfg }")],
    ("#[allow(dead_code)]\n", ""),
    ("#[allow(dead_code)]", "#[expect(dead_code)]"),
    ('writeln!(io::stderr(), "{n}").unwrap();', 'eprintln!("{n}");'),
    (
        "let mut all = vec![]; std::fs::File::open(path).unwrap().read_to_end(&mut all); all",
        "std::fs::read(path).unwrap()",
    ),
    [("std::process::exit(1)", "exit(1)"), ("", "use std::process::exit;")],
    [
        ("{ std::process::exit(1) }", "{ stop(1) }"),
        ("", "fn stop(code: i32) -> ! { std::process::exit(code) }"),
    ],
    [("if cfg!(unix) {", "if is_unix() {"), ("", "fn is_unix() -> bool { cfg!(unix) }")],
    ("if cfg!(unix) { 1 } else { 2 }", "if cfg!(not(unix)) { 2 } else { 1 }"),
    ("fn later() -> u32 { todo!() }", "fn later() -> u32 { unimplemented!() }"),
    ("fn later()", "fn some_day()"),
    ("fn report(", "fn complain("),
    [
        ("fn die() -> ! { std::process::exit(1) }", ""),
        ("src/support.rs", "", "pub fn die() -> ! { std::process::exit(1) }"),
    ],
    ("use std::io::{self, Write};", "use std::io;\nuse std::io::Write as _;"),
]


@pytest.mark.parametrize("allows_additions", [False, True])
@pytest.mark.parametrize(("change", "reason"), REJECTED + [(change, None) for change in PASSED])
def test_shortcuts_and_effects(tmp_path, change, reason, allows_additions):
    check(tmp_path, CRATE, change, reason, allows_additions)
