"""A file that a second crate brings in is not verified on what the first crate alone shows."""

import pytest

pytestmark = pytest.mark.needs("cargo")
# It is `x != y` for the library's integers, but not for the program's floats.
OLD = "pub fn differ(x: super::T, y: super::T) -> bool {\n    x < y || x > y\n}\n"
WAYS = {
    "raw": '#[path = r#"../raw.rs"#]\npub mod raw;\n',
    "escaped": '#[path = "../\\x65sc\\u{61}ped.rs"]\npub mod escaped;\n',
    "linked": '#[path = "../link.rs"]\npub mod linked;\n',
    "included": 'pub mod included {\n    include!("../included.rs");\n}\n',
    "computed": 'pub mod computed {\n    include!(concat!("../computed", ".rs"));\n}\n',
}


@pytest.mark.parametrize(
    ("ways", "settings"), [(list(WAYS), ""), (["linked"], '[build]\ncommand = "cargo build"\n')]
)
def test_however_it_is_brought_in(bench, ways, settings):
    names = [*ways, *["scripted"] * (not settings), "alone"]
    program = "pub type T = f64;\n" + "".join(WAYS[way] for way in ways) + "fn main() {}\n"
    bench.crate(
        "pub type T = i32;\n" + "".join(f"pub mod {name};\n" for name in names),
        {"src/bin/floats.rs": program, "reox.toml": settings} | {f"src/{name}.rs": OLD for name in names},
    )
    if "scripted" in names:
        bench.write({"build.rs": 'type T = f64;\n#[path = "src/scripted.rs"]\npub mod it;\nfn main() {}\n'})
    (bench.root / "src/link.rs").symlink_to("linked.rs")
    bench.commit()
    bench.write({f"src/{name}.rs": OLD.replace("x < y || x > y", "x != y") for name in names})
    reply = bench.reox("verify", "--since", "HEAD")
    verdicts = {
        line.split()[-2]: line.split()[0]
        for line in (reply.out + reply.err).splitlines()
        if ".rs:1  " in line
    }
    assert len(verdicts) == len(names)
    assert [place for place, verdict in verdicts.items() if verdict == "verified"] == ["src/alone.rs:1"]
