"""Takes the pictures in docs/images, from real runs on the example: `make screenshots`."""

from playwright.sync_api import expect

from tests.editors.vscode_host import NEEDS
from tests.workbench import REPOSITORY

pytestmark = NEEDS

IMAGES = REPOSITORY / "docs/images"
PLAIN = {
    "workbench.activityBar.location": "hidden",
    "workbench.layoutControl.enabled": False,
    "window.commandCenter": False,
    "window.title": "${rootName}",
    "breadcrumbs.enabled": False,
    "editor.occurrencesHighlight": "off",
    "editor.hover.above": False,
    "diffEditor.renderSideBySide": False,
    "diffEditor.renderOverviewRuler": False,
}


def test_take_screenshots(bench, vscode):
    bench.root = bench.folder / "weather"
    bench.example()
    vscode.configure(PLAIN)
    with vscode.window(size=(1100, 620)) as window:
        window.open()
        window.go_to(bench.read(), "before < after")
        window.command("reox: Idiomize Function")
        window.notice("nothing changed")
        window.command("Notifications: Clear All Notifications")
        window.command("View: Toggle Primary Side Bar Visibility")
        window.go_to(bench.read(), "before < after")
        window.hover("rejected rewrite")
        window.page.screenshot(path=IMAGES / "rejected.png")

        window.keys.press("Escape")
        window.command("View: Toggle Primary Side Bar Visibility")
        window.command("Explorer: Focus on reox Runs View")
        window.go_to(bench.read(), "for gust")
        window.act("Idiomize: search with")
        window.notice("applied 1").hover()
        window.run_row("1 verified").click()
        window.run_row("search with").click()
        window.run_row("verified: ").click()
        expect(window.new_side).to_contain_text("gusts.iter().any")
        expect(window.editor.locator(".line-insert").first).to_be_visible()
        window.notice("applied 1").hover()
        window.page.screenshot(path=IMAGES / "verified.png")
