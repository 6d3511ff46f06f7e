"""The volatile, atomic and assembly operations of an item: those whose number and order can be observed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from reox_lsp._semantics.device_crates import CRATE_NAMES, accesses
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.outside_calls import outside_calls
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.pointers import binding_of, receiver_start
from reox_lsp._semantics.words import Mention, Words, is_name, word_set

_ORDERINGS = frozenset({"Relaxed", "Acquire", "Release", "AcqRel", "SeqCst"})
_ALWAYS = re.compile(
    r"(?:read|write)_volatile|volatile_\w+|compare_exchange(?:_weak)?|compare_and_swap|(?:compiler_)?fence"
    r"|fetch_(?:add|sub|and|nand|or|xor|not|max|min|update)|_mm_[lsm]fence"
)
_ASSEMBLY = frozenset({"asm", "global_asm", "naked_asm", "llvm_asm"})
_CALL_ONCE = word_set("then and_then or_else map_or map_or_else unwrap_or_else ok_or_else is_some_and")
_GIVE_OPTION = word_set("first last get next next_back nth pop min max find position ok")
_NUMBER = re.compile(r"(0x[0-9a-fA-F]+|0b[01]+|0o[0-7]+|\d+)(?:[iu](?:\d+|size))?")
_MOST_DEFINITIONS = 8
_MOST_STEPS = 400
_DEEPEST_CALL = 6


@dataclass(frozen=True, slots=True)
class Step:
    """One operation. `trail` leads to it: the place of each call on the way, then its own."""

    operation: str
    # What it acts on, as far as names tell, and all of its words.
    target: str
    spelling: str
    trail: tuple[tuple[Words, int], ...]

    @property
    def surroundings(self) -> list[str]:
        """`loop`, `perhaps loop` or `branch` for each that it is in, and `guard` if it may be skipped.

        A closure is perhaps a loop, and so is a loop that ends right after the operation.
        """
        return [kind for words, index in self.trail for kind in _surroundings(words, index)]

    def excludes(self, later: "Step") -> bool:
        """Whether the two are on different branches, so that their order in the text means nothing."""
        for (words, first), (other, second) in zip(self.trail, later.trail, strict=False):
            if words is not other or first != second:
                return words is not other or _exclusive(words, first, second)
        return False


class Steps:
    """The operations of a package's items, each with those of what it calls."""

    def __init__(self, package: Package, own: Callable[[Package, Entry], list[Step]] | None = None) -> None:
        """`own` says what counts as an operation in one item's text."""
        self._package = package
        self._own = own or _own_steps
        self._leads: dict[Entry, bool] = {}

    def of(self, entry: Entry) -> list[Step]:
        """In the order of evaluation, where that is the order in which the calls close."""
        found: list[Step] = []
        pending: list[tuple[Entry, tuple[tuple[Words, int], ...]]] = [(entry, ())]
        for visits, (current, trail) in enumerate(pending):
            if visits > _MOST_STEPS:
                break
            found += [
                Step(step.operation, step.target, step.spelling, (*trail, *step.trail))
                for step in self._own(self._package, current)
            ]
            on_the_way = {current.words, *(words for words, _ in trail)}
            for mention, callee in self._package.callees(current) if len(trail) < _DEEPEST_CALL else ():
                if callee.words not in on_the_way and self._leads_to_step(callee):
                    pending.append((callee, (*trail, (current.words, _close(current.words, mention)))))
        return sorted(found, key=lambda step: [index for _, index in step.trail])

    def _leads_to_step(self, entry: Entry) -> bool:
        if entry not in self._leads:
            seen = []
            for each in self._package.reached([entry]):
                if self._leads.get(each) or self._own(self._package, each):
                    self._leads[entry] = True
                    return True
                seen.append(each)
            self._leads.update(dict.fromkeys(seen, False))
        return self._leads[entry]


def may_have_steps(text: bytes) -> bool:
    return any(mark in text for mark in (b"volatile", b"tomic", b"asm", b"fence", b"Ordering", *CRATE_NAMES))


