"""What is known of the methods of the standard library's types."""

import re

from reox_lsp._semantics.types import BOOL, CHAR, COLLECTIONS, U8, UNKNOWN, USIZE, Type, pointer_to


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# These borrow their receiver without changing it.
READING = _names(
    "len is_empty iter get first last contains contains_key starts_with ends_with windows chunks "
    "chunks_exact to_vec to_string to_owned clone concat join as_slice as_str as_bytes chars bytes "
    "char_indices lines split split_whitespace split_at trim trim_start trim_end to_lowercase "
    "to_uppercase parse keys values binary_search is_some is_none is_ok is_err"
)
CHANGING = _names(
    "push push_str pop insert remove swap_remove clear truncate extend extend_from_slice append resize "
    "retain drain dedup reverse swap fill sort sort_by sort_by_key sort_unstable sort_unstable_by iter_mut "
    "get_mut first_mut last_mut as_mut_slice copy_from_slice clone_from clone_from_slice split_off reserve"
)
# These see a vector's allocation, and not only its elements.
SEEING_CAPACITY = _names(
    "capacity set_len as_ptr as_mut_ptr spare_capacity_mut into_raw_parts push_within_capacity"
)
# On integers: the argument, if there is one, and the result have the receiver's type.
ARITHMETIC = _names(
    "wrapping_add wrapping_sub wrapping_mul wrapping_div wrapping_rem saturating_add saturating_sub min max"
)
# On scalars and raw pointers: these leave their receiver as it is.
COMPUTING = ARITHMETIC | _names(
    "abs abs_diff pow powi powf sqrt floor ceil round clamp signum rem_euclid div_euclid div_ceil "
    "checked_add checked_sub checked_mul checked_div saturating_mul wrapping_neg wrapping_shl wrapping_shr "
    "rotate_left rotate_right count_ones leading_zeros trailing_zeros to_le_bytes to_be_bytes "
    "to_string clone into try_into cmp partial_cmp to_digit len_utf8 to_ascii_lowercase to_ascii_uppercase "
    "is_ascii is_ascii_digit is_ascii_hexdigit is_ascii_uppercase is_ascii_lowercase is_ascii_graphic "
    "is_ascii_alphabetic is_ascii_alphanumeric is_ascii_whitespace is_ascii_punctuation is_alphabetic "
    "is_alphanumeric is_numeric is_whitespace is_uppercase is_lowercase is_nan is_null"
)
POINTER_STEPS = {
    **dict.fromkeys(("offset", "wrapping_offset"), Type("isize")),
    **dict.fromkeys(("add", "sub", "wrapping_add", "wrapping_sub"), USIZE),
}
POINTER_BY_VALUE = frozenset(POINTER_STEPS) | _names(
    "is_null offset_from cast cast_mut cast_const read write"
)
# Every name that a raw pointer's own methods have, and more. They come before those of any trait.
OF_POINTERS = re.compile(
    r"(?:is|as|to|with|map|cast|try|byte|wrapping|offset|add|sub|read|write|copy|swap|replace|drop|align|addr"
    r"|expose|mask|guaranteed|get|split|len|clone|cmp|partial|eq|ne|lt|le|gt|ge|min|max|clamp|hash|fmt|into"
    r"|borrow|type)(?:_\w+)?"
)
CLOSURE_TAKES_ITEM = _names("map any all position for_each filter_map flat_map find_map")
CLOSURE_BORROWS_ITEM = _names("filter find take_while skip_while")
_KEEPING_TYPE = _names("pow abs wrapping_neg wrapping_shl wrapping_shr rotate_left rotate_right swap_bytes")
_COUNTING_BITS = _names("count_ones count_zeros leading_zeros trailing_zeros")
_SAME_ITEMS = _names("rev skip take step_by chain filter take_while skip_while into_iter")
_STR = Type("&", (Type("str"),))


def iterator(item: Type) -> Type:
    return Type("iterator", (item,))


def item_of(iterable: Type) -> Type | None:
    """What a `for` loop over `iterable` yields. None when it is no standard iterable."""
    if iterable.name == "iterator" or iterable.is_sequence:
        return iterable.inner
    if iterable.is_reference and (iterable.inner.is_sequence or iterable.inner.name in COLLECTIONS):
        return _borrowed_item(iterable.name, iterable.inner)
    return None


