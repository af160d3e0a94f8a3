"""A 'Mech as it left the factory: what its record sheet says before the fight."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from overpen.core import limits
from overpen.core.values import FrozenMap
from overpen.games.battletech.mech.locations import LAYOUTS, NAMES, Layout, slots_in

Amount = Annotated[int, Meta(ge=0, le=limits.MECH_POINTS)]
Name = Annotated[str, Meta(max_length=limits.TEXT_CHARACTERS)]
Structure = Literal["standard", "composite", "reinforced", "industrial"]
Sinks = Literal["laser", "compact", "double", "single"]
Engine = Literal["fusion", "xxl", "other"]

MOST_NOTES = 100
Notes = Annotated[tuple[Name, ...], Meta(max_length=MOST_NOTES)]

EMPTY = ""
SUPERHEAVY_OVER = 100

# Internal structure by tonnage: head, center torso, side torso, arm, leg.
STRUCTURE = {
    10: (3, 4, 3, 1, 2),
    15: (3, 5, 4, 2, 3),
    20: (3, 6, 5, 3, 4),
    25: (3, 8, 6, 4, 6),
    30: (3, 10, 7, 5, 7),
    35: (3, 11, 8, 6, 8),
    40: (3, 12, 10, 6, 10),
    45: (3, 14, 11, 7, 11),
    50: (3, 16, 12, 8, 12),
    55: (3, 18, 13, 9, 13),
    60: (3, 20, 14, 10, 14),
    65: (3, 21, 15, 10, 15),
    70: (3, 22, 15, 11, 15),
    75: (3, 23, 16, 12, 16),
    80: (3, 25, 17, 13, 17),
    85: (3, 27, 18, 14, 18),
    90: (3, 29, 19, 15, 19),
    95: (3, 30, 20, 16, 20),
    100: (3, 31, 21, 17, 21),
    105: (4, 32, 22, 17, 22),
    110: (4, 33, 23, 18, 23),
    115: (4, 35, 24, 19, 24),
    120: (4, 36, 25, 20, 25),
    125: (4, 38, 26, 21, 26),
    130: (4, 39, 27, 21, 27),
    135: (4, 41, 28, 22, 28),
    140: (4, 42, 29, 23, 29),
    145: (4, 44, 31, 24, 31),
    150: (4, 45, 32, 25, 32),
    155: (4, 47, 33, 26, 33),
    160: (4, 48, 34, 26, 34),
    165: (4, 50, 35, 27, 35),
    170: (4, 51, 36, 28, 36),
    175: (4, 53, 37, 29, 37),
    180: (4, 54, 38, 30, 38),
    185: (4, 56, 39, 31, 39),
    190: (4, 57, 40, 31, 40),
    195: (4, 59, 41, 32, 41),
    200: (4, 60, 42, 33, 42),
}
_STRUCTURE_COLUMNS = {"HD": 0, "CT": 1, "RT": 2, "LT": 2, "RA": 3, "LA": 3}


def structure_of(location: str, tons: int) -> int:
    """A location's full structure. All four of a quad's legs are built as legs."""
    return STRUCTURE[tons][_STRUCTURE_COLUMNS.get(location, 4)]


def full_name(chassis: str, clan_name: str, model: str) -> str:
    """As players write it: `Atlas AS7-D`, or `Puma (Adder) A`."""
    return (f"{chassis} ({clan_name}) {model}" if clan_name else f"{chassis} {model}").strip()


class Section(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One location as built. Slots keep their names, whose meaning is the rule set's to say."""

    structure: Amount
    armor: Amount
    rear: Amount = 0
    slots: tuple[Name, ...] = ()
    armor_type: Name = "Standard"
    structure_type: Structure | None = None
    """If it is not that of the rest of the 'Mech."""


class Design(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True):
    """A 'Mech design, whole: it needs nothing more from the file that it came from."""

    chassis: Name
    model: Name
    tons: Annotated[int, Meta(ge=min(STRUCTURE), le=max(STRUCTURE))]
    locations: FrozenMap[str, Section]
    layout: Layout = "biped"
    clan_name: Name = ""
    clan: bool = False
    clan_case_left_out: tuple[Name, ...] = ()
    structure: Structure = "standard"
    heavy_duty_gyro: bool = False
    # A design that was stored before these were read has None for each.
    sinks: Sinks | None = None
    sink_count: Amount | None = None
    walk: Amount | None = None
    jump: Amount | None = None
    engine: Engine | None = None
    cockpit: Name = ""
    """In the file's words, unless it is standard."""
    no_eject: bool = False
    notes: Notes = ()
    """What had to be guessed or left out when its file was read."""
    not_played: Notes = ()
    """The lines of its file that no rule uses, such as quirks."""

    def __post_init__(self) -> None:
        if self.locations.keys() != set(LAYOUTS[self.layout]):
            raise ValueError(f"A {self.layout} has the locations {', '.join(LAYOUTS[self.layout])}.")
        for location, section in self.locations.items():
            if len(section.slots) > slots_in(location):
                raise ValueError(f"The {NAMES[location]} has at most {slots_in(location)} slots.")

    @property
    def name(self) -> str:
        return full_name(self.chassis, self.clan_name, self.model)

    @property
    def superheavy(self) -> bool:
        return self.tons > SUPERHEAVY_OVER

    @property
    def primitive(self) -> bool:
        return "primitive" in f"{self.cockpit} {self.locations['CT'].armor_type}".casefold()

    def structure_in(self, location: str) -> Structure:
        return self.locations[location].structure_type or self.structure

    def most_armor(self, location: str) -> int:
        """The most armor, front and rear together, that the construction rules allow there."""
        structure = self.locations[location].structure
        return 3 * structure if location == "HD" else 2 * structure
