"""Tells a slip of the finger, which is mended without asking, from a guess."""

import re


def is_slip(given: str, meant: str) -> bool:
    """Whether two names differ only in case, separators and one letter, or two letters' order.

    Likeness is not enough: `min_speed`, `inactive` and `radius_mm` all resemble a real field.
    """
    if _marks(given) != _marks(meant):
        return False
    a, b = (re.sub(r"[\W_]", "", name.lower()) for name in (given, meant))
    while a and a[:1] == b[:1]:
        a, b = a[1:], b[1:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a == b[1::-1] + b[2:]


def _marks(name: str) -> list[str]:
    """Return the numbers and lone letters, which tell `room_1` and `arm_a` from their kin."""
    return re.findall(r"\d+|(?<![a-z])[a-z](?![a-z])", name.lower())
