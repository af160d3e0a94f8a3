"""Movement points as damage and heat leave them, and what they allow."""

from functools import lru_cache
from math import ceil

from msgspec import Struct

from overpen.core.errors import InputError
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.firing.rules import on_scale
from overpen.games.battletech.mech import performance
from overpen.games.battletech.target import REMEMBERED, Target
from overpen.games.battletech.turn import systems
from overpen.games.battletech.turn.systems import ARMS, LEG_ACTUATORS


class MovementPoints(Struct, frozen=True):
    walk: int
    run: int
    jump: int

    def __str__(self) -> str:
        return f"{self.walk}/{self.run}/{self.jump}"

    def of(self, moved: Moved) -> int:
        return {Moved.WALKED: self.walk, Moved.RAN: self.run, Moved.JUMPED: self.jump}.get(moved, 0)

    def least_for(self, spent: int) -> Moved:
        """The slowest way along the ground that costs so much."""
        return Moved.RAN if spent > self.walk else Moved.WALKED if spent else Moved.NONE


def movement_points(target: Target, heat: int, walk: int | None, jump: int | None) -> MovementPoints:
    """`walk` and `jump`, where they are given, stand in for those of the undamaged design."""
    return _movement_points(target.capability, heat, walk, jump)


@lru_cache(maxsize=REMEMBERED)
def _movement_points(target: Target, heat: int, walk: int | None, jump: int | None) -> MovementPoints:
    mech, table = target.mech, target.rules.movement
    if walk is None and (walk := performance.walk(mech)) is None:
        raise InputError(f"The walking MP of {mech.design.name} is not known. Give it as walk.", "walk")
    if jump is None and (jump := performance.jump(mech)) is None:
        jump = len(mech.items("jump_jet")) + len(mech.items("improved_jump_jet"))
    lost, short = len(systems.legs_lost(target)), _legs_short(target)
    if short > 1:
        return MovementPoints(0, 0, 0)
    walk = table.walk_on_one_leg if short else _on_damaged_legs(target, walk - lost)
    if walk and not short and systems.myomer_active(target, heat):
        walk += table.myomer_walk
    walk = max(walk - on_scale(table.lost_to_heat, heat), 0)
    run = ceil(walk * table.run_percent / 100) + (table.hardened_run if mech.armored_with("Hardened") else 0)
    if short:
        run = table.run_on_one_leg if walk else 0
    return MovementPoints(walk, max(run, walk), max(jump - performance.jump_lost(mech, target.start), 0))


def _legs_short(target: Target) -> int:
    """A quad can spare one."""
    return max(len(systems.legs_lost(target)) - (target.mech.design.layout == "quad"), 0)


def _on_damaged_legs(target: Target, walk: int) -> int:
    table, legs = target.rules.movement, systems.legs(target.mech)
    left = [leg for leg in legs if not target.start.gone(leg)]
    hips = [leg for leg in left if target.hits_on("hip", leg)]
    least = min(walk, table.least_after_actuators)
    if not table.hip_halves:
        walk -= len(hips)
    elif hips == legs:
        return 0
    else:
        walk, left = ceil(walk / 2 ** len(hips)), [leg for leg in left if leg not in hips]
    return max(walk - sum(target.hits_on(kind, leg) for leg in left for kind in LEG_ACTUATORS), least)


def cannot_keep_upright(target: Target) -> bool:
    return _cannot_keep_upright(target.capability)


@lru_cache(maxsize=REMEMBERED)
def _cannot_keep_upright(target: Target) -> bool:
    return systems.gyro_destroyed(target) or _legs_short(target) > 1


def why_it_stays_down(target: Target) -> str | None:
    """What keeps a fallen 'Mech from ever standing again."""
    if cannot_keep_upright(target):
        return "its gyro is destroyed" if systems.gyro_destroyed(target) else "it has too few legs"
    armless = target.mech.design.layout != "quad" and all(map(target.start.gone, ARMS))
    return "it has lost a leg and both arms" if armless and _legs_short(target) else None


def why_no_try_at_standing(target: Target, points: MovementPoints, spent: int) -> str | None:
    """A 'Mech that can move at all gets one try, whatever that costs."""
    cost = target.rules.movement.to_stand
    if not points.walk or (spent and spent + cost > points.run):
        lacking = f"a try costs {cost} MP, and it has {max(points.run - spent, 0)} left"
        return why_it_stays_down(target) or lacking
    return why_it_stays_down(target)
