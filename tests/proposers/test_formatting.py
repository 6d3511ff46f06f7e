import pytest

pytestmark = pytest.mark.needs("cargo", "cargo-clippy", "rustfmt")

BY_HAND = "pub const TABLE:[u8;4] = [ 1,2,\n                           3,4 ];   \n\n"
LOOP = """\
pub fn scaled(values: &[u32], factor: u32) -> Vec<u32> {
    let mut out = Vec::new();
    for value in values {
        out.push(value * factor);
    }
    out
}
"""


def rewritten(bench, lib, settings=None):
    bench.crate(lib.encode(), {"rustfmt.toml": settings} if settings else None)
    assert [each["verdict"] for each in bench.fix("--write", "--min-evidence", "builds")] == ["verified"]
    return bench.read()


def test_changed_lines_follow_the_project_s_rustfmt_settings_and_no_other_line_moves(bench):
    lib = (BY_HAND + LOOP.replace("    ", "\t")).replace("\n", "\r\n")
    body = "\tvalues\n\t\t.iter()\n\t\t.map(|value| value * factor)\n\t\t.collect()\n}\n"
    expected = BY_HAND + LOOP.partition("\n")[0] + "\n" + body
    assert rewritten(bench, lib, "hard_tabs = true\nchain_width = 30\n") == expected.replace("\n", "\r\n")


def test_code_that_does_not_follow_rustfmt_keeps_its_own_indentation(bench):
    body = "  values.iter().map(|value| value * factor).collect()\n}\n"
    assert rewritten(bench, LOOP.replace("    ", "  ")) == LOOP.partition("\n")[0] + "\n" + body


def test_a_project_that_turns_rustfmt_off_is_not_formatted(bench):
    settings = "disable_all_formatting = true\nchain_width = 30\n"
    assert "    values.iter().map(|value| value * factor).collect()\n" in rewritten(bench, LOOP, settings)
