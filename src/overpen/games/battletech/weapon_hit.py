"""A weapon's damage: how much of it hits, where, and its way through armor and structure."""

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.dice.working import Source
from overpen.games.battletech import pilot
from overpen.games.battletech.damage import Damaged, Layer, damage_structure
from overpen.games.battletech.mech.locations import INWARD, NAMES, ON_A_QUAD, TORSOS, armor_name
from overpen.games.battletech.mech.state import State
from overpen.games.battletech.pending import CriticalCheck, LocationRoll, Progress, Queue, Salvo, WeaponDamage
from overpen.games.battletech.target import Target


def roll_cluster(dice: Dice, target: Target, state: State, salvo: Salvo) -> Progress:
    """The missiles that hit land in groups, the odd points last."""
    missiles = salvo.cluster
    if salvo.cluster > 1 and salvo.modifier is not None:
        row = target.rules.cluster_hits[str(salvo.cluster)]
        totals = (min(max(total + salvo.modifier, 2), 12) for total in range(2, 13))
        missiles = dice.band("cluster", 2, [row[total - 2] for total in totals])
        told = "A cluster roll of {0}" + (" at {1:+}" if salvo.modifier else "") + " hits with {2} of {3}."
        dice.book(told, dice.last_roll, salvo.modifier, missiles, salvo.cluster)
    damage = missiles * salvo.damage
    groups = [min(salvo.group, damage - landed) for landed in range(0, damage, salvo.group)]
    state = replace(state, damage=damage)
    if salvo.location:
        return state, tuple(WeaponDamage(salvo.location, group, salvo.side == "rear") for group in groups)
    return state, tuple(LocationRoll(group, salvo.side) for group in groups)


def roll_location(dice: Dice, target: Target, state: State, hit: LocationRoll) -> Progress:
    rolled = dice.band("location", 2, getattr(target.rules.hit_locations, hit.side))
    location, faces, layout = rolled.rstrip("*"), dice.last_roll, target.mech.design.layout
    if layout == "tripod" and location in ("RL", "LL"):
        location = dice.band("leg", 1, getattr(target.rules.tripod_legs, hit.side))
        faces = f"{faces}, then {dice.last_roll} for the leg,"
    if layout == "quad":
        location = ON_A_QUAD.get(location, location)
    dice.book("From the {}, {} hits the {} for {}.", hit.side, faces, NAMES[location], hit.damage)
    return state, (WeaponDamage(location, hit.damage, hit.side == "rear", rolled.endswith("*")),)


def take_damage(dice: Dice, target: Target, state: State, hit: WeaponDamage) -> Progress:
    """Armor first, then structure, then inward."""
    location = hit.location
    if state.gone(location):
        dice.book("The {} is gone, and takes none of the {}.", NAMES[location], hit.damage)
        _trace(dice, hit, "structure", hit.damage, 0, 0)
        return state, _inward(dice, hit, hit.damage, hit.through_armor)
    state, damage = _through_armor(dice, state, hit)
    if location == "HD" == target.mech.cockpit:
        state = pilot.hurt(dice, target, state, target.rules.pilot_hits_per_head_hit)
    checks: Queue = ()
    if damage:
        state, taken, points = damage_structure(dice, Source.BOOK, target, state, location, damage)
        _trace(dice, hit, "structure", damage, taken, points)
        damage, checks = damage - taken, (CriticalCheck(location),)
    if hit.through_armor:
        dice.book("That location roll calls for a critical check, whatever the armor.", depth=1)
        checks += (CriticalCheck(location),)
    return state, checks + _inward(dice, hit, damage, through_armor=False)


def _through_armor(dice: Dice, state: State, hit: WeaponDamage) -> tuple[State, int]:
    layer: Layer = "rear" if hit.rear and hit.location in TORSOS else "armor"
    points = state.locations[hit.location]
    armor = getattr(points, layer)
    if not (taken := min(armor, hit.damage)):
        return state, hit.damage
    dice.book("The {} takes {}: from {} to {}.", armor_name(hit.location, layer), taken, armor, armor - taken)
    _trace(dice, hit, layer, hit.damage, taken, taken)
    return state.with_points(hit.location, replace(points, **{layer: armor - taken})), hit.damage - taken


def _inward(dice: Dice, hit: WeaponDamage, damage: int, through_armor: bool) -> Queue:
    if not damage:
        return ()
    if hit.location not in INWARD:
        dice.book("The other {} has nowhere to go, and is lost.", damage, depth=1)
        return ()
    return (WeaponDamage(INWARD[hit.location], damage, hit.rear, through_armor, hit.location),)


def _trace(dice: Dice, hit: WeaponDamage, layer: Layer, damage: int, taken: int, points: int) -> None:
    lost = damage - taken if layer == "structure" and hit.location not in INWARD else 0
    dice.trace(
        Damaged(0, hit.came_from, hit.location, layer, damage, taken, points, lost, damage - taken - lost)
    )
