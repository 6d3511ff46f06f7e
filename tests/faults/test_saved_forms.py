"""A file as people save it gets the rewrites of a clean one, and keeps its own form."""

import os

import pytest

from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")
OLD = """pub fn has_large(xs: &[u32]) -> bool {
    for x in xs {
        if *x > 7 as u8 as u32 {
            return true;
        }
    }
    false
}

pub fn two() -> u32 {
    return 2;
}
"""
NEW = "pub fn has_large(xs: &[u32]) -> bool {\n    xs.iter().any(|x| *x > 7)\n}\n\npub fn two() -> u32 {\n    2\n}\n"
FORMS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "mixed": lambda text: "\n\n".join(
        [text.partition("\n\n")[0], text.partition("\n\n")[2].replace("\n", "\r\n")]
    ),
    "bom": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace("    ", "\t"),
    "no_final_newline": lambda text: text.rstrip(),
    "form_feed": lambda text: text.replace("\n\n", "\n\f\n"),
    "astral": lambda text: "// é 🦀 \u2028\n" + text.replace("-> u32 {", "-> u32 /* 🦀é */ {"),
    "shebang": lambda text: "#!/usr/bin/env run-cargo-script\n" + text,
    "all": lambda text: "\ufeff// 🦀\r\n" + text.replace("    ", "\t").rstrip().replace("\n", "\r\n"),
}


def test_every_form_and_place_of_a_file(bench):
    real = bench.root = bench.folder / "mes crates/é #1"
    places = {f"in ner/src/{name}.rs": form for name, form in FORMS.items()}
    places |= dict.fromkeys(
        ["in ner/odd place/à.rs", "in ner/src/included.rs", "in ner/src/nested/src/lib.rs"], str
    )
    declared = "".join(f"pub mod {name};\n" for name in FORMS)
    declared += '#[path = "../odd place/à.rs"]\npub mod elsewhere;\npub mod inline {\n    include!("included.rs");\n}\n'
    # An included file cannot be compared, so it takes a test.
    declared += (
        "#[test]\nfn reaches() {\n    assert!(inline::has_large(&[8]) && !inline::has_large(&[7]));\n}\n"
    )
    bench.write({name: form(OLD).encode() for name, form in places.items()})
    bench.write(
        {
            "Cargo.toml": '[workspace]\nresolver = "2"\nmembers = ["in ner", "in ner/src/nested"]\nexclude = ["apart"]\n',
            "in ner/Cargo.toml": manifest(),
            "in ner/src/lib.rs": declared,
            "in ner/src/nested/Cargo.toml": manifest("nested"),
            "apart/Cargo.toml": manifest("apart"),
            "apart/src/lib.rs": OLD,
        }
    )
    (bench.folder / "link").symlink_to(real)
    assert bench.reox("fix", "--write", bench.folder / "link").code == 0
    assert {name: bench.read(name) for name in places} == {name: form(NEW) for name, form in places.items()}
    assert bench.read("apart/src/lib.rs") == OLD
    assert (bench.reox("fix", "--write", "apart").code, bench.read("apart/src/lib.rs")) == (0, NEW)


@pytest.mark.parametrize("command", ["scan", "fix"])
@pytest.mark.parametrize("make", [os.mkfifo, lambda file: file.symlink_to(file.name)])
def test_what_only_has_the_name_of_a_rust_file_is_refused(bench, command, make):
    make(bench.crate("") / "src/odd.rs")
    assert bench.reox(command, "src/odd.rs").code == 2
