"""How probes report over a serial port: in bytes that no UTF-8 text has, so the two can be told apart.

A signal is 0xF7, then a random number in octal, lowest digit first, with each digit added to 0xF8. Signals
that two processors mix up, or that an image from an earlier build sends, are nobody's number.
"""

import re
import secrets

_DIGITS = 12
_TOP_BIT = 1 << 3 * _DIGITS
_SIGNAL = re.compile(rb"\xf7([\xf8-\xff]{%d})" % _DIGITS)
_OF_SIGNALS = bytes(range(0xF7, 0x100))
_OF_TEXT = bytes(range(0xF7))


def new_signal() -> int:
    """Its top bit tells the probe where to stop."""
    return _TOP_BIT + secrets.randbelow(_TOP_BIT)


def separated(output: bytes) -> tuple[bytes, bytes]:
    """The text, and the bytes of signals."""
    return output.translate(None, _OF_SIGNALS), output.translate(None, _OF_TEXT)


def signals_in(sent: bytes) -> set[int]:
    return {
        _TOP_BIT + sum((byte & 7) << 3 * place for place, byte in enumerate(digits))
        for digits in _SIGNAL.findall(sent)
    }
