"""Walks another program's JSON without minding its letter case or what it leaves out."""

from collections.abc import Iterator, Mapping

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.formats.cells import as_text, as_whole
from overpen.formats.parsed import Place

HIGHEST = 100
"""No figure on a character sheet is higher."""


class Node:
    """A part of a JSON document, in which keys have any letter case and whatever is missing is empty."""

    def __init__(self, value: object, path: str = "") -> None:
        self.value = value
        self.path = path
        items = value.items() if isinstance(value, Mapping) else ()
        self._inner = {key.strip().casefold(): inner for key, inner in items}

    def __getitem__(self, key: str) -> "Node":
        return Node(self._inner.get(key.casefold()), f"{self.path}.{key}".lstrip("."))

    def __contains__(self, key: str) -> bool:
        return key.casefold() in self._inner

    @property
    def text(self) -> str:
        return as_text(self.value)

    @property
    def true(self) -> bool:
        return self.text.casefold() in ("yes", "true", "1")

    def number(self, low: int = -HIGHEST) -> int:
        return as_whole(self.text, self.path, low, HIGHEST) or 0

    def needed(self) -> int:
        """A number that the sheet cannot do without."""
        if (number := as_whole(self.text, self.path, 0, HIGHEST)) is None:
            raise InputError(f"It has no {self.path}.")
        return number

    def rows(self) -> Iterator[tuple[Place, "Node"]]:
        entries = list(self.value.values()) if isinstance(self.value, dict) else self.value
        if isinstance(entries, list) and len(entries) > limits.CHARACTER_ITEMS:
            raise InputError(
                f"Its {self.path} has more than the limit of {limits.CHARACTER_ITEMS:,} entries."
            )
        for number, entry in enumerate(entries if isinstance(entries, list) else (), 1):
            yield Place(number, self.path), Node(entry)
