"""Types and signatures in one spelling, so that two which mean the same are equal."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from reox_lsp._semantics.namespaces import Module, Namespaces
from reox_lsp._semantics.outline import TYPES, Entry, fields_open
from reox_lsp._semantics.words import angle_end, is_name, split_type

Spelling = list[str]
_MOST_ALIASES = 64
_LENGTH_SUFFIX = re.compile(r"(?<=\d)_?usize$")
# The standard library has several of each, so the module is part of the name.
_AMBIGUOUS = frozenset({"Result", "Error", "Write", "Ordering", "Iter", "IterMut", "IntoIter", "Entry"})
_GLOBBED = {"io": ("Result", "Error", "Write"), "fmt": ("Result", "Error", "Write"), "atomic": ("Ordering",)}
_C_TYPES = {
    "c_schar": "i8",
    "c_uchar": "u8",
    "c_short": "i16",
    "c_ushort": "u16",
    "c_int": "i32",
    "c_uint": "u32",
    "c_longlong": "i64",
    "c_ulonglong": "u64",
    "c_float": "f32",
    "c_double": "f64",
    "size_t": "usize",
}


class Speller:
    """Spells the parts of one item. `mentioned` gathers the crate's types that it came across."""

    def __init__(self, namespaces: Namespaces, twins: frozenset[str], entry: Entry) -> None:
        self._namespaces, self._twins, self._entry = namespaces, twins, entry
        self.mentioned: list[Entry] = []
        self._renamed: dict[str, str] = {}
        self._own_type: Spelling = []
        holder = entry.parent if entry.parent and entry.is_member else entry
        self._name_parameters(holder)
        if holder.kind == "impl":
            self._own_type = self.type(holder.implemented[1])
        elif holder.kind != "trait" and holder.kind in TYPES:
            names = [word for each in _generics(holder) for word in (_parameter_name(each), ",")]
            self._own_type = self.type([holder.name, "<", *names, ">"])
        if holder is not entry:
            self._name_parameters(entry)

    def type(self, spelled: Sequence[str]) -> Spelling:
        words = _tidied(self._resolved(spelled))
        own, index = self._own_type, 0
        while own and index < len(words):
            follower = words[index + len(own) : index + len(own) + 1]
            if words[index : index + len(own)] == own and follower != ["<"]:
                words[index : index + len(own)] = ["Self"]
            index += 1
        return words

    def generics(self, without: Iterable[str] = ()) -> Spelling:
        """The parameters in their order, then every bound, wherever it was written."""
        entry, names, clauses = self._entry, [], []
        for parameter in _generics(entry):
            name = _parameter_name(parameter)
            declared, *default = split_type(parameter, "=")
            if name not in without:
                names += self.type([name, *(word for value in default for word in ("=", *value)), ";"])
                clauses.append(declared[declared.index(name) :])
        header = list(entry.header)
        if entry.kind == "trait":
            start = entry.parameters_open - entry.start
            clauses.append(["Self", *header[start : header.index("where") if "where" in header else None]])
        clauses += split_type(header[header.index("where") + 1 :], ",") if "where" in header else []
        bounds = {
            " ".join(self.type([*parts[0], ":", *bound]))
            for parts in (split_type(clause, ":") for clause in clauses)
            for bound in split_type([word for part in parts[1:] for word in part], "+")
            if not _is_inferred(entry, parts[0], bound)
        }
        return [*names, *sorted(bounds)]

    def function(self) -> Spelling:
        """Without `unsafe` and `const`, which can change in one direction."""
        entry = self._entry
        inputs = [_parameter_type(pattern, spelled) for pattern, spelled in entry.parameters]
        elided = _elidable(entry, inputs)
        kept = [
            name for name in map(_parameter_name, _generics(entry)) if name[0] == "'" and name not in elided
        ]
        self._renamed |= {name: f"'f{index}" for index, name in enumerate(kept)} | dict.fromkeys(elided, "'_")
        modifiers = [word for word in entry.modifiers if word in ("async", "extern") or word[0] == '"']
        listed = [word for spelled in inputs for word in (*spelled, ",")]
        signature = [*modifiers, "fn", "(", *listed, ")", *(["->", *entry.result] if entry.result else [])]
        return [*self.type(signature), *self.generics(without=elided)]

    def impl(self) -> Spelling:
        entry = self._entry
        trait, owner = entry.implemented
        unused = [name for name in map(_parameter_name, _generics(entry)) if name[0] == "'"]
        once = [name for name in unused if entry.header.count(name) <= 2]
        self._renamed |= dict.fromkeys(once, "'_")
        own, self._own_type = self._own_type, []
        spelled = self.type(owner)
        self._own_type = spelled if own else []
        # The right-hand side of an operator is `Self` unless it is given.
        named = " ".join(self.type(trait)).removesuffix(" < Self >")
        return [named, "for", " ".join(spelled), *self.generics(without=unused)]

    def _name_parameters(self, entry: Entry) -> None:
        names = [_parameter_name(each) for each in _generics(entry)]
        if entry.kind == "impl":
            # By their place in the type, which is all that tells them apart.
            used = [*entry.implemented[1], *entry.implemented[0]]
            lifetimes = [word for word in used if word[0] == "'"]
            self._renamed |= {name: f"'i{lifetimes.index(name)}" for name in names if name in lifetimes}
            names = [name for name in dict.fromkeys([*used, *names]) if name in names and name[0] != "'"]
        level = "M" if entry.is_member else "T"
        for is_lifetime in (True, False):
            alike = [name for name in names if (name[0] == "'") == is_lifetime]
            self._renamed |= {
                name: "'" * is_lifetime + f"{level}${index}" for index, name in enumerate(alike)
            }

    def _resolved(self, spelled: Sequence[str]) -> Spelling:
        """With each path as one word, and plain aliases replaced."""
        home = self._namespaces.home[self._entry]
        pending = [(word, home) for word in reversed(spelled)]
        found: Spelling = []
        aliases = 0
        while pending:
            word, module = pending.pop()
            if not is_name(word) or word in self._renamed or found[-1:] == ["::"] or word == "Self":
                is_leading = word == "::" and not (found and (found[-1] in ("Self", ">") or "$" in found[-1]))
                found += [] if is_leading else [self._renamed.get(word, _LENGTH_SUFFIX.sub("", word))]
                continue
            path = [word]
            while len(pending) > 1 and pending[-1][0] == "::" and is_name(pending[-2][0]):
                path.append(pending[-2][0])
                del pending[-2:]
            if found[-1:] in (["("], [","]) and pending and pending[-1][0] == ":":
                pending.pop()  # The name of a function pointer's parameter.
                continue
            meant = self._meant(module, path)
            if isinstance(meant, str):
                found.append(meant)
            elif (
                meant.kind == "type"
                and not _generics(meant)
                and "=" in meant.header
                and aliases < _MOST_ALIASES
            ):
                value = meant.header[meant.header.index("=") + 1 :]
                pending += [(each, self._namespaces.home[meant]) for each in reversed(value)]
                aliases += 1
            elif meant.kind == "const" and len(meant.words) == meant.body + 3:
                found.append(_LENGTH_SUFFIX.sub("", meant.words[meant.body + 1]))
            else:
                self.mentioned.append(meant)
                found.append(type_name(self._namespaces, self._twins, meant))
        return found

    def _meant(self, module: Module, path: list[str]) -> Entry | str:
        is_local = len(path) > 1 or path[0] in module.names
        targets = self._namespaces.resolve(module, path) if is_local else []
        for target in targets:
            if isinstance(target, Entry) and (target.kind in TYPES or target.kind == "const"):
                return target
        *modules, name = next((target for target in targets if isinstance(target, tuple)), path)
        if name not in _AMBIGUOUS:
            return _C_TYPES.get(name, name)
        globs = [part for glob in module.open_globs for part in glob if name in _GLOBBED.get(part, ())]
        holder = next(iter([part for part in modules if part != "prelude"][-1:] or globs), "")
        return name if holder in ("", "result", "cmp") else f"{holder}::{name}"


