"""Weapons, ammunition and armor, and the two tables that the firearms text points to and does not contain."""

from enum import StrEnum
from itertools import pairwise
from typing import Annotated

from msgspec import Meta, Struct

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.games.shadowrun.damage import DamageCode

Rating = Annotated[int, Meta(ge=0, le=limits.RATING)]
Change = Annotated[int, Meta(ge=-limits.RATING, le=limits.RATING)]
Count = Annotated[int, Meta(ge=1, le=limits.NUMBER)]


class Mode(StrEnum):
    SINGLE = "single"
    BURST = "burst"
    AUTO = "auto"

    @classmethod
    def _missing_(cls, value: object) -> "Mode | None":
        spellings = {
            "ss": cls.SINGLE,
            "sa": cls.SINGLE,
            "bf": cls.BURST,
            "fa": cls.AUTO,
            "full-auto": cls.AUTO,
        }
        return spellings.get(str(value).lower())


class Device(StrEnum):
    NONE = "none"
    LASER = "laser"
    GOGGLES = "goggles"
    SMARTLINK = "smartlink"


class Grade(StrEnum):
    SOFT = "soft"
    HARD = "hard"
    HARDENED = "hardened"


class WeaponClass(StrEnum):
    HOLD_OUT_PISTOL = "hold-out-pistol"
    LIGHT_PISTOL = "light-pistol"
    MACHINE_PISTOL = "machine-pistol"
    HEAVY_PISTOL = "heavy-pistol"
    TASER = "taser"
    SMG = "smg"
    SHOTGUN = "shotgun"
    SPORTING_RIFLE = "sporting-rifle"
    SNIPER_RIFLE = "sniper-rifle"
    ASSAULT_RIFLE = "assault-rifle"
    LMG = "lmg"
    MMG = "mmg"
    HMG = "hmg"
    MINIGUN = "minigun"
    ASSAULT_CANNON = "assault-cannon"
    GRENADE_LAUNCHER = "grenade-launcher"
    MISSILE_LAUNCHER = "missile-launcher"


class Implant(StrEnum):
    """What the house rules make of cyberware. Skulls, torsos, tails and Kid Stealth legs are `other`."""

    BONE_LACING = "bone-lacing"
    OBVIOUS_LIMB = "obvious-limb"
    SYNTHETIC_LIMB = "synthetic-limb"
    SYNTHSKIN_LIMB = "synthskin-limb"
    MEMORY = "memory"
    OTHER = "other"


class Gear(
    Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True
):
    """Something that an input can name. A figure that its source lacks is None, and is assumed when used."""

    name: str

    def __str__(self) -> str:
        return self.name


class Calibre(Gear, frozen=True, kw_only=True):
    damage: DamageCode | None = None
    penetration: Change | None = None
    velocity_controlled: bool = False
    ammo: str | None = None
    """Its attack type in the barrier table, such as `apds`."""


class Weapon(Gear, frozen=True, kw_only=True):
    damage: DamageCode
    shot_damage: DamageCode | None = None
    """The code with shot or flechette, where one is listed: the second of `10S/10D(f)`."""
    weapon_class: WeaponClass | None = None
    ranges: tuple[Count, Count, Count, Count] | None = None
    """The top of each band in metres, if not its class's."""
    heavy: bool | None = None
    """Whether the book doubles its recoil, if not as its class."""
    modes: tuple[Mode, ...] = ()
    single_shot: bool = False
    """It fires once a phase."""
    magazine: Count | None = None
    rpm: Count | None = None
    recoil_comp: Rating = 0
    calibre: Calibre | None = None
    device: Device = Device.NONE
    magnification: Rating = 0
    silenced: bool = False


class Armor(Gear, frozen=True, kw_only=True):
    ballistic: Rating = 0
    impact: Rating = 0
    grade: Grade | None = None
    adds: bool = False
    """A helmet or a shield, whose ratings add in full to what else is worn."""
    layers: tuple["Armor", ...] = ()
    """The pieces of an outfit; `armor.layered` makes one."""


class Cyberware(Gear, frozen=True, kw_only=True):
    """An implant with the book's Essence and price. Headware memory needs only its `mp`."""

    name: str = ""
    kind: Implant = Implant.OTHER
    essence: Annotated[float, Meta(ge=0, le=limits.RATING)] | None = None
    nuyen: Annotated[int, Meta(ge=0, le=limits.NUMBER)] | None = None
    mp: Count | None = None


class HitLocation(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The totals that land on a part of the body, and what a hit there adds to Power and level."""

    name: str
    low: Annotated[int, Meta(ge=1, le=limits.RATING)]
    high: Annotated[int, Meta(ge=1, le=limits.RATING)]
    power: Change = 0
    levels: Change = 0


class HitLocations(Gear, frozen=True, kw_only=True):
    """A table whose totals say which dice it takes: 2 to 12 is 2d6, and 1 to 20 is a d20."""

    rows: tuple[HitLocation, ...]

    def __post_init__(self) -> None:
        spans = sorted((row.low, row.high) for row in self.rows)
        if not spans or any(not 1 <= low <= high for low, high in spans):
            raise InputError(f"{self.name} needs rows whose rolls run from low to high, such as 3 to 5.")
        for (_, high), (low, _) in pairwise(spans):
            if low != high + 1:
                fault = f"no row for {high + 1}" if low > high else f"two rows for {low}"
                raise InputError(f"{self.name} has {fault}: each roll needs exactly one.")
        if spans[-1][1] % spans[0][0]:
            totals = f"{spans[0][0]} to {spans[-1][1]}"
            raise InputError(
                f"No dice give {self.name}'s rolls of {totals}: try 1 to 6, 2 to 12 or 1 to 100."
            )

    @property
    def dice(self) -> int:
        return min(row.low for row in self.rows)

    @property
    def sides(self) -> int:
        return max(row.high for row in self.rows) // self.dice


class Covered(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What one armor gives one location: a percentage of its own ratings, or ratings outright."""

    location: str
    armor: str = ""
    """The armor's name; blank for any armor that has no rows of its own."""
    percent: Rating = 100
    ballistic: Rating | None = None
    impact: Rating | None = None
    grade: Grade | None = None


class Coverage(Gear, frozen=True, kw_only=True):
    """Where armor protects. A location that an armor's rows leave out is bare."""

    rows: tuple[Covered, ...]
