import pytest

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")
ANY_THAT_BUILDS = ("--write", "--min-evidence", "builds")


def test_advice_in_several_parts_is_one_rewrite_in_the_file_s_own_form(bench):
    lib = "\ufeff// é🦀\npub fn double(x: u8) -> u8 {\n\tlet y = x * 2;\n\ty\n}\n\npub fn nothing() {\n\t;\n}"
    bench.crate(lib.replace("\n", "\r\n").encode())
    rewrites = bench.fix(*ANY_THAT_BUILDS)
    assert [(each["rule"], each["line"], each["verdict"]) for each in rewrites] == [
        ("clippy::let_and_return", 4, "verified"),
        ("redundant_semicolons", 8, "verified"),
    ]
    expected = "\ufeff// é🦀\npub fn double(x: u8) -> u8 {\n\tx * 2\n}\n\npub fn nothing() {\n}"
    assert bench.read() == expected.replace("\n", "\r\n")


def test_advice_that_may_be_incorrect_is_tried_and_tests_are_left_alone(bench):
    lib = """
        pub fn first(words: &[String]) -> Option<&String> {
            let mut found = None;
            found = words.iter().next();
            found
        }

        pub fn is_unset(value: Option<u8>) -> bool {
            match value {
                Some(1) | Some(2) => false,
                _ => true,
            }
        }

        #[test]
        fn untidy() {
            return assert!(is_unset(None));
        }
    """
    bench.crate(lib, {"tests/it.rs": "#[test]\nfn it() {\n    return;\n}\n"})
    rules = [each["rule"] for each in bench.fix(*ANY_THAT_BUILDS)]
    assert "clippy::match_like_matches_macro" in rules
    assert "clippy::needless_return" not in rules
    assert "!matches!(value, Some(1) | Some(2))" in bench.read()
