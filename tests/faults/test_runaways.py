"""A rewrite that never ends is stopped, and judged."""

import pytest

pytestmark = pytest.mark.needs("cargo")
# It reads a file, so only the test runs it.
CODE = """
pub fn size(path: &str) -> usize {
    let mut all = std::fs::read(path).unwrap_or_default();
    while all.len() < 3 {
        all.push(1);
    }
    all.len()
}

#[test]
fn is_padded() {
    assert_eq!(size("missing"), 3);
}
"""
FLOOD = "let _ = std::io::Write::write_all(&mut std::io::stdout(), &[b'x'; 4096]);"
STUCK = "all.push(1);", "all.reverse();"
GROWING = "< 3 {\n        all.push(1);", "!= 3 {\n        all.extend([1; 4096]);"


@pytest.mark.parametrize(
    ("more", "change", "seconds", "reason"),
    [
        pytest.param("", STUCK, 3, "did not end within 3 s", id="loops"),
        pytest.param("", GROWING, 120, "more than 600 MB of memory", id="allocates"),
        pytest.param(FLOOD, STUCK, 120, "printed more than 2 MB", id="floods"),
    ],
)
def test_it_is_rejected(bench, more, change, seconds, reason):
    bench.set_user_settings("memory-mb = 600\noutput-mb = 2")
    bench.crate(CODE.replace("push(1);", f"push(1);{more}"), {"reox.toml": f"[test]\ntimeout = {seconds}\n"})
    verdict = bench.verify(change)
    assert (verdict["verdict"], verdict["gate"], reason in verdict["reason"]) == ("rejected", "test", True)
