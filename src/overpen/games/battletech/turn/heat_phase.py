"""The heat phase: what is made and shed, and then shutdown and life support."""

from collections.abc import Iterator
from math import ceil

from overpen.core.dice import Dice
from overpen.games.battletech.aftermath import hits_on
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.firing.rules import on_scale
from overpen.games.battletech.target import Target


def of_moving(target: Target, moved: Moved, hexes: int) -> int:
    mech, table = target.mech, target.rules.heat_phase
    heat = table.moving_xxl if mech.design.engine == "xxl" else table.moving
    if moved is not Moved.JUMPED:
        return {Moved.WALKED: heat.walked, Moved.RAN: heat.ran}.get(moved, heat.none)
    counted = ceil(hexes / 2) if mech.fitted("improved_jump_jet") else hexes
    return max(counted * heat.hex_jumped, heat.least_jump)


def of_running_systems(
    target: Target, moved: Moved, hexes: int, *, stealth: bool
) -> Iterator[tuple[str, int]]:
    """The heat, apart from its weapons', of a 'Mech that is not shut down."""
    table = target.rules.heat_phase
    yield "movement", of_moving(target, moved, hexes)
    if target.mech.design.engine != "other":
        yield "engine hits", table.engine_hit * hits_on("engine", target, target.start)
    if stealth:
        yield "stealth armor", table.stealth


def is_shut_down(dice: Dice, target: Target, heat: int, *, was: bool) -> bool:
    """The same roll avoids a shutdown and ends one."""
    table = target.rules.heat_phase
    stops, runs = ("stays shut down", "restarts") if was else ("shuts down", "keeps running")
    if heat >= table.shutdown_forced_at:
        dice.book("At {} heat or more it {}, with no roll.", table.shutdown_forced_at, stops)
        return True
    if not (needed := on_scale(table.shutdown_avoided_on, heat)):
        if was:
            dice.book("It is cool enough to restart by itself.")
        return False
    if not target.start.conscious:
        dice.book("Its pilot is unconscious, so it {}.", stops)
        return True
    running = dice.reaches("restart" if was else "shutdown", 2, needed)
    told = "At {} heat it needs {} to run, and rolls {}: it {}."
    dice.book(told, heat, needed, dice.last_roll, runs if running else stops)
    return not running


def life_support_hits(dice: Dice, target: Target, heat: int) -> int:
    hits = on_scale(target.rules.heat_phase.life_support_hits, heat)
    if not (hits and target.start.pilot_aboard and target.hits_on("life_support")):
        return 0
    # Sources put the second hit at 25 heat or at 26.
    note = dice.assumed if heat == _DISPUTED_HEAT else dice.book
    note("With its life support hit, {} heat hurts the pilot.", heat)
    return hits


_DISPUTED_HEAT = 25


def wakes(dice: Dice, target: Target) -> bool:
    needed = target.rules.stays_awake_on[: max(target.start.pilot_hits, 1)][-1]
    awake = dice.reaches("waking", 2, needed)
    told = "The pilot wakes on {} or more: {} {}."
    dice.book(told, needed, dice.last_roll, "does it" if awake else "does not")
    return awake
