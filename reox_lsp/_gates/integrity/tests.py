"""A rewrite leaves the tests as they are. Only their layout may change."""

from collections import Counter
from collections.abc import Iterator

from reox_lsp._domain.edits import Span
from reox_lsp._gates.integrity.comparison import Comparison
from reox_lsp._gates.integrity.offence import Offence, Place, in_new, in_old
from reox_lsp._semantics.imports import imports_in
from reox_lsp._semantics.outline import Entry
from reox_lsp._syntax.comments import doc_examples
from reox_lsp._syntax.source import parse


def touched_tests(comparison: Comparison) -> Iterator[Offence]:
    for old in sorted(comparison.removed, key=lambda entry: entry.kind != "fn"):
        if old.is_test and (old.kind != "use" or _loses_used_import(comparison, old)):
            yield in_old(f"it {'changes' if old.kind == 'use' else 'deletes'} {_described(old)}", old)
    for old, new in comparison.changed:
        if old.is_test or _serves_only_tests(comparison, old):
            is_ignored = "ignore" in new.words.all[: new.start] and "ignore" not in old.words.all[: old.start]
            yield in_new(f"it {'ignores' if is_ignored else 'changes'} {_described(old)}", new)
        elif new.is_test:
            yield in_new(f"it makes {new.label} exist only in tests", new)
    added = set(comparison.added)
    for new in (entry for entry in comparison.added if entry.is_test):
        # An inner attribute, such as `#![cfg(..)]`, acts on the tests that were there.
        is_setting = new.kind == "attribute" and new.parent not in added and new.path in comparison.old.files
        if is_setting or not comparison.allows_additions:
            yield in_new(f"it {'changes' if is_setting else 'adds'} {_described(new)}", new)
    yield from _test_data(comparison)
    yield from _doc_examples(comparison)


def _described(entry: Entry) -> str:
    is_test = entry.kind == "fn" and any("test" in word for each in entry.attributes for word in each[:3])
    return f"the test {entry.label}" if is_test else f"the test code in {entry.label}"


def _loses_used_import(comparison: Comparison, old: Entry) -> bool:
    """A new test may need more imports. One that leaves a list cannot go unnoticed unless it is replaced."""
    if not comparison.allows_additions:
        return True
    entries = comparison.new.files.get(old.path, ())
    kept = {each for entry in entries if entry.kind == "use" for each in imports_in(entry.words)}
    return any(lost.name == each.name != "*" for lost in set(imports_in(old.words)) - kept for each in kept)


def _serves_only_tests(comparison: Comparison, entry: Entry) -> bool:
    """A macro of assertions needs no `cfg(test)`, since an unused macro costs nothing."""
    if entry.kind != "macro" or "macro_export" in entry.words.vocabulary:
        return False
    name = entry.name.encode()
    users = [each for each in comparison.old.entries if each is not entry and name in each.text]
    return bool(users) and all(user.is_test for user in users)


def _test_data(comparison: Comparison) -> Iterator[Offence]:
    trial = comparison.trial
    for path in comparison.paths if not comparison.allows_additions else ():
        if path.suffix != ".rs" and (path in comparison.files_of_tests or path.suffix == ".snap"):
            place = Place(path, Span(0, len(trial.old_text(path))), False)
            yield Offence(f"it changes {trial.base.name(path)}, which belongs to the tests", (place,))


def _doc_examples(comparison: Comparison) -> Iterator[Offence]:
    trial = comparison.trial
    old, new = (
        [
            (Place(path, span, is_new), example)
            for path in comparison.paths
            if path.suffix == ".rs"
            for span, example in doc_examples(parse(text_of(path)))
        ]
        for is_new, text_of in ((False, trial.old_text), (True, trial.new_text))
    )
    sides = [(old, new, "changes"), (new, old, "adds")]
    for examples, others, verb in sides[: 1 if comparison.allows_additions else 2]:
        extra = Counter(example for _, example in examples) - Counter(example for _, example in others)
        for place in (place for place, example in examples if example in extra):
            text = (trial.new_text if place.is_new else trial.old_text)(place.path)
            line = text.count(b"\n", 0, place.span.start) + 1
            yield Offence(f"it {verb} the doc example at {trial.base.name(place.path)}:{line}", (place,))
