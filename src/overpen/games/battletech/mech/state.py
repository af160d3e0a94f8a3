"""A 'Mech's damage: as it is given to an action, as the rules pass it along, and as it is reported."""

from enum import StrEnum
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.action import Carry
from overpen.core.fields import Input
from overpen.core.values import FrozenMap
from overpen.games.battletech.mech.design import Amount
from overpen.games.battletech.mech.locations import HANGS_ON, ROLES, TORSOS, Facing, Location, Slot

HITS_THAT_KILL = 6
"""On a printed record sheet. The rule set has the last word."""
MOST_PILOT_HITS = 12


class Points(Struct, frozen=True):
    """The points that a location has left."""

    structure: int
    armor: int
    rear: int


class PointsGiven(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The points that a location has left, where they are not those of a fresh 'Mech."""

    structure: Amount | None = None
    armor: Amount | None = None
    rear: Amount | None = None


class Condition(Struct, frozen=True, kw_only=True, cache_hash=True):
    """What has already happened to a 'Mech. Every action's result has the same fields, but for `load`."""

    locations: Annotated[
        FrozenMap[Location, PointsGiven], Input("Points left, such as RT.structure=14,RT.rear=0.")
    ] = FrozenMap()
    shots_left: Annotated[
        FrozenMap[Slot, Amount], Input("Shots left by slot, such as LT9=2,RT11=0. A fired pod has 0.")
    ] = FrozenMap()
    load: Annotated[
        int, Input("Per cent of a full load in every bin, but for those given with it in shots_left.", 0, 100)
    ] = 100
    slots_hit: Annotated[tuple[Slot, ...], Input("Slots with critical hits, such as CT1,LT9.")] = ()
    plates_hit: Annotated[tuple[Slot, ...], Input("Armored slots that have absorbed their one hit.")] = ()
    half_points: Annotated[
        tuple[Facing, ...], Input("Hardened armor whose next point is half gone, such as LA,CT.rear.")
    ] = ()
    blown_off: Annotated[tuple[Location, ...], Input("Limbs that have been blown off.")] = ()
    blasted: Annotated[tuple[Location, ...], Input("Locations that an explosion has destroyed.")] = ()
    pilot_hits: Annotated[int, Input("Hits that the pilot has taken.", 0, MOST_PILOT_HITS, tally=True)] = 0
    conscious: Annotated[bool, Input("The pilot is awake.")] = True
    ejected: Annotated[bool, Input("The pilot has ejected.")] = False
    pilot_dead: Annotated[bool, Input("The pilot is dead.")] = False


FRESH = Condition()


class Rolled(Struct, frozen=True):
    hit: bool = False
    jammed: bool = False
    hits: int = 0
    damage: int = 0


class Volley(Struct, frozen=True):
    """What the dice have made of an attack so far, apart from its damage.

    Only what is asked about is recorded, so that exact dice can merge the rest.
    """

    shots: tuple[Rolled, ...] = ()
    hits: int = 0
    unlocked: tuple[Slot, ...] = ()
    """Streak launchers that missed, and so did not fire."""
    attacker_jammed: tuple[Slot, ...] = ()
    target_heat: int = 0
    ams_used: tuple[Slot, ...] = ()


class State(Struct, frozen=True, kw_only=True):
    """A 'Mech part of the way through an action, with the action's own tallies at the end."""

    locations: FrozenMap[str, Points]
    slots_hit: frozenset[Slot] = frozenset()
    plates_hit: frozenset[Slot] = frozenset()
    half_points: frozenset[Facing] = frozenset()
    blown_off: frozenset[str] = frozenset()
    blasted: frozenset[str] = frozenset()
    pilot_hits: int = 0
    conscious: bool = True
    ejected: bool = False
    pilot_dead: bool = False
    damage: int = 0
    explosions: int = 0
    checks_due: tuple[str, ...] = ()
    volley: Volley | None = None

    def with_points(self, location: str, points: Points) -> "State":
        locations = FrozenMap(self.locations)
        locations[location] = points
        return replace(self, locations=locations)

    def wrecked(self, location: str) -> bool:
        """Whether the location itself is destroyed or blown off."""
        return not self.locations[location].structure or location in self.blown_off

    def gone(self, location: str) -> bool:
        """Whether it is no longer on the 'Mech: an arm also goes with its side torso."""
        return self.wrecked(location) or (ROLES[location] == "arm" and self.wrecked(HANGS_ON[location]))

    def works(self, slot: Slot) -> bool:
        return slot not in self.slots_hit and not self.gone(slot.location)

    def armor(self, location: str, rear: bool) -> int:
        points = self.locations[location]
        return points.rear if rear and location in TORSOS else points.armor

    @property
    def points(self) -> int:
        """All the armor and structure that is left."""
        return sum([left.structure + left.armor + left.rear for left in self.locations.values()])

    @property
    def pilot_aboard(self) -> bool:
        return not (self.ejected or self.pilot_dead)


class Salvage(StrEnum):
    NOTHING = "nothing"
    PARTS = "parts"
    REPAIRABLE = "repairable"


class Outcome(Struct, frozen=True, kw_only=True):
    """The 'Mech after a hit, an explosion or a heat check."""

    damage: int
    """What started it: the hit, or the first explosion before any cap."""
    destroyed: bool
    pilot_dead: bool
    center_torso_lost: bool
    head_lost: bool
    explosions: int
    engine_hits: int
    gyro_hits: int
    pilot_hits: int
    conscious: bool
    ejected: bool
    salvage: Salvage
    salvage_percent: int
    """How many in a hundred of the slots that held something can be recovered."""
    lost: tuple[str, ...]
    detached: tuple[str, ...]
    checks_due: tuple[str, ...]
    locations: FrozenMap[str, Points]
    shots_left: FrozenMap[Slot, int]
    slots_hit: tuple[Slot, ...]
    plates_hit: tuple[Slot, ...]
    half_points: tuple[Facing, ...]
    blown_off: tuple[str, ...]
    blasted: tuple[str, ...]


CARRIES = (
    *(Carry(name, name) for name in ("locations", "shots_left", "slots_hit", "plates_hit", "blown_off")),
    *(Carry(name, name) for name in ("half_points", "blasted", "pilot_hits", "ejected", "pilot_dead")),
    Carry("conscious", "conscious", only_for=("conscious",)),
)
LASTING = (
    *("destroyed", "center_torso_lost", "head_lost", "engine_hits", "gyro_hits"),
    *("salvage", "salvage_percent", "lost", "detached"),
)
