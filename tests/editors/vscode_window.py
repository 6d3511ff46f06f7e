"""What a person does and sees in a VS Code window."""

import itertools
import time

from playwright.sync_api import Page, expect

PATIENCE_SECONDS = 60
_RETRY_MS = 3000
# VS Code shows three toasts in 800 ms, and drops the rest.
_TOAST_QUOTA_MS = 850


class Window:
    def __init__(self, page: Page):
        self.page, self.keys = page, page.keyboard
        self.status = page.locator('[id="reox.reox.status"]')
        self.editor = page.locator(".editor-group-container.active .editor-instance")
        self.code = self.editor.locator(".view-lines")
        self.old_side = self.editor.locator(".editor.original .lines-content > .view-lines").first
        self.new_side = self.editor.locator(".editor.modified .lines-content > .view-lines").first
        self.hints = self.editor.locator(".squiggly-hint")
        self.warnings = self.editor.locator(".squiggly-warning")
        bulbs = self.editor.locator(".lightBulbWidget, .glyph-margin-widgets [class*=lightbulb]")
        self.bulb = bulbs.locator("visible=true").first
        self.tab = page.locator(".editor-group-container.active .tab.active")
        self.picker = page.locator(".quick-input-widget")
        self.runs = page.get_by_role("tree", name="reox Runs")

    def until(self, condition):
        """For what the page does not show. It polls."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            self.page.wait_for_timeout(100)
        return result

    def retrying(self, gesture, outcome):
        """For menus and hovers, which close by themselves when diagnostics arrive."""

        def has_worked():
            try:
                gesture()
                expect(outcome).to_be_visible(timeout=_RETRY_MS)
            except AssertionError:
                self.keys.press("Escape")
                return False
            return True

        self.until(has_worked)

    def idle(self):
        expect(self.status).to_have_attribute("aria-label", "reox, reox is ready")

    def busy(self, doing):
        expect(self.status).to_contain_text(doing)

    def pick(self, label):
        row = self.picker.locator(".monaco-list-row").filter(has=self.page.get_by_text(label, exact=True))
        row.first.click()

    def _ask(self, shortcut, text):
        # The extension's item shows that the workbench takes keys.
        expect(self.status).to_be_visible()
        self.retrying(lambda: self.keys.press(shortcut), self.picker.locator("input[type=text]"))
        self.picker.locator("input[type=text]").fill(text)

    def command(self, title):
        self._ask("F1", f">{title}")
        self.pick(title)

    def answer(self, title, text):
        expect(self.picker).to_contain_text(title)
        self.picker.locator(".quick-input-box input").fill(text)
        self.keys.press("Enter")

    def open(self, name="lib.rs"):
        self._ask("F1", name)
        self.pick(name)
        expect(self.tab).to_contain_text(name)
        expect(self.code).to_be_visible()

    def go_to(self, text, part):
        """Puts the cursor just inside `part` of the open file, which holds `text`."""
        before = text[: text.index(part)].split("\n")
        line, column = len(before), len(before[-1]) + 2
        self._ask("F1", f":{line}:{column}")
        expect(self.picker).to_contain_text(f"line {line}")
        self.keys.press("Enter")
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(f"Ln {line},")

    def actions(self, wanted):
        """Opens the lightbulb's menu, and gives its rows once `wanted` is among them."""
        rows = self.page.locator(".action-widget .monaco-list-row")

        nudges = itertools.cycle(["ArrowRight", "ArrowLeft"])

        def click_the_bulb():
            try:
                expect(self.bulb).to_be_visible(timeout=_RETRY_MS)
            except AssertionError:
                # VS Code drops the bulb with the focus, and asks again when the cursor moves.
                self.keys.press(next(nudges))
                raise
            self.bulb.click()

        self.retrying(click_the_bulb, rows.filter(has_text=wanted).first)
        return rows

    def act(self, title, meanwhile=lambda: None):
        row = self.actions(title).filter(has_text=title).first
        meanwhile()
        # By keys, since the menu ignores a mouse that comes as fast as Playwright's.
        while "focused" not in row.get_attribute("class"):
            self.keys.press("ArrowDown")
        self.keys.press("Enter")

    def hover(self, wanted):
        hover = self.editor.locator(".monaco-hover").filter(has_text=wanted)
        self.retrying(lambda: self.command("Show or Focus Hover"), hover)
        return hover

    def notice(self, text):
        toast = self.page.locator(".notification-toast").filter(has_text=text).first
        expect(toast).to_be_visible()
        self.page.wait_for_timeout(_TOAST_QUOTA_MS)
        return toast

    def webview(self):
        return (
            self.page.locator("iframe.webview:visible").content_frame.locator("#active-frame").content_frame
        )

    def preview(self):
        expect(self.tab).to_contain_text("reox: Preview")
        page = self.webview()
        expect(page.get_by_role("button", name="Discard")).to_be_visible()
        return page

    def run_row(self, text):
        return self.runs.get_by_role("treeitem").filter(has_text=text).first

    def save(self):
        expect(self.page.locator(".tab.dirty").first).to_be_visible()
        self.command("File: Save All")
        expect(self.page.locator(".tab.dirty")).to_have_count(0)
