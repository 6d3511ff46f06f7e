import pytest

from benchmarks.fuzz import READERS, fuzz


@pytest.mark.needs("cargo")
@pytest.mark.parametrize("reader", READERS)
def test_damaged_output_is_no_crash_and_no_pass(tmp_path, reader):
    assert fuzz(reader, tmp_path.resolve(), lambda number: number < 500) == 500
