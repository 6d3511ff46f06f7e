"""What code outside a crate can depend on: all that its root reaches, and the symbols that it exports."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from reox_lsp._semantics.namespaces import Module, Namespaces, Target
from reox_lsp._semantics.outline import TYPES, Entry, fields_of, fields_open
from reox_lsp._semantics.signatures import Speller, type_name
from reox_lsp._semantics.words import is_name, split_type

_VISIBLE_ATTRIBUTES = frozenset(
    {"cfg", "repr", "non_exhaustive", "proc_macro", "proc_macro_derive", "proc_macro_attribute"}
)
_LINKAGE = frozenset({"no_mangle", "export_name", "link_section", "used"})
_NOT_SEND = frozenset({"Rc", "NonNull", "*"})
_NOT_SYNC = _NOT_SEND | {"Cell", "RefCell", "UnsafeCell", "OnceCell"}
_MOST_PATHS_TO_A_MODULE = 8


@dataclass(frozen=True)
class Promise:
    """`subject` names it for a person, and `terms` is equal for as long as it is kept."""

    subject: str
    terms: str
    entry: Entry = field(compare=False)


def public_api(
    files: Mapping[Path, Sequence[Entry]], library: Path | None, idle: frozenset[str]
) -> list[Promise]:
    """`files` are those of one package, and `library` is the root of its library."""
    promises: list[Promise] = []
    covered: set[Path] = set()
    if library is not None:
        namespaces = Namespaces(files, library)
        promises += _Surface(namespaces).promises(is_library=True)
        covered = {entry.path for entry in namespaces.home}
    for path, entries in files.items():
        if path not in covered and any(_linkage(entry) for entry in entries):
            promises += _Surface(Namespaces({path: entries}, path)).promises(is_library=False, idle=idle)
    return promises


class _Surface:
    def __init__(self, namespaces: Namespaces) -> None:
        self._namespaces = namespaces
        self._types = [entry for entry in namespaces.home if entry.kind in TYPES and not entry.is_member]
        places = Counter(name for name, _ in {(each.name, namespaces.home[each]) for each in self._types})
        self._twins = frozenset(name for name, count in places.items() if count > 1)
        self._reached: dict[Entry, None] = {}
        self._pending: list[Entry] = []

    def promises(self, *, is_library: bool, idle: frozenset[str] = frozenset()) -> Iterator[Promise]:
        for entry in self._namespaces.home:
            if (marks := _linkage(entry)) and not (marks == "no_mangle" and entry.name in idle):
                yield from self._item(f"the symbol `{entry.name}`", entry, marks)
            elif is_library and entry.kind == "macro" and "macro_export" in entry.words.all[: entry.start]:
                yield Promise(f"the macro `{entry.name}!`", f"{_marks(entry)} {_matchers(entry)}", entry)
        if is_library:
            yield from self._names()
        impls = defaultdict(list)
        waiting: dict[Entry, set[Entry]] = {}
        for entry in (each for each in self._namespaces.home if is_library and each.kind == "impl"):
            speller = self._speller(entry)
            speller.type([*entry.implemented[0], *entry.implemented[1]])
            waiting[entry] = set(speller.mentioned)
            for mentioned in waiting[entry]:
                impls[mentioned].append(entry)
            if not waiting[entry]:
                yield from self._impl(entry)
        while self._pending:
            entry = self._pending.pop()
            yield from self._type(entry)
            for impl in impls[entry]:
                waiting[impl].discard(entry)
                if not waiting[impl]:
                    yield from self._impl(impl)

    def _names(self) -> Iterator[Promise]:
        pending: list[tuple[Module, tuple[str, ...]]] = [(self._namespaces.root, ())]
        visits: Counter[Module] = Counter()
        for module, prefix in pending:
            visits[module] += 1
            if visits[module] > _MOST_PATHS_TO_A_MODULE or not module.entries:
                continue
            yield from self._generated(module, prefix)
            for glob in (glob for glob, is_pub in module.open_globs.items() if is_pub):
                yield Promise(f"`{'::'.join((*prefix, glob[-1], '*'))}`", "", module.entries[0])
            for name, meanings in sorted(module.names.items()):
                exporters = self._namespaces.exporters.get((module, name), [])
                conditions = " ".join(sorted({_marks(each) for each in exporters} - {""}))
                for target in (target for target, is_pub in meanings.items() if is_pub):
                    place = exporters[0] if exporters else module.entries[0]
                    yield from self._name(f"`{'::'.join((*prefix, name))}`", target, conditions, place)
                    if isinstance(target, Module):
                        pending.append((target, (*prefix, name)))

    def _name(self, subject: str, target: Target, conditions: str, place: Entry) -> Iterator[Promise]:
        if isinstance(target, tuple):
            yield Promise(subject, f"{conditions} {' '.join(target[-2:])}", place)
        elif isinstance(target, Module):
            place = target.declaration or place
            yield Promise(subject, f"mod {conditions} {_marks(place)}", place)
        elif target.kind in TYPES:
            self._reach([target])
            yield Promise(subject, f"{conditions} {self._name_of(target)}", target)
        else:
            yield from self._item(subject, target, conditions)

    def _item(self, subject: str, entry: Entry, context: str) -> Iterator[Promise]:
        """A function, a constant or an associated type."""
        speller = self._speller(entry)
        if entry.kind == "fn":
            terms = speller.function()
            # Callers lose nothing when `unsafe` goes, so the promise is that it is safe.
            for quality, holds in (("const", "const" in entry.modifiers), ("safe", not entry.is_unsafe)):
                if holds:
                    yield Promise(subject, f"is {quality}", entry)
        elif entry.kind == "type":
            terms = [*speller.generics(), *speller.type(entry.header[entry.parameters_open - entry.start :])]
        else:
            terms = [
                str(entry.is_unsafe),
                *(word for word in speller.type(entry.result) if word != "'static"),
            ]
        self._reach(speller.mentioned)
        yield Promise(subject, " ".join([context, _marks(entry), entry.kind, *terms]), entry)

    def _type(self, entry: Entry) -> Iterator[Promise]:
        name, speller = self._name_of(entry), self._speller(entry)
        if entry.kind == "type":
            yield from self._item(f"`{name}`", entry, "")
            return
        terms = [
            entry.kind,
            _marks(entry),
            *speller.generics(),
            *(w for w in entry.modifiers if w == "unsafe"),
        ]
        opener = fields_open(entry)
        if entry.kind == "trait":
            members = self._namespaces.members[entry]
            required = (
                each.name for each in members if each.words[each.body] == ";" and "=" not in each.header
            )
            terms += sorted(required)
            for member in members:
                yield from self._item(f"`{name}::{member.name}`", member, str(member.is_unsafe))
        elif entry.kind == "enum" and opener is not None:
            yield from self._variants(entry, speller, opener)
        elif opener is not None:
            fields = fields_of(entry.words, opener)
            has_layout = "C" in _marks(entry).split()
            if all(is_pub for is_pub, _, _ in fields) and "non_exhaustive" not in _marks(entry):
                terms += [entry.words[opener], str(len(fields))]  # Anyone can write it out in full.
            terms += [" ".join(speller.type(spelled)) for _, _, spelled in fields if has_layout]
            for _, label, spelled in (each for each in fields if each[0]):
                yield Promise(f"the field `{name}.{label}`", " ".join(speller.type(spelled)), entry)
        self._reach(speller.mentioned)
        yield Promise(f"`{name}`", " ".join(terms), entry)
        yield from self._implied_traits(entry, speller)

    def _variants(self, entry: Entry, speller: Speller, opener: int) -> Iterator[Promise]:
        words = entry.words
        variants = split_type(words.all[opener + 1 : words.partner[opener]], ",")
        if any("=" in variant for variant in variants):  # A `<<` would be taken for brackets.
            variants = [list(words.all[start:end]) for start, end in words.arguments(opener)]
        position = opener + 1
        for number, variant in enumerate(variants):
            start = position
            while words[start] == "#":
                start = words.partner[start + 1] + 1
            marks = [word for word in words.all[position:start] if word in _VISIBLE_ATTRIBUTES]
            fields = fields_of(words, start + 1) if words[start + 1] in ("(", "{") else []
            terms = sorted(f"{label}: {' '.join(speller.type(spelled))}" for _, label, spelled in fields)
            position += len(variant) + 1
            equals = words.find(("=",), start, position - 1)
            value = _number(words.all[equals + 1 : position - 1]) if equals < position - 1 else str(number)
            subject = f"the variant `{self._name_of(entry)}::{words[start]}`"
            yield Promise(subject, " ".join([*marks, *terms, value]), entry)
        if "non_exhaustive" not in _marks(entry):
            yield Promise(f"the variants of `{self._name_of(entry)}`", str(len(variants)), entry)

    def _implied_traits(self, entry: Entry, speller: Speller) -> Iterator[Promise]:
        """A derive is the impl that it stands for."""
        if entry.kind == "trait":
            return
        name = self._name_of(entry)
        parameters = [word.split()[0] for word in speller.generics() if " " not in word and word[:2] == "T$"]
        owner = f"{name} < {' , '.join(parameters)} >" if parameters else name
        for attribute in (each for each in entry.attributes if "derive" in each):
            start = attribute.index("derive")
            condition = " ".join(attribute[2 : start - 1]) if start else ""
            for listed in split_type(attribute[start + 2 :], ","):
                trait = next((word for word in reversed(listed) if is_name(word)), "")
                bounds = [f"{parameter} : {trait}" for parameter in parameters]
                yield Promise(f"`{trait}` for `{owner}`", " ".join([condition, *bounds]).strip(), entry)
        held = set(entry.words.all[entry.start :])
        for trait, spoilers in (("Send", _NOT_SEND), ("Sync", _NOT_SYNC)):
            if not (held & spoilers - {"*"}) and not ("*" in held and held & {"const", "mut"}):
                yield Promise(f"`{trait}` for `{name}`", "is automatic", entry)

    def _impl(self, entry: Entry) -> Iterator[Promise]:
        trait, _, owner, *bounds = self._speller(entry).impl()
        conditions = " ".join([_marks(entry), *(bound for bound in bounds if ":" in bound)]).strip()
        if trait:
            yield Promise(f"`{trait}` for `{owner}`", conditions, entry)
        for member in self._namespaces.members[entry]:
            # The trait fixes the signatures of the rest.
            if member.kind == "type" if trait else member.is_pub:
                holder = f"<{owner} as {trait}>" if trait else owner
                yield from self._item(f"`{holder}::{member.name}`", member, conditions)

    def _generated(self, module: Module, prefix: tuple[str, ...]) -> Iterator[Promise]:
        """Macros are not expanded, so what is written after each `pub` in one has to stay."""
        for entry in (each for each in module.entries if each.kind == "invocation" and not each.files):
            name = entry.words[entry.words.find(("!",), entry.start) - 1]
            sources = [
                entry,
                *(each for each in self._namespaces.home if (each.kind, each.name) == ("macro", name)),
            ]
            declared = [
                " ".join(word for word in each.words.all[index:end] if word != "dyn")
                for each in sources
                for index in each.words.places("pub")
                if (end := each.words.find(("{", ";", "=", ","), index))
            ]
            if declared:
                arguments = "" if "pub" in entry.words.vocabulary else " ".join(entry.words.all)
                subject = f"what `{'::'.join((*prefix, name))}!` declares"
                yield from (Promise(subject, f"{arguments} {each}", entry) for each in declared)

    def _reach(self, entries: Sequence[Entry]) -> None:
        fresh = [each for each in dict.fromkeys(entries) if each not in self._reached and each.kind in TYPES]
        self._reached.update(dict.fromkeys(fresh))
        self._pending += fresh

    def _speller(self, entry: Entry) -> Speller:
        return Speller(self._namespaces, self._twins, entry)

    def _name_of(self, entry: Entry) -> str:
        return type_name(self._namespaces, self._twins, entry)


def _linkage(entry: Entry) -> str:
    if entry.is_test or not any(mark.encode() in entry.text for mark in _LINKAGE):
        return ""
    return " ".join(
        word
        for each in entry.attributes
        if _LINKAGE & set(each)
        for word in each
        if word in _LINKAGE or '"' in word
    )


def _marks(entry: Entry) -> str:
    visible = (each for each in entry.attributes if each and each[0] in _VISIBLE_ATTRIBUTES)
    hidden = (each for each in entry.attributes if each == ("doc", "(", "hidden", ")"))
    return " ".join(sorted(" ".join(each) for each in (*visible, *hidden)))


def _matchers(macro: Entry) -> str:
    """What each rule accepts, without the names that it gives the parts."""
    words = macro.words
    opener = words.find(("{", "(", "["), macro.start)
    rules = [index for index in words.level(opener + 1) if words[words.partner[index] + 1] == "=>"]
    return " | ".join(
        " ".join(
            words[index]
            for index in range(rule + 1, words.partner[rule])
            if not (words[index - 1] == "$" and is_name(words[index]))
        )
        for rule in rules
    )


def _number(spelled: Sequence[str]) -> str:
    """A discriminant, without its casts and separators."""
    text = "".join(spelled[: spelled.index("as")] if "as" in spelled else spelled).replace("_", "")
    try:
        return str(int(text, 0))
    except ValueError:
        return text
