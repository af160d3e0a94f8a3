"""Where inputs that are given by name come from."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

RULES = "rules"


class Shelf(Protocol):
    """What the user keeps: weapons, 'Mechs, rule sets. Rules never see it, only what was taken from it."""

    def find(self, kind: str, name: str) -> object:
        """The thing with this name, or an InputError that suggests others."""

    def rule_file(self, name: str) -> Mapping[str, Any] | None:
        """The contents of the user's rule set with this name, if there is one."""

    def names(self, kind: str) -> Sequence[str]:
        """All that there is of a kind; for `RULES`, the user's own rule sets."""
