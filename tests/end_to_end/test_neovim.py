import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.workbench import REPOSITORY, SCRIPTS, contents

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
    on_disk, report_file = contents(bench.root), bench.folder / "report.json"
    script = Path(__file__).with_name("neovim.lua")
    homes = {
        name: str(bench.folder / "nvim") for name in ("XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")
    }
    done = subprocess.run(
        ["nvim", "--headless", "--clean", "-n", "-l", script, SCRIPTS / "reox-lsp", report_file],
        cwd=bench.root,
        env={**os.environ, **homes, "PYTHONPATH": str(REPOSITORY)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    report = json.loads(report_file.read_text())

    assert ".map(|celsius| celsius * 1.8 + 32.0)" in report["untouched"]["text"]

    verified = report["verified"]
    assert "applied 1 verified rewrite. Evidence: " in verified["message"]
    assert "-> bool {\n    readings.iter().any(|reading| *reading < -0.25)\n}\n" in verified["text"]
    assert verified["text"].split("\n")[1] == "// Unsaved: é🦀"

    assert report["rejected"]["text"] == verified["text"]
    [warning] = report["warnings"]
    assert (warning["source"], warning["line"].strip()) == ("reox", "before < after || before > after")
    assert "rejected by the test gate" in warning["message"]
    assert "a_failed_sensor_has_not_moved" in warning["message"]

    assert "gusts.iter().map(|gust| gust * 2).collect()" in report["closed_file"]["text"]
    assert contents(bench.root) == on_disk