@remembered
def with_outside_calls(package: Package, entry: Entry) -> list[Step]:
    words, steps = entry.words, _own_steps(package, entry)
    taken = {step.trail[0][1] for step in steps}
    calls = (each for each in outside_calls(package, entry) if _close(words, each) not in taken)
    return [*steps, *(_step(package, entry, each, each.name + "!" * each.is_macro) for each in calls)]


@remembered
def _own_steps(package: Package, entry: Entry) -> list[Step]:
    return list(_steps_in(package, entry))


def _steps_in(package: Package, entry: Entry) -> Iterator[Step]:
    words = entry.words
    for mention in words.mentions:
        if mention.call is None:
            continue
        paths = {mention.path} if mention.is_method else package.meanings(entry, mention.path)
        name = next((path[-1] for path in sorted(paths) if path[-1] != mention.name), mention.name)
        arguments = words.arguments(mention.call)
        close = words.partner[mention.call]
        if mention.is_macro:
            if name in _ASSEMBLY:
                yield Step(f"{name}!({_assembly(words, mention.call)})", "", "", ((words, close),))
            continue
        orderings = [found for argument in arguments if (found := _ordering(package, entry, *argument))]
        is_standard = _ALWAYS.fullmatch(name) and not package.named(name, "fn")
        if is_standard or (orderings and name[:1].islower()):
            yield _step(package, entry, mention, f"{name}({', '.join(orderings)})" if orderings else name)
        else:
            yield from (_step(package, entry, mention, each) for each in accesses(package, entry, mention))


def _step(package: Package, entry: Entry, call: Mention, operation: str) -> Step:
    words, close = entry.words, _close(entry.words, call)
    start = receiver_start(words, call.start - 1) if call.is_method else call.start
    first_argument = next(iter(words.arguments(words.partner[close])), (0, 0))
    place = (start, call.start - 1) if call.is_method else first_argument
    target = "" if operation.partition("(")[0].endswith("fence") else _target(package, entry, *place)
    return Step(operation, target, " ".join(words.all[start:close]), ((words, close),))


def _assembly(words: Words, opener: int) -> str:
    """Its instructions, registers and options, without the values that go in and out."""
    kept = []
    for index in words.level(opener + 1):
        if words[index].endswith(('"', "#")):
            kept.append(" ".join(words[index].split()))
        elif words[index + 1] == "(" and re.fullmatch(
            r"(?:in)?(?:late)?(?:out)?|options|clobber_abi", words[index]
        ):
            listed = sorted(set(words.all[index + 2 : words.partner[index + 1]]) - {","})
            kept.append(f"{words[index]}({', '.join(listed)})")
    return ", ".join(kept)


def _ordering(package: Package, entry: Entry, start: int, end: int) -> str | None:
    for _ in range(_MOST_DEFINITIONS):
        spelled = entry.words.all[start:end]
        if spelled[:1] in (("if",), ("match",)):
            return "|".join(word for word in spelled if word in _ORDERINGS) or None
        if not spelled or not all(is_name(word) or word == "::" for word in spelled):
            return None
        if (definition := _definition(package, entry, end - 1)) is not None:
            entry, start, end = definition
            continue
        if any(
            pattern[-1] == spelled[-1] and kind[-1:] == ["Ordering"] for pattern, kind in entry.parameters
        ):
            return (
                "ordering"
                if entry.words[entry.words.holder[start] - 1] in ("load", "store", "swap")
                else None
            )
        path = tuple(word for word in spelled if word != "::")
        meant = (
            each for each in sorted(package.meanings(entry, path)) if "Ordering" in each or len(each) == 1
        )
        return next((each[-1] for each in meant if each[-1] in _ORDERINGS), None)
    return None


def _target(package: Package, entry: Entry, start: int, end: int) -> str:
    """The fields, statics and offsets in an address, with variables and constants seen through."""
    found: list[str] = []
    pending = [(entry, start, end)]
    for visits, (holder, start, end) in enumerate(pending):
        words = holder.words
        for index in range(start, end):
            word = words[index]
            if number := _NUMBER.fullmatch(word.replace("_", "")):
                found.append(str(int(number[1], 0 if number[1][1:2].isalpha() else 10)))
            elif not is_name(word) or words[index + 1] in ("(", "::", "!"):
                continue
            elif words[index - 1] == "." or package.named(word, "static"):
                found.append(word)
            elif visits < _MOST_DEFINITIONS and (definition := _definition(package, holder, index)):
                pending.append(definition)
            elif words[index + 1] != "." and any(pattern[-1] == word for pattern, _ in holder.parameters):
                found.append(word)
    return ".".join(found)


