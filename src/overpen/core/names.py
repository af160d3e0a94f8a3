"""Matching names as people type them, and suggesting one when they miss."""

import re
from collections.abc import Iterable

from overpen.core.errors import InputError

# Hyphens, figure, en and em dashes, and minus signs, as word processors write them.
_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212, 0xFE58, 0xFE63, 0xFF0D], "-")
_NOT_LETTERS = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_LISTED_BESIDE_A_GUESS = 12
_LISTED_IN_FULL = 24


def plain_dashes(text: str) -> str:
    return text.translate(_DASHES)


def fold(name: str) -> str:
    """A name without its case, spaces and punctuation: `Atlas AS7-D` and `atlas as7d` fold alike."""
    if name.isascii():  # Nearly all are, and this is several times as quick.
        return name.encode().translate(None, _ASCII_MARKS).decode().lower()
    return _NOT_LETTERS.sub("", name.casefold())


def quoted(value: object) -> str:
    """What the user gave, safe and short enough to put in a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def either(names: Iterable[object]) -> str:
    """`a, b or c`."""
    return _listed(names, "or")


def all_of(names: Iterable[object]) -> str:
    """`a, b and c`."""
    return _listed(names, "and")


def _listed(names: Iterable[object], conjunction: str) -> str:
    *others, last = map(str, names)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def nearest(name: str, names: Iterable[str], count: int = 4) -> list[str]:
    """The names that contain this one, then those that are spelt most like it."""
    import difflib

    wanted = fold(name[:100])
    folded = {fold(known): known for known in names}
    containing = sorted((key for key in folded if wanted and wanted in key), key=len)
    alike = difflib.get_close_matches(wanted, folded, count)
    return [folded[key] for key in dict.fromkeys(containing + alike)][:count]


def unknown(what: str, name: object, names: Iterable[str], field: str | None = None) -> InputError:
    """The error for a name that is not among `names`, with what would do."""
    known = list(names)
    message = f"There is no {what} {quoted(name)}."
    near = nearest(str(name), known)
    if near:
        message += f" Did you mean {either(near)}?"
    if len(near) < len(known) <= (_LISTED_BESIDE_A_GUESS if near else _LISTED_IN_FULL):
        message += f" Choose from {either(known)}."
    elif known and not near:
        message += f" There are {len(known):,}, such as {either(known[:6])}."
    return InputError(message, field)
