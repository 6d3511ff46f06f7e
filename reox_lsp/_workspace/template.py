"""The commented reox.toml that `reox init` writes."""

from importlib import resources
from pathlib import Path
from string import Template

from reox_lsp._domain.errors import ReoxError
from reox_lsp._workspace.discovery import Kind, Workspace
from reox_lsp._workspace.settings import SETTINGS_FILE

_FOR_KIND = {
    Kind.CARGO: {
        "summary": "This is a Cargo workspace, so it is built and tested with no settings.",
        "edition": "",
        "build": "`cargo check`",
        "test": "`cargo test`",
        "run": "cargo run -- --port 0",
    },
    Kind.RUSTC: {
        "summary": "With no Cargo.toml, each crate is built by rustc, and a program's output is compared.",
        "edition": '\n# The edition that rustc is given.\n# edition = "2021"\n',
        "build": "rustc",
        "test": "`rustc --test`",
        "run": "target/program --port 0",
    },
}


def write_template(workspace: Workspace) -> Path:
    template = Template(resources.files(__package__).joinpath("reox.toml.in").read_text())
    path = workspace.root / SETTINGS_FILE
    try:
        with path.open("x") as file:
            file.write(template.substitute(_FOR_KIND[workspace.kind]))
    except FileExistsError:
        raise ReoxError(
            f"{path} exists already, and was left as it is. Edit it, or delete it first."
        ) from None
    except OSError as error:
        raise ReoxError(f"cannot write {path}: {error.strerror}. Check the folder's permissions.") from None
    return path
