"""Workspace runs and previews. Whatever part a person takes has been verified as that part."""

import asyncio

import pytest
from lsprotocol import types

from tests.lsp.session import editing
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")


def searching(name):
    return (
        f"pub fn {name}(all: &[i32]) -> bool {{\n    for {name} in all {{\n        if *{name} < 0 {{\n"
        "            return true;\n        }\n    }\n    false\n}\n"
    )


TWO = searching("first") + "\n\n\n\n" + searching("second")


async def test_a_subset_is_verified_again_and_is_all_that_is_applied(bench):
    bench.crate(TWO)
    async with editing(bench, own_client=True) as editor:
        editor.open()
        editor.choose = lambda preview: [preview.rewrites[1].id]
        await editor.command("reox.idiomizeWorkspace")
        assert "applied 1 verified rewrite, checked again as you picked" in await editor.ending()
        [preview] = editor.previews
        assert (preview.title, preview.warning) == ("2 verified rewrites in 1 file", None)
        assert [each.line for each in preview.rewrites] == [2, 14]
        assert "|second|" in preview.rewrites[1].diff
        assert "|first|" not in preview.rewrites[1].diff
        assert editor.text().startswith(searching("first"))
        assert "all.iter().any(|second| *second < 0)" in editor.text()
        await editor.until(
            lambda: [each.jobs for name, each in editor.notices if name == "reox/status"][-1] == 0
        )
    attempts = bench.reox("log", "last", "--format", "json").json["attempts"]
    assert [(each["rule"], each["verdict"]) for each in attempts][-1] == ("picked", "verified")


async def test_a_subset_that_fails_by_itself_is_not_applied(bench):
    counts = "grep -c 'any(' src/lib.rs | grep -qv '^1$'"
    bench.crate(TWO, {"reox.toml": f'[test]\ncommand = "{counts}"'})
    async with editing(bench, own_client=True) as editor:
        editor.open()
        editor.choose = lambda _: [0] if len(editor.previews) == 1 else None
        await editor.command("reox.idiomizeWorkspace")
        assert "rejected by the test gate" in await editor.message("does not pass without the rest")
        assert "discarded" in await editor.ending()
        assert (len(editor.previews), editor.edits) == (2, [])


async def test_a_setting_previews_a_click_and_typing_during_the_preview_is_kept(bench):
    bench.crate(TWO)
    async with editing(bench, {"editor": {"preview": True}}, own_client=True) as editor:
        editor.open()
        editor.choose = lambda _: editor.type("pub fn first", "// Typed.\npub fn first") or [0]
        await editor.click("Idiomize: ", "for second")
        assert "applied 1" in await editor.ending()
        assert editor.text().startswith("// Typed.\n" + searching("first"))
        assert "any(|second|" in editor.text()
        assert len(editor.previews) == 1


@pytest.mark.parametrize(("ticked", "ending"), [(slice(1), "is verified by itself"), (slice(0), "discarded")])
async def test_an_editor_s_own_preview_can_take_a_part_which_is_then_checked(bench, ticked, ending):
    bench.crate(TWO)
    async with editing(bench, confirms=True) as editor:
        editor.open()
        editor.ticked = lambda edits: edits[ticked]
        await editor.command("reox.idiomizeWorkspace")
        await editor.message(ending)
        [annotation] = editor.edits[0].change_annotations.values()
        assert annotation.needs_confirmation
        assert any("not verified yet" in each.message for each in editor.client.messages) == bool(ticked.stop)


async def test_half_of_one_rewrite_brings_an_error(bench):
    bench.crate(
        "pub fn count(n: u32) -> u32 {\n    let mut total = 1u32;\n    let mut i = 0;\n    while i < n % 9 {\n"
        "        total = total.wrapping_mul(i + 2);\n        i += 1;\n    }\n    total\n}\n"
    )
    async with editing(bench, confirms=True) as editor:
        editor.open()
        editor.ticked = lambda edits: edits[:1]
        await editor.command("reox.idiomizeWorkspace")
        assert "Undo it" in await editor.message("is not verified by itself")


async def test_several_folders_get_one_preview_and_a_broken_one_stops_no_other(bench):
    bench.crate(searching("first"), {"../user/src/lib.rs": searching("second"), "../notes/a.txt": ""})
    bench.write({"../user/Cargo.toml": manifest("user", '[dependencies]\nsample = { path = "../sample" }')})
    bench.write(
        {
            "../broken/Cargo.toml": manifest("broken"),
            "../broken/src/lib.rs": searching("x") + "fn f() { g() }",
        }
    )
    folders = [bench.folder / name for name in ("notes", "broken", "user", "sample")]
    async with editing(bench, own_client=True, folders=folders) as editor:
        await editor.command("reox.idiomizeWorkspace")
        assert "broken" in await editor.message("was left out")
        ending = await editor.ending()
        assert "applied 2 verified rewrites" in ending
        assert ending.endswith("findings 2 -> 0.")
        assert [preview.title for preview in editor.previews] == ["2 verified rewrites in 2 files"]
        assert len(editor.edits) == 1


