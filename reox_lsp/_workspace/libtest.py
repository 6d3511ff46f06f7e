"""Reads what `cargo test` and Rust's test harness print.

A test has passed only when the harness says so. An exit code proves nothing, since code under test
can call `exit(0)` half-way.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

# A program's output need not end in a line break, so these three can start in the middle of a line.
_SUITE = re.compile(
    r"   (?:Running (?:unittests )?(.+?) \((?:.*/)?(.+?)(?:-[0-9a-f]{16})?\)|(Doc-tests \S+))$"
)
_TEST = re.compile(r"test (\S+|(?>.+? - ).*?\(line \d+\))(?: - ([a-z ]+))? \.\.\. (.*)")
_SUITE_FAILED = re.compile(r"error: (?:test|doctest|bench) failed, to rerun")
_LONGEST_LINE = 2000
_TARGET = re.compile(r"^Doc-tests ([\w-]+)|\((\w+)\)(?: #\d+)?$")
_START = re.compile(r"running (\d+) tests?(?: \(shuffle seed: \d+\))?$")
_SUMMARY = re.compile(r"test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured")
_SECTION = re.compile(r"---- (.+) stdout ----$")
_DOCTEST_LINE = re.compile(r"\(line (\d+)\)$")
_ESCAPE = re.compile(r"\x1b(?:\[[0-9;]*m|\(B)|\x0f")


class Check(NamedTuple):
    """A test, or with no `name` a whole test program, which passes by ending well."""

    suite: str
    name: str = ""

    @property
    def is_doctest(self) -> bool:
        return " - " in self.name

    @property
    def target(self) -> str:
        """The name of the crate that it is in, or empty."""
        found = _TARGET.search(self.suite)
        # An older cargo heads doctests with the package's spelling.
        return (found[1] or found[2]).replace("-", "_") if found else ""

    def __str__(self) -> str:
        if not self.name:
            return self.suite
        return f"{'doctest' if self.is_doctest else 'test'} `{self.name}`"


@dataclass(frozen=True)
class Results:
    """`failed` has what each failing test printed. A test in neither never finished."""

    passed: frozenset[Check]
    failed: dict[Check, str]


@dataclass
class _Suite:
    label: str
    expected: int | None = None
    lines: dict[str, str] = field(default_factory=dict)
    output: dict[str, list[str]] = field(default_factory=dict)
    failures: set[str] = field(default_factory=set)
    ignored: set[str] = field(default_factory=set)
    only_compiled: set[str] = field(default_factory=set)
    summary: tuple[int, ...] | None = None
    has_failed: bool = False


class _Summary(NamedTuple):
    """A line of counts, at the index `at`, with the names that are listed above it from `list_at` on."""

    at: int
    list_at: int
    failures: frozenset[str]


def read_results(text: str) -> Results:
    passed: set[Check] = set()
    failed: dict[Check, str] = {}
    labels: Counter[str] = Counter()
    for suite in _suites(text):
        labels[suite.label] += 1
        label = suite.label + f" #{labels[suite.label]}" * (labels[suite.label] > 1)
        names = _stable_names([*suite.lines, *suite.failures])
        good, bad = _passing(suite), suite.failures
        passed |= {Check(label, names[name]) for name in good}
        failed |= {Check(label, names[name]): "\n".join(suite.output.get(name, ())).strip() for name in bad}
        is_sound = (_is_complete(suite) or suite.expected is None) and not suite.has_failed and not bad
        # Only the count shows the loss of a test with no name: --quiet prints none, and output can hide one.
        has_gaps = not suite.lines or (_is_complete(suite) and not is_sound)
        if suite.summary and suite.summary[0] > len(good) and has_gaps:
            passed.add(Check(f"{label} ({suite.summary[0]} passing)"))
        if is_sound:
            passed.add(Check(label))
        else:
            failed[Check(label)] = ""
    return Results(frozenset(passed), failed)


def cut_short(text: str) -> str:
    """The output of a command that was killed, with the failure that cargo had no chance to report."""
    return f"{text}\nerror: test failed, to rerun"


def doctests_run(text: str) -> set[tuple[str, int]]:
    """The file and line of each one that ran and passed."""
    return {
        (name.partition(" - ")[0], int(line[1][:12]))
        for suite in _suites(text)
        for name in _passing(suite) - suite.only_compiled
        if (line := _DOCTEST_LINE.search(name))
    }


def _suites(text: str) -> list[_Suite]:
    suites: list[_Suite] = []
    lines = _ESCAPE.sub("", text).replace("\r\n", "\n").split("\n")
    summaries = list(_summaries(lines))
    resume = 0
    for index, line in enumerate(lines):
        if index < resume:
            continue
        if header := _SUITE.search(line[-_LONGEST_LINE:]):
            suites.append(_Suite(header[3] or f"the tests in {header[1]} ({header[2]})"))
        elif start := _START.match(line):
            if not suites or suites[-1].expected is not None:
                suites.append(_Suite(suites[-1].label if suites else "the tests"))
            suites[-1].expected = int(start[1][:12])
        elif not suites:
            continue
        elif line in ("failures:", "successes:") and suites[-1].expected is not None:
            resume = _read_report(suites[-1], lines, index, summaries)
        else:
            _read_line(suites[-1], line)
    return suites


def _read_line(suite: _Suite, line: str) -> None:
    if summary := _SUMMARY.match(line):
        suite.summary = tuple(int(count[:12]) for count in summary.groups())
        suite.has_failed |= suite.summary[1] > 0
    elif _SUITE_FAILED.search(line):
        suite.has_failed = True
    elif " ... " in line and (test := _TEST.search(line[-_LONGEST_LINE:])):
        name, mode, result = test.groups("")
        suite.lines[name] = result
        # No later line takes these back, since a test may have printed it.
        if result.startswith("FAILED"):
            suite.failures.add(name)
        elif result == "ignored" or result.startswith("ignored, "):
            suite.ignored.add(name)
        if mode.startswith("compile"):
            suite.only_compiled.add(name)


def _summaries(lines: Sequence[str]) -> Iterator[_Summary]:
    """Those that count as many failures as are listed."""
    for index, line in enumerate(lines):
        if counts := _SUMMARY.match(line):
            count = int(counts[2][:12])
            top = index - count - 2
            if not count:
                yield _Summary(index, index, frozenset())
            elif top >= 0 and lines[top] == "failures:":
                yield _Summary(index, top, frozenset(name.strip() for name in lines[top + 1 : index - 1]))


def _read_report(suite: _Suite, lines: Sequence[str], start: int, summaries: Sequence[_Summary]) -> int:
    """Gives the index of its end. It quotes what tests printed, which can be a whole run of other tests."""
    later = islice(summaries, bisect(summaries, start, key=lambda each: each.at), None)
    end = next((each for each in later if each.failures >= suite.failures), None)
    if end is None or (lines[start] == "failures:" and not end.failures):
        return start
    suite.failures |= end.failures
    section: list[str] = []
    for line in lines[start : end.list_at]:
        if (title := _SECTION.match(line)) and title[1] in suite.failures:
            section = suite.output.setdefault(title[1], [])
        else:
            section.append(line)
    return end.at


def _is_complete(suite: _Suite) -> bool:
    return suite.summary is not None and sum(suite.summary) == suite.expected


def _passing(suite: _Suite) -> set[str]:
    ran = suite.lines.keys() - suite.ignored - suite.failures
    # A test's own output can land between its name and its "ok". The counts then vouch for it.
    if _is_complete(suite) and suite.summary and (len(ran), len(suite.failures)) == suite.summary[:2]:
        return ran
    return {name for name in ran if suite.lines[name] == "ok"}


def _stable_names(names: list[str]) -> dict[str, str]:
    """A doctest is named by its line, which edits move, so it is numbered within its item instead."""
    stable: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for name in sorted(
        set(names), key=lambda name: int(line[1][:12]) if (line := _DOCTEST_LINE.search(name)) else 0
    ):
        item = _DOCTEST_LINE.sub("", name)
        seen[item] += 1
        stable[name] = name if item == name else f"{item}(example {seen[item]})"
    return stable
