"""Dice with faces: typed in from a real table, or rolled from a seed."""

import re
from collections.abc import Hashable, Mapping, Sequence
from random import Random, SystemRandom
from typing import TypeVar

from msgspec import Struct

from overpen.core import limits
from overpen.core.dice import Dice, check_roll_count
from overpen.core.dice.statistics import Faces, Pick, Statistic
from overpen.core.dice.working import Source, Step, words
from overpen.core.errors import InputError
from overpen.core.names import either, quoted, unknown

T = TypeVar("T", bound=Hashable)
Typed = dict[str, list[list[int] | None]]
"""For each named roll, its faces each time that it is made; None leaves that time to the seed."""


class Roll(Struct, frozen=True):
    """A roll as it fell."""

    name: str
    faces: tuple[int, ...]
    typed: bool
    explodes: bool

    def __str__(self) -> str:
        return " ".join(map(_chained if self.explodes else str, self.faces))


class RollNeeded(Exception):
    """Raised when dice were to be asked for, and the rule has come to a roll that was not typed."""

    def __init__(self, roll: str, dice: int, tn: int | None, prompt: str) -> None:
        super().__init__(roll, dice, tn, prompt)
        self.roll, self.dice, self.tn, self.prompt = roll, dice, tn, prompt
        self.steps: Sequence[Step] = ()
        self.faces: Faces = ()
        self.explodes = False


def new_seed() -> int:
    return SystemRandom().randrange(1_000_000)


class RolledDice(Dice):
    """Uses the typed rolls, and rolls the rest or asks for them. Keeps the working."""

    def __init__(self, seed: int, typed: Typed, ask: bool = False) -> None:
        self._random = Random(seed)
        self._typed = {name: list(reversed(times)) for name, times in typed.items()}
        self._ask = ask
        self.rolls: list[Roll] = []
        self.steps: list[Step] = []
        self.warnings: list[str] = []
        self.events: list[object] = []

    def _answer(self, name: str, statistic: Statistic[T]) -> T:
        check_roll_count(len(self.rolls) + 1)
        waiting = self._typed.get(name)
        if not waiting and self._ask:
            needed = RollNeeded(name, statistic.dice, statistic.target_number(), _prompt(statistic))
            needed.steps = self.steps
            needed.faces, needed.explodes = statistic.possible_faces(), statistic.explodes()
            raise needed
        typed = waiting.pop() if waiting else None
        faces = statistic.throw(self._random) if typed is None else typed
        answer = statistic.read(faces) if typed is None else _read_typed(name, statistic, faces)
        self.last_roll = roll = Roll(name, tuple(faces), typed is not None, statistic.explodes())
        self.rolls.append(roll)
        return answer

    def note(self, source: Source, template: str, *values: object, depth: int = 0) -> None:
        self.steps.append(Step(words(template, values), source, depth))

    def warn(self, template: str, *values: object) -> None:
        if (warning := words(template, values)) not in self.warnings:
            self.warnings.append(warning)

    def trace(self, event: object) -> None:
        self.events.append(event)

    def unused(self) -> list[str]:
        """The typed rolls that the rule never came to."""
        return [name for name, waiting in self._typed.items() if any(waiting)]


def read_rolls(rolls: Mapping[str, object], names: Sequence[str]) -> Typed:
    """Typed rolls as a request gives them: faces as a list or as text, or a list of those."""
    typed: Typed = {}
    for name, given in rolls.items():
        if not names:
            raise InputError("This action rolls no dice, so it takes no rolls.", "rolls")
        if name not in names:
            raise unknown("roll", name, names, "rolls")
        times = given if isinstance(given, list | tuple) and _is_several(given) else [given]
        typed[name] = [None if faces is None else _read_faces(name, faces) for faces in times]
    return typed


def _is_several(given: Sequence[object]) -> bool:
    return bool(given) and not any(isinstance(item, int | float) for item in given)


def _read_faces(name: str, faces: object) -> list[int]:
    if isinstance(faces, str):
        dice = re.sub(r"\s*\+\s*", "+", faces).replace(",", " ").replace(";", " ").split()
        if all(re.fullmatch(r"(6\+){0,999}[0-9]{1,4}", die) for die in dice):
            return [sum(map(int, die.split("+"))) for die in dice]
    elif isinstance(faces, list | tuple) and all(type(face) is int for face in faces):
        return list(faces)
    raise InputError(f"The {name} roll should be whole numbers, such as 3,5,9; not {quoted(faces)}.", "rolls")


def _read_typed(name: str, statistic: Statistic[T], faces: Faces) -> T:
    if len(faces) != statistic.dice:
        counts = words("{:die|dice}, not {}", (statistic.dice, len(faces)))
        raise InputError(f"The {name} roll wants {counts}.", "rolls")
    if not statistic.explodes():
        possible = statistic.possible_faces()
        if impossible := [face for face in faces if face not in possible]:
            listed = f"1 to {len(possible)}" if isinstance(possible, range) else either(possible)
            raise InputError(f"The {name} roll cannot show {impossible[0]}: give {listed}.", "rolls")
        return statistic.read(faces)
    if not 1 <= min(faces) <= max(faces) <= limits.TARGET_NUMBER * 3:
        raise InputError(f"Each die of the {name} roll is from 1 to {limits.TARGET_NUMBER * 3:,}.", "rolls")
    least, most = ([face if face % 6 else face + more for face in faces] for more in (1, limits.NUMBER))
    if statistic.read(least) != statistic.read(most):
        message = f"The {name} roll has an unfinished six that matters: roll it again and add, as in 6+3."
        raise InputError(message, "rolls")
    return statistic.read(least)


def _prompt(statistic: Statistic[T]) -> str:
    faces = statistic.possible_faces()
    if isinstance(statistic, Pick):
        return f"roll until it lands on {either(faces)}, and give that number"
    what = words("{:die|dice}", (statistic.dice,)) if len(faces) == 6 else f"{statistic.dice}d{len(faces)}"
    tn = statistic.target_number()
    return what if tn is None else f"{what}, target {tn}"


def _chained(face: int) -> str:
    sixes, last = divmod(face - 1, 6)
    return "6+" * sixes + str(last + 1)
