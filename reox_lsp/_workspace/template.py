"""The commented reox.toml that `reox init` writes."""

from importlib import resources
from pathlib import Path
from string import Template

from reox_lsp._domain.errors import ReoxError
from reox_lsp._workspace.discovery import Kind, Workspace
from reox_lsp._workspace.presets import theseus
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
_FOR_THESEUS = {
    "summary": "This is Theseus. The preset builds it, boots it and pings; what you set here overrides it.",
    "preset": '\npreset = "theseus"',
}


def write_template(workspace: Workspace) -> Path:
    template = Template(resources.files(__package__).joinpath("reox.toml.in").read_text())
    path = workspace.root / SETTINGS_FILE
    preset = _FOR_THESEUS if theseus.is_checkout(workspace.root) else {"preset": ""}
    try:
        with path.open("x") as file:
            file.write(template.substitute(_FOR_KIND[workspace.kind] | preset))
    except FileExistsError:
        raise ReoxError(
            f"{path} exists already, and was left as it is. Edit it, or delete it first."
        ) from None
    except OSError as error:
        raise ReoxError(f"cannot write {path}: {error.strerror}. Check the folder's permissions.") from None
    return path
