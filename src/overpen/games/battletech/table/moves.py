"""How moving, standing up and falling are played at a table."""

from collections.abc import Iterator
from functools import partial
from math import copysign

from msgspec.structs import replace

from overpen.core import limits
from overpen.core.dice import NO_DICE
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.table.hits import named_as_pieces, sheet_of
from overpen.games.battletech.table.piece import MECHS, MechPiece, distance_between, rules_of, side_of
from overpen.games.battletech.table.turn import (
    Phase,
    Suffered,
    done_by,
    enemies_of,
    marked,
    mech_in,
    out_of_phase,
    require_able,
    still_to_act,
    suffered_by,
    turn_of,
    with_done,
    with_heat_made,
    with_roll_due,
    with_suffered,
)
from overpen.games.battletech.target import set_up
from overpen.games.battletech.turn import moving
from overpen.games.battletech.turn.movement_points import movement_points
from overpen.games.battletech.turn.moving import FallInputs, MoveInputs, Movement, StandInputs
from overpen.games.battletech.turn.piloting import Due, Footing


def _mover(fight: Fight, roles: Roles) -> tuple[str, MechPiece]:
    if roles.actor is None:
        raise InputError("Name the 'Mech as the shooter.", "shooter")
    return roles.actor, mech_in(fight, roles.actor)


def _draw_legs(fight: Fight, roles: Roles, given: Values) -> Values:
    name, mech = _mover(fight, roles)
    if "walk" not in given:
        mech.require_figures(name)
    return {
        **sheet_of(fight, name, given),
        "heat": mech.heat,
        "walk": mech.walk,
        "spent": done_by(fight, name).spent,
    }


def _draw_move(fight: Fight, roles: Roles, given: Values) -> Values:
    name, mech = _mover(fight, roles)
    hexes = None if "hexes" in given else _hexes_between(_start(fight, name), given.get("at"))
    return {**_draw_legs(fight, roles, given), "jump": mech.jump, "hexes": hexes}


def _start(fight: Fight, name: str) -> float | None:
    """A second move in a turn takes the place of the first, and so starts where that did."""
    mech, began_at = mech_in(fight, name), done_by(fight, name).began_at
    return began_at if mech.moved and began_at is not None else mech.at


def _hexes_between(start: float | None, end: float | None) -> int | None:
    return None if start is None or end is None else round(abs(end - start))


def _out_of_turn(fight: Fight, name: str) -> Iterator[str]:
    yield from out_of_phase(fight, Phase.MOVEMENT)
    order = still_to_act(fight) if turn_of(fight).now is Phase.MOVEMENT else ()
    if turn_of(fight).now and mech_in(fight, name).moved:
        yield f"{name} has already moved in this turn. This takes the place of that."
    elif name in order and (due := side_of(fight, order[0])) != side_of(fight, name):
        yield f"{name} moves out of turn: {due} should move next."


def _check_move(fight: Fight, roles: Roles, given: MoveInputs) -> Iterator[str]:
    name, mech = _mover(fight, roles)
    if given.hexes or given.moved not in (None, Moved.NONE):
        require_able(name, mech, fight, "move")
        if mech.prone and (given.hexes or given.moved is Moved.JUMPED):
            raise InputError(f"{name} is prone. It must stand up first.", "shooter")
    if (apart := _hexes_between(start := _start(fight, name), given.at) or 0) > (given.hexes or 0):
        raise InputError(f"From {start:g} to {given.at:g} is {apart} hexes, and not {given.hexes}.", "hexes")
    moving.move(NO_DICE, given)
    yield from _out_of_turn(fight, name)


def _settle_move(fight: Fight, roles: Roles, given: MoveInputs, result: Movement) -> Fight:
    name, _ = _mover(fight, roles)
    fight = with_done(fight, name, began_at=(start := _start(fight, name)))
    if turn_of(fight).now is not Phase.MOVEMENT:  # That phase finds its own rolls as it closes.
        for reason in result.rolls_due:
            fight = with_roll_due(fight, name, Due(reason))
    return fight.change(
        name, moved=result.moved, hexes=result.hexes, at=start if given.at is None else given.at
    )


def _may_move(fight: Fight, mech: MechPiece) -> bool:
    return turn_of(fight).now is Phase.MOVEMENT and not mech.moved and not mech.why_idle(rules_of(fight))


def _is_due(fight: Fight, roles: Roles, *, prone: bool) -> bool:
    mech = fight.piece(roles.actor, MechPiece)
    return mech is not None and mech.prone == prone and _may_move(fight, mech)


