"""The pieces of a fight, and how each is shown."""

import re
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from itertools import count
from typing import Annotated, ClassVar

from msgspec import Struct

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.names import plain_dashes, quoted
from overpen.core.report import Sheet

# Control characters, lone surrogates and line separators.
_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}


class Piece(Struct, frozen=True, kw_only=True, cache_hash=True):
    """Anything on a table. Its inputs are its flags, its form, and what is stored."""

    kind: ClassVar[str]
    can_be_fought: ClassVar[bool] = True
    """The light, or a lane of fire, cannot."""
    team: Annotated[str | None, Input("The side that it is on.", usual=True)] = None
    at: Annotated[
        float | None, Input("Its place on one line, in metres or hexes.", -limits.PLACE, limits.PLACE)
    ] = None


class Tactic(StrEnum):
    BEST = "best"
    STEADY = "steady"


class Focus(StrEnum):
    FIRST = "first"
    WEAKEST = "weakest"
    RANDOM = "random"


class Actor(Piece, frozen=True, kw_only=True):
    """A piece that makes moves, and so can be played by machine."""

    tactic: Annotated[Tactic, Input("In a playtest: the best move each time, or steady, as ordered.")] = (
        Tactic.BEST
    )
    focus: Annotated[str, Input("Whom it attacks when steady: first, weakest, random or a piece.")] = (
        Focus.FIRST.value
    )


class Monitor(Struct, frozen=True):
    """A row of boxes that fills as a piece is hurt. `field` is the value that holds it, if one does."""

    label: str
    filled: int
    size: int
    field: str | None = None
    counts_down: bool = False
    """The players count what is left, as with a wall's rating, and not what is filled."""
    field_holds_left: bool = False
    """`field` holds what is left, and not what is filled."""

    @property
    def count(self) -> int:
        return self.size - self.filled if self.counts_down else self.filled


class Card(Struct, frozen=True):
    """A piece at a glance."""

    facts: tuple[tuple[str, object], ...] = ()
    monitors: tuple[Monitor, ...] = ()
    status: tuple[str, ...] = ()
    down: bool = False
    brief: tuple[str, ...] = ()
    """What else belongs in the piece's one line in a list, such as the gun in its hand."""
    sheets: tuple[Sheet, ...] = ()
    """What is shown only on request, such as a 'Mech's record sheet."""


def checked_name(name: str, field: str) -> str:
    """The name with single spaces, if it is fit to keep."""
    tidied = " ".join(name.split())
    unprintable = any(unicodedata.category(letter) in _UNPRINTABLE for letter in tidied)
    if unprintable or not 0 < len(tidied) <= limits.TEXT_CHARACTERS:
        what = f"1 to {limits.TEXT_CHARACTERS} printable characters"
        raise InputError(f"The name of a {field} must be {what}, not {quoted(name)}.", field)
    return tidied


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The names of tables, pieces and teams match whatever their case, spacing and kind of dash."""
    return unicodedata.normalize("NFC", plain_dashes(" ".join(name.split())).casefold())


@lru_cache(maxsize=4096)
def name_order(name: str) -> str:
    """A key that sorts Guard 9 before Guard 10."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(limits.TEXT_CHARACTERS), name.casefold())


def free_name(name: str, taken: Iterable[str]) -> str:
    """`name`, or the first of `name-2`, `name-3` and so on that is not taken."""
    keys = set(map(name_key, taken))
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(free for free in names if name_key(free) not in keys)
