"""A weapon's damage: how much of it hits, where, and its way through armor and structure."""

from functools import lru_cache
from math import ceil

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.dice.working import Source
from overpen.core.errors import InputError
from overpen.games.battletech import pilot
from overpen.games.battletech.damage import Damaged, Layer, damage_structure
from overpen.games.battletech.mech.armor import STANDARD, Armor, DamageKind
from overpen.games.battletech.mech.locations import INWARD, NAMES, TORSOS, Facing, armor_name, on_layout
from overpen.games.battletech.mech.state import State, Volley
from overpen.games.battletech.mech.weapons import Weapon
from overpen.games.battletech.pending import CriticalCheck, LocationRoll, Progress, Queue, Salvo, WeaponDamage
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.target import Target


def on_cluster_table(rules: Rules, fired: int, total: int, can_miss: bool = False) -> int:
    if (row := rules.cluster_hits.get(str(fired))) is None:
        raise InputError(f"The cluster table has no row for {fired}. Add one to the rule set.", "rules")
    return 0 if can_miss and total < 2 else row[min(max(total, 2), 12) - 2]


@lru_cache(maxsize=256)
def _cluster_column(rules: Rules, fired: int, modifier: int, can_miss: bool) -> tuple[int, ...]:
    return tuple(on_cluster_table(rules, fired, total + modifier, can_miss) for total in range(2, 13))


def cluster_hits(
    dice: Dice, rules: Rules, fired: int, modifier: int, depth: int = 0, can_miss: bool = False
) -> int:
    if fired == 1:
        return 1
    hits = dice.band("cluster", 2, _cluster_column(rules, fired, modifier, can_miss))
    told = "A cluster roll of {0}" + (" at {1:+}" if modifier else "") + " hits with {2} of {3}."
    dice.book(told, dice.last_roll, modifier, hits, fired, depth=depth)
    return hits


def in_groups(damage: int, group: int) -> list[int]:
    """The odd points land last."""
    return [min(group, damage - landed) for landed in range(0, damage, group or 1)]


