"""What the user keeps between commands: gear, characters, rule sets and the 'Mech catalogue.

Every command makes a Library and most never use it, so each method imports what it needs.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from overpen.core.names import unknown
from overpen.core.shelf import RULES
from overpen.library.kinds import CHARACTER, KINDS

_UNIT = "unit"


class Library:
    """The user's shelf. With `files` off, as on the web, a name is never taken for a path."""

    def __init__(self, *, files: bool = True) -> None:
        self._files = files

    def find(self, kind: str, name: str) -> object:
        if kind == _UNIT:
            from overpen.library.catalogue import find_unit

            return find_unit(name, files=self._files)
        if kind not in KINDS or kind == RULES:
            raise unknown(kind, name, [])
        from overpen.library import lookup

        thing = lookup.find(kind, name)
        if kind in ("weapon", CHARACTER):
            thing = lookup.loaded(kind, thing, lookup.calibres())
        return thing.as_piece() if kind == CHARACTER else thing

    def rule_file(self, name: str) -> Mapping[str, Any] | None:
        from overpen.library.rule_sets import kept_rules, rules_in_file

        if self._files and name.strip().casefold().endswith(".toml"):
            return rules_in_file(name.strip(), self)
        return kept_rules(name)

    def names(self, kind: str) -> Sequence[str]:
        if kind == _UNIT:
            from overpen.library.catalogue import unit_names

            return unit_names()
        if kind == RULES:
            from overpen.library import kept

            return kept.names(RULES)
        from overpen.library import lookup

        return lookup.names(kind) if kind in KINDS else []
