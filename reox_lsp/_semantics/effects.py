"""The kinds of outside effect that an item has, told from the names that it uses."""

import re
from collections.abc import Iterator

from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.words import Mention

EXIT = "an exit"
_STD = r"(?:std|core|tokio|async_std)::"
_C = r"(?:libc::)"
_BY_PATH = {
    EXIT: rf"{_STD}(?:process::(?:exit|abort)|intrinsics::abort|alloc::handle_alloc_error)$"
    rf"|{_C}(?:_?exit|_Exit|quick_exit|abort|raise|kill)$",
    "file access": rf"{_STD}(?:os::\w+::)?fs::|{_STD}path::Path(?:Buf)?::(?:exists|read_dir|metadata)$"
    rf"|{_C}(?:f?open|unlink|remove|rename|mkdir)$|(?:tempfile|walkdir)::",
    "network access": rf"{_STD}(?:os::\w+::)?net::(?:Tcp|Udp|Unix|ToSocketAddrs)|{_C}(?:socket|connect)$"
    r"|(?:reqwest|ureq|hyper)::",
    "a child process": rf"{_STD}process::Command|{_C}(?:system|fork|exec\w+|popen)$",
    "use of the environment": rf"{_STD}env::(?:args|var|set_|remove_var|current_|temp_dir|home_dir)"
    rf"|{_STD}process::id$|{_C}(?:get|set)env$",
    "reading of standard input": rf"{_STD}io::stdin$",
    "printing": rf"{_STD}io::stdout$|{_C}(?:printf|puts|putchar)$",
    "printing to standard error": rf"{_STD}io::stderr$",
    "use of the clock": rf"{_STD}(?:time::(?:Instant|SystemTime)::now|thread::sleep\w*)$|chrono::\w+::now$"
    rf"|{_C}(?:time|clock_gettime|gettimeofday|u?sleep|nanosleep)$",
    "a thread": rf"{_STD}thread::(?:spawn|scope|Builder)",
    "a look at the running thread": rf"{_STD}(?:thread::(?:current|panicking)$|backtrace::)",
    "a panic hook": rf"{_STD}panic::(?:set|take)_hook$",
    "the catching of panics": rf"{_STD}panic::catch_unwind$",
    "randomness": r"(?:rand|getrandom|fastrand)::",
}
_PATHS = re.compile("|".join(f"({pattern})" for pattern in _BY_PATH.values()))
_KINDS = list(_BY_PATH)
_BY_MACRO = {
    **dict.fromkeys(("print", "println"), "printing"),
    **dict.fromkeys(("eprint", "eprintln", "dbg"), "printing to standard error"),
    **dict.fromkeys(("include", "include_str", "include_bytes"), "a file read at build time"),
}
_BY_METHOD = {
    **dict.fromkeys(("exists", "try_exists", "is_file", "is_dir", "is_symlink"), "file access"),
    **dict.fromkeys(("read_dir", "read_link", "canonicalize", "symlink_metadata"), "file access"),
    "to_socket_addrs": "network access",
    "elapsed": "use of the clock",
}


def direct_effects(package: Package, entry: Entry) -> Iterator[tuple[str, Mention]]:
    """Those in its own text. An import or a declaration does nothing."""
    if entry.kind not in ("fn", "const", "static", "macro", "invocation"):
        return
    words = entry.words
    imported = {index for start in words.places("use") for index in range(start, words.find((";",), start))}
    variables = {words[index + 1 + (words[index + 1] == "mut")] for index in words.places("let")}
    variables.update(word for pattern, _ in entry.parameters for word in pattern)
    for mention in words.mentions:
        is_variable = mention.call is None and len(mention.path) == 1 and mention.name in variables
        is_typed = entry.kind == "fn" and mention.start < entry.body
        if not is_variable and not is_typed and mention.start not in imported:
            yield from ((kind, mention) for kind in sorted(_kinds(package, entry, mention)))


def _kinds(package: Package, entry: Entry, mention: Mention) -> set[str]:
    if mention.is_method:
        is_standard = mention.name in _BY_METHOD and not package.named(mention.name, "fn")
        return {_BY_METHOD[mention.name]} if is_standard else set()
    paths = package.meanings(entry, mention.path)
    if mention.is_macro:
        return {_BY_MACRO[path[-1]] for path in paths if path[-1] in _BY_MACRO}
    if mention.name == "process" and entry.words[mention.end + 1] == "$":
        return {EXIT}  # A macro's argument picks the function.
    if mention.call is not None and _is_declared_foreign(package, entry, mention.name):
        paths = {("libc", mention.name)}
    elif len(mention.path) == 1 and mention.call is None:
        # A bare word is not taken for something that a glob brought in.
        paths = {path for path in paths if path[-2:-1] != ("fs",) or path[-1] != mention.name}
    matches = (_PATHS.match("::".join(path)) for path in paths)
    return {_KINDS[match.lastindex - 1] for match in matches if match and match.lastindex}


def _is_declared_foreign(package: Package, entry: Entry, name: str) -> bool:
    words = entry.words
    is_local = "extern" in words.vocabulary and any(
        words[index - 1] == "fn" and words[words.find(("{", ";"), index)] == ";"
        for index in words.places(name)
    )
    return is_local or any(each.is_foreign for each in package.named(name, "fn"))
