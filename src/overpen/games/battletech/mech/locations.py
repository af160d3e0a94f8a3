"""The locations of a 'Mech, how they join, and the slots in them."""

import re
from collections.abc import Collection
from enum import StrEnum
from typing import Literal, Self

from overpen.core.errors import InputError
from overpen.core.names import fold, quoted, unknown
from overpen.core.values import Notation

Layout = Literal["biped", "quad", "tripod"]
Role = Literal["head", "center_torso", "side_torso", "arm", "leg", "center_leg"]

NAMES = {
    "HD": "head",
    "CT": "center torso",
    "RT": "right torso",
    "LT": "left torso",
    "RA": "right arm",
    "LA": "left arm",
    "RL": "right leg",
    "LL": "left leg",
    "FRL": "front right leg",
    "FLL": "front left leg",
    "RRL": "rear right leg",
    "RLL": "rear left leg",
    "CL": "center leg",
}
LAYOUTS: dict[Layout, tuple[str, ...]] = {
    "biped": ("HD", "CT", "RT", "LT", "RA", "LA", "RL", "LL"),
    "quad": ("HD", "CT", "RT", "LT", "FRL", "FLL", "RRL", "RLL"),
    "tripod": ("HD", "CT", "RT", "LT", "RA", "LA", "RL", "LL", "CL"),
}
TORSOS = ("CT", "RT", "LT")
# A quad's front legs stand for arms.
ON_A_QUAD = {"RA": "FRL", "LA": "FLL", "RL": "RRL", "LL": "RLL"}
ROLES: dict[str, Role] = {
    "HD": "head",
    "CT": "center_torso",
    "CL": "center_leg",
    **dict.fromkeys(("RT", "LT"), "side_torso"),
    **dict.fromkeys(("RA", "LA", "FRL", "FLL"), "arm"),
    **dict.fromkeys(("RL", "LL", "RRL", "RLL"), "leg"),
}
# The location that each one hangs on.
HANGS_ON = {
    **dict.fromkeys(("HD", "RT", "LT", "CL"), "CT"),
    **dict.fromkeys(("RA", "RL", "FRL", "RRL"), "RT"),
    **dict.fromkeys(("LA", "LL", "FLL", "RLL"), "LT"),
}
# The arm that goes with a side torso.
ARM_ON = {
    (layout, HANGS_ON[at]): at for layout, names in LAYOUTS.items() for at in names if ROLES[at] == "arm"
}
# Where damage and critical hits transfer: the head and the center torso pass nothing on.
INWARD = {location: inner for location, inner in HANGS_ON.items() if location != "HD"}

_SPELLINGS = {
    **{fold(name): code for code, name in NAMES.items()},
    **{code.casefold(): code for code in NAMES},
    "h": "HD",
}


class Side(StrEnum):
    FRONT = "front"
    LEFT = "left"
    RIGHT = "right"
    REAR = "rear"


def slots_in(location: str) -> int:
    return 12 if location in (*TORSOS, "RA", "LA") else 6


def armor_name(location: str, layer: str) -> str:
    return f"{NAMES[location]}'s {'rear ' if layer == 'rear' else ''}armor"


def location_named(text: str) -> str | None:
    return _SPELLINGS.get(fold(text).replace("centre", "center"))


class Location(Notation):
    """A location's code, such as `LT`. Its name, such as `left torso`, reads as the same."""

    __slots__ = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        if (code := location_named(text)) is None:
            raise unknown("location", text, NAMES)
        return cls(code)

    @property
    def rank(self) -> tuple[float, ...]:
        return (list(NAMES).index(self),)


class Facing(Notation):
    """A location's armor, `LT`, or a torso's rear armor, `LT.rear`."""

    __slots__ = ()

    @classmethod
    def of(cls, location: str, rear: bool) -> Self:
        return cls(f"{location}.rear" if rear and location in TORSOS else location)

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls.of(Location.parse(fold(text).removesuffix("rear")), fold(text).endswith("rear"))

    @property
    def location(self) -> str:
        return self.removesuffix(".rear")

    @property
    def rank(self) -> tuple[float, ...]:
        return list(NAMES).index(self.location), len(self)


class Slot(Notation):
    """A critical slot, as its location and its number from 1: `LT9`."""

    __slots__ = ()

    @classmethod
    def at(cls, location: str, number: int) -> Self:
        return cls(f"{location}{number}")

    @classmethod
    def parse(cls, text: str) -> Self:
        if text in _RANKS:
            return cls(text)
        found = re.fullmatch(r"([a-z]+?)(?:slot)?([0-9]{1,2})", fold(text))
        if not found or not (location := location_named(found[1])):
            raise InputError(f"{quoted(text)} is not a slot. Give its location and number, such as LT9.")
        if not 1 <= int(found[2]) <= slots_in(location):
            raise InputError(f"The {NAMES[location]} has slots 1 to {slots_in(location)}, not {found[2]}.")
        return cls.at(location, int(found[2]))

    @property
    def location(self) -> str:
        return self.rstrip("0123456789")

    @property
    def number(self) -> int:
        return int(self.removeprefix(self.location))

    @property
    def rank(self) -> tuple[float, ...]:
        return list(NAMES).index(self.location), self.number


SLOTS = {location: [Slot.at(location, n + 1) for n in range(slots_in(location))] for location in NAMES}
_RANKS = {slot: slot.rank for slots in SLOTS.values() for slot in slots}


def in_slot_order(slots: Collection[Slot]) -> tuple[Slot, ...]:
    return tuple(sorted(slots, key=_RANKS.__getitem__))


def on_layout(location: str, layout: Layout) -> str:
    """The location that answers to a biped's."""
    return ON_A_QUAD.get(location, location) if layout == "quad" else location
