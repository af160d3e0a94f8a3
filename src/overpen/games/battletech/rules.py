"""The tables and switches of BattleTech explosions."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from msgspec import Meta
from msgspec.structs import asdict, replace

from overpen.core.dice.working import Source
from overpen.core.fields import Input
from overpen.core.names import either, quoted
from overpen.core.rule_sets import Figures, RuleBook, RuleSet
from overpen.core.values import FrozenMap, Named
from overpen.games.battletech.firing.rules import FireRules, GearRules
from overpen.games.battletech.mech.armor import Armor
from overpen.games.battletech.mech.design import Amount
from overpen.games.battletech.mech.equipment import Ammunition, Explosive, Glossary, Munition, glossary
from overpen.games.battletech.mech.locations import HANGS_ON, LAYOUTS, ROLES, Layout
from overpen.games.battletech.mech.state import MOST_PILOT_HITS
from overpen.games.battletech.mech.weapons import Arsenal, Modifier, arsenal, weapon_table
from overpen.games.battletech.mech.weapons import Row as WeaponRow
from overpen.games.battletech.turn import rules as turn

MOST_CRITICAL_HITS = 12

Hits = Annotated[int, Meta(ge=1, le=MOST_CRITICAL_HITS)]
PilotHits = Annotated[int, Meta(ge=0, le=MOST_PILOT_HITS)]
Percent = Annotated[int, Meta(ge=1, le=1000)]
Roll = Annotated[int, Meta(ge=2, le=24)]
"""What two dice must reach; 13 or more cannot be, without a modifier."""
HeatScale = Annotated[tuple[tuple[Amount, Roll], ...], Meta(min_length=1, max_length=100)]
ClusterRow = Annotated[tuple[Annotated[int, Meta(ge=0, le=40)], ...], Meta(min_length=11, max_length=11)]

_CLUSTER_SIZES = frozenset(map(str, range(2, 41)))
# A blast only moves between locations that touch, so that not turning back is never entering one twice.
_WITHIN_REACH = {
    "head": ("armor", "center_torso"),
    "center_torso": ("armor", "rear", "side_torso", "center_leg", "head"),
    "side_torso": ("armor", "rear", "arm", "leg", "center_torso"),
    "arm": ("armor", "side_torso"),
    "leg": ("armor", "side_torso"),
    "center_leg": ("armor", "center_torso"),
}


class Weights(Figures, frozen=True):
    """A row of a spread table whose destinations do not share alike."""

    armor: Amount = 0
    rear: Amount = 0
    arm: Amount = 0
    leg: Amount = 0
    center_torso: Amount = 0
    side_torso: Amount = 0
    center_leg: Amount = 0
    head: Amount = 0


Row = tuple[str, ...] | Weights


def _weights(row: Row) -> dict[str, int]:
    return (
        {to: n for to, n in asdict(row).items() if n} if isinstance(row, Weights) else dict.fromkeys(row, 1)
    )


class Spread(Figures, frozen=True):
    """For each kind of location, where the damage that its structure cannot take is shared out."""

    head: Row
    center_torso: Row
    side_torso: Row
    arm: Row
    leg: Row
    center_leg: Row

    def __post_init__(self) -> None:
        for role, row in asdict(self).items():
            named = row if isinstance(row, tuple) else tuple(_weights(row))
            if len(set(named)) < len(named) or not set(named) <= set(_WITHIN_REACH[role]):
                raise ValueError(f"{role} can spread to {either(_WITHIN_REACH[role])}, each named once.")


@lru_cache(maxsize=1024)
def row_of(table: Spread, layout: Layout, location: str, came_from: str | None) -> FrozenMap[str, int]:
    """The weight of each destination from a location. A blast never goes back to where it came from."""
    touching = [at for at in LAYOUTS[layout] if location == HANGS_ON.get(at) or at == HANGS_ON.get(location)]
    near = [to for to in ("armor", "rear", *touching) if to != came_from]
    weights = _weights(getattr(table, ROLES[location]))
    return FrozenMap({to: weights[word] for word in weights for to in near if ROLES.get(to, to) == word})


class Case(Figures, frozen=True):
    """What a location's protection, or its lack of any, does to a blast."""

    stops: bool = False
    cap: Amount = 0
    """The most that reaches the structure; 0 is no cap."""
    vents: Literal["nothing", "all", "half"] | Amount = "nothing"
    """The armor that a blast over the cap takes. In a torso, `half` can take all of the rear."""
    ignores_criticals_on: Annotated[int, Meta(ge=0, le=12)] = 0


class Cases(Figures, frozen=True):
    none: Case
    case: Case
    case2: Case


class Criticals(Figures, frozen=True):
    hits_on: Annotated[tuple[Roll, ...], Meta(max_length=MOST_CRITICAL_HITS)]
    blown_off_at: Annotated[int, Meta(ge=1, le=MOST_CRITICAL_HITS + 1)]
    industrial: Modifier
    reinforced: Modifier
    primitive: Modifier

    def __post_init__(self) -> None:
        if list(self.hits_on) != sorted(self.hits_on):
            raise ValueError("hits_on gives the rolls for one hit, two hits and so on, from the lowest up.")


class Heat(Figures, frozen=True):
    avoid_on: HeatScale
    inferno_avoid_on: HeatScale
    laser_sinks: Modifier
    most_from_infernos: Amount


class StructurePercent(Figures, frozen=True):
    standard: Percent
    industrial: Percent
    composite: Percent
    reinforced: Percent


