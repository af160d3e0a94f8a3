"""Dice with faces: typed in from a real table, or rolled from a seed."""

import re
from collections.abc import Hashable, Mapping, Sequence
from random import Random, SystemRandom
from typing import Any, TypeVar

from msgspec import Struct

from overpen.core import limits
from overpen.core.dice import Dice, check_roll_count
from overpen.core.dice.statistics import D6, ExplodingDie, Faces, Pick, Statistic
from overpen.core.dice.working import Source, Step, words
from overpen.core.errors import InputError
from overpen.core.names import either, quoted, unknown

LEAST_SEED, MOST_SEED = -(2**63), 2**63 - 1

T = TypeVar("T", bound=Hashable)
Typed = dict[str, list[list[int] | None]]
"""For each named roll, its faces each time that it is made; None leaves that time to the seed."""


class _Throws(int):
    """A die that was typed throw by throw, as in 6+3. What it comes to depends on the kind of die."""

    throws: list[int]


class Roll(Struct, frozen=True):
    """A roll as it fell."""

    name: str
    faces: tuple[int, ...]
    typed: bool
    explodes: bool
    die: ExplodingDie = D6
    who: str | None = None

    def __str__(self) -> str:
        adds_up = self.explodes and not self.die.reroll_modifier
        return " ".join(_chained(face, self.die.sides) if adds_up else str(face) for face in self.faces)


class RollNeeded(Exception):
    """Raised when dice were to be asked for, and the rule has come to a roll that was not typed."""

    def __init__(
        self,
        roll: str,
        statistic: Statistic[Any],
        who: str | None,
        steps: Sequence[Step] = (),
        made: Sequence[Roll] = (),
    ) -> None:
        """`steps` and `made` are the working and the rolls so far."""
        super().__init__(roll, statistic, who)
        self.roll, self.who, self.steps, self.made = roll, who, steps, made
        self.dice, self.tn = statistic.dice, statistic.target_number()
        self.faces, self.totals = statistic.possible_faces(), statistic.possible_totals()
        self.prompt = _prompt(statistic) + (f", for {who}" if who else "")
        die = statistic.exploding_die()
        self.explodes, self.how_to_reroll = die is not None, _how_to_reroll(die) if die else ""


def new_seed() -> int:
    return SystemRandom().randrange(1_000_000)


class RolledDice(Dice):
    """Uses the typed rolls, and rolls the rest or asks for them. Keeps the working."""

    keeps_working = True

    def __init__(self, seed: int, typed: Typed, ask: bool = False) -> None:
        self._random = Random(seed)
        self._typed = {name: list(reversed(times)) for name, times in typed.items()}
        self._ask = ask
        self._roller: str | None = None
        self.rolls: list[Roll] = []
        self.steps: list[Step] = []
        self.warnings: list[str] = []
        self.events: list[object] = []

    def _answer(self, name: str, statistic: Statistic[T]) -> T:
        check_roll_count(len(self.rolls) + 1)
        waiting, die = self._typed.get(name), statistic.exploding_die()
        if not waiting and self._ask:
            raise RollNeeded(name, statistic, self._roller, self.steps, self.rolls)
        typed = waiting.pop() if waiting else None
        faces = statistic.throw(self._random) if typed is None else _totals(name, statistic, typed)
        answer = statistic.read(faces) if typed is None else _read_typed(name, statistic, typed, faces)
        roll = Roll(name, tuple(faces), typed is not None, die is not None, die or D6, self._roller)
        self.last_roll = roll
        self.rolls.append(roll)
        return answer

    def note(self, source: Source, template: str, *values: object, depth: int = 0) -> None:
        self.steps.append(Step(words(template, values), source, depth))

    def warn(self, template: str, *values: object) -> None:
        if (warning := words(template, values)) not in self.warnings:
            self.warnings.append(warning)

    def rolls_for(self, who: str | None) -> None:
        self._roller = who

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
        if all(re.fullmatch(r"([0-9]{1,2}\+){0,999}[0-9]{1,4}", die) for die in dice):
            return list(map(_read_die, dice))
    elif isinstance(faces, list | tuple) and all(type(face) is int for face in faces):
        return list(faces)
    raise InputError(f"The {name} roll should be whole numbers, such as 3,5,9; not {quoted(faces)}.", "rolls")


