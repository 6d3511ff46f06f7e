"""The reasons why there is no comparison. They are few and fixed, so that they can be counted."""

import re
from enum import StrEnum

from reox_lsp._gates.compare.outline import Declaration, Kind
from reox_lsp._gates.compare.signatures import signature_of

_RAW_POINTER = re.compile(r"\* ?(?:mut|const)\b|\bNonNull\b")


class Why(StrEnum):
    NO_CRATE = "the change is in no library or program that can be compared"
    HIDDEN = "the file is also compiled through a link or a macro, or in a crate that cannot be compared"
    NOT_UNDERSTOOD = "the change is to a declaration that comparing cannot follow"
    PUBLIC = "the change is to something that code outside the crate can depend on"
    IN_MACRO = "the change is in a macro, or is used by one"
    IN_TEST = "the change is in test code"
    UNSEEN = "the change may matter only to threads, devices or other targets"
    OTHER_MACHINE = "the target's pointer width or byte order is not this machine's"
    UNUSED = "nothing that can be compared uses the changed code"
    TOO_WIDE = "too many functions depend on the change"
    UNOBSERVABLE = "no probe can show that the changed code ran"
    UNREACHED = "no generated input reached all of the changed code"
    UNSAFE = "the function is unsafe to call on made-up values"
    RAW_POINTER = "the function takes a raw pointer"
    ONE_SIDED = "the function exists on one side only"
    SIGNATURE = "the function's signature changed"
    NOT_BUILT = "the function is not compiled in this configuration"
    NO_DRIVER = "no call of the function could be generated"
    NO_BUILD = "the crate does not build with a harness in it"
    NO_RUN = "the harness did not run to its end"
    EFFECTS = "the function has outside effects"
    STATE = "the function uses a static that cannot be observed"
    NO_INPUT = "a value that the function takes cannot be generated"
    OPAQUE = "a value that the function produces cannot be observed"
    NEVER_RETURNS = "the function returned on hardly any generated input"
    PRIVATE_STATE = "private state differs, though no call showed it"
    NONDETERMINISTIC = "the results are not deterministic"
    SLOW = "one side did not finish on a large input"
    CRASH = "the old code crashes on it, so it breaks a precondition"
    MEMORY = "the new code ran out of memory"


def refusal_to_call(function: Declaration) -> Why | None:
    """What its text alone says against calling it with generated arguments."""
    if function.kind is Kind.VALUE:
        return Why.UNSAFE if function.holder and function.holder.kind is Kind.OTHER else None
    signature = signature_of(function)
    # A private function may rely on its callers to keep its unsafe block sound.
    is_private = not function.trait and function.visibility != "pub" and function.name != "main"
    if "unsafe" in signature.modifiers or (
        is_private and not function.derived and "unsafe" in function.words
    ):
        return Why.UNSAFE
    if any(_RAW_POINTER.search(given) for _, given in signature.parameters):
        return Why.RAW_POINTER
    return None
