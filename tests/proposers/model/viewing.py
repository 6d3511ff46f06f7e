"""Views of small crates, made without cargo."""

from reox_lsp._domain.findings import Region
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._proposers.model.view import View


def view(bench, lib, files=None):
    bench.crate(lib, files)
    texts = {path: path.read_bytes() for path in bench.folder.rglob("*") if path.is_file()}
    return View(Snapshot(bench.root, {}, {}).with_texts(texts))


def everywhere(seen):
    return [Region(path) for path in seen.files]