def _definition(package: Package, entry: Entry, name: int) -> tuple[Entry, int, int] | None:
    """The value of a variable or a constant."""
    if (binding := binding_of(entry.words, name)) is not None:
        return (entry, *binding[1]) if binding[1] else None
    constants = sorted(package.named(entry.words[name], "const"), key=lambda each: each.path != entry.path)
    return (constants[0], constants[0].body + 1, len(constants[0].words) - 1) if constants else None


def _close(words: Words, mention: Mention) -> int:
    return mention.start if mention.call is None else words.partner[mention.call]


def _surroundings(words: Words, index: int) -> Iterator[str]:
    index = min(index, words.partner[index])
    for inner, opener in pairwise([index, *words.holders(index), -1]):
        lead = _lead(words, opener, inner)
        said = [words[each] for each in lead]
        is_block = words[inner] == "{"
        if "loop" in said or "while" in said or (is_block and "for" in said and "in" in said):
            yield "perhaps loop" if _is_last_round(words, index, inner) else "loop"
        elif _opens_closure(words, lead):
            yield "branch" if _runs_closure_once(words, opener) else "perhaps loop"
        elif "=>" in said or "else" in said or (is_block and "if" in said):
            yield "branch"
        elif "&&" in said or "||" in said or (words[inner - 1] == "!" and "debug_assert" in words[inner - 2]):
            yield "guard"
    exits = [(each, words.find((";", ","), each)) for each in words.places("return")]
    exits += [(each, each) for each in words.places("?")]
    exits += [(each, words.partner[each + 2]) for each in words.places("try") if words[each + 2]]
    if any(end < index and not _is_in_earlier_closure(words, start, index) for start, end in exits):
        yield "guard"


def _is_in_earlier_closure(words: Words, place: int, index: int) -> bool:
    for inner, opener in pairwise([place, *words.holders(place)]):
        if _opens_closure(words, _lead(words, opener, inner)) and words.find((";",), inner) < index:
            return True
    return False


def _runs_closure_once(words: Words, call: int) -> bool:
    is_on_option = words[call - 3] == ")" and words[words.partner[call - 3] - 1] in _GIVE_OPTION
    return words[call - 2] == "." and (words[call - 1] in _CALL_ONCE or is_on_option)


def _opens_closure(words: Words, lead: list[int]) -> bool:
    return any(words[each] in ("|", "||") and not words.ends_value(each - 1) for each in lead)


def _is_last_round(words: Words, index: int, body: int) -> bool:
    blocks = (opener for opener in words.holders(index) if opener >= body)
    return any(
        words[each] in ("return", "break") and words[each - 1] != "=>" and each > index
        for opener in blocks
        for each in words.level(opener + 1)
    )


def _lead(words: Words, opener: int, index: int) -> list[int]:
    """The words of a statement, arm or argument before `index`, on its level."""
    lead: list[int] = []
    for each in words.level(opener + 1, index):
        in_parameters = sum(words[word] == "|" for word in lead) % 2 == 1 and words[each] == ","
        ends_block = words[each] == "{" and words[words.partner[each] + 1] not in ("else", ".")
        is_over = (words[each] in (";", ",") and not in_parameters) or ends_block
        lead = [] if is_over else [*lead, each]
    return lead


def _exclusive(words: Words, first: int, second: int) -> bool:
    around_second = {-1, *words.holders(second)}
    outermost = min(first, words.partner[first])
    for opener in words.holders(first):
        if opener in around_second:
            break
        if any(words[each] in ("return", "continue") for each in words.level(opener + 1)):
            return True
        outermost = opener
    between = list(words.level(outermost, second + 1))
    if any(words[each] == "=>" for each in between):
        return True
    # Every block from the first one up to the second is followed by `else`.
    blocks = [each for each in between if words[each] == "{" and words.partner[each] < second]
    return words[outermost] == "{" and all(words[words.partner[each] + 1] == "else" for each in blocks)
