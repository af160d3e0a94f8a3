"""The rules of `bt move`, `bt stand`, `bt piloting` and `bt fall`."""

from math import ceil
from typing import Annotated

from msgspec import Struct

from overpen.core import limits
from overpen.core.dice import Dice, Stage
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.names import either
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.mech.state import Condition
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.target import AboutOneMech, Eject, Target, TargetInputs, Unit, set_up
from overpen.games.battletech.turn import heat_phase, systems
from overpen.games.battletech.turn.movement_points import (
    MovementPoints,
    movement_points,
    why_no_try_at_standing,
)
from overpen.games.battletech.turn.piloting import (
    USUAL_PILOTING,
    Check,
    Due,
    Footing,
    after_moving,
    check_for,
    footing,
)

MOST_MP = 100

Heat = Annotated[int, Input("Its heat now.", 0, 1000)]
Skill = Annotated[int, Input("The pilot's piloting skill.", 0, 20, usual=True)]
Walk = Annotated[int | None, Input("Its walking MP when undamaged, if not its design's.", 0, MOST_MP)]
Jump = Annotated[int | None, Input("Its jumping MP when undamaged, if not its design's.", 0, MOST_MP)]
Spent = Annotated[int, Input("MP that it has spent this turn on trying to stand.", 0, MOST_MP)]
Terrain = Annotated[int, Input("Added to the target number, as for terrain.", -20, 20, usual=True)]


class MoveInputs(Struct, AboutOneMech, frozen=True, kw_only=True):
    unit: Unit
    moved: Annotated[Moved | None, Input("How it moves; by default, as slowly as will do.", usual=True)] = (
        None
    )
    hexes: Annotated[int | None, Input("The hexes that it covers.", 0, MOST_MP, usual=True)] = None
    at: Annotated[
        float | None, Input("At a table, the place where it ends.", -limits.PLACE, limits.PLACE, usual=True)
    ] = None
    heat: Heat = 0
    walk: Walk = None
    jump: Jump = None
    spent: Spent = 0
    condition: Condition = Condition()
    rules: Rules


class Movement(Struct, frozen=True):
    """A declared move, with the MP that damage and heat had left."""

    moved: Moved
    hexes: int
    heat_made: int
    walk: int
    run: int
    jump: int
    rolls_due: tuple[str, ...]


def move(dice: Dice, given: MoveInputs) -> Movement:
    target, hexes = set_up(dice, given.target), given.hexes or 0
    points = movement_points(target, given.heat, given.walk, given.jump)
    dice.book("It can walk {}, run {} and jump {}.", points.walk, points.run, points.jump)
    moved = way_of_moving(dice, target, points, given)
    if given.hexes is None and given.moved not in (None, Moved.NONE):
        dice.warn("No hexes were given, so it counts as covering none, and is no harder to hit.")
    heat = heat_phase.of_moving(target, moved, hexes)
    due = tuple(due.reason for due in after_moving(target, moved))
    return Movement(moved, hexes, heat, points.walk, points.run, points.jump, due)


def way_of_moving(dice: Dice, target: Target, points: MovementPoints, given: MoveInputs) -> Moved:
    """The word for a move, or an InputError if the 'Mech cannot make it."""
    hexes, name = given.hexes or 0, target.mech.design.name
    if given.moved is Moved.NONE and hexes:
        raise InputError("A 'Mech that does not move covers no hexes. Say walked, ran or jumped.", "moved")
    if given.moved is Moved.JUMPED and given.spent:
        raise InputError("A 'Mech cannot jump in the turn in which it tries to stand.", "moved")
    if given.moved in (None, Moved.NONE):
        moved = points.least_for(given.spent + hexes)
    else:
        moved = Moved.RAN if given.spent > points.walk else given.moved or Moved.NONE
    if not hexes and (given.spent or moved is Moved.NONE):
        return moved
    left = max(points.of(moved) - given.spent, 0)
    if left >= max(hexes, 1) and (moved is not Moved.RAN or points.run > points.walk):
        return moved
    boosters = systems.equipment_named(target.mech, "masc", "supercharger") if moved is Moved.RAN else []
    # One doubles the walk, and both make it two and a half times.
    if (
        boosters
        and points.run > points.walk
        and hexes + given.spent <= ceil(points.walk * (3 + len(boosters)) / 2)
    ):
        dice.warn(
            "That is past its run of {}, so make the roll for its {} yourself.", points.run, either(boosters)
        )
        return moved
    spent = f", and has spent {given.spent} on standing" if given.spent else ""
    has = f"can walk {points.walk}, run {points.run} and jump {points.jump}{spent}"
    how = {Moved.WALKED: "walk", Moved.RAN: "run", Moved.JUMPED: "jump"}[moved]
    raise InputError(f"{name} cannot {how}{f' {hexes}' if hexes else ''}: as it is, it {has}.", "hexes")


class _Piloted(Struct, frozen=True, kw_only=True):
    unit: Unit
    piloting: Skill = USUAL_PILOTING
    modifier: Terrain = 0
    eject: Eject = False
    condition: Condition = Condition()
    rules: Rules

    @property
    def target(self) -> TargetInputs:
        """Nothing here does damage until the 'Mech is on the ground."""
        return TargetInputs(
            unit=self.unit,
            eject=self.eject,
            target_piloting=self.piloting,
            target_prone=True,
            condition=self.condition,
            rules=self.rules,
        )


class StandInputs(_Piloted, frozen=True, kw_only=True):
    heat: Heat = 0
    walk: Walk = None
    spent: Spent = 0


def stand(dice: Dice, given: StandInputs) -> Stage[Footing]:
    target, rules = set_up(dice, given.target), given.rules
    require_a_try(target, given)
    dice.book("A try costs {} MP and {} heat.", rules.movement.to_stand, rules.heat_phase.standing_up)
    due, check = roll_to_stand(target, given.piloting, given.modifier)
    if due is None:
        dice.book("A quad with all four legs stands without a roll.")
    return footing(dice, target, check, due)


def roll_to_stand(target: Target, skill: int, modifier: int = 0) -> tuple[Due | None, Check]:
    due = Due("standing up", target.rules.piloting.standing_up)
    check = check_for(target, skill, [due, Due("modifier", modifier)])
    return None if systems.on_four_legs(target) else due, check


def require_a_try(target: Target, given: StandInputs) -> None:
    if why := why_no_try_at_standing(target, movement_points(target, given.heat, given.walk, 0), given.spent):
        raise InputError(f"{given.unit.name} cannot stand up: {why}.", "unit")


class FallInputs(_Piloted, frozen=True, kw_only=True):
    levels: Annotated[int, Input("The levels that it drops if it falls.", 0, 20, usual=True)] = 0
    shut_down: Annotated[bool, Input("It is shut down.")] = False


def piloting_roll(dice: Dice, given: FallInputs) -> Stage[Footing]:
    return _called_for(dice, given, Due("keeping its feet"))


def fall(dice: Dice, given: FallInputs) -> Stage[Footing]:
    return _called_for(dice, given, Due("falling", falls=True))


def _called_for(dice: Dice, given: FallInputs, due: Due) -> Stage[Footing]:
    target = set_up(dice, given.target)
    check = check_for(target, given.piloting, [Due("modifier", given.modifier)], shut_down=given.shut_down)
    if not due.falls and systems.gyro_destroyed(target):
        dice.book("With its gyro destroyed, it falls with no roll.")
        due = Due(due.reason, falls=True)
    return footing(dice, target, check, due, given.levels)
