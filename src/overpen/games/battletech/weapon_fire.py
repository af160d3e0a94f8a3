"""A weapon's damage: how much of it hits, where, and its way through armor and structure."""

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.games.battletech import pilot
from overpen.games.battletech.events import Blow, Layer
from overpen.games.battletech.fight import Fight
from overpen.games.battletech.locations import INWARD, NAMES, ON_A_QUAD, TORSOS, armor_name
from overpen.games.battletech.state import State
from overpen.games.battletech.steps import Check, Hit, Progress, Steps, Strike, Volley
from overpen.games.battletech.structure import Harm, harm, wording

# Each row runs from a roll of 2 to 12. A star is a critical check even if the armor holds.
_FROM_THE_FRONT = ("CT*", "RA", "RA", "RL", "RT", "CT", "LT", "LL", "LA", "LA", "HD")
HIT_LOCATIONS = {
    "front": _FROM_THE_FRONT,
    "rear": _FROM_THE_FRONT,
    "left": ("LT*", "LL", "LA", "LA", "LL", "LT", "CT", "RT", "RA", "RL", "HD"),
    "right": ("RT*", "RL", "RA", "RA", "RL", "RT", "CT", "LT", "LA", "LL", "HD"),
}
# One die, from 1 to 6.
_TRIPOD_LEGS = {
    "front": ("RL", "RL", "CL", "CL", "LL", "LL"),
    "rear": ("RL", "RL", "CL", "CL", "LL", "LL"),
    "left": ("RL", "CL", "CL", "LL", "LL", "LL"),
    "right": ("RL", "RL", "RL", "CL", "CL", "LL"),
}
CLUSTER_HITS = {
    2: (1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2),
    3: (1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3),
    4: (1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4),
    5: (1, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5),
    6: (2, 2, 3, 3, 4, 4, 4, 5, 5, 6, 6),
    7: (2, 2, 3, 4, 4, 4, 4, 6, 6, 7, 7),
    8: (2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 8),
    9: (3, 3, 4, 5, 5, 5, 5, 7, 7, 9, 9),
    10: (3, 3, 4, 6, 6, 6, 6, 8, 8, 10, 10),
    11: (4, 4, 5, 7, 7, 7, 7, 9, 9, 11, 11),
    12: (4, 4, 5, 8, 8, 8, 8, 10, 10, 12, 12),
    13: (4, 4, 5, 8, 8, 8, 8, 11, 11, 13, 13),
    14: (5, 5, 6, 9, 9, 9, 9, 11, 11, 14, 14),
    15: (5, 5, 6, 9, 9, 9, 9, 12, 12, 15, 15),
    16: (5, 5, 7, 10, 10, 10, 10, 13, 13, 16, 16),
    17: (5, 5, 7, 10, 10, 10, 10, 14, 14, 17, 17),
    18: (6, 6, 8, 11, 11, 11, 11, 14, 14, 18, 18),
    19: (6, 6, 8, 11, 11, 11, 11, 15, 15, 19, 19),
    20: (6, 6, 9, 12, 12, 12, 12, 16, 16, 20, 20),
    21: (7, 7, 9, 13, 13, 13, 13, 17, 17, 21, 21),
    22: (7, 7, 9, 14, 14, 14, 14, 18, 18, 22, 22),
    23: (7, 7, 10, 15, 15, 15, 15, 19, 19, 23, 23),
    24: (8, 8, 10, 16, 16, 16, 16, 20, 20, 24, 24),
    25: (8, 8, 10, 16, 16, 16, 16, 21, 21, 25, 25),
    26: (9, 9, 11, 17, 17, 17, 17, 21, 21, 26, 26),
    27: (9, 9, 11, 17, 17, 17, 17, 22, 22, 27, 27),
    28: (9, 9, 11, 17, 17, 17, 17, 23, 23, 28, 28),
    29: (10, 10, 12, 18, 18, 18, 18, 23, 23, 29, 29),
    30: (10, 10, 12, 18, 18, 18, 18, 24, 24, 30, 30),
    40: (12, 12, 18, 24, 24, 24, 24, 32, 32, 40, 40),
}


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
        location = dice.band("leg", 1, _TRIPOD_LEGS[step.side])
        faces = f"{faces}, then {dice.last_roll} for the leg,"
    if layout == "quad":
        location = ON_A_QUAD.get(location, location)
    dice.book("From the {}, {} hits the {} for {}.", step.side, faces, NAMES[location], step.damage)
    through_armor = rolled.endswith("*")
    return state, (
        Strike(location, step.damage, step.side == "rear", through_armor, depth=fight.focus.indent),
    )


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
    points, design = state.locations[step.location], fight.mech.design
    done = harm(design, points.structure, damage)
    left = points.structure - done.points
    dice.book(wording(design, left), NAMES[step.location], damage, points.structure, left, depth=step.depth)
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
