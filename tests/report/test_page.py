"""`reox report`, seen in Chromium."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.verdicts import Evidence
from reox_lsp._engine.events import Notice
from reox_lsp._engine.journal import journaled
from tests.editors.vscode_host import CHROMIUM_FLAGS
from tests.editors.vscode_window import PATIENCE_SECONDS
from tests.model_loop.scripts import DIFFERS, DIGITS
from tests.report.runs import rejected, verified

pytestmark = pytest.mark.needs("chromium")

MARKUP = "</pre></script></style>--><img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>'&amp;{{ 7*7 }}"


@pytest.fixture
def open_report(bench):
    """Opens the report of the last run. No page may log an error, or ask for anything but itself."""
    complaints = []
    file = bench.folder / "report.html"
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)

    def opened(anchor="", **options):
        reply = bench.reox("report", "-o", file)
        assert reply.code == 0, reply.err
        page = browser.new_page(offline=True, **options)
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda sent: sent.url.startswith(file.as_uri()) or complaints.append(sent.url))
        page.goto(file.as_uri() + anchor)
        return page

    opened.complaints = complaints
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        yield opened
        browser.close()
    assert not complaints


def listed(page):
    return page.locator(".rewrite:not([hidden])")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.needs("cargo", "cargo-clippy")
def test_a_fix_with_its_measures_rewrites_and_logs(bench, open_report):
    bench.example()
    shown = bench.reox("fix", "--format", "json").json
    page = open_report()
    expect(listed(page)).to_have_count(len(shown["rewrites"]))
    nesting = page.get_by_role("figure").filter(has_text="Nesting")
    before, after = shown["measures"]["nesting"].values()
    expect(nesting.locator("b")).to_have_text([str(before), str(after)])
    widths = [bar.bounding_box()["width"] for bar in nesting.locator("rect").all()]
    assert widths[1] / widths[0] == pytest.approx(after / before, abs=0.01)
    expect(page.locator("#files")).to_contain_text(f"reox apply {shown['run']}")

    page.locator("[name=verdict]").select_option("rejected")
    listed(page).locator("summary").click()
    expect(listed(page).locator("ins")).to_have_text("    before != after")
    expect(listed(page).locator("ins mark")).to_have_text("!=")
    page.get_by_role("link", name="log", exact=True).click()
    expect(page.locator("#logs [open] pre")).to_contain_text("a_failed_sensor_has_not_moved")


@pytest.mark.needs("cargo")
def test_a_verify_run_opens_on_its_counterexample(bench, open_report):
    body = "text.iter().take_while(|byte| byte.is_ascii_digit()).count()"
    tests = DIGITS[DIGITS.index("    #[cfg(test)]") :]
    bench.crate(f"    pub fn leading_digits(text: &[u8]) -> usize {{\n        {body}\n    }}\n{tests}")
    verdict = bench.verify((body, DIFFERS), flags=())
    page = open_report()
    expect(page.get_by_role("heading", name="Counterexample")).to_be_visible()
    assert page.locator(".rewrite pre").text_content() == verdict["detail"]
    expect(page.locator("#measures, #filters")).to_have_count(0)


def test_hostile_text_stays_text(bench, open_report):
    file = "src/\"'><img src=x onerror=alert(1)>  &lt;.rs"
    source = f'let s = "{MARKUP}";'
    root = bench.folder / "<i>root"
    with suppress(ReoxError), journaled("fix", [root], bench.folder) as journal:
        journal.hear(Notice(MARKUP))
        words = dict.fromkeys(("rule", "reason", "detail"), MARKUP) | {"message": f"`{MARKUP}`"}
        old = "-- a/no header\n// \u202eadmin\x00\r\n"
        journal.hear(rejected(root, file=file, old=old, new=f"{source}\n", log=f"\x1b[31m{MARKUP}", **words))
        journal.hear(verified(root, path=root / "not-utf8-\udcff.rs", new="x" * 3000))
        raise ReoxError(MARKUP + "!", MARKUP)
    page = open_report(viewport={"width": 320, "height": 640})
    page.get_by_role("button", name="Open all").click()
    assert page.title() == "<i>root: reox report"
    assert [page.locator(tag).count() for tag in ("img", "i", "script", "style")] == [0, 0, 1, 1]
    assert page.locator("pre").all_text_contents() == [MARKUP] * 3
    assert fits(page)
    expect(page.locator("#list")).to_contain_text("not-utf8-\\u{dcff}.rs")
    page.locator("[name=file]").select_option(file)
    page.locator("[name=rule]").select_option(MARKUP)
    assert listed(page).locator("ins").all_text_contents() == [source]
    assert listed(page).locator("del").all_text_contents() == ["-- a/no header", "// \\u{202e}admin\\u{0}"]

    # Were markup ever to get through, the policy would stop it.
    report = bench.folder / "report.html"
    report.write_text(report.read_text().replace("<main>", "<main><script>document.title='ran'</script>"))
    page.reload()
    assert page.title() == "<i>root: reox report"
    assert "Content Security Policy" in open_report.complaints.pop()


def test_five_thousand_rewrites_by_filters_and_keyboard(bench, open_report):
    with journaled("fix", [bench.root], bench.folder) as journal:
        for number in range(1, 5001):
            fields = {"file": f"src/m{number % 10}.rs", "line": number, "new": f"Value_{number}_\n"}
            evidence = Evidence.IDENTICAL if number % 2 else Evidence.COMPARED
            journal.hear(
                verified(bench.root, rule=f"rule-{number % 25}", evidence=evidence, **fields)
                if number % 500
                else rejected(bench.root, **fields)
            )
    page = open_report("#attempt-4990")
    expect(page.locator("#attempt-4990 ins")).to_be_in_viewport()
    count = page.locator("#count")
    for name, value, left in [
        ("evidence", "identical", "2,500"),
        ("file", "src/m1.rs", "500"),
        ("rule", "rule-1", "100"),
    ]:
        page.locator(f"[name={name}]").select_option(value)
        expect(count).to_have_text(f"{left} of 5,000 rewrites")
    page.locator("[name=verdict]").select_option("rejected")
    expect(listed(page)).to_have_count(0)
    page.locator("#clear").click()
    expect(listed(page)).to_have_count(100)
    page.locator("#more").click()
    expect(listed(page)).to_have_count(200)
    expect(listed(page).nth(100).locator("summary")).to_be_focused()

    page.keyboard.type("/m9.RS value_499")
    expect(count).to_have_text("2 of 5,000 rewrites")
    for key in ("Enter", "j", "j", "k", "j", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".rewrite[open] ins")).to_have_text("Value_4999_")


def test_an_older_run_in_the_dark_and_without_scripts(bench, open_report):
    shutil.copytree(Path(__file__).parents[1] / "engine/format-1", bench.home / "state/runs/old")
    records = bench.home / "state/runs/old/run.jsonl"
    records.write_text(records.read_text().replace("/crate", str(bench.root)))
    colours = set()
    for scheme in ("light", "dark"):
        page = open_report(color_scheme=scheme)
        colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(colours) == 2
    page = open_report(java_script_enabled=False)
    expect(page.locator("#measures")).to_contain_text("recorded no measures")
    expect(page.locator("#filters")).to_be_hidden()
    page.locator(".rewrite summary").last.click()
    expect(page.locator(".rewrite[open] del")).to_have_text("    return 1;")


def test_an_interrupted_editor_run_keeps_overtaken_attempts_apart(bench, open_report):
    with suppress(KeyboardInterrupt), journaled("idiomize", [bench.root, bench.folder / "other"]) as journal:
        journal.hear(rejected(bench.root))
        journal.hear(verified(bench.root))
        journal.append("result", root=str(bench.root), files=[], attempts=[2])
        journal.hear(verified(bench.folder / "other"))
        raise KeyboardInterrupt
    page = open_report()
    expect(page.locator("main > .notice")).to_contain_text("The run was interrupted")
    expect(listed(page).locator(".what > code")).to_have_text(["other/src/lib.rs:1", "sample/src/lib.rs:1"])
    page.get_by_label("With 1 attempt that later ones overtook").check()
    expect(listed(page).first).to_contain_text("rejected")