class _BySide(Figures, frozen=True):
    front: tuple[str, ...]
    rear: tuple[str, ...]
    left: tuple[str, ...]
    right: tuple[str, ...]

    def check(self, rolls: range, locations: tuple[str, ...], mark: str = "") -> None:
        for side, row in asdict(self).items():
            if len(row) != len(rolls):
                raise ValueError(
                    f"{side} needs {len(rolls)} locations, for rolls of {rolls[0]} to {rolls[-1]}."
                )
            if wrong := [at for at in row if at.removesuffix(mark) not in locations]:
                raise ValueError(f"{side} has {quoted(wrong[0])}, where {either(locations)} would do.")


class HitLocations(_BySide, frozen=True):
    def __post_init__(self) -> None:
        self.check(range(2, 13), LAYOUTS["biped"], "*")


class TripodLegs(_BySide, frozen=True):
    def __post_init__(self) -> None:
        self.check(range(1, 7), ("RL", "CL", "LL"))


class Landing(Figures, frozen=True):
    """The modifiers to the piloting roll of a pilot who ejects."""

    automatic: Modifier
    clear_ground: Modifier
    prone: Modifier
    unconscious: Modifier
    per_head_structure_lost: Modifier
    margin_per_hit: Hits


class Rules(RuleSet, frozen=True, kw_only=True, dict=True):
    crits: Annotated[bool, Input("Roll the critical checks. Without, they are only listed.")]
    case: Annotated[bool, Input("CASE and CASE II work; the house text does not mention them.")]
    share_with_destroyed: Annotated[bool, Input("Stripped armor and destroyed locations still take a share.")]
    share_with_blasted: Annotated[
        bool, Input("A location that an earlier blast destroyed still takes a share.")
    ]
    center_torso_kills: Annotated[bool, Input("A blast that destroys the center torso kills the pilot.")]
    salvage_by_location: Annotated[bool, Input("A blast spoils only the locations that it destroys.")]
    rounding: Literal["up", "down", "nearest"]
    pilot_hits_per_explosion: PilotHits
    pilot_hits_per_head_hit: PilotHits
    pilot_hits_to_kill: Annotated[int, Meta(ge=1, le=MOST_PILOT_HITS)]
    stays_awake_on: Annotated[tuple[Roll, ...], Meta(min_length=1, max_length=MOST_PILOT_HITS)]
    one_consciousness_roll: bool
    engine_hits_to_destroy: Hits
    gyro_hits_to_destroy: Hits
    heavy_gyro_hits_to_destroy: Hits
    component_damage_per_slot: Amount
    """What equipment explodes for; 0 is each item's own figure."""
    pods_explode: bool
    original: Spread
    secondary: Spread
    guards: Cases
    criticals: Criticals
    heat: Heat
    structure_percent: StructurePercent
    hit_locations: HitLocations
    tripod_legs: TripodLegs
    cluster_hits: FrozenMap[str, ClusterRow]
    ammunition: Named[Ammunition]
    munitions: Named[Munition]
    explosives: Named[Explosive]
    armor: Named[Armor]
    landing: Landing
    fire: FireRules
    gear: GearRules
    movement: turn.MovementFigures
    heat_phase: turn.HeatPhase
    piloting: turn.Piloting
    falling: turn.Falling
    physical: turn.Physical
    punch_locations: turn.BlowLocations
    kick_locations: turn.BlowLocations
    quad_kick_locations: turn.BlowLocations
    crippled: turn.Crippled
    weapons: Named[WeaponRow]
    """Only the changes to the weapon table, which is long, and is not read unless a weapon is asked for."""

    def __post_init__(self) -> None:
        if wrong := self.cluster_hits.keys() - _CLUSTER_SIZES:
            raise ValueError(f"cluster_hits has rows for sizes of 2 to 40, not {quoted(min(wrong))}.")
        if self.weapons:
            arsenal(self.weapons)  # So that a mistake in a row is found as the rule set is read.

    def in_full(self) -> Self:
        return replace(self, weapons=weapon_table(self.weapons))

    def tables(self) -> dict[str, Named[Any]]:
        return RuleSet.tables(self) | {"weapons": self.arsenal}

    def divide(self, damage: int, ways: int) -> int:
        return (damage + {"up": ways - 1, "down": 0, "nearest": ways // 2}[self.rounding]) // ways

    @cached_property
    def glossary(self) -> Glossary:
        return glossary(self.ammunition, self.munitions, self.explosives, self.weapons, self.armor)

    @property
    def arsenal(self) -> Arsenal:
        return self.glossary.arsenal

    @cached_property
    def apart_from_blasts(self) -> "Rules":
        """One object for all the rule sets that differ only in where a blast goes and what it leaves."""
        switches = dict.fromkeys(SWITCHES, True)
        return _first(replace(self, name="", original=_STRAIGHT_IN, secondary=_STRAIGHT_IN, **switches))

    @cached_property
    def source(self) -> Source:
        """Whose way of spreading this is: the book's never shares a blast out."""
        return Source.BOOK if self.original == self.secondary == _STRAIGHT_IN else Source.HOUSE


@lru_cache(maxsize=16)
def _first(rules: Rules) -> Rules:
    return rules


_STRAIGHT_IN = Spread((), (), ("center_torso",), ("side_torso",), ("side_torso",), ("center_torso",))

SWITCHES = (
    "crits",
    "case",
    "share_with_destroyed",
    "share_with_blasted",
    "center_torso_kills",
    "salvage_by_location",
)
RULEBOOK = RuleBook(
    "battletech",
    Rules,
    Path(__file__).with_name("rules.toml"),
    Path(__file__).parent / "firing" / "rules.toml",
    Path(__file__).parent / "turn" / "rules.toml",
)
