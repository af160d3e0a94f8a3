"""What the user keeps between commands: gear, characters, rule sets and the 'Mech catalogue.

Every command makes a Library and most never use it, so each method imports what it needs.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from overpen.core.errors import InputError
from overpen.core.names import quoted, unknown
from overpen.core.shelf import RULES, Shelf
from overpen.core.step import StepFile
from overpen.library.kinds import CHARACTER, KINDS

_UNIT = "unit"


class Library(Shelf):
    """The user's shelf. With `files` off, as on the web, a name is never taken for a path.

    Only with `code` on is a file of Python run by its path. That is for paths that the user has typed, and
    never for a request, which could come from anyone.
    """

    def __init__(self, *, files: bool = True, code: bool = False) -> None:
        self._files, self._code = files, code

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

    def rule_file(self, name: str) -> Mapping[str, Any] | StepFile | None:
        from overpen.library import rule_sets

        path = name.strip()
        if re.search(r"\.(toml|py)\s*,", path, re.IGNORECASE):
            advice = "Two files cannot be combined, and to set them side by side you vary rules."
            raise InputError(f"rules takes one rule set, not {quoted(path)}. {advice}", RULES)
        if path.casefold().endswith(".py"):
            if not self._code:
                advice = "Register it with `overpen library register FILE`, and give its name."
                raise InputError(
                    f"A request cannot run a file of code such as {quoted(path)}. {advice}", RULES
                )
            return rule_sets.steps_in_file(path)
        if self._files and path.casefold().endswith(".toml"):
            return rule_sets.rules_in_file(path, self)
        return rule_sets.kept_rules(name)

    def step_file(self, name: str, sha256: str) -> StepFile:
        from overpen.library import rule_sets

        return rule_sets.registered_steps(name, sha256)

    def register(self, file: StepFile) -> str:
        from overpen.library import rule_sets

        return rule_sets.register(file)

    def names(self, kind: str) -> Sequence[str]:
        if kind == _UNIT:
            from overpen.library.catalogue import unit_names

            return unit_names()
        if kind == RULES:
            from overpen.library import kept

            return kept.names(RULES)
        from overpen.library import lookup

        return lookup.names(kind) if kind in KINDS else []
