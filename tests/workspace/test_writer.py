import pytest

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import FileChange
from reox_lsp._workspace.writer import write_changes


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda path: path.write_bytes(b"typed"), "has changed since"),
        (lambda path: path.chmod(0o444), "read-only"),
        (lambda path: path.unlink(), "No such file"),
    ],
)
def test_one_file_that_cannot_be_written_leaves_all_as_they_were(tmp_path, spoil, complaint):
    paths = [tmp_path / "a.rs", tmp_path / "b.rs"]
    for path in paths:
        path.write_bytes(b"old")
    spoil(paths[1])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ReoxError, match=complaint):
        write_changes([FileChange(path, b"old", b"new") for path in paths], "")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
