"""Naming a new table or piece."""

import unicodedata

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import quoted

# Control characters, lone surrogates and line separators.
_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}


def checked_name(name: str, field: str) -> str:
    """The name with single spaces, if it is fit to keep."""
    tidied = " ".join(name.split())
    unprintable = any(unicodedata.category(letter) in _UNPRINTABLE for letter in tidied)
    if unprintable or not 0 < len(tidied) <= limits.TEXT_CHARACTERS:
        what = f"1 to {limits.TEXT_CHARACTERS} printable characters"
        raise InputError(f"The name of a {field} must be {what}, not {quoted(name)}.", field)
    return tidied
