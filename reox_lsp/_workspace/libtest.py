"""Reads what `cargo test` and Rust's test harness print.

A test has passed only when the harness says so. An exit code proves nothing, since code under test
can call `exit(0)` half-way.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

_SUITE = re.compile(
    r"\s+(?:Running (?:unittests )?(.+?) \((?:.*/)?(.+?)(?:-[0-9a-f]{16})?\)|(Doc-tests \S+))$"
)
_TARGET = re.compile(r"^Doc-tests (\w+)|\((\w+)\)(?: #\d+)?$")
_START = re.compile(r"running (\d+) tests?$")
_TEST = re.compile(r"\btest (\S+(?: - .*?\(line \d+\))?)(?: - [a-z ]+)? \.\.\. (.*)")
_SUMMARY = re.compile(r"test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured")
_SUITE_FAILED = re.compile(r"error: (?:doc)?test failed, to rerun")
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
        return (found[1] or found[2]) if found else ""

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
    listed_failures: set[str] = field(default_factory=set)
    summary: tuple[int, ...] | None = None
    has_failed: bool = False


def read_results(text: str) -> Results:
    passed: set[Check] = set()
    failed: dict[Check, str] = {}
    labels: Counter[str] = Counter()
    for suite in _suites(text):
        labels[suite.label] += 1
        label = suite.label + f" #{labels[suite.label]}" * (labels[suite.label] > 1)
        names = _stable_names([*suite.lines, *suite.listed_failures])
        good, bad = _verdicts(suite)
        passed |= {Check(label, names[name]) for name in good}
        failed |= {Check(label, names[name]): "\n".join(suite.output.get(name, ())).strip() for name in bad}
        if suite.summary and suite.summary[0] and not suite.lines:
            passed.add(Check(f"{label} ({suite.summary[0]} passing)"))  # --quiet prints no names.
        if (_is_complete(suite) or suite.expected is None) and not suite.has_failed and not bad:
            passed.add(Check(label))
        else:
            failed[Check(label)] = ""
    return Results(frozenset(passed), failed)


def _suites(text: str) -> list[_Suite]:
    suites: list[_Suite] = []
    section: list[str] | None = None
    in_failures = False
    for line in _ESCAPE.sub("", text).replace("\r\n", "\n").split("\n"):
        if header := _SUITE.match(line):
            suites.append(_Suite(header[3] or f"the tests in {header[1]} ({header[2]})"))
            in_failures = False
        elif (start := _START.match(line)) and not in_failures:
            if not suites or suites[-1].expected is not None:
                suites.append(_Suite(suites[-1].label if suites else "the tests"))
            suites[-1].expected = int(start[1][:12])
        elif not suites:
            continue
        elif summary := _SUMMARY.match(line):
            suites[-1].summary = tuple(int(count[:12]) for count in summary.groups())
            suites[-1].has_failed |= suites[-1].summary[1] > 0
            in_failures = False
        elif _SUITE_FAILED.match(line):
            suites[-1].has_failed = True
        elif line == "failures:":
            in_failures, section = True, None
        elif in_failures and (title := _SECTION.match(line)):
            section = suites[-1].output.setdefault(title[1], [])
        elif in_failures and section is not None:
            section.append(line)
        elif in_failures and line.startswith("    "):
            suites[-1].listed_failures.add(line.strip())
        elif not in_failures and (test := _TEST.search(line[-2000:])):
            suites[-1].lines[test[1]] = test[2]
    return suites


def _is_complete(suite: _Suite) -> bool:
    return suite.summary is not None and sum(suite.summary) == suite.expected


def _verdicts(suite: _Suite) -> tuple[set[str], set[str]]:
    bad = suite.listed_failures | {name for name, rest in suite.lines.items() if rest.startswith("FAILED")}
    ran = {name for name, rest in suite.lines.items() if not rest.startswith("ignored")} - bad
    # A test's own output can land between its name and its "ok". The counts then vouch for it.
    if _is_complete(suite) and suite.summary and (len(ran), len(bad)) == suite.summary[:2]:
        return ran, bad
    return {name for name in ran if suite.lines[name] == "ok"}, bad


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
