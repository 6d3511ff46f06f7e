//! What both sides of a comparison link with. One program plays two roles: a worker runs inputs on its
//! own side's code, and the search talks to a worker of each side.
//!
//! It is compiled without optimisation on first use, so it keeps clear of heavy generics.

pub mod buffers;
mod call;
mod choices;
mod coverage;
pub mod given;
mod macros;
mod make;
mod mutation;
mod pair;
mod parts;
mod pick;
mod plan;
mod record;
mod search;
mod sequences;
mod show;
mod shrink;
mod stand_ins;
mod system;
mod transcript;
mod worker;

pub use call::*;
pub use coverage::probe;
pub use make::{many, Make, MakeBoxed};
pub use parts::*;
pub use pick::*;
pub use sequences::*;
pub use show::Show;
pub use stand_ins::*;
pub use std;
pub use std::{boxed::Box, option::Option, string::String, vec::Vec};
pub use transcript::{opaque, put, say};

pub fn start() -> i32 {
    plan::load();
    if std::env::var_os("REOX_WORKER").is_some() {
        worker::serve()
    } else if plan::plan().effort == 0 {
        given::sample()
    } else {
        search::run()
    }
    0
}
