"""Where inputs that are given by name come from."""

from collections.abc import Mapping, Sequence
from typing import Any

from overpen.core.errors import InputError
from overpen.core.step import StepFile

RULES = "rules"


class Shelf:
    """What the user keeps: weapons, 'Mechs, rule sets. Rules never see it, only what was taken from it.

    This one is empty, for values that are held whole.
    """

    def find(self, kind: str, name: str) -> object:
        """The thing with this name, or an InputError that suggests others."""
        raise InputError(f"A {kind} must be stored whole, and not by its name.")

    def rule_file(self, name: str) -> Mapping[str, Any] | StepFile | None:
        """The user's rule set with this name, if there is one: a rule file's contents, or a file of steps."""
        return None

    def step_file(self, name: str, sha256: str) -> StepFile:
        """The file of steps that is registered under this name, if it still has this hash."""
        raise InputError(f"The steps of {name} are not at hand.", RULES)

    def register(self, file: StepFile) -> str:
        """From now on, find this file of steps by its name. Gives its hash."""
        raise InputError(f"There is nowhere to register {file.name}.", RULES)

    def names(self, kind: str) -> Sequence[str]:
        """All that there is of a kind; for `RULES`, the user's own rule sets."""
        return ()


NO_SHELF = Shelf()
