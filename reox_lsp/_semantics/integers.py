"""How the integer types relate, on all 32-bit and 64-bit targets at once."""

from functools import cache
from typing import NamedTuple

from reox_lsp._semantics.types import INTEGER_RANGES, Type


class _Target(NamedTuple):
    pointer_bits: int
    long_bits: int
    has_signed_char: bool


_TARGETS = [_Target(*bits, sign) for bits in ((32, 32), (64, 32), (64, 64)) for sign in (True, False)]
_ALIASES = {
    "c_schar": "i8",
    "c_short": "i16",
    "c_int": "i32",
    "c_longlong": "i64",
    "c_uchar": "u8",
    "c_ushort": "u16",
    "c_uint": "u32",
    "c_ulonglong": "u64",
    **dict.fromkeys(("size_t", "uintptr_t"), "usize"),
    **dict.fromkeys(("ssize_t", "intptr_t", "ptrdiff_t"), "isize"),
}


def plain_name(held: Type) -> str:
    """`i32` for `c_int`. `c_char`, `c_long` and `c_ulong` differ between targets, and keep their names."""
    return _ALIASES.get(held.name, held.name)


def is_same_type(one: Type, other: Type) -> bool:
    """Whether two scalars, or pointers to them or to `c_void`, are the same type on every target."""
    while one.name == other.name == "*" and one.qualifier == other.qualifier:
        one, other = one.inner, other.inner
    is_exact = one.is_integer or one.name in ("bool", "char", "f32", "f64", "c_void")
    return is_exact and plain_name(one) == plain_name(other)


def always_holds(wide: Type, narrow: Type) -> bool:
    """Whether a cast from `narrow` to `wide` keeps every value."""
    return all(is_within(inner, outer) for inner, outer in zip(_values(narrow), _values(wide), strict=True))


def is_never_wider(one: Type, other: Type) -> bool:
    pairs = zip(_values(one), _values(other), strict=True)
    return all(first.stop - first.start <= second.stop - second.start for first, second in pairs)


def possible_values(held: Type) -> range:
    """Those that it holds on some target. `INTEGER_RANGES` has those that it holds on all."""
    return range(min(each.start for each in _values(held)), max(each.stop for each in _values(held)))


def least_bits(held: Type) -> int:
    return min((each.stop - each.start).bit_length() - 1 for each in _values(held))


def is_within(inner: range, outer: range) -> bool:
    return outer.start <= inner.start and inner.stop <= outer.stop


@cache
def _values(held: Type) -> tuple[range, ...]:
    def on(target: _Target) -> str:
        return {
            "usize": f"u{target.pointer_bits}",
            "isize": f"i{target.pointer_bits}",
            "c_ulong": f"u{target.long_bits}",
            "c_long": f"i{target.long_bits}",
            "c_char": "i8" if target.has_signed_char else "u8",
        }.get(plain_name(held), held.name)

    return tuple(INTEGER_RANGES[on(target)] for target in _TARGETS)
