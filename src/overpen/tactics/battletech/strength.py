"""Rules of thumb for what a 'Mech is worth, all in points of damage, and for what heat and falls cost it."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from overpen.core.dice.statistics import Band
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.firing.readiness import is_blind, usable
from overpen.games.battletech.firing.rules import on_scale
from overpen.games.battletech.heat import bins_at_risk, needed_to_avoid, rolls_at
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.mech.locations import Slot
from overpen.games.battletech.mech.state import Condition
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.piece import MechPiece
from overpen.games.battletech.target import REMEMBERED, Target, target_for
from overpen.games.battletech.turn.heat_phase import of_running_systems
from overpen.games.battletech.turn.piloting import check_for
from overpen.tactics.battletech.weapons import Way, chance, ways_at

USUAL_MODIFIER = 2
"""For both 'Mechs' movement, before either is known."""
_USUAL_DISTANCES = (2, 5, 8)
_HEAT_TO_SPARE = 3
_WORTH_OF_HEAT = 0.5
"""The damage that a point of heat on the enemy counts as."""
_TURNS_OF_A_JAM = 3
_POINTS_THAT_COUNT = 0.75
"""The share of a 'Mech's armor and structure that has usually gone by the time that it is destroyed."""

# What each ill costs, in turns of the 'Mech's own fire.
_A_POINT_OF_HEAT = 0.01
_A_POINT_TO_HIT = 0.15
_A_HEX_LOST = 0.03
_A_SHUTDOWN = 2.5
_AN_EXPLOSION = 5
_A_PILOT_HIT = 1
_A_FALL = 0.6


def worth(way: Way, modifier: int) -> float:
    """Its damage on average, with any heat that it puts on the target, less the shots that a jam costs."""
    aim, weapon = way.aim, way.aim.weapon
    heat = way.hits * weapon.heats + 3.5 * weapon.heat_dice
    jam = (1 - chance(weapon.jams_on[aim.rate - 1] + 1)) * _TURNS_OF_A_JAM * weapon.damage_at(aim.at)
    return chance((aim.tn or 0) + modifier) * (way.damage + _WORTH_OF_HEAT * heat - jam)


class Firepower(dict[tuple[int, int], float]):
    """For a distance and a modifier, about the damage that some weapons can do in every turn."""

    def __init__(self, fresh: Target, slots: frozenset[Slot], heat: int) -> None:
        self._fresh, self._slots, self._heat = fresh, slots, heat
        weapons = [fresh.mech.mounts[slot].weapon for slot in slots]
        self.reach = max((load.reach for weapon in weapons for load in (weapon, *weapon.loads)), default=0)

    def __missing__(self, key: tuple[int, int]) -> float:
        distance, modifier = key
        if distance > self.reach:
            return 0
        own = (ways for ways in ways_at(self._fresh, distance) if ways[0].aim.mount.slot in self._slots)
        self[key] = damage = self._sustained(
            max((worth(way, modifier), way.aim.heat) for way in ways) for ways in own
        )
        return damage

    def _sustained(self, shots: Iterable[tuple[float, int]]) -> float:
        """A weapon that there is not quite the cooling for is fired in some turns."""
        damage, spare = 0.0, self._heat
        for each, heat in sorted(shots, key=lambda shot: shot[1] / (shot[0] + 1e-9)):
            damage += each if heat <= spare else each * spare / heat
            spare = max(spare - heat, 0)
        return damage


@lru_cache(maxsize=REMEMBERED)
def _firepower(unit: Design, rules: Rules, slots: frozenset[Slot], heat: int) -> Firepower:
    return Firepower(target_for(unit, Condition(), rules, False, None, False).capability, slots, heat)


class Strength(Struct, frozen=True):
    firepower: Firepower
    threat: float
    """Its damage in a usual turn."""
    toughness: float
    """About the damage that it will take to destroy it."""

    @property
    def as_a_target(self) -> float:
        """The enemy fire that is put an end to by each point of damage."""
        return self.threat / self.toughness


def strength_of(mech: MechPiece, rules: Rules) -> Strength:
    target = mech.target(rules)
    left, shed = target.start.locations["CT"], mech.heat_shed(rules) or 0
    center = (left.structure + left.armor) / _share_of_the_center(rules)
    firepower, threat = _arms(target.capability, mech.jammed, shed, mech.gunnery_skill)
    return Strength(firepower, threat, max(min(_POINTS_THAT_COUNT * target.start.points, center), 1))


@lru_cache(maxsize=REMEMBERED)
def _arms(target: Target, jammed: tuple[Slot, ...], shed: int, gunnery: int) -> tuple[Firepower, float]:
    slots = frozenset(() if is_blind(target) else (mount.slot for mount in usable(target, jammed)))
    made = sum(heat for _, heat in of_running_systems(target, Moved.WALKED, 0, stealth=False))
    firepower = _firepower(target.mech.design, target.rules, slots, max(shed - made + _HEAT_TO_SPARE, 0))
    usual = [firepower[distance, gunnery + USUAL_MODIFIER] for distance in _USUAL_DISTANCES]
    return firepower, max(sum(usual) / len(usual), 0.1)


@lru_cache(maxsize=16)
def _share_of_the_center(rules: Rules) -> float:
    rows = Band(2, rules.hit_locations.front).ways()
    return max(sum(ways for location, ways in rows if location.startswith("CT")), 1) / 36


class Risks(Struct, frozen=True):
    """What a 'Mech faces at the end of a turn with some heat."""

    to_hit: int
    hexes_lost: int
    shutdown: float
    explosion: float
    pilot_hits: int


@lru_cache(maxsize=4 * REMEMBERED)
def risks_at(target: Target, heat: int) -> Risks:
    rules, table = target.rules, target.rules.heat_phase
    holds = 1.0
    for roll in rolls_at(target, heat):
        if bins_at_risk(target, target.start, roll):
            holds *= chance(needed_to_avoid(target, roll) or 0)
    return Risks(
        to_hit=on_scale(rules.fire.heat, heat),
        hexes_lost=on_scale(rules.movement.lost_to_heat, heat),
        shutdown=1
        if heat >= table.shutdown_forced_at
        else 1 - chance(on_scale(table.shutdown_avoided_on, heat)),
        explosion=1 - holds,
        pilot_hits=on_scale(table.life_support_hits, heat) if target.hits_on("life_support") else 0,
    )


@lru_cache(maxsize=4 * REMEMBERED)
def cost_of_heat(target: Target, heat: int) -> float:
    """In turns of its own fire."""
    risks = risks_at(target, heat)
    return (
        _A_POINT_OF_HEAT * heat
        + _A_POINT_TO_HIT * risks.to_hit
        + _A_HEX_LOST * risks.hexes_lost
        + _A_SHUTDOWN * risks.shutdown
        + _AN_EXPLOSION * risks.explosion
        + _A_PILOT_HIT * risks.pilot_hits
    )


def cost_of_a_fall(mech: MechPiece, rules: Rules) -> float:
    return mech.unit.tons / rules.falling.tons_for_a_point + _A_FALL * strength_of(mech, rules).threat


@lru_cache(maxsize=REMEMBERED)
def chance_to_fall(target: Target, piloting: int) -> float:
    """In one piloting roll with no modifier but those for its damage."""
    return 1 - chance(check_for(target, piloting, ()).tn)
