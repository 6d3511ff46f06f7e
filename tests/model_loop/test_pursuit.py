"""A model's tries at one goal, and its plans, through the SDK and with no cargo."""

import json
from contextlib import asynccontextmanager

import pytest

from reox_lsp._domain.verdicts import Evidence
from reox_lsp._proposers.model.briefing import Briefing
from reox_lsp._proposers.model.goals import candidates
from reox_lsp._proposers.model.planner import plan
from reox_lsp._proposers.model.pursuit import Declined, Proposal, Pursuit, Unusable
from reox_lsp._proposers.model.tally import Tally
from reox_lsp._workspace.settings import LoopSettings
from tests.connection.asking import KEY, run
from tests.model_loop.scripts import DIFFERS, DIGITS, RIGHT, declined, digits_as, last_words, patch
from tests.model_server import ModelServer, overflow, refusal, text, tool_calls, truncated
from tests.proposers.model.viewing import everywhere, view

MISSING = patch({"file": "src/lib.rs", "old": "let mut total = 0;", "new": ""})


def briefing(**loop):
    return Briefing(LoopSettings(**loop), "rustc 1.90.0 (abc)", None, Evidence.TESTED)


@asynccontextmanager
async def pursuing(bench, script, files=None, **loop):
    seen = view(bench, DIGITS, files)
    with ModelServer(script) as server:
        async with run(bench, server.url) as model:
            pursuit = Pursuit(candidates(seen, everywhere(seen), {})[0], model, briefing(**loop), Tally())
            yield pursuit, seen.snapshot, server.requests


def code_of(proposal):
    assert isinstance(proposal, Proposal), proposal
    return proposal.draft.texts[proposal.draft.root / "src/lib.rs"].decode()


@pytest.mark.parametrize(("padding", "is_whole"), [(0, True), (40_000, False)])
async def test_a_whole_file_is_shown_where_it_fits_and_never_its_tests(bench, padding, is_whole):
    files = {
        "src/lib.rs": f'{DIGITS}    pub mod user;\n    pub const UNRELATED: &str = "{"x" * padding}";\n',
        "src/user.rs": 'pub fn user() -> usize { crate::leading_digits(b"1") }',
    }
    async with pursuing(bench, [declined()], files, context="file") as (pursuit, snapshot, requests):
        await pursuit.propose(snapshot)
    assert ("UNRELATED" in requests[0].text) == is_whole
    assert "pub fn user()" in requests[0].text
    assert "31415926" not in requests[0].text


async def test_the_tools_show_the_sources_and_nothing_else(bench):
    files = {
        ".env": f"OPENAI_API_KEY={KEY}\nPASSWORD=hunter2",
        "tests/it.rs": "// hunter2",
        "../out.rs": "// hunter2",
    }
    barred = [".env", "tests/it.rs", "../out.rs", str(bench.folder / "out.rs"), "Cargo.toml"]
    script = [
        tool_calls(
            ("list_files", {}),
            ("search", {"text": "hunter|31415|count +="}),
            ("read_file", {"path": "lib.rs"}),
        ),
        tool_calls(*(("read_file", {"path": path}) for path in barred), ("read_file", "{broken")),
        tool_calls(("submit", digits_as(RIGHT))),
    ]
    async with pursuing(bench, script, files) as (pursuit, base, requests):
        assert RIGHT in code_of(await pursuit.propose(base))
    listed, found, read, *refused, broken = [
        m["content"] for m in requests[2].body["messages"] if m["role"] == "tool"
    ]
    assert listed == "src/lib.rs (10 lines)"
    assert found == "src/lib.rs:5 (in leading_digits): count += 1;"
    assert "/* hidden tests 1 */" in read
    assert set(refused) == {"That is none of the source files. list_files names them."}
    assert broken.startswith("The arguments are wrong")
    assert not any(word in requests[2].text for word in ("hunter2", "31415926", "counts_digits"))
    assert "Built with rustc 1.90.0.\n- Edition 2021." in requests[0].text