def damage_of(dice: Dice, target: Target, weapon: Weapon, damage: int) -> int:
    """What is left of a weapon's damage past a Blue Shield that is whole and on."""
    if weapon.family != "ppc" or not target.has("blue_shield"):
        return damage
    if not target.shots.get(target.mech.fitted("blue_shield")[0]):
        return damage
    dice.book("The Blue Shield halves a PPC's {} to {}.", damage, halved := max(damage // 2, 1))
    return halved


def heated(dice: Dice, state: State, heat: int, depth: int = 0) -> State:
    if heat:
        dice.book("The target gains {} heat.", heat, depth=depth)
    if not (heat and dice.wants("target_heat")):
        return state
    volley = state.volley or Volley()
    return replace(state, volley=replace(volley, target_heat=volley.target_heat + heat))


def roll_cluster(dice: Dice, target: Target, state: State, salvo: Salvo) -> Progress:
    """The missiles that hit land in groups."""
    missiles = salvo.cluster
    if salvo.modifier is not None:
        missiles = cluster_hits(dice, target.rules, salvo.cluster, salvo.modifier)
    state = replace(state, damage=missiles * salvo.damage)
    groups, rear = in_groups(state.damage, salvo.group), salvo.side == "rear"
    if salvo.location:
        return state, tuple(WeaponDamage(salvo.location, group, rear, kind=salvo.kind) for group in groups)
    return state, tuple(LocationRoll(group, salvo.side, salvo.kind) for group in groups)


def roll_location(dice: Dice, target: Target, state: State, hit: LocationRoll) -> Progress:
    rolled = dice.band("location", 2, getattr(target.rules.hit_locations, hit.side))
    location, faces, layout = rolled.rstrip("*"), dice.last_roll, target.mech.design.layout
    if layout == "tripod" and location in ("RL", "LL"):
        location = dice.band("leg", 1, getattr(target.rules.tripod_legs, hit.side))
        faces = f"{faces}, then {dice.last_roll} for the leg,"
    location = on_layout(location, layout)
    told = "From the {}, {} hits the {}" + (" for {}." if hit.damage else ".")
    dice.book(told, hit.side, faces, NAMES[location], hit.damage)
    landed = WeaponDamage(location, hit.damage, hit.side == "rear", rolled.endswith("*"), kind=hit.kind)
    if hit.heat:
        state = heated(dice, state, _armor_in_the_way(target, state, landed).reduced(hit.heat, hit.kind), 1)
    return state, (landed,) if hit.damage else ()


def _armor_in_the_way(target: Target, state: State, hit: WeaponDamage) -> Armor:
    """Special armor works only while there is some."""
    location = hit.location
    while state.gone(location) and location in INWARD:
        location = INWARD[location]
    return target.mech.armor[location] if state.armor(location, hit.rear) else STANDARD


def take_damage(dice: Dice, target: Target, state: State, hit: WeaponDamage) -> Progress:
    """Armor first, then structure, then inward."""
    location = hit.location
    if state.gone(location):
        dice.book("The {} is gone, and takes none of the {}.", NAMES[location], hit.damage)
        _trace(dice, hit, "structure", hit.damage, 0, 0)
        return state, _inward(dice, hit, hit.damage, hit.through_armor)
    armor = _armor_in_the_way(target, state, hit)
    if (damage := armor.reduced(hit.damage, hit.kind)) != hit.damage:
        name = target.mech.design.locations[location].armor_type
        dice.book("{} armor cuts the {} to {}.", name, hit.damage, damage)
        if not damage:
            return state, ()
    state, damage = _through_armor(dice, state, hit, armor, damage)
    if location == "HD" == target.mech.cockpit:
        state = pilot.hurt(dice, target, state, target.rules.pilot_hits_per_head_hit)
    checks = _checks_whatever_the_armor(dice, hit, armor)
    if damage:
        state, taken, points = damage_structure(dice, Source.BOOK, target, state, location, damage)
        _trace(dice, hit, "structure", damage, taken, points)
        damage, checks = damage - taken, checks + 1
    # The side matters to a check only through special armor, and states merge better without it.
    check = CriticalCheck(location, rear=hit.rear and bool(target.mech.armor[location].critical))
    return state, (check,) * checks + _inward(dice, hit, damage, through_armor=False)


def _checks_whatever_the_armor(dice: Dice, hit: WeaponDamage, armor: Armor) -> int:
    checks = 0
    if hit.through_armor and armor.stops_through_armor:
        dice.book("This armor stops the critical check that the location roll calls for.", depth=1)
    elif hit.through_armor:
        dice.book("That location roll calls for a critical check, whatever the armor.", depth=1)
        checks += 1
    if 0 < armor.checked_over < hit.damage:
        dice.book("A hit of over {} on this armor calls for a critical check.", armor.checked_over, depth=1)
        checks += 1
    return checks


def _through_armor(
    dice: Dice, state: State, hit: WeaponDamage, armor: Armor, damage: int
) -> tuple[State, int]:
    """The 'Mech afterwards, and the damage that goes on to the structure."""
    if not (before := state.armor(hit.location, hit.rear)):
        return state, damage
    layer: Layer = "rear" if hit.rear and hit.location in TORSOS else "armor"
    if armor.point_stops_two and hit.kind is not DamageKind.PIERCING:
        facing = Facing.of(hit.location, hit.rear)
        halves = 2 * before - (facing in state.half_points)
        taken = min(halves, damage)
        left, half = (halves - taken + 1) // 2, (halves - taken) % 2
        state = replace(
            state, half_points=state.half_points | {facing} if half else state.half_points - {facing}
        )
        how = ", at two to a point" + (", with half of the next gone" if half else "")
    else:
        cost = armor.costs.get(hit.kind, 1) if hit.kind else 1
        taken = min(ceil(before / cost), damage)
        left, how = max(before - taken * cost, 0), f", at {cost} points for each" if cost > 1 else ""
    dice.book("The {} takes {}: from {} to {}{}.", armor_name(hit.location, layer), taken, before, left, how)
    excess, stopped = damage - taken, hit.damage - damage
    dice.trace(
        Damaged(0, hit.came_from, hit.location, layer, hit.damage, taken, before - left, stopped, excess)
    )
    return state.with_points(hit.location, replace(state.locations[hit.location], **{layer: left})), excess


def _inward(dice: Dice, hit: WeaponDamage, damage: int, through_armor: bool) -> Queue:
    if not damage:
        return ()
    if hit.location not in INWARD:
        dice.book("The other {} has nowhere to go, and is lost.", damage, depth=1)
        return ()
    return (WeaponDamage(INWARD[hit.location], damage, hit.rear, through_armor, hit.location, hit.kind),)


def _trace(dice: Dice, hit: WeaponDamage, layer: Layer, damage: int, taken: int, points: int) -> None:
    lost = damage - taken if layer == "structure" and hit.location not in INWARD else 0
    dice.trace(
        Damaged(0, hit.came_from, hit.location, layer, damage, taken, points, lost, damage - taken - lost)
    )
