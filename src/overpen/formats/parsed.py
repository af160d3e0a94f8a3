"""What came out of a file: every row is either part of something found, or skipped with a reason."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, field

from overpen.core import limits


class Place(Struct, frozen=True):
    """A row's number from 1, and the sheet or list that it is in if the file has several."""

    row: int
    part: str = ""

    def __str__(self) -> str:
        return f"{self.part}, row {self.row}" if self.part else f"row {self.row}"


class Found(Struct, frozen=True):
    """Something of a `kind` with a `name`, the rows that gave it, and what had to be assumed."""

    kind: str
    thing: Any
    places: tuple[Place, ...]
    notes: tuple[str, ...] = ()


class Skipped(Struct, frozen=True):
    place: Place
    name: str
    reason: str


class Parsed(Struct):
    """The contents of one file. `format` says what it was taken for; `notes` are about the whole of it."""

    format: str
    found: list[Found] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def skip(self, places: Iterable[Place], name: str, reason: object) -> None:
        self.skipped += [Skipped(place, name[: limits.TEXT_CHARACTERS], str(reason)) for place in places]

    def things(self, kind: str) -> list[Any]:
        return [found.thing for found in self.found if found.kind == kind]
