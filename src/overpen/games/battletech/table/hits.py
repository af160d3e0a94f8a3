"""How what simply happens to a 'Mech is played at a table: a hit, an explosion, a heat roll, or a look."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict, replace

from overpen.core.errors import InputError
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.games.battletech.firing.readiness import usable
from overpen.games.battletech.mech.locations import in_slot_order
from overpen.games.battletech.mech.state import Outcome
from overpen.games.battletech.table.piece import MECHS, MechPiece, rules_of
from overpen.games.battletech.table.turn import (
    Phase,
    as_it_stood,
    done_by,
    marked,
    mech_in,
    suffered_by,
    turn_of,
)
from overpen.games.battletech.target import HeatInputs, TargetInputs


def sheet_of(fight: Fight, name: str, given: Values) -> Values:
    """Its design and its condition."""
    if "unit" in given:
        raise InputError(f"{name} has its own design, so give no unit.", "unit")
    mech = mech_in(fight, name)
    drawn = {"unit": mech.unit, **asdict(mech.held_to(rules_of(fight)))}
    return drawn | {"shots_left": None} if "load" in given else drawn


def draw_target(fight: Fight, name: str | None, given: Values) -> Values:
    """What every action that does damage needs of the 'Mech that takes it."""
    if name is None or (mech := fight.piece(name, MechPiece)) is None:
        return {}
    piloting = mech.piloting_skill if turn_of(fight).now else mech.piloting
    pilot = {"eject": mech.eject, "target_piloting": piloting, "target_prone": mech.prone or None}
    return {**sheet_of(fight, name, given), **pilot}


def _struck(roles: Roles) -> str | None:
    """A 'Mech that is named alone is the one that it happens to, whichever role it was given."""
    return roles.target or roles.actor


def named_as_pieces(roles: Roles, given: Any) -> Values:
    """Each design under the name of its piece, since two 'Mechs at a table may be of one design."""
    names = {"unit": _struck(roles), "attacker": roles.actor}
    return {
        field: replace(getattr(given, field), chassis=name, clan_name="", model="")
        for field, name in names.items()
        if name and hasattr(given, field)
    }


def _draw(fight: Fight, roles: Roles, given: Values) -> Values:
    return draw_target(fight, _struck(roles), given)


def _draw_heat(fight: Fight, roles: Roles, given: Values) -> Values:
    mech = fight.piece(_struck(roles), MechPiece)
    return {**_draw(fight, roles, given), "heat": mech.heat if mech else None}


def _draw_sheet(fight: Fight, roles: Roles, given: Values) -> Values:
    name = _struck(roles)
    mech = fight.piece(name, MechPiece)
    if not (name and mech):
        return {}
    own = {"heat": mech.heat, "walk": mech.walk, "jump": mech.jump, "sinks": mech.sinks}
    return {**sheet_of(fight, name, given), **own}


def _settle(fight: Fight, roles: Roles, given: TargetInputs, outcome: Outcome) -> Fight:
    if (name := _struck(roles)) is None:
        return fight
    return marked(
        fight.change(name, heat=given.heat) if isinstance(given, HeatInputs) else fight, name, outcome
    )


def shots_that_blew_up_unfired(before: Fight, after: Fight) -> Iterator[str]:
    """The one thing in a phase that its order can change: a declared shot has already left its bin."""
    if turn_of(after).now is not Phase.WEAPONS:
        return
    for name, suffered in turn_of(after).suffered.items():
        if not (new := suffered.slots.keys() - suffered_by(before, name).slots.keys()):
            continue
        mech, rules = as_it_stood(after, name), rules_of(after)
        stood, fired = mech.target(rules), done_by(after, name).fired
        waiting = () if mech.why_idle(rules) else usable(stood, mech.jammed)
        feeding = {at for mount in waiting if mount.slot not in fired for at in stood.mech.loads(mount)}
        for slot in in_slot_order(new & feeding):
            if stood.charge(stood.start, stood.mech.part_at[slot]):
                yield (
                    f"{slot} exploded with any shot that {name} has yet to fire from it in this phase. "
                    f"If it means to fire one, undo this and play the attack of {name} first."
                )


def _check_heat(fight: Fight, roles: Roles, given: HeatInputs) -> Iterator[str]:
    if not given.heat and (mech := fight.piece(_struck(roles), MechPiece)) and not mech.heat:
        yield f"{_struck(roles)} has no heat. Give its heat, and the table will keep it."
    elif turn_of(fight).now:
        yield "A turn is being kept, and its heat phase makes this roll too."


def _check_hit(_: Fight, roles: Roles, __: TargetInputs) -> None:
    if roles.actor and not roles.target:
        raise InputError(f"Name the 'Mech that {roles.actor} hits as the target.", "target")


# A game master calls for these. None is a move that a 'Mech can choose.
HIT = Play(
    actors=MECHS,
    targets=MECHS,
    befalls=True,
    draw=_draw,
    check=_check_hit,
    settle=_settle,
    for_report=named_as_pieces,
    afterwards=shots_that_blew_up_unfired,
    choices=lambda *_: (),
)
EXPLODE = Play(
    actors=MECHS,
    targets=MECHS,
    befalls=True,
    draw=_draw,
    settle=_settle,
    for_report=named_as_pieces,
    choices=lambda *_: (),
)
HEAT = Play(
    actors=MECHS,
    targets=MECHS,
    befalls=True,
    draw=_draw_heat,
    check=_check_heat,
    settle=_settle,
    for_report=named_as_pieces,
    choices=lambda *_: (),
)
UNIT: Play[Any, Any] = Play(actors=MECHS, targets=MECHS, befalls=True, draw=_draw_sheet)
