"""Walks another program's JSON without minding its letter case, and knows what was never read."""

from collections.abc import Collection, Iterator
from functools import cached_property

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import quoted
from overpen.formats.cells import as_text, as_whole
from overpen.formats.parsed import Place

HIGHEST = 100
"""No figure on a character sheet is higher."""
_NOTHING = ("", "-", "0", "no", "false", "none")


class Node:
    """A part of a JSON document, in which keys have any letter case and whatever is missing is empty."""

    def __init__(self, value: object, path: str = "") -> None:
        self.value = value
        self.path = path
        self.read = False
        self._opened = False

    @cached_property
    def children(self) -> dict[str, "Node"]:
        if isinstance(self.value, list):
            return {str(number): Node(entry) for number, entry in enumerate(self.value, 1)}
        items = self.value.items() if isinstance(self.value, dict) else ()
        return {key: Node(inner, self._path_to(key)) for key, inner in items}

    @cached_property
    def _by_key(self) -> dict[str, "Node"]:
        return {key.strip().casefold(): child for key, child in self.children.items()}

    def _path_to(self, key: str) -> str:
        return f"{self.path}.{as_text(key)[:60]}".lstrip(".")

    def __getitem__(self, key: str) -> "Node":
        self._opened = True
        return self._by_key.get(key.casefold()) or Node(None, self._path_to(key))

    def __contains__(self, key: str) -> bool:
        return key.casefold() in self._by_key

    def __str__(self) -> str:
        return self.path if self.children else f"{self.path} {quoted(self.value)}"

    @property
    def text(self) -> str:
        self.read |= not isinstance(self.value, dict | list)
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

    def rows(self) -> list[tuple[Place, "Node"]]:
        if len(self.children) > limits.CHARACTER_ITEMS:
            raise InputError(
                f"Its {self.path} has more than the limit of {limits.CHARACTER_ITEMS:,} entries."
            )
        return [(Place(number, self.path), row) for number, row in enumerate(self.children.values(), 1)]

    def unread(self, idle: Collection[str]) -> Iterator["Node"]:
        """Each part of it that says something and was never read.

        What has no bearing on a fight is `idle`: in small letters, as a `key` anywhere, or as `parent.key`.
        """
        keys = self.path.casefold().split(".")
        if self.read or keys[-1] in idle or ".".join(keys[-2:]) in idle:
            return
        inner = (node for child in self.children.values() for node in child.unread(idle))
        if isinstance(self.value, dict) and self._opened:
            yield from inner
        elif any(inner) if self.children else as_text(self.value).casefold() not in _NOTHING:
            yield self
