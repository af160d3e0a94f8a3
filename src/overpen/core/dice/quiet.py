"""What exact and sampled dice share: a question to answer, and nobody to read the working."""

from collections.abc import Iterable

from overpen.core.dice import Dice
from overpen.core.dice.working import words


class QuietDice(Dice):
    """Dice that want only some result fields, and keep warnings but no working."""

    def __init__(self, fields: Iterable[str]) -> None:
        self._fields = frozenset(fields)
        self._warnings: dict[str, str] = {}

    def wants(self, *fields: str) -> bool:
        return not self._fields.isdisjoint(fields)

    def _ignore(self, *_: object, depth: int = 0) -> None:
        """Nobody reads the working of a hypothetical roll."""

    note = house = book = assumed = _ignore  # type: ignore[assignment]

    def warn(self, template: str, *values: object) -> None:
        # Only the first of each kind: later ones are about states that may never come.
        if template not in self._warnings:
            self._warnings[template] = words(template, values)

    def warnings(self) -> tuple[str, ...]:
        """The warnings given since this was last asked."""
        given, self._warnings = self._warnings, {}
        return tuple(given.values()) if given else ()
