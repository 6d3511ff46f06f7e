from reox_lsp._domain.crates import Dialect
from reox_lsp._workspace.discovery import Kind, Workspace, discover
from reox_lsp._workspace.manifests import dialect_of
from tests.workbench import manifest


def test_a_member_belongs_to_its_workspace_and_a_nested_stranger_has_to_be_named(bench):
    root = bench.write(
        {
            "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\nexclude = ["fuzz"]',
            "crates/a/Cargo.toml": manifest("a"),
            "crates/a/src/lib.rs": "",
            "fuzz/Cargo.toml": manifest("fuzz"),
            "fuzz/src/main.rs": "",
            "target/debug/out.rs": "",
        }
    )
    member = {Workspace(root, Kind.CARGO): [root / "crates/a/src/lib.rs"]}
    assert discover([root]) == discover([root / "crates/a/Cargo.toml"]) == member
    assert list(discover([root / "fuzz"])) == [Workspace(root / "fuzz", Kind.CARGO)]


def test_without_cargo_a_module_belongs_to_the_file_that_declares_it(bench):
    root = bench.write(
        {"game.rs": "mod board;", "board/mod.rs": "mod cell;", "board/cell.rs": "", "other.rs": ""}
    )
    assert {workspace.entry.name: len(files) for workspace, files in discover([root]).items()} == {
        "game.rs": 3,
        "other.rs": 1,
    }


def test_the_dialect_is_inherited_and_held_down_by_a_pinned_toolchain(bench):
    root = bench.write(
        {
            "Cargo.toml": '[workspace.package]\nedition = "2018"\nrust-version = "1.70"',
            "a/Cargo.toml": '[package]\nname = "a"\nedition.workspace = true\nrust-version.workspace = true',
            "b/Cargo.toml": '[package]\nname = "b"',
            "b/rust-toolchain": "1.60.0\n",
        }
    )
    assert [dialect_of(root / name) for name in "ab"] == [
        Dialect(2018, (1, 70), "a"),
        Dialect(2015, (1, 60), "b"),
    ]