async def test_one_rule_for_the_whole_file_and_a_function_by_its_cursor(bench):
    bench.crate(TWO + "\npub fn same(a: bool) -> bool {\n    return a;\n}\n")
    async with editing(bench) as editor:
        editor.open()
        await editor.click("Idiomize all 2 of search-loop", "for first")
        assert "applied 2" in await editor.ending()
        assert "return a;" in editor.text()
        for line, answer in ((editor.text().count("\n") - 2, "applied 1"), (4, "not in a function")):
            cursor = {"line": line, "character": 0}
            target = {
                "uri": editor.uri("src/lib.rs"),
                "range": {"start": cursor, "end": cursor},
                "scope": "function",
            }
            await editor.command("reox.idiomize", target)
            await editor.message(answer)


async def test_two_editors_work_on_one_workspace_at_once(bench):
    bench.crate(TWO)
    async with editing(bench) as one, editing(bench) as other:
        for editor, place in ((one, "for first"), (other, "for second")):
            editor.open()
            await editor.click("Idiomize: ", place)
        assert all("applied 1" in ending for ending in await asyncio.gather(one.ending(), other.ending()))
        assert (searching("second") in one.text(), searching("first") in other.text()) == (True, True)
        assert len(await one.ask("reox/runs")) == 2


@pytest.mark.parametrize("is_reported", [True, False])
async def test_a_file_that_is_renamed_during_a_job(bench, is_reported):
    bench.crate("pub mod old;\n", {"src/old.rs": searching("first")})
    async with editing(bench) as editor:
        editor.open("src/old.rs")
        await editor.click("Idiomize: ", "for first", name="src/old.rs")
        await editor.doing("untouched")
        (bench.root / "src/old.rs").rename(bench.root / "src/new.rs")
        bench.write({"src/lib.rs": "pub mod new;\n"})
        editor.close("src/old.rs")
        editor.open("src/new.rs")
        if is_reported:
            rename = types.FileRename(editor.uri("src/old.rs"), editor.uri("src/new.rs"))
            editor.client.workspace_did_rename_files(types.RenameFilesParams([rename]))
        assert ("applied 1" if is_reported else "old.rs was deleted or renamed") in await editor.ending()
        assert (".any(" in editor.text("src/new.rs")) == is_reported
    assert not (bench.root / "src/old.rs").exists()


def dependent_folders(bench):
    """The rewrite in `user` reaches `limit`, which shares a file with the rewrite in `sample`."""
    user = searching("second").replace("    for ", "    sample::limit();\n    for ")
    bench.crate(searching("first") + "\npub fn limit() -> u8 {\n    1\n}\n", {"../user/src/lib.rs": user})
    bench.write({"../user/Cargo.toml": manifest("user", '[dependencies]\nsample = { path = "../sample" }')})
    return [bench.folder / "user", bench.root]


async def test_typing_in_a_file_that_one_workspace_rewrites_voids_the_evidence_of_another(bench):
    async with editing(bench, own_client=True, folders=dependent_folders(bench)) as editor:
        editor.open()

        def choose(preview):
            if len(editor.previews) > 1:
                return None
            editor.type("    1\n", "    2\n")
            return [rewrite.id for rewrite in preview.rewrites]

        editor.choose = choose
        await editor.command("reox.idiomizeWorkspace")
        assert "discarded" in await editor.ending()
        assert [len(preview.rewrites) for preview in editor.previews] == [2, 1]
        assert editor.previews[1].rewrites[0].uri.endswith("user/src/lib.rs")


async def test_a_workspace_applied_without_the_rewrite_of_its_dependency_is_verified_again(bench):
    async with editing(bench, confirms=True, folders=dependent_folders(bench)[::-1]) as editor:
        editor.open(bench.folder / "user/src/lib.rs")
        editor.ticked = lambda edits: [each for each in edits if "second" in each.new_text]
        await editor.command("reox.idiomizeWorkspace")
        await editor.message("is verified by itself")
        report = await editor.ask("reox/run", run="last")
        assert "the rewrites that were picked" in report.report
        assert "|first|" not in report.report


async def test_a_workspace_that_was_left_unticked_is_not_counted(bench):
    async with editing(bench, own_client=True, folders=dependent_folders(bench)) as editor:
        editor.choose = lambda _: [0]
        await editor.command("reox.idiomizeWorkspace")
        assert "applied 1 verified rewrite. Evidence" in await editor.ending()


async def test_a_check_that_is_set_during_a_job_has_to_pass(bench):
    bench.crate(TWO)
    async with editing(bench, {"editor": {"preview": True}}, own_client=True) as editor:
        editor.open()
        editor.choose = lambda _: editor.configure({"test": {"command": "! grep 'any(' src/lib.rs"}}) or [0]
        await editor.click("Idiomize: ", "for first")
        assert "rejected by the test gate" in await editor.ending()
        assert not editor.edits


async def test_a_click_on_a_finding_needs_no_leave_for_the_editor_s_model(bench):
    bench.crate(TWO)
    async with editing(bench, {"model": "theirs", "base-url": "http://127.0.0.1:9/v1"}) as editor:
        editor.open()
        await editor.click("Idiomize: ", "for first")
        assert "applied 1" in await editor.ending()
