import pytest

from tests.batch.crates import cast, modules


def nested(depth):
    return f"pub fn deep(x: u32) -> u32 {{\n{'{' * (depth - 1)}x as u32{'}' * (depth - 1)}\n}}\n"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        pytest.param(nested(256), "", id="deep"),
        pytest.param(nested(257), "nested more than 256 brackets deep", id="too deep"),
        pytest.param(
            f'const TEXT: &str = "{"(" * 300}"; // {"[" * 300}\n{cast("one")}', "", id="brackets in text"
        ),
        pytest.param(cast("one") + "// filler\n" * 800_000, "larger than 8 MB", id="too large"),
    ],
)
def test_a_file_past_a_limit_is_skipped_and_the_others_are_not(bench, text, why):
    modules(bench, {"odd": text, "plain": cast("two")})
    reply = bench.reox("scan", "--format=json")
    assert [each["file"] for each in reply.json["findings"]] == ["src/odd.rs"] * (not why) + ["src/plain.rs"]
    assert (f"src/odd.rs is {why}, so it was skipped" in reply.err) == bool(why)
