"""What a person can see of, and do with, a rewrite that was turned down."""

from pathlib import Path

import pytest
from lsprotocol import types
from pygls.uris import to_fs_path

from tests.lsp.session import editing

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")
WARNING, INFORMATION = types.DiagnosticSeverity.Warning, types.DiagnosticSeverity.Information
# Nothing runs this, and its argument cannot be generated.
UNREACHED = """
    pub fn names(files: &[std::fs::File]) -> Vec<bool> {
        let mut out = Vec::new();
        for file in files {
            out.push(file.metadata().is_ok());
        }
        out
    }
"""


async def rejected(editor):
    editor.open()
    await editor.click("Idiomize function", "before < after")
    await editor.ending()
    [warning] = await editor.until(lambda: editor.diagnostics(WARNING))
    return warning


async def test_its_diff_and_gates_are_at_hand_and_it_can_be_retried_and_dismissed(bench):
    bench.example()
    async with editing(bench, own_client=True) as editor:
        warning = await rejected(editor)
        assert "\n" not in warning.message
        diff, gates = (
            Path(to_fs_path(each.location.uri)).read_text() for each in warning.related_information
        )
        assert "+    before != after" in diff
        assert "build      passed" in gates
        assert warning.related_information[1].message.endswith("build ✓, better ✓, test ✗")
        hover = await editor.hover("before < after")
        assert "**✗ test**" in hover
        assert "```diff\n" in hover
        assert "+    before != after" in hover
        assert await editor.titles("before < after", only=["quickfix"]) == [
            "Show the rejected diff",
            "Retry the rewrite",
            "Dismiss the rejected rewrite",
        ]

        await editor.click("Show the rejected diff", "before < after")
        [shown] = await editor.until(
            lambda: [each for name, each in editor.notices if name == "reox/showAttempt"]
        )
        assert "+    before != after" in shown.diff
        assert "a_failed_sensor_has_not_moved" in shown.log

        await editor.command("reox.preview", warning.data)
        await editor.message("was rejected, so it cannot be applied")

        await editor.click("Retry", "before < after")
        await editor.ending()
        await editor.until(
            lambda: [each.data for each in editor.diagnostics(WARNING)] not in ([], [warning.data])
        )
        assert len(editor.diagnostics(WARNING)) == 1

        last, first = await editor.ask("reox/runs")
        assert (first["run"], last["rejected"], last["outcome"]) == (shown.run, 1, "done")
        run = await editor.ask("reox/run", run="last")
        assert [(goal.verdict, goal.attempts[0].gate) for goal in run.goals] == [("rejected", "test")]
        assert "+    before != after" in run.report
        with pytest.raises(Exception, match="has no attempt 9"):
            await editor.ask("reox/attempt", run=run.run, number=9)

        await editor.click("Dismiss", "before < after")
        await editor.until(lambda: not editor.diagnostics(WARNING))
        assert not editor.edits


async def test_it_follows_a_renamed_file_and_goes_with_a_deleted_one(bench):
    bench.example()
    async with editing(bench) as editor:
        await rejected(editor)
        (bench.root / "src/lib.rs").rename(bench.root / "src/moved.rs")
        editor.close()
        await editor.until(lambda: not editor.diagnostics(WARNING))
        rename = types.FileRename(editor.uri("src/lib.rs"), editor.uri("src/moved.rs"))
        editor.client.workspace_did_rename_files(types.RenameFilesParams([rename]))
        await editor.until(lambda: editor.diagnostics(WARNING, "src/moved.rs"))

        (bench.root / "src/moved.rs").unlink()
        editor.client.workspace_did_delete_files(types.DeleteFilesParams([types.FileDelete(rename.new_uri)]))
        await editor.until(lambda: not editor.diagnostics(WARNING, "src/moved.rs"))


async def test_an_unverified_rewrite_is_applied_only_through_a_preview_that_says_what_is_missing(bench):
    bench.crate(UNREACHED)
    async with editing(bench, own_client=True) as editor:
        editor.open()
        await editor.click("Idiomize: ", "for file")
        await editor.ending()
        [note] = await editor.until(lambda: editor.diagnostics(INFORMATION))

        accept, editor.choose = editor.choose, lambda _: None
        await editor.click("Preview the unverified", "for file")
        [preview] = await editor.until(lambda: editor.previews)
        assert preview.warning.startswith("Not verified: " + note.message.partition(": ")[2].rstrip("."))

        editor.choose = accept
        editor.type("pub fn names", "// First.\n\n\n\npub fn names")
        assert not editor.edits
        await editor.click("Preview the unverified", "for file")
        await editor.message("applied a rewrite that is not verified")
        assert editor.text() == editor.previews[1].files[0].new
        assert ".collect()" in editor.text()
        await editor.until(lambda: not editor.diagnostics(INFORMATION))


async def test_an_editor_with_no_preview_is_asked_before_an_unverified_rewrite(bench):
    bench.crate(UNREACHED)
    questions = []
    async with editing(bench) as editor:
        editor.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(
            lambda params: questions.append(params) or params.actions[0]
        )
        editor.open()
        await editor.click("Idiomize: ", "for file")
        await editor.until(lambda: editor.diagnostics(INFORMATION))
        await editor.click("Preview the unverified", "for file")
        await editor.message("applied a rewrite that is not verified")
    assert questions[0].message.startswith("reox: Not verified: ")
    assert ".collect()" in Path(questions[0].message.rpartition("The diff is in ")[2].rstrip(".")).read_text()
