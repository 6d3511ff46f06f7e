"""Comments, which may move but not go."""

import pytest

from tests.gates.integrity.judging import check

TEXT = """
// ----------
/// Gives the first byte, as read_byte does. See https://example.org/a
fn first(v: &[u8]) -> u8 {
    // The caller has checked that there is
    // at least one byte.
    let n = 0; /* never < 0 */
    // SAFETY: `n` is in bounds,
    // as said above.
    let a = unsafe { *v.get_unchecked(n) };
    let b = unsafe { *v.as_ptr() };
    a // twice
    + b // twice
}
/// Reads a byte.
///
/// # Safety
/// `p` must be valid.
unsafe fn peek(p: *const u8) -> u8 { *p }
"""
NOTE = "// SAFETY: `n` is in bounds,\n    // as said above.\n"
SECTION = "///\n/// # Safety\n/// `p` must be valid.\n"
SAFE_PEEK = ("unsafe fn peek(p: *const u8)", "fn peek(p: &u8)")

CASES = [
    (("    // at least one byte.\n", ""), "it drops a comment: `// at least one byte.`"),
    ((" /* never < 0 */", ""), "never < 0"),
    (("never < 0", "never > 0"), "never < 0"),
    (("a // twice", "a"), "`// twice`"),
    (("/// Reads a byte.\n", ""), "Reads a byte."),
    (("// at least one byte.", 'let _ = "// at least one byte.";'), "at least one byte"),
    ((NOTE, ""), "SAFETY"),
    ([(NOTE, ""), ("unsafe { *v.as_ptr() }", "v[0]")], "SAFETY"),
    ((SECTION, ""), "# Safety"),
    ([(f"/// Reads a byte.\n{SECTION}", ""), SAFE_PEEK], "Reads a byte."),
    ([(NOTE, ""), ("unsafe { *v.get_unchecked(n) }", "v[n]")], None),
    ([(SECTION, ""), SAFE_PEEK], None),
    (("there is\n    // at least one", "there is at least\n    // one"), None),
    (("/* never < 0 */", "// never < 0"), None),
    (("as read_byte does", "as `read_byte` does"), None),
    (("https://example.org/a", "<https://example.org/a>"), None),
    (("// ----------\n", ""), None),
    (("/// Reads a byte.", "/// Reads a byte. It is quick."), None),
    ([(" /* never < 0 */", ""), ("src/other.rs", "", "/* never < 0 */")], None),
]


@pytest.mark.parametrize(("change", "reason"), CASES)
def test_comments(tmp_path, change, reason):
    check(tmp_path, TEXT, change, reason)


def test_other_line_ends_are_no_change(tmp_path):
    check(tmp_path, TEXT, (TEXT, TEXT.replace("\n", "\r\n")), None)
