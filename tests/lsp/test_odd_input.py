"""Files, folders and settings that are unusual but legal."""

import pytest
from lsprotocol import types

from tests.lsp.session import editing
from tests.lsp.test_quiet_findings import NO_PROGRAMS, codes, summing


async def test_an_edit_at_the_start_of_a_closed_file_does_not_repeat_its_bom(bench):
    bench.crate(summing("total"), {"reox.toml": "\ufeff[test]\ntimeout = 9\n"})
    async with editing(bench, env=NO_PROGRAMS) as editor:
        editor.open()
        await editor.click("Silence sum-loop everywhere", "for v0")
        await editor.message("reox.toml ignores")
        assert editor.text("reox.toml") == 'ignore = ["sum-loop"]\n\n[test]\ntimeout = 9\n'


async def test_a_bad_setting_leaves_the_others_in_its_table(bench):
    bench.crate(summing("total"))
    async with editing(bench, env=NO_PROGRAMS) as editor:
        editor.open()
        await editor.until(lambda: codes(editor))
        editor.configure({"editor": {"hints": False, "preview": "perhaps"}})
        await editor.message("editor.preview")
        assert not await editor.titles("for v0", trigger=types.CodeActionTriggerKind.Automatic)


async def test_an_editor_s_settings_cannot_lift_the_person_s_own_distrust(bench):
    bench.crate(summing("total"))
    async with editing(bench, {"editor": {"trusted": True}}, env=NO_PROGRAMS) as editor:
        editor.tell("reox/userSettings", settings={"editor": {"trusted": False}})
        with pytest.raises(Exception, match="not trusted"):
            await editor.ask("reox/doctor")


async def test_folders_are_those_that_are_open_now_whatever_their_names(bench):
    bench.crate(summing("total"))
    bench.write({"../c#?%41/main.rs": "fn main() {}\n"})
    old, new = (types.WorkspaceFolder(each.as_uri(), "") for each in (bench.root, bench.folder / "c#?%41"))
    async with editing(bench, env=NO_PROGRAMS) as editor:

        def change(added, removed):
            event = types.WorkspaceFoldersChangeEvent(added, removed)
            editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))

        change([new], [old])
        text = (await editor.ask("reox/doctor")).text
        assert ("c#?%41/main.rs" in text, str(bench.root) in text) == (True, False)
        change([], [new])
        with pytest.raises(Exception, match="no folder"):
            await editor.ask("reox/doctor")


async def test_a_file_that_is_open_under_two_names_stays_open_when_one_is_closed(bench):
    bench.crate("")
    (bench.root / "link.rs").symlink_to("src/lib.rs")
    async with editing(bench, env=NO_PROGRAMS) as editor:
        editor.open(text=summing("total"))
        editor.open("link.rs")
        editor.close("link.rs")
        assert "Idiomize function `total`" in await editor.titles("for v0")


async def test_the_text_of_a_link_that_was_deleted_and_closed_is_forgotten(bench):
    bench.crate("")
    (bench.root / "link.rs").symlink_to("src/lib.rs")
    async with editing(bench, env=NO_PROGRAMS) as editor:
        editor.open("link.rs", summing("total"))
        assert await editor.titles("for v0", name="link.rs")
        (bench.root / "link.rs").unlink()
        editor.close("link.rs")
        editor.texts[editor.uri("src/lib.rs")] = summing("total")
        assert not await editor.titles("for v0")