def result_of(receiver: Type, method: str, argument: Type) -> Type:
    """`argument` is needed for `zip` alone."""
    target = receiver.referent
    if receiver.name == "iterator":
        return _of_iterator(receiver.inner, method, argument)
    if receiver.name == "*":
        return receiver if method in POINTER_STEPS else _of_pointer(receiver.inner, method)
    if receiver.is_integer and method in _COUNTING_BITS:
        return Type("u32")
    if receiver.is_integer:
        return receiver if method in ARITHMETIC or method in _KEEPING_TYPE else UNKNOWN
    if method in ("as_ptr", "as_mut_ptr") and (target.is_sequence or target.name == "CStr"):
        element = target.inner if target.is_sequence else Type("c_char")
        return pointer_to(element, is_mutable=method == "as_mut_ptr")
    if receiver.name in ("Option", "Result"):
        return _of_wrapper(receiver, method)
    if not (target.is_sequence or target.is_text or target.name in COLLECTIONS):
        return UNKNOWN
    if method in ("len", "is_empty"):
        return USIZE if method == "len" else BOOL
    if method == "into_iter" and receiver.name != "array" and (item := item_of(receiver)):
        return iterator(item)
    return _of_text(method) if target.is_text else _of_collection(target, method)


def _of_pointer(pointee: Type, method: str) -> Type:
    if method in ("cast_mut", "cast_const"):
        return pointer_to(pointee, is_mutable=method == "cast_mut")
    return {"is_null": BOOL, "offset_from": Type("isize")}.get(method, UNKNOWN)


def _option(value: Type) -> Type:
    return Type("Option", (value,))


def _borrowed_item(borrow: str, collection: Type) -> Type:
    return UNKNOWN if collection.name.endswith("Map") else Type(borrow, (collection.inner,))


def _of_iterator(item: Type, method: str, argument: Type) -> Type:
    if method in _SAME_ITEMS:
        return iterator(item)
    return {
        "enumerate": iterator(Type("tuple", (USIZE, item))),
        "zip": iterator(Type("tuple", (item, item_of(argument) or UNKNOWN))),
        "copied": iterator(item.inner),
        "cloned": iterator(item.inner),
        "map": iterator(UNKNOWN),
        "filter_map": iterator(UNKNOWN),
        "count": USIZE,
        "position": _option(USIZE),
        **dict.fromkeys(("next", "last", "nth", "find", "min", "max"), _option(item)),
    }.get(method, UNKNOWN)


def _of_wrapper(wrapper: Type, method: str) -> Type:
    if method in ("unwrap", "expect", "unwrap_or"):
        return wrapper.inner
    if method in ("copied", "cloned") and wrapper.name == "Option":
        return _option(wrapper.inner.inner)
    return _option(wrapper.inner) if method in ("ok", "take") else UNKNOWN


def _of_text(method: str) -> Type:
    return {
        "as_bytes": Type("&", (Type("slice", (U8,)),)),
        "bytes": iterator(U8),
        "chars": iterator(CHAR),
        "char_indices": iterator(Type("tuple", (USIZE, CHAR))),
        "pop": _option(CHAR),
        "parse": Type("Result"),
        **dict.fromkeys(("find", "rfind"), _option(USIZE)),
        **dict.fromkeys(("strip_prefix", "strip_suffix"), _option(_STR)),
        **dict.fromkeys(("lines", "split", "split_whitespace"), iterator(_STR)),
        **dict.fromkeys(("as_str", "trim", "trim_start", "trim_end"), _STR),
        **dict.fromkeys(("to_string", "to_lowercase", "to_uppercase"), Type("String")),
    }.get(method, UNKNOWN)


def _of_collection(collection: Type, method: str) -> Type:
    element = collection.inner
    shared = {
        "iter": iterator(_borrowed_item("&", collection)),
        "iter_mut": iterator(_borrowed_item("&mut", collection)),
        **dict.fromkeys(("get", "get_mut"), _option(UNKNOWN)),
    }
    if not collection.is_sequence:
        return {**shared, "keys": iterator(UNKNOWN), "values": iterator(UNKNOWN)}.get(method, UNKNOWN)
    part = Type("&", (Type("slice", (element,)),))
    return {
        **shared,
        "as_slice": part,
        "to_vec": Type("Vec", (element,)),
        "pop": _option(element),
        **dict.fromkeys(("first", "last"), _option(Type("&", (element,)))),
        **dict.fromkeys(("windows", "chunks", "chunks_exact"), iterator(part)),
    }.get(method, UNKNOWN)
