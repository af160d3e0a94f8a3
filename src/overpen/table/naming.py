"""Naming a new table or piece."""

import unicodedata
from collections.abc import Iterable
from itertools import count

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import quoted
from overpen.core.pieces import name_key

# Control characters, lone surrogates and line separators.
_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}


def tidy(name: str, field: str) -> str:
    """A name fit to keep."""
    tidied = " ".join(name.split())
    unprintable = any(unicodedata.category(letter) in _UNPRINTABLE for letter in tidied)
    if unprintable or not 0 < len(tidied) <= limits.TEXT_CHARACTERS:
        what = f"1 to {limits.TEXT_CHARACTERS} printable characters"
        raise InputError(f"The name of a {field} must be {what}, not {quoted(name)}.", field)
    return tidied


def free_name(name: str, taken: Iterable[str]) -> str:
    """`name`, or the first of `name-2`, `name-3` and so on that is not taken."""
    keys = set(map(name_key, taken))
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(free for free in names if name_key(free) not in keys)
