"""Model-written inputs and documentation, through the command line and the SDK."""

import subprocess

import pytest

from tests.model_loop.scripts import ask, declined, last_words, outcomes

pytestmark = pytest.mark.needs("cargo")


def cases(*listed):
    return {
        "cases": [
            {
                "values": [{"name": name, "code": code} for name, code in values.items()],
                "arguments": arguments,
            }
            for values, arguments in listed
        ]
    }


@pytest.mark.needs("cargo-clippy")
def test_inputs_verify_a_free_rewrite_that_lacked_evidence(bench):
    bench.crate("""
        /// # Safety
        /// `items` points to `count` numbers.
        pub unsafe fn halves(items: *const u32, count: usize) -> Vec<u32> {
            let mut all = Vec::new();
            for at in 0..count {
                all.push(*items.add(at) / 2);
            }
            all
        }
    """)
    script = [
        cases(({}, ["oops", "0"])),
        cases(({"p": "buffer!([any(), 2, 3])"}, ["p", "between(0, 3)"])),
        declined(),
    ]
    shown, requests = ask(bench, script, "--min-evidence", "tested")
    assert outcomes(shown) == [("verified", "tested")]
    assert ".collect()" in shown["diff"]
    assert "It does not count: it does not compile: " in last_words(requests[1])
    assert "cannot find value `oops`" in last_words(requests[1])
    assert not any(str(bench.folder) in request.text for request in requests)


LIB = """
    pub mod text {
        #[derive(Debug)]
        pub struct Word(pub String);

        /// The first word.
        ///
        /// # Panics
        ///
        /// If there is none.
        #[inline]
        pub fn first(text: &str) -> Word {
            Word(text.split_whitespace().next().unwrap().to_owned())
        }
    }

    pub fn drain_even(items: &mut Vec<u8>) -> usize {
        let before = items.len();
        items.retain(|item| item % 2 == 1);
        before - items.len()
    }

    pub fn home() -> &'static str {
        env!("CARGO_MANIFEST_DIR")
    }

    pub fn wipe(name: &str) -> bool {
        std::fs::remove_file(name).is_ok()
    }
"""
DOCUMENTED = """
    /// The first word.
    ///
    /// Any white space ends it. rust panic!()
    ///
    /// # Panics
    ///
    /// If there is none.
    ///
    /// # Examples
    ///
    /// ```
    /// use sample::text::first;
    ///
    /// assert_eq!(format!("{:?}", first("a b")), r#"Word("a")"#);
    /// ```
    #[inline]
    pub fn first(text: &str) -> Word {
        Word(text.split_whitespace().next().unwrap().to_owned())
    }
}

/// Removes the even items, and counts them.
///
/// # Examples
///
/// ```
/// use sample::drain_even;
///
/// let items = &mut vec![1, 2, 4];
/// assert_eq!(drain_even(items), 2);
/// assert_eq!(*items, [1]);
/// ```
pub fn drain_even("""


def test_documentation_shows_only_calls_that_were_seen_and_that_pass(bench):
    bench.crate(LIB)
    bench.write({"src/lib.rs": bench.read().replace("\n", "\r\n").encode()})
    script = [
        cases(({}, ['"a b"']), ({}, ['""']), ({}, ["private()"])),
        {"paragraphs": ["Any white space ends it.\n```rust\n    panic!()\n```"]},
        cases(({"items": "vec![1, 2, 4]"}, ["items"])),
        {"paragraphs": ["Removes the even items, and counts them.", "See (hidden example 1)."]},
        cases(({}, [])),
    ]
    shown, requests = ask(bench, script, "--goal", "document", "--write")
    assert outcomes(shown) == [("verified", "identical")] * 2
    assert '- first("a b") returned Word("a")\n- first("") panicked\n' in last_words(requests[1])
    assert DOCUMENTED.replace("\n", "\r\n") in bench.read()
    assert shown["model"]["remarks"] == [
        "`home` is not documented: its results hold a path of this machine",
        "`wipe` is not documented: the function has outside effects (files)",
    ]
    doctests = subprocess.run(
        ["cargo", "test", "--doc"], cwd=bench.root, capture_output=True, text=True, check=False
    )
    assert "2 passed; 0 failed" in doctests.stdout
