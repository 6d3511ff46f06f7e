"""The journal has to open in every later release, so format 1 is kept here as it was written."""

import json
import shutil
from pathlib import Path

import pytest

RUN = "20261225-094500-0001"
OLD = "pub fn one() -> u8 {\n    return 1;\n}\n"


@pytest.fixture
def records(bench):
    folder = bench.home / "state/runs" / RUN
    shutil.copytree(Path(__file__).with_name("format-1"), folder)
    file = folder / "run.jsonl"
    file.write_text(file.read_text().replace("/crate", json.dumps(str(bench.root))[1:-1]))
    bench.crate(OLD)
    return file


def test_format_1_opens_whole(bench, records):
    run = bench.reox("log", "last", "--format", "json").json
    assert [run[key] for key in ("run", "outcome", "verified", "rejected", "notices")] == [
        RUN,
        "done",
        1,
        1,
        ["a note"],
    ]
    assert "build: error[E0308]: mismatched types" in bench.reox("log", RUN).out
    assert "logs/1.log" in bench.reox("log", "0001", "2").out
    assert bench.reox("apply", RUN).code == 0
    assert bench.read() == "pub fn one() -> u8 {\n    1\n}\n"
    assert bench.reox("undo").code == 0
    assert bench.read() == OLD


def test_a_line_that_a_crash_cut_short_costs_that_line_alone(bench, records):
    records.write_text(records.read_text()[:-20])
    assert bench.reox("apply").code == 0
    [run] = bench.reox("log", "--format", "json").json["runs"]
    assert (run["outcome"], run["written"], run["verified"]) == ("unfinished", True, 1)


def test_a_damaged_text_is_never_written(bench, records):
    for text in records.parent.glob("texts/*"):
        text.write_text(text.read_text().replace("    1", "    2"))
    assert "damaged" in bench.reox("apply").err
    assert bench.read() == OLD


def test_a_later_format_is_refused(bench, records):
    records.write_text(records.read_text().replace('"format": 1', '"format": 2'))
    assert "newer reox" in bench.reox("log", RUN).err
