"""What a workspace holds is run only when asked for, and its names stay text."""

import os

import pytest

from tests.batch.crates import cast
from tests.lsp.session import editing
from tests.workbench import manifest

NAMES = ["$(touch ran).rs", "`touch ran`;touch ran;.rs", "-h.rs", "it's \x1b[31m[red]<b>.rs"]


@pytest.mark.needs("git")
async def test_opening_scanning_and_typing_run_nothing(bench, monkeypatch):
    trap, ran = bench.root / "trap", bench.folder / "ran"
    bench.crate(
        cast("one"),
        {
            "build.rs": f'fn main() {{ std::fs::write("{ran}", "").unwrap(); }}\n',
            ".cargo/config.toml": f'[build]\nrustc-wrapper = "{trap}"\n',
            "reox.toml": f'[build]\ncommand = "{trap}"\n[test]\ncommand = "{trap}"\n',
            ".gitattributes": "*.rs filter=trap diff=trap\n",
            "sitecustomize.py": f"open('{ran}', 'w')\n",
            "trap": f'#!/bin/sh\necho "$0 $*" >> {ran}\n',
        },
    )
    trap.chmod(0o755)
    bench.commit()
    for key in ("core.fsmonitor", "filter.trap.clean", "diff.trap.textconv", "diff.external"):
        bench.git("config", key, str(trap))
    bench.write({"src/lib.rs": cast("one") + cast("two")})
    (bench.folder / "bin").mkdir()
    for program in ("cargo", "rustc", "rustfmt", "clippy-driver", "rustup", "bwrap"):
        (bench.folder / "bin" / program).symlink_to(trap)
    monkeypatch.setenv("PATH", f"{bench.folder / 'bin'}:{os.environ['PATH']}")

    async with editing(bench) as editor:
        editor.open()
        editor.type("fn two", "fn second")
        assert "Idiomize file" in await editor.titles("3 as u8")
        assert "cast" in await editor.hover("3 as u8")
    assert len(bench.reox("scan", "--since=HEAD", "--format=json").json["findings"]) == 1
    assert not ran.exists(), ran.read_text()


@pytest.mark.needs("cargo", "cargo-clippy", "git")
def test_names_stay_text_in_commands_and_on_the_terminal(bench):
    bench.root = bench.folder / "$(touch ran) 'a'"
    declared = "".join(f'#[path = "../{path}"]\npub mod m{n};\n' for n, path in enumerate(NAMES))
    bench.write({"Cargo.toml": manifest(), "src/lib.rs": declared} | dict.fromkeys(NAMES, ""))
    bench.commit()
    bench.write(dict.fromkeys(NAMES, cast("one")))
    replies = [bench.reox("scan"), bench.reox("fix", "--since=HEAD", "--write", "--", *NAMES)]
    assert [bench.read(name).count("wrapping_mul(3)") for name in NAMES] == [1] * len(NAMES)
    assert not list(bench.folder.rglob("ran"))
    assert "it's \\x1b[31m[red]<b>.rs:2" in replies[0].out
    assert not any("\x1b" in each.out + each.err for each in [*replies, bench.reox("log", "last")])


@pytest.mark.needs("cargo")
@pytest.mark.parametrize("name", ["../outside/x.rs", "{folder}/outside/x.rs", "src/out/x.txt", ".git/config"])
def test_a_patch_cannot_leave_the_workspace(bench, name):
    bench.crate(cast("one"), {"../outside/keep": ""})
    (bench.root / "src/out").symlink_to(bench.folder / "outside")
    patch = f"--- /dev/null\n+++ {name.format(folder=bench.folder)}\n@@ -0,0 +1 @@\n+fn new() {{}}\n"
    bench.write({"../change.diff": patch})
    assert bench.reox("verify", "--patch", "../change.diff").code in (1, 2)
    assert [each.name for each in (bench.folder / "outside").iterdir()] == ["keep"]
    assert not (bench.root / ".git").exists()
