"""Damage codes and wound levels."""

import re
from enum import StrEnum
from typing import Self

from msgspec import Struct

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import plain_dashes, quoted
from overpen.core.values import Notation

# A level is a number, so that it can be staged; it may fall below Light or pass Deadly.
LIGHT, MODERATE, SERIOUS, DEADLY = 1, 2, 3, 4

_LETTERS = "LMSD"
_MARK = re.compile(r"\(f\)|\(stun\)|stun")
_CODE = re.compile(r"(?P<power>[0-9]{1,9}) ?(?P<letter>[lms]|d\+*?) ?(?P<penetration>[-+]? ?[0-9]{1,9})?")
_STRENGTH = re.compile(r"\(? ?str(?:ength)? ?(?:/ ?(?P<share>[1-9]))? ?(?P<bonus>[-+] ?[0-9]{1,3})? ?\)?")


class Wound(StrEnum):
    NONE = "none"
    LIGHT = "L"
    MODERATE = "M"
    SERIOUS = "S"
    DEADLY = "D"


WOUNDS = tuple(Wound)
"""The wound at each level, from 0 to Deadly."""


def wound_at(level: int) -> Wound:
    return WOUNDS[0 if level < LIGHT else level if level < DEADLY else DEADLY]


class DamageCode(Notation):
    """Power and level, as in `9M`, `7M-2`, `10S Stun`, `9S(f)` or `20D++`. Make one with `of` or `parse`."""

    power: int
    level: int
    penetration: int | None
    stun: bool
    flechette: bool

    @classmethod
    def of(
        cls,
        power: int,
        level: int,
        penetration: int | None = None,
        stun: bool = False,
        flechette: bool = False,
    ) -> Self:
        letter = _LETTERS[min(level, DEADLY) - 1] + "+" * (level - DEADLY)
        # After a level past Deadly, a sign tells `D+` with penetration 2 from `D` with +2.
        rating = "" if penetration is None else format(penetration, "+" if level > DEADLY else "")
        code = cls(f"{power}{letter}{rating}{'(f)' * flechette}{' Stun' * stun}")
        code.power, code.level, code.penetration = power, level, penetration
        code.stun, code.flechette = stun, flechette
        return code

    @classmethod
    def parse(cls, text: str) -> Self:
        # A mark may stand before the penetration or after it.
        plain = plain_dashes(text).lower()
        typed = _CODE.fullmatch(" ".join(_MARK.sub(" ", plain).split()))
        if not typed:
            examples = "9M, 7M-2, 8M5, 10S Stun, 9S(f) or 20D++"
            raise InputError(
                f"{quoted(text)} is no damage code: give Power, then L, M, S or D, as in {examples}."
            )
        power, letter = int(typed["power"]), typed["letter"]
        level = _LETTERS.index(letter[0].upper()) + len(letter)
        penetration = int(typed["penetration"].replace(" ", "")) if typed["penetration"] else None
        if max(power, level, abs(penetration or 0)) > limits.POWER:
            raise InputError(f"The numbers of a damage code go up to {limits.POWER:,}, not {quoted(text)}.")
        return cls.of(power, level, penetration, "stun" in plain, "(f)" in plain)

    @property
    def rank(self) -> tuple[int, int]:
        return self.level, self.power

    def at(self, power: int, level: int) -> Self:
        """The same kind of damage, at another Power and level."""
        return self.of(power, level, self.penetration, self.stun, self.flechette)


class MeleeCode(Notation):
    """A damage code whose Power may follow Strength, as in `(STR+2)M`, `(STR)L` or `6S Stun`."""

    code: DamageCode
    share: int | None
    """What Strength is divided by, or None if the Power is the code's own."""
    bonus: int

    @classmethod
    def parse(cls, text: str) -> Self:
        plain = " ".join(plain_dashes(text).lower().split())
        strength = _STRENGTH.match(plain)
        try:
            code = DamageCode.parse("0" + plain[strength.end() :] if strength else plain)
        except InputError:
            code = None
        if code is None or (strength and code.power):
            raise InputError(
                f"{quoted(text)} is no melee code: give one such as (STR+2)M, (STR)L or 6S Stun."
            )
        share = int(strength["share"] or 1) if strength else None
        bonus = int((strength["bonus"] or "0").replace(" ", "")) if strength else 0
        made = cls(
            f"(STR{f'/{share}' * (share > 1)}{f'{bonus:+}' * bool(bonus)}){code[1:]}" if share else code
        )
        made.code, made.share, made.bonus = code, share, bonus
        return made

    @property
    def rank(self) -> tuple[int, int]:
        return self.code.level, self.code.power + self.bonus

    def with_strength(self, strength: int | None, field: str) -> DamageCode:
        if self.share is None:
            return self.code
        if strength is None:
            raise InputError(f"{field} is needed, since the damage is {self}.", field)
        return self.code.at(max(strength // self.share + self.bonus, 0), self.code.level)


class Burst(Struct, frozen=True, kw_only=True):
    """How the rounds that hit add to one round's code."""

    power_per_round: int
    rounds_per_level: int
    rounds_per_tracer: int | None
    past_deadly: bool
    from_first_round: bool

    def bonus(self, rounds: int) -> int:
        """Each round adds Power, except a tracer, or a round that hits alone outside full auto."""
        if rounds == 1 and not self.from_first_round:
            return 0
        tracers = rounds // self.rounds_per_tracer if self.rounds_per_tracer else 0
        return self.power_per_round * (rounds - tracers)

    def level(self, level: int, rounds: int) -> int:
        if rounds == 1 and not self.from_first_round:
            return level
        return self.raised(level, rounds // self.rounds_per_level)

    def raised(self, level: int, steps: int) -> int:
        return level + steps if self.past_deadly else min(level + steps, max(level, DEADLY))
