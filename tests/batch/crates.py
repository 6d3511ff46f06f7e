"""Code for the tests of large runs, and a way to hold a run at a known moment."""

import os
import subprocess
import time
from contextlib import contextmanager

from tests.workbench import REPOSITORY, SCRIPTS, manifest

# A rule makes it `any`, and a second round makes that `contains`.
TWO_ROUNDS = """
pub fn has_seven(xs: &[u32]) -> bool {
    for x in xs {
        if *x == 7 {
            return true;
        }
    }
    false
}
"""
# Clippy's advice for it is wrong for NaN.
WRONG_ADVICE = "pub fn differs(a: f64, b: f64) -> bool {\n    a < b || a > b\n}\n"


def cast(name, number=3):
    return f"pub fn {name}(x: u32) -> u32 {{\n    x.wrapping_mul({number} as u8 as u32)\n}}\n"


def modules(bench, texts, more=""):
    declared = "".join(f"pub mod {name};\n" for name in sorted(texts))
    return bench.crate(declared + more, {f"src/{name}.rs": text for name, text in texts.items()})


def workspace(bench, packages):
    """`packages` has each one's code and the names of its dependencies."""
    files = {"Cargo.toml": f'[workspace]\nresolver = "2"\nmembers = {list(packages)!r}\n'}
    for name, (code, *needs) in packages.items():
        dependencies = "".join(f'{each} = {{ path = "../{each}" }}\n' for each in needs)
        files |= {
            f"{name}/Cargo.toml": manifest(name, f"[dependencies]\n{dependencies}"),
            f"{name}/src/lib.rs": code,
        }
    return bench.write(files)


def open_folder(bench):
    """One that sandboxed tests can write to."""
    folder = bench.folder / "open"
    folder.mkdir()
    bench.set_user_settings(f'write = ["{folder}"]')
    return folder


def counting(folder, name):
    """A Rust test that adds a byte to a file each time that it runs."""
    return f"""
#[test]
fn counts_{name}() {{
    let file = std::fs::OpenOptions::new().create(true).append(true).open("{folder / name}");
    std::io::Write::write_all(&mut file.unwrap(), b".").unwrap();
}}
"""


def count(folder, name):
    return (folder / name).stat().st_size if (folder / name).exists() else 0


def holding(folder, file, word):
    """A Rust test that waits while `folder/hold` exists, once `file` has `word` in it."""
    (folder / "hold").touch()
    return f"""
#[test]
fn holds() {{
    while std::fs::read_to_string("src/{file}").unwrap().contains(concat!("{word[:2]}", "{word[2:]}")) && std::path::Path::new("{folder}/hold").exists() {{
        std::fs::write("{folder}/held", "").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(20));
    }}
}}
"""


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


@contextmanager
def started(bench, *arguments, text=True, **options):
    command, env = [SCRIPTS / "reox", *arguments], {**os.environ, "PYTHONPATH": str(REPOSITORY)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=bench.root, env=env, text=text, **pipes, **options) as running:
        try:
            yield running
        finally:
            running.kill()


def verdicts(rewrites):
    return sorted((each["file"], each["rule"], each["verdict"]) for each in rewrites)
