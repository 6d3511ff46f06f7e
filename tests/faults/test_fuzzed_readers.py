import json
import re
from pathlib import Path

import pytest

from benchmarks.fuzz import READERS, fuzz
from reox_lsp._workspace.messages import read_output


@pytest.mark.needs("cargo")
@pytest.mark.parametrize("reader", READERS)
def test_damaged_output_is_no_crash_and_no_pass(tmp_path, reader):
    assert fuzz(reader, tmp_path.resolve(), lambda number: number < 500) == 500


@pytest.mark.parametrize("field", ["code", "rendered", "byte_start", "line_start"])
def test_a_message_with_a_value_of_the_wrong_type_is_passed_over(field):
    place = {"is_primary": True, "file_name": "a.rs", "byte_start": 1, "byte_end": 2, "line_start": 1}
    record = {"level": "warning", "message": "m", "code": {"code": "c"}, "rendered": "r", "children": []}
    text = json.dumps(record | {"spans": [place]})
    assert len(read_output(text, Path).messages) == 1
    assert not read_output(re.sub(rf'("{field}": )(1|"\w")', r"\1[0]", text), Path).messages