def type_name(namespaces: Namespaces, twins: frozenset[str], entry: Entry) -> str:
    """Its bare name, so that it may move, unless another type has that name."""
    return "::".join((*namespaces.home[entry].path, entry.name)) if entry.name in twins else entry.name


def _generics(entry: Entry) -> list[Spelling]:
    opener = len(entry.modifiers) + (1 if entry.kind == "impl" else 2)
    header = entry.header
    if header[opener : opener + 1] != ("<",):
        return []
    return split_type(header[opener + 1 : angle_end(header, opener) - 1], ",")


def _is_inferred(entry: Entry, subject: Spelling, bound: Spelling) -> bool:
    """A field of the type `&'a T` already says that `T: 'a`."""
    if entry.kind not in ("struct", "enum", "union") or bound[0][0] != "'" or bound == ["'static"]:
        return False
    fields = split_type(entry.words.all[(fields_open(entry) or 0) + 1 :], ",")
    return any(bound[0] in field and subject[0] in field for field in fields)


def _parameter_name(parameter: Spelling) -> str:
    return parameter[1] if parameter[0] == "const" and len(parameter) > 1 else parameter[0]


def _parameter_type(pattern: Spelling, spelled: Spelling) -> Spelling:
    if pattern[-1] != "self":
        return spelled or pattern
    return ["self", "=", *(spelled or [*(pattern[:-1] if pattern[0] == "&" else ()), "Self"])]


def _elidable(entry: Entry, inputs: list[Spelling]) -> set[str]:
    """The function's lifetimes that say no more than leaving them out would."""
    words = [word for spelled in inputs for word in spelled]
    has_receiver = words[:3] == ["self", "=", "&"]
    counts, results = Counter(words), Counter(entry.result)
    found = set()
    for name in (each[0] for each in _generics(entry) if len(each) == 1 and each[0][0] == "'"):
        is_unbounded = entry.header.count(name) == 1 + counts[name] + results[name]
        # If there were a second one to choose from, the elided form would not compile.
        is_source = words[3:4] == [name] if has_receiver else True
        others = sum(word[0] == "'" for word in words) > 1 or words.count("&") > 1
        if is_unbounded and counts[name] <= 1:
            is_implied = counts[name] == 1 and is_source and (has_receiver or not others)
            found |= {name} if not results[name] or is_implied else set()
    return found


def _tidied(words: Spelling) -> Spelling:
    kept: Spelling = []
    for word in (part for each in words for part in (("&", "&") if each == "&&" else (each,))):
        if word in ("dyn", "'_") or (word == "," and kept[-1:] == ["<"]):
            continue
        is_single = word == ")" and kept[-3:-2] == ["("] and kept[-4:-3] != ["fn"]
        if word in (">", ")") and kept[-1:] == [","] and not is_single:
            kept.pop()
        if word == ">" and kept[-1:] == ["<"]:
            kept.pop()
        elif word == ")" and kept[-2:] == ["->", "("]:
            del kept[-2:]
        elif word != '"C"' or kept[-1:] != ["extern"]:
            kept.append(word)
    return kept
