"""The server in a Neovim that has no plugin."""

import pytest

from tests.editors.neovim import HINT, neovim
from tests.workbench import contents

WIND = """
    pub fn doubled(gusts: &[u32]) -> Vec<u32> {
        let mut out = Vec::new();
        for gust in gusts {
            out.push(gust * 2);
        }
        out
    }

    #[test]
    fn doubles() {
        assert_eq!(doubled(&[2]), [4]);
    }
"""


@pytest.mark.needs("nvim", "cargo", "cargo-clippy")
def test_in_neovim_a_verified_rewrite_lands_in_the_buffer_and_a_wrong_one_in_a_diagnostic(bench):
    bench.example()
    bench.write({"src/wind.rs": WIND, "src/lib.rs": bench.read() + "\npub mod wind;\n"})
    on_disk = contents(bench.root)
    with neovim(bench, "", plugin=False) as editor:
        editor.open()
        editor.until(lambda: editor.diagnostics(HINT))
        editor.click("Idiomize: ", "for celsius in")
        assert "applied 1 verified rewrite" in editor.ending()
        assert ".map(|celsius| celsius * 1.8 + 32.0)" in editor.text()

        editor.run(r"%s/\*reading < 0.0/*reading < -0.25/")
        editor.press("2Gi// Unsaved: é🦀<Esc>")
        editor.click("Idiomize: ", "for reading in")
        assert "applied 1 verified rewrite. Evidence: " in editor.ending()
        verified = editor.text()
        assert "-> bool {\n    readings.iter().any(|reading| *reading < -0.25)\n}\n" in verified
        assert verified.split("\n")[1] == "// Unsaved: é🦀"

        editor.click("Idiomize function", "before < after")
        [warning] = editor.until(editor.diagnostics)
        assert "nothing changed" in editor.ending()
        assert editor.text() == verified
        assert (warning["source"], warning["line"].strip()) == ("reox", "before < after || before > after")
        assert "rejected by the test gate" in warning["message"]
        assert "a_failed_sensor_has_not_moved" in warning["message"]

        editor.lua(
            'vim.lsp.get_clients()[1]:exec_cmd({ command = "reox.idiomize", arguments = { { uri = ... } } })',
            (bench.root / "src/wind.rs").as_uri(),
        )
        assert "applied 1" in editor.ending()
        assert "gusts.iter().map(|gust| gust * 2).collect()" in editor.text("src/wind.rs")
    assert contents(bench.root) == on_disk
