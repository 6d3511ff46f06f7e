"""Volatile accesses that go through a well-known crate's types, as in `registers.control.write(1)`.

Receivers have no types here. So in a package that uses such a crate, a method counts by its name and its
number of arguments.
"""

from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.words import Mention

_READ, _WRITE = "volatile read", "volatile write"
_Methods = dict[tuple[str, int], tuple[str, ...]]
_AS_POINTER: _Methods = {
    ("read", 0): (_READ,),
    ("read", 1): (_READ,),
    ("write", 1): (_WRITE,),
    ("update", 1): (_READ, _WRITE),
    ("modify", 1): (_READ, _WRITE),
}
_AS_CELL: _Methods = {("get", 0): (_READ,), ("set", 1): (_WRITE,)}
_METHODS_BY_IMPORT = {
    **dict.fromkeys(("volatile", "volatile_register", "voladdress", "safe_mmio", "port_io"), _AS_POINTER),
    "vcell": _AS_CELL,
    "tock_registers": _AS_POINTER | _AS_CELL,
}
CRATE_NAMES = tuple(name.encode() for name in _METHODS_BY_IMPORT)


def accesses(package: Package, entry: Entry, mention: Mention) -> tuple[str, ...]:
    if not mention.is_method or mention.call is None:
        return ()
    method = mention.name, len(entry.words.arguments(mention.call))
    if method not in _AS_POINTER and method not in _AS_CELL:
        return ()
    is_own = any(each is mention for each, _ in package.callees(entry))
    known = (methods for name, methods in _METHODS_BY_IMPORT.items() if name in package.crates)
    return () if is_own else next((methods[method] for methods in known if method in methods), ())
