"""Crates and replies that the tests of the model's loop share."""

from tests.model_server import ModelServer

# The tests never try a text that starts with a sign.
DIGITS = """
    /// How many digits the text starts with.
    pub fn leading_digits(text: &[u8]) -> usize {
        let mut count = 0;
        while count < text.len() && unsafe { *text.get_unchecked(count) }.is_ascii_digit() {
            count += 1;
        }
        count
    }

    #[cfg(test)]
    mod tests {
        #[test]
        fn counts_digits() {
            assert_eq!(super::leading_digits(b"31415926 secret"), 8);
        }
    }
"""
RIGHT = "text.iter().take_while(|byte| byte.is_ascii_digit()).count()"
DIFFERS = "text.iter().filter(|byte| byte.is_ascii_digit()).count()"
BROKEN = "text.iter().take_while(|byte| byte.is_a_numeral_at_all()).tally()"


def patch(*replacements, goal="Use an iterator."):
    return {"goal": goal, "replacements": list(replacements)}


def digits_as(body, **options):
    new = f"pub fn leading_digits(text: &[u8]) -> usize {{\n    {body}\n}}"
    return patch({"file": "src/lib.rs", "item": "leading_digits", "new": new}, **options)


def declined(why="It is fine as it is."):
    return patch(goal=why)


def set_up(bench, settings="", top=""):
    """`settings` are the lines of `[loop]` in the user's own file, and `top` those before any table."""
    file = bench.config / "reox/reox.toml"
    file.write_text(f"{top}\n[loop]\n{settings}\n[sandbox]\n{'enabled = false' * bench.plain}\n")


def ask(bench, script, *flags, settings="", code=0, env=None):
    """Runs `reox fix` against a server with that script. Gives its JSON, and the requests."""
    set_up(bench, settings)
    with ModelServer(script) as server:
        reply = bench.reox(
            "fix", "--format", "json", "--model", "scripted", "--base-url", server.url, *flags, env=env
        )
    assert reply.code == code, reply.err
    return reply.json, server.requests


def last_words(request):
    return request.body["messages"][-1]["content"]


def outcomes(shown):
    ordered = sorted(shown["rewrites"], key=lambda each: each["attempt"])
    return [(each["verdict"], each["gate"] or each["evidence"]) for each in ordered]
