"""Compiles and runs many snippets at once."""

import json
import subprocess

HEADER = """
#![allow(warnings, arithmetic_overflow, overflowing_literals, unconditional_panic)]
use std::os::raw::*;
fn report<T: std::fmt::Debug>(run: impl FnOnce() -> T + std::panic::UnwindSafe) {
    print!("{:?} ", std::panic::catch_unwind(run).ok());
}
"""


def outputs(folder, programs):
    """Each program is a function `f` with the statements that `report` on it. Overflow checks are on."""
    modules = "".join(
        f"mod m{number} {{ use super::*;\n{function}\npub fn run() {{ {statements} }} }}\n"
        for number, (function, statements) in enumerate(programs)
    )
    runs = "".join(f"m{number}::run(); println!();" for number in range(len(programs)))
    main = f"fn main() {{ std::panic::set_hook(Box::new(|_| ())); {runs} }}"
    (folder / "main.rs").write_text(HEADER + modules + main)
    built = subprocess.run(
        ["rustc", "--edition=2021", "main.rs"], cwd=folder, capture_output=True, text=True, check=False
    )
    assert built.returncode == 0, built.stderr[:4000]
    return subprocess.run([folder / "main"], capture_output=True, text=True, check=True).stdout.splitlines()


def compiler_warnings(folder):
    """About the library in `folder`, which has to compile."""
    flags = ["--edition=2021", "--crate-type=lib", "--emit=metadata", "--error-format=json"]
    built = subprocess.run(
        ["rustc", *flags, "lib.rs"], cwd=folder, capture_output=True, text=True, check=False
    )
    messages = [message for message in map(json.loads, built.stderr.splitlines()) if message["spans"]]
    assert not "".join(message["rendered"] for message in messages if message["level"] == "error")
    assert built.returncode == 0
    return messages