def _read_die(text: str) -> int:
    throws = list(map(int, text.split("+")))
    if len(throws) == 1:
        return throws[0]
    die = _Throws(sum(throws))
    die.throws = throws
    return die


def _totals(name: str, statistic: Statistic[T], typed: Faces) -> list[int]:
    die = statistic.exploding_die() or D6
    totals = []
    for face in typed:
        *rerolled, last = face.throws if isinstance(face, _Throws) else [face]
        if wrong := [throw for throw in rerolled if throw != die.sides]:
            message = f"In the {name} roll only a die that shows {die.sides} is rolled again, not {wrong[0]}."
            raise InputError(message, "rolls")
        # A last throw that is over the die's sides is itself a total.
        totals.append(last + len(rerolled) * (die.sides + die.reroll_modifier))
    return totals


def _read_typed(name: str, statistic: Statistic[T], typed: Faces, faces: Faces) -> T:
    if len(faces) == 1 and (totals := statistic.possible_totals()):
        if faces[0] not in totals:
            wanted = f"2 dice, or their total from {totals[0]} to {totals[-1]}"
            raise InputError(f"The {name} roll wants {wanted}, not {faces[0]}.", "rolls")
        return statistic.read(faces)
    if len(faces) != statistic.dice:
        counts = words("{:die|dice}, not {}", (statistic.dice, len(faces)))
        raise InputError(f"The {name} roll wants {counts}.", "rolls")
    if (die := statistic.exploding_die()) is None:
        possible = statistic.possible_faces()
        if impossible := [face for face in faces if face not in possible]:
            listed = f"1 to {len(possible)}" if isinstance(possible, range) else either(possible)
            raise InputError(f"The {name} roll cannot show {impossible[0]}: give {listed}.", "rolls")
        return statistic.read(faces)
    if not 1 <= min(faces) <= max(faces) <= limits.TARGET_NUMBER * 3:
        raise InputError(f"Each die of the {name} roll is from 1 to {limits.TARGET_NUMBER * 3:,}.", "rolls")
    unfinished = [_is_unfinished(face, die) for face in typed]
    least, most = (
        [face + more * goes_on for face, goes_on in zip(faces, unfinished, strict=True)]
        for more in (1 + die.reroll_modifier, limits.NUMBER)
    )
    if statistic.read(least) != statistic.read(most):
        top = "six" if die.sides == 6 else die.sides
        advice = f"roll it again and add, as in {_example(die)}"
        raise InputError(f"The {name} roll has an unfinished {top} that matters: {advice}.", "rolls")
    return statistic.read(least)


def _is_unfinished(face: int, die: ExplodingDie) -> bool:
    """Where a re-roll can add nothing, any total is possible, so only throws that end high are unfinished."""
    if die.reroll_modifier:
        return isinstance(face, _Throws) and face.throws[-1] == die.sides
    return face % die.sides == 0


def _example(die: ExplodingDie) -> str:
    return f"{die.sides}+{die.sides // 2}"


def _how_to_reroll(die: ExplodingDie) -> str:
    tops = "sixes" if die.sides == 6 else f"each {die.sides}"
    less = f", which counts as {die.sides + die.sides // 2 - 1}" if die.reroll_modifier else ""
    return f"Roll {tops} again and add, as in {_example(die)}{less}."


def _prompt(statistic: Statistic[T]) -> str:
    faces = statistic.possible_faces()
    if isinstance(statistic, Pick):
        return f"roll until it lands on {either(faces)}, and give that number"
    what = words("{:die|dice}", (statistic.dice,)) if len(faces) == 6 else f"{statistic.dice}d{len(faces)}"
    tn = statistic.target_number()
    if (die := statistic.exploding_die()) and die.reroll_modifier:
        what += f" (re-rolls at {die.reroll_modifier}: type each throw, as in {_example(die)})"
    return what if tn is None else f"{what}, target {tn}"


def _chained(face: int, sides: int) -> str:
    rerolls, last = divmod(face - 1, sides)
    return f"{sides}+" * rerolls + str(last + 1)
