"""Reads a harness's LLVM IR to learn what each part can do, through every callee, vtable and destructor."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from reox_lsp._gates.compare.dependencies import Dependencies

_NAME = r'@("[^"]+"|[\w.$-]+)'
_REFERENCE = re.compile(_NAME)
_FUNCTION = re.compile(
    r"^(?:; (?!Function Attrs)(.*)\n)?(?:; Function Attrs.*\n)?"
    rf"(?:declare [^@\n]*{_NAME}.*|define [^@\n]*{_NAME}(.*\n(?:.*\n)*?)\}})$",
    re.MULTILINE,
)
_GLOBAL = re.compile(rf"^{_NAME} = (.*)$", re.MULTILINE)
_STRING = re.compile(r'\bc"[^"]*"')
_PATH = re.compile(r"(?<![\w:])(?<!::)([A-Za-z_]\w*)((?:::\w+)+)")
_ASSEMBLY = re.compile(r'\basm (?:\w+ )*"[^"]')
# A small constant address is how an empty slice dangles.
_MADE_UP_POINTER = re.compile(
    r"= inttoptr |inttoptr \(i\d+ \d{4,18} |= getelementptr i8, ptr null,"
    r"|^; (?:call|invoke) core::ptr::with\w+_provenance",
    re.MULTILINE,
)
_HARMLESS_SYMBOL = re.compile(
    r"llvm\.(?!x86\.(?:rd|xgetbv)|readcyclecounter).*|__sanitizer_cov\w+|rust_eh_personality|_Unwind_Resume|__rust_\w+"
    r"|mem(?:cmp|chr|rchr|cpy|move|set)|bcmp|strlen|__cxa_thread_atexit_impl|__dso_handle"
    r"|(?:a?(?:sin|cos|tan)h?|atan2|cbrt|expm1|fdim|hypot|log1p|[lt]gamma)f?"
)
_HARMLESS_CRATES = frozenset({"core", "alloc", "__reox", "__rustc", "hashbrown", "std_detect"})
_HARMLESS_STD = re.compile(
    r"::(?:collections|hash|f32|f64|num|error|ffi|alloc|ascii|panic|panicking|rt"
    r"|io(?!::(?:pipe|copy|stdio::\w*[Ss]tdin))|sync(?!::(?:mp[sm]c|(?:\w+::)?condvar|barrier))"
    r"|path(?!::Path::(?:is_dir|is_file|is_symlink|exists|try_exists|\w*metadata|canonicalize|read_))(?!::absolute)"
    r"|(?:sys::(?:pal::\w+::)?)?time(?!.*::(?:now|elapsed))"
    r"|process::(?:exit|abort|ExitCode|Termination)|thread::(?:local|(?:\w+::)?panicking)"
    # Where older releases have what follows, and the abort of a thread-local value that cannot be dropped.
    r"|sys::(?:pal::)?unix::(?:rand|locks::futex_(?:mutex|rwlock)"
    r"|thread_local_dtor|abort_internal|stdio::Stderr)"
    r"|sys::(?:sync|thread_local|os_str|random|path|backtrace|cmath|io::error|\w+::\w+::decode_error_kind))\b"
)
_KINDS_OF_EFFECT = {
    "fs": "files",
    "path": "files",
    "fd": "files",
    "process": "processes",
    "net": "the network",
    "env": "the environment",
    "time": "the clock",
    "thread": "threads",
    "mpsc": "threads",
    "stdio": "standard input",
}
_OF_THE_TOOLCHAIN = re.compile(
    r'"?(?:_ZN(?:3std|4core|5alloc|6__reox|10std_detect)|_R\w*?_(?:3std|4core|5alloc|10std_detect)'
    r"|__sancov|__st|__rust|llvm\.)"
)


@dataclass(frozen=True)
class Conduct:
    """`effect` is empty when there is none. `statics` are the symbols of the mutable ones."""

    effect: str
    prints: bool
    statics: frozenset[str]


class Program:
    """`foreign` are the names in the crate's `extern` blocks."""

    def __init__(self, ir: str, foreign: Collection[str], dependencies: Dependencies) -> None:
        self._users: dict[str, list[str]] = defaultdict(list)
        self._defined: set[str] = set()
        self._dependencies = dependencies
        effects: dict[str, str] = {}
        printing, statics = [], []
        for match in _FUNCTION.finditer(ir):
            title, declared, defined, body = match[1] or "", match[2], match[3], match[4]
            if declared:
                effects[declared] = (
                    "a foreign function" if declared in foreign else self._of_call(declared, title)
                )
                printing += [declared] * ("std::io::stdio" in title or not _is_standard(title))
            else:
                self._define(defined, body)
                effects[defined] = _of_code(title, body) or self._of_generic(title, body)
        self.runs_code_at_start = "module asm" in ir[: ir.find("\ndefine ")]
        for match in _GLOBAL.finditer(ir):
            name, definition = match[1], _STRING.sub("", match[2])
            self._define(name, definition)
            if re.search(r'section "[^"]*(?:init|ctors)', definition) and "__REOX" not in name:
                self.runs_code_at_start = True
            if not _OF_THE_TOOLCHAIN.match(name):
                # Another crate's static is declared alike whether it can change or not.
                crate = _crate_of(name) if definition.startswith("extern") else ""
                if re.search(r"\bglobal ", definition) and not (crate and dependencies.is_stateless(crate)):
                    statics.append(name)
                if definition.startswith("extern") and not name.lstrip('"').startswith(("_ZN", "_R")):
                    effects[name] = "" if _HARMLESS_SYMBOL.fullmatch(name) else "a foreign static"
        self._effects: dict[str, str] = {}
        for name, effect in effects.items():
            for user in self._all_users([name] if effect else [], self._effects):
                self._effects[user] = effect
        self._printing = set(self._all_users(printing, ()))
        self._statics: dict[str, set[str]] = defaultdict(set)
        for static in statics:
            for user in self._all_users([static], ()):
                self._statics[user].add(static)

    def conduct(self, symbol: str) -> Conduct | None:
        """None when it was not compiled."""
        if symbol not in self._defined:
            return None
        return Conduct(
            self._effects.get(symbol, ""), symbol in self._printing, frozenset(self._statics[symbol])
        )

    def _define(self, name: str, body: str) -> None:
        self._defined.add(name)
        for used in set(_REFERENCE.findall(body)):
            self._users[used].append(name)

    def _all_users(self, names: list[str], known: Collection[str]) -> Iterator[str]:
        seen, pending = set(names), list(names)
        while pending:
            name = pending.pop()
            if name not in known:
                yield name
                fresh = set(self._users.get(name, ())) - seen
                seen |= fresh
                pending += fresh

    def _of_generic(self, title: str, body: str) -> str:
        """Memory does not show a volatile access, and the integrity gate cannot count another crate's."""
        crates = [crate for crate, _ in _PATH.findall(title)] if "volatile" in body else []
        return "a volatile access in another crate" * any(map(self._dependencies.includes, crates))

    def _of_call(self, symbol: str, title: str) -> str:
        paths = _PATH.findall(re.sub(r"^<(\w+(?:::\w+)+)>", r"\1", title))
        # A title with no path is a method of a primitive type, such as `<str>::trim`.
        if not paths and not title.startswith("<"):
            return "" if _HARMLESS_SYMBOL.fullmatch(symbol) else "a foreign function"
        for crate, rest in paths:
            if crate == "std" and not _HARMLESS_STD.match(rest):
                kinds = (_KINDS_OF_EFFECT[name] for name in rest.split("::") if name in _KINDS_OF_EFFECT)
                return next(kinds, f"std{rest}")
            if crate != "std" and crate not in _HARMLESS_CRATES and not self._dependencies.is_harmless(crate):
                return f"the crate `{crate}`"
        return ""


def _crate_of(symbol: str) -> str:
    match = re.match(r'"?(?:_ZN|_R\w*?Cs\w+?_)(\d+)', symbol)
    return symbol[match.end() : match.end() + int(match[1])] if match else ""


def _is_standard(title: str) -> bool:
    return all(crate == "std" or crate in _HARMLESS_CRATES for crate, _ in _PATH.findall(title))


def _of_code(title: str, body: str) -> str:
    if " asm " in body and _ASSEMBLY.search(body):
        return "assembly"
    # std makes pointers from numbers for its own ends, such as packing an error code.
    is_own = not _is_standard(title) or not title
    is_own &= not title.lstrip("<").startswith(("core::", "alloc::", "std::", "hashbrown::", "__reox::"))
    return "a pointer made from a number" if is_own and _MADE_UP_POINTER.search(body) else ""
