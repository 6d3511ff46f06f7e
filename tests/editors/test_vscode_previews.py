"""Workspace runs and unverified rewrites, which come through the preview."""

import json

from playwright.sync_api import expect

from tests.editors.vscode_crates import FROST_REWRITTEN, WIND, WIND_REWRITTEN, write_frost
from tests.editors.vscode_host import NEEDS
from tests.workbench import manifest

pytestmark = NEEDS


def test_a_run_over_two_folders_has_one_preview_which_can_be_discarded_or_applied(bench, vscode):
    write_frost(bench)
    bench.write({"../second/Cargo.toml": manifest("second"), "../second/src/lib.rs": WIND})
    both = bench.folder / "both.code-workspace"
    both.write_text(json.dumps({"folders": [{"path": "sample"}, {"path": "second"}]}))
    with vscode.window(target=both) as window:
        window.command("reox: Idiomize Workspace")
        preview = window.preview()
        expect(preview.get_by_role("heading")).to_have_text("3 verified rewrites in 3 files")
        expect(preview.get_by_role("alert")).to_have_count(0)
        preview.get_by_role("button", name="Discard").click()
        window.notice("discarded")
        window.idle()
        assert FROST_REWRITTEN not in bench.read()

        window.command("reox: Idiomize Workspace")
        window.preview().get_by_role("button", name="Open in Diff Editor").click()
        expect(window.page.locator(".multiDiffEditor")).to_contain_text(FROST_REWRITTEN)
        window.command("View: Close Editor")
        window.preview().get_by_role("button", name="Apply", exact=True).click()
        window.notice("applied 3 verified rewrites")
    assert FROST_REWRITTEN in bench.read()
    assert WIND_REWRITTEN in bench.read("src/wind.rs")
    assert WIND_REWRITTEN in bench.read("../second/src/lib.rs")


def test_a_subset_is_verified_again_and_an_unverified_rewrite_carries_a_warning(bench, vscode):
    write_frost(bench)
    before = bench.read()
    with vscode.window() as window:
        window.command("reox: Idiomize Workspace")
        window.preview()
        window.command("reox: Cancel")
        expect(window.tab).to_have_count(0)
        window.idle()

        window.command("reox: Idiomize Workspace")
        preview = window.preview()
        preview.locator("section", has_text="had_frost").get_by_role("checkbox").uncheck()
        preview.get_by_role("button", name="Apply 1 of 2").click()
        window.notice("applied 1 verified rewrite, checked again")
        window.save()
        assert WIND_REWRITTEN in bench.read("src/wind.rs")
        assert bench.read() == before

        window.open()
        expect(window.hints).to_have_count(1)
        # The hints show when the settings have arrived.
        vscode.configure({"reox.minEvidence": "identical", "reox.hints": False}, "Machine")
        expect(window.hints).to_have_count(0)
        vscode.configure({"reox.hints": True}, "Machine")
        window.go_to(before, "for reading")
        window.act("Idiomize: search with")
        window.notice("Rewrite unverified")
        window.act("Preview the unverified rewrite")
        preview = window.preview()
        expect(preview.get_by_role("alert")).to_contain_text("Not verified")
        preview.get_by_role("button", name="Apply Anyway").click()
        expect(window.code).to_contain_text(FROST_REWRITTEN)