async def test_the_turns_are_capped(bench):
    async with pursuing(bench, lambda _: tool_calls(("list_files", {}))) as (pursuit, base, requests):
        assert await pursuit.propose(base) == Unusable(
            "the reply is unusable: it submitted nothing in 24 turns"
        )
    assert len(requests) == 24
    assert [tool["function"]["name"] for tool in requests[-1].body["tools"]] == ["submit"]


async def test_one_prompt_is_enough_for_a_server_that_ignores_tools_and_schemas(bench):
    chatty = f"Sure! Here it is:\n```json\n{json.dumps(digits_as(RIGHT)['replacements'])}\n```\nEnjoy."
    async with pursuing(bench, [chatty], tools=False) as (pursuit, base, requests):
        assert RIGHT in code_of(await pursuit.propose(base))
    assert "tools" not in requests[0].body
    assert "get_unchecked(count)" in requests[0].text


async def test_a_patch_that_does_not_apply_is_asked_for_five_times_more(bench):
    ambiguous = patch({"old": "count", "new": "n"})
    script = [ambiguous, *[MISSING] * 4, digits_as(RIGHT), *[MISSING] * 6]
    async with pursuing(bench, script) as (pursuit, base, requests):
        assert RIGHT in code_of(await pursuit.propose(base))
        pursuit.start_over()
        assert "the patch does not apply" in (await pursuit.propose(base)).reason
    assert len(requests) == 12
    assert "`old` matches 5 places: line 3 in `leading_digits`" in last_words(requests[1])
    assert "let mut count = 0;" in last_words(requests[2])


@pytest.mark.parametrize(
    "bad",
    [
        refusal(),
        truncated(),
        text(""),
        text('{"replacements": [{'),
        text("No."),
        tool_calls(("run_shell", {})),
        overflow(),
    ],
)
async def test_a_bad_reply_costs_one_attempt(bench, bad):
    async with pursuing(bench, [bad, digits_as(RIGHT)]) as (pursuit, base, _):
        assert isinstance(await pursuit.propose(base), Unusable)
        assert RIGHT in code_of(await pursuit.propose(base))


async def test_two_repairs_and_then_a_fresh_start_with_a_sharper_goal(bench):
    script = [digits_as(f"{DIFFERS} + {n}", goal=f"Try {n}.") for n in range(3)] + [declined()]
    async with pursuing(bench, script) as (pursuit, base, requests):
        for number in range(3):
            pursuit.hear(await pursuit.propose(base), f"Fault {number}.")
        assert await pursuit.propose(base) == Declined("It is fine as it is.")
    assert [len(each.body["messages"]) for each in requests] == [2, 4, 6, 2]
    assert f"{DIFFERS} + 1" in last_words(requests[2])
    assert DIFFERS not in requests[3].text
    assert all(
        words in requests[3].text for words in ("get_unchecked", "Try 2.\n   Fault 2.", "sharper, smaller")
    )


CHAIN = """
    fn tidy(x: u8) -> u8 { if x > 1 { 1 } else { x } }
    unsafe fn outer(p: *const u8) -> u8 { inner(p) }
    unsafe fn inner(p: *const u8) -> u8 { *p }
"""


@pytest.mark.parametrize(
    ("goals", "planned"),
    [
        ([{"items": ["src/lib.rs: inner", "outer"], "goal": "Pass a reference."}], [["inner", "outer"]]),
        ([{"items": ["nowhere"], "goal": "?"}, {"items": "tidy", "goal": "Use min."}], [["tidy"]]),
        ([{"items": ["../other.rs: main"], "goal": "?"}], None),
        ([], []),
    ],
)
async def test_a_plan_groups_and_words_the_goals_on_offer(bench, goals, planned):
    seen = view(bench, CHAIN)
    with ModelServer([{"goals": goals}]) as server:
        async with run(bench, server.url) as model:
            found = await plan(
                model, briefing(), seen, candidates(seen, everywhere(seen), {}), ["Use a union."]
            )
    assert (found and [[item.key for item in goal.items] for goal in found]) == planned
    asked = last_words(server.requests[0])
    assert (
        asked.index(": inner (")
        < asked.index(": outer (")
        < asked.index(": tidy (")
        < asked.index("Use a union.")
    )
