"""A weapon's damage: how much of it hits, where, and its way through armor and structure."""

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.games.battletech import pilot
from overpen.games.battletech.events import Blow, Layer
from overpen.games.battletech.fight import Fight
from overpen.games.battletech.hit_tables import CLUSTER_HITS, HIT_LOCATIONS, TRIPOD_LEGS
from overpen.games.battletech.mech.locations import INWARD, NAMES, ON_A_QUAD, TORSOS, armor_name
from overpen.games.battletech.mech.state import State
from overpen.games.battletech.steps import Check, Hit, Progress, Steps, Strike, Volley
from overpen.games.battletech.structure import Harm, arm_on, harm, wording


def volley(dice: Dice, fight: Fight, state: State, step: Volley) -> Progress:
    """The missiles that hit land in groups, the odd points last."""
    missiles = step.cluster
    if step.cluster > 1 and step.modifier is not None:
        row = CLUSTER_HITS[step.cluster]
        missiles = dice.band("cluster", 2, [row[min(max(roll + step.modifier, 0), 10)] for roll in range(11)])
        told = "A cluster roll of {0}" + (" at {1:+}" if step.modifier else "") + " hits with {2} of {3}."
        dice.book(told, dice.last_roll, step.modifier, missiles, step.cluster)
    damage = missiles * step.damage
    groups = [min(step.group, damage - landed) for landed in range(0, damage, step.group)]
    state = replace(state, damage=damage)
    if step.location:
        return state, tuple(Strike(step.location, group, step.side == "rear") for group in groups)
    return state, tuple(Hit(group, step.side) for group in groups)


def hit(dice: Dice, fight: Fight, state: State, step: Hit) -> Progress:
    rolled, layout = dice.band("location", 2, HIT_LOCATIONS[step.side]), fight.mech.design.layout
    location, faces = rolled.rstrip("*"), dice.last_roll
    if layout == "tripod" and location in ("RL", "LL"):
        location = dice.band("leg", 1, TRIPOD_LEGS[step.side])
        faces = f"{faces}, then {dice.last_roll} for the leg,"
    if layout == "quad":
        location = ON_A_QUAD.get(location, location)
    dice.book("From the {}, {} hits the {} for {}.", step.side, faces, NAMES[location], step.damage)
    rear, through_armor = step.side == "rear", rolled.endswith("*")
    return state, (Strike(location, step.damage, rear, through_armor, depth=fight.focus.indent),)


def strike(dice: Dice, fight: Fight, state: State, step: Strike) -> Progress:
    """Armor first, then structure, then inward."""
    location, depth = step.location, step.depth + fight.focus.indent
    if state.gone(location):
        dice.book("The {} is gone, and takes none of the {}.", NAMES[location], step.damage, depth=step.depth)
        _trace(dice, step, "structure", step.damage, Harm(0, 0))
        return state, _inward(dice, step, step.damage, step.through_armor, depth)
    state, damage = _through_armor(dice, state, step)
    if location == "HD" == fight.mech.cockpit:
        state = pilot.hurt(dice, state, 1, depth)
    checks: Steps = ()
    if damage:
        state, damage = _through_structure(dice, fight, state, step, damage)
        checks = (Check(location, depth=depth),)
    if step.through_armor:
        dice.book("A location roll of 2 calls for a critical check, whatever the armor.", depth=depth)
        checks += (Check(location, depth=depth),)
    return state, checks + _inward(dice, step, damage, False, depth)


def _through_armor(dice: Dice, state: State, step: Strike) -> tuple[State, int]:
    layer: Layer = "rear" if step.rear and step.location in TORSOS else "armor"
    points = state.locations[step.location]
    armor = getattr(points, layer)
    if not (taken := min(armor, step.damage)):
        return state, step.damage
    name = armor_name(step.location, layer)
    dice.book("The {} takes {}: from {} to {}.", name, taken, armor, armor - taken, depth=step.depth)
    _trace(dice, step, layer, step.damage, Harm(taken, taken))
    return state.with_points(step.location, replace(points, **{layer: armor - taken})), step.damage - taken


def _through_structure(
    dice: Dice, fight: Fight, state: State, step: Strike, damage: int
) -> tuple[State, int]:
    points, built = state.locations[step.location], fight.mech.design.structure_in(step.location)
    done = harm(built, points.structure, damage)
    left = points.structure - done.points
    dice.book(wording(built, left), NAMES[step.location], damage, points.structure, left, depth=step.depth)
    if not left and (arm := arm_on(step.location, state)):
        dice.book("The {} falls off with it.", NAMES[arm], depth=step.depth + 1)
    _trace(dice, step, "structure", damage, done)
    return state.with_points(step.location, replace(points, structure=left)), damage - done.taken


def _inward(dice: Dice, step: Strike, damage: int, through_armor: bool, depth: int) -> Steps:
    if not damage:
        return ()
    if step.location not in INWARD:
        dice.book("The other {} has nowhere to go, and is lost.", damage, depth=depth)
        return ()
    return (Strike(INWARD[step.location], damage, step.rear, through_armor, step.location, depth=depth),)


def _trace(dice: Dice, step: Strike, layer: Layer, damage: int, done: Harm) -> None:
    left = damage - done.taken
    lost = left if layer == "structure" and step.location not in INWARD else 0
    dice.trace(
        Blow(
            blast=0,
            came_from=step.came_from,
            location=step.location,
            layer=layer,
            damage=damage,
            taken=done.taken,
            points=done.points,
            lost=lost,
            passed=left - lost,
        )
    )
