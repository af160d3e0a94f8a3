"""Rules of thumb for what a 'Mech is worth, all in points of damage, and for what heat and falls cost it."""

from array import array
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from math import fsum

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
from overpen.tactics.battletech.weapons import FireMode, chance, fire_modes_at

_USUAL_MODIFIER = 2
"""For both 'Mechs' movement, before either is known."""
_USUAL_DISTANCES = (2, 5, 8)
_WORTH_OF_HEAT = 0.5
"""The damage that a point of heat on the enemy counts as."""
_TURNS_OF_A_JAM = 3
_POINTS_THAT_COUNT = 0.6
"""The share of a 'Mech's armor and structure that has usually gone by the time that it is down."""

# What each mishap costs, in turns of the 'Mech's own fire.
_A_HEX_LOST = 0.03
_A_SHUTDOWN = 2.5
_AN_EXPLOSION = 5
_A_PILOT_HIT = 0.2
_A_KNOCKOUT = 4
_A_FALL = 0.5


def worth(mode: FireMode, modifier: int) -> float:
    """Its damage on average, with any heat that it puts on the target, less the shots that a jam costs."""
    aim, weapon = mode.aim, mode.aim.weapon
    heat = mode.hits * weapon.heats + 3.5 * weapon.heat_dice
    jam = (1 - chance(weapon.jams_on[aim.rate - 1] + 1)) * _TURNS_OF_A_JAM * weapon.damage_at(aim.at)
    return chance((aim.tn or 0) + modifier) * (mode.damage + _WORTH_OF_HEAT * heat - jam)


class Firepower(dict[tuple[int, int], Sequence[float]]):
    """For a distance and a modifier, about the damage that some weapons do for each amount of heat."""

    def __init__(self, fresh: Target, slots: frozenset[Slot]) -> None:
        self._fresh, self._slots = fresh, slots
        weapons = [fresh.mech.mounts[slot].weapon for slot in slots]
        self._reach = max((load.reach for weapon in weapons for load in (weapon, *weapon.loads)), default=0)

    def __missing__(self, key: tuple[int, int]) -> Sequence[float]:
        distance, modifier = key
        if distance > self._reach:
            return (0,)
        own = (
            modes for modes in fire_modes_at(self._fresh, distance) if modes[0].aim.mount.slot in self._slots
        )
        shots = [max([(worth(mode, modifier), mode.aim.heat) for mode in modes]) for modes in own]
        gains = sorted([gain / heat for gain, heat in shots if gain > 0 for _ in range(heat)], reverse=True)
        self[key] = array("f", accumulate(gains, initial=fsum([gain for gain, heat in shots if not heat])))
        return self[key]

    def damage(self, distance: int, modifier: int, heat: int) -> float:
        by_heat = self[distance, modifier]
        return by_heat[-1 if heat >= len(by_heat) else heat if heat > 0 else 0]


@lru_cache(maxsize=REMEMBERED)
def _firepower(unit: Design, rules: Rules, slots: frozenset[Slot]) -> Firepower:
    return Firepower(target_for(unit, Condition(), rules, False, None, False).capability, slots)


class Strength(Struct, frozen=True):
    firepower: Firepower
    cooling: int
    """The heat that its weapons can make in every turn."""
    threat: float
    """Its damage in a usual turn."""
    toughness: float
    """About the damage that it will take to put it down."""

    @property
    def priority(self) -> float:
        """As a target: how much of its fire each point of damage stops."""
        return self.threat / self.toughness


def strength_of(mech: MechPiece, rules: Rules) -> Strength:
    return _strength(mech.unit, mech.condition, rules, mech.jammed, mech.sinks, mech.gunnery)


@lru_cache(maxsize=REMEMBERED)
def _strength(
    unit: Design,
    condition: Condition,
    rules: Rules,
    jammed: tuple[Slot, ...],
    sinks: int | None,
    gunnery: int | None,
) -> Strength:
    mech = MechPiece(unit=unit, condition=condition, sinks=sinks, gunnery=gunnery)
    target = mech.target(rules)
    left = target.start.locations["CT"]
    center = (left.structure + left.armor) / _share_of_the_center(rules)
    toughness = max(min(_POINTS_THAT_COUNT * target.start.points, center), 1)
    return Strength(
        *_armament(target.capability, jammed, mech.heat_shed(rules) or 0, mech.gunnery_skill), toughness
    )


@lru_cache(maxsize=REMEMBERED)
def _armament(
    target: Target, jammed: tuple[Slot, ...], shed: int, gunnery: int
) -> tuple[Firepower, int, float]:
    slots = frozenset(() if is_blind(target) else (mount.slot for mount in usable(target, jammed)))
    firepower = _firepower(target.mech.design, target.rules, slots)
    cooling = shed - sum(heat for _, heat in of_running_systems(target, Moved.NONE, 0, stealth=False))
    usual = [
        firepower.damage(distance, gunnery + _USUAL_MODIFIER, cooling + 2) for distance in _USUAL_DISTANCES
    ]
    return firepower, cooling, max(fsum(usual) / len(usual), 0.1)


@lru_cache(maxsize=16)
def harmless_heat(rules: Rules) -> int:
    """The most that does not spoil a 'Mech's aim."""
    return min((level for level, penalty in rules.fire.heat if penalty > 0), default=14) - 1


@lru_cache(maxsize=16)
def _share_of_the_center(rules: Rules) -> float:
    rows = Band(2, rules.hit_locations.front).ways()
    return max(sum(ways for location, ways in rows if location.startswith("CT")), 1) / 36


class Risks(Struct, frozen=True, dict=True):
    """What a 'Mech faces at the end of a turn with some heat."""

    to_hit: int
    hexes_lost: int
    shutdown: float
    explosion: float
    pilot_hits: int

    @cached_property
    def cost(self) -> float:
        """Of all but the modifier to hit, in turns of its own fire."""
        dangers = _A_SHUTDOWN * self.shutdown + _AN_EXPLOSION * self.explosion
        return dangers + _A_HEX_LOST * self.hexes_lost + _A_KNOCKOUT / 4 * self.pilot_hits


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


def cost_of_a_fall(mech: MechPiece, rules: Rules) -> float:
    """Its damage, the pilot's chance of being hurt, and a turn of getting up."""
    return cost_of_landing(mech, rules) + _A_FALL * strength_of(mech, rules).threat


def cost_of_landing(mech: MechPiece, rules: Rules) -> float:
    hurt = chance_to_fall(mech.target(rules).capability, mech.piloting_skill)
    knockout = 1 - chance(rules.stays_awake_on[: mech.condition.pilot_hits + 1][-1])
    turns = hurt * (_A_PILOT_HIT + knockout * _A_KNOCKOUT)
    return mech.unit.tons / rules.falling.tons_for_a_point + turns * strength_of(mech, rules).threat


@lru_cache(maxsize=REMEMBERED)
def chance_to_fall(target: Target, piloting: int) -> float:
    """In one piloting roll with no modifier but those for its damage."""
    return 1 - chance(check_for(target, piloting, ()).tn)