def _ways_to_move(fight: Fight, roles: Roles) -> Iterator[Values]:
    """Staying put; and each pace in full, both towards the nearest enemy and away."""
    name, mech = _mover(fight, roles)
    if not _may_move(fight, mech) or not (points := mech.movement_points(rules_of(fight))):
        return
    yield {"moved": Moved.NONE.value}
    placed = [
        enemy for other in enemies_of(fight, name) if distance_between(mech, enemy := fight.pieces[other])
    ]
    gap = min(((enemy.at or 0) - (mech.at or 0) for enemy in placed), key=abs, default=None)
    spent = done_by(fight, name).spent
    for moved in () if mech.prone else (Moved.WALKED, Moved.RAN, Moved.JUMPED):
        most, least = points.of(moved) - spent, max(points.walk - spent, 0) if moved is Moved.RAN else 0
        if mech.at is None or gap is None:
            yield from [{"moved": moved.value, "hexes": most}] * (most > least)
            continue
        for hexes, way in ((min(most, round(abs(gap)) - 1), gap), (most, -gap)):
            if hexes > least and abs(at := mech.at + copysign(hexes, way)) <= limits.PLACE:
                yield {"moved": moved.value, "at": at}


MOVE = Play(
    actors=MECHS,
    draw=_draw_move,
    check=_check_move,
    settle=_settle_move,
    for_report=named_as_pieces,
    choices=_ways_to_move,
    due=partial(_is_due, prone=False),
)


def _pilot(mech: MechPiece) -> Values:
    return {"piloting": mech.piloting, "eject": mech.eject}


def _draw_stand(fight: Fight, roles: Roles, given: Values) -> Values:
    name, mech = _mover(fight, roles)
    spent = min(done_by(fight, name).spent + mech.hexes, moving.MOST_MP) if turn_of(fight).now else 0
    return {**_draw_legs(fight, roles, given), **_pilot(mech), "spent": spent}


def _check_stand(fight: Fight, roles: Roles, given: StandInputs) -> Iterator[str]:
    name, mech = _mover(fight, roles)
    require_able(name, mech, fight, "stand up")
    if not mech.prone:
        raise InputError(f"{name} is already on its feet.", "shooter")
    if turn_of(fight).now and mech.moved is Moved.JUMPED:
        raise InputError(f"{name} has jumped in this turn, and so has no MP to stand with.", "shooter")
    moving.require_a_try(set_up(NO_DICE, given.target), given)
    yield from out_of_phase(fight, Phase.MOVEMENT) if mech.moved else _out_of_turn(fight, name)


def _settle_stand(fight: Fight, roles: Roles, given: StandInputs, result: Footing) -> Fight:
    name, mech = _mover(fight, roles)
    spent = given.spent + given.rules.movement.to_stand
    stood = movement_points(mech.target(given.rules), given.heat, given.walk, 0).least_for(spent)
    fight = _after_footing(fight, name, result)
    fight = with_done(fight, name, spent=max(spent - mech.hexes, 0), stood=stood)
    fight = with_heat_made(fight, name, given.rules.heat_phase.standing_up)
    # One that fell in the middle of its move has made that move, and a walk may have become a run.
    moved = {Moved.NONE: None, Moved.WALKED: stood}.get(mech.moved or Moved.NONE, mech.moved)
    return fight.change(name, prone=result.fell, moved=moved)


def _after_footing(fight: Fight, name: str, result: Footing) -> Fight:
    """A 'Mech that is on the ground owes no piloting rolls, for its fall or for anything before."""
    if not result.fell:
        return fight
    fight = marked(fight, name, result).change(name, prone=True)
    # Outside the movement phase it may still attack as it stood, and so must remember how that was.
    kept = Suffered() if turn_of(fight).now is Phase.MOVEMENT else suffered_by(fight, name)
    return with_suffered(fight, name, replace(kept, damage=0, rolls=()))


STAND = Play(
    actors=MECHS,
    draw=_draw_stand,
    check=_check_stand,
    settle=_settle_stand,
    for_report=named_as_pieces,
    choices=lambda fight, roles: [{}] if _is_due(fight, roles, prone=True) else [],
    due=partial(_is_due, prone=True),
)


def _draw_footing(fight: Fight, roles: Roles, given: Values) -> Values:
    name, mech = _mover(fight, roles)
    return {**sheet_of(fight, name, given), **_pilot(mech), "shut_down": mech.shut_down}


def _check_footing(fight: Fight, roles: Roles, given: FallInputs) -> None:
    name, mech = _mover(fight, roles)
    if mech.prone and not given.levels:
        raise InputError(f"{name} is already prone. It can try to stand up.", "shooter")


def _settle_footing(fight: Fight, roles: Roles, _: FallInputs, result: Footing) -> Fight:
    return _after_footing(fight, _mover(fight, roles)[0], result)


# The ground calls for these. Neither is a move that a 'Mech can choose.
FOOTING = Play(
    actors=MECHS,
    draw=_draw_footing,
    check=_check_footing,
    settle=_settle_footing,
    for_report=named_as_pieces,
    choices=lambda *_: (),
)
