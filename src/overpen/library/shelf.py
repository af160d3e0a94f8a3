"""Finds what inputs name: units, gear and rule sets."""

from collections.abc import Mapping, Sequence
from typing import Any

from overpen.core.names import unknown


class Library:
    """The user's shelf. With `files` off, as on the web, a name is never taken for a path."""

    def __init__(self, *, files: bool = True) -> None:
        self._files = files

    def find(self, kind: str, name: str) -> object:
        if kind == "unit":
            from overpen.library.catalogue import find_unit

            return find_unit(name, files=self._files)
        raise unknown(kind, name, self.names(kind))

    def rule_file(self, name: str) -> Mapping[str, Any] | None:
        return None

    def names(self, kind: str) -> Sequence[str]:
        return []
