"""How one 'Mech's attack on another is played at a table. Both count as they stood when the phase began."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.core.values import FrozenMap
from overpen.games.battletech.firing.attack import Fired
from overpen.games.battletech.firing.declaration import declare
from overpen.games.battletech.firing.inputs import FireInputs
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.firing.readiness import is_blind, usable
from overpen.games.battletech.firing.rules import on_scale
from overpen.games.battletech.mech.locations import Location, Side, Slot
from overpen.games.battletech.mech.mounts import Mount
from overpen.games.battletech.table.hits import draw_target, named_as_pieces, shots_that_blew_up_unfired
from overpen.games.battletech.table.piece import MECHS, distance_between, rules_of, side_of
from overpen.games.battletech.table.turn import (
    Phase,
    as_it_stood,
    done_by,
    enemies_of,
    marked,
    mech_in,
    moved_by,
    out_of_phase,
    require_able,
    turn_of,
    with_done,
    with_heat_made,
    with_roll_due,
)
from overpen.games.battletech.turn.physical import Attack, PhysicalInputs, Struck, swings_of
from overpen.games.battletech.turn.piloting import Due

UNPLACED_DISTANCE = 6
"""At which the listed moves are made, where the 'Mechs have no places."""


def _target(roles: Roles) -> str:
    if roles.target is None:
        raise InputError("Name the 'Mech that is attacked as the target.", "target")
    return roles.target


def _draw(fight: Fight, roles: Roles, given: Values) -> Values:
    """An attacker that is not on the table is given by its design, and nothing is kept for it."""
    target = as_it_stood(fight, _target(roles))
    drawn = {
        **draw_target(fight, roles.target, given),
        "target_hexes": target.hexes,
        "target_jumped": target.moved is Moved.JUMPED,
        "target_immobile": bool(target.why_idle(rules_of(fight))),
    }
    if (name := roles.actor) is None:
        if "attacker" not in given:
            raise InputError("Name the 'Mech that attacks as the shooter, or give an attacker.", "shooter")
        return drawn
    if "attacker" in given:
        raise InputError(f"{name} has its own design, so give no attacker.", "attacker")
    attacker = as_it_stood(fight, name)
    sheet = attacker.held_to(rules_of(fight))
    return drawn | {
        "attacker": attacker.unit,
        "attacker_heat": attacker.heat,
        "attacker_prone": attacker.prone,
        "attacker_slots_hit": sheet.slots_hit,
        "attacker_locations": sheet.locations,
        "attacker_blown_off": sheet.blown_off,
        "attacker_shots_left": sheet.shots_left,
        "attacker_jammed": attacker.jammed,
        "moved": moved_by(fight, name),
        "distance": distance_between(attacker, target),
    }


def _doubts(fight: Fight, name: str, other: str, phase: Phase) -> Iterator[str]:
    yield from out_of_phase(fight, phase)
    if why := as_it_stood(fight, other).why_out(rules_of(fight)):
        yield f"{other} is already out of the fight: {why}."
    if side_of(fight, name) == side_of(fight, other):
        yield f"{name} and {other} are on the same team."


def _with_move(fight: Fight, name: str, moved: Moved) -> Fight:
    """A move that is first declared with an attack still makes its heat."""
    undeclared = turn_of(fight).now and moved is not moved_by(fight, name) and not mech_in(fight, name).moved
    return fight.change(name, moved=moved) if undeclared else fight


def _may_attack(fight: Fight, name: str, other: str, phase: Phase) -> bool:
    able = not as_it_stood(fight, name).why_idle(rules_of(fight))
    return able and turn_of(fight).now in (None, phase) and other in enemies_of(fight, name)


def _unfired(fight: Fight, name: str, *, rear: bool = False) -> list[Mount]:
    mech, fired = as_it_stood(fight, name), done_by(fight, name).fired
    mounts = usable(mech.target(rules_of(fight)), mech.jammed)
    return [mount for mount in mounts if mount.slot not in fired and mount.rear == rear]


def _draw_fire(fight: Fight, roles: Roles, given: Values) -> Values:
    target = mech_in(fight, other := _target(roles))
    drawn = {
        **_draw(fight, roles, given),
        "target_stealth": target.stealth and not target.shut_down,
        "ams": not target.shut_down,
        "ams_used": done_by(fight, other).ams_used,
    }
    if (name := roles.actor) is None:
        return drawn
    done = done_by(fight, name)
    drawn |= {"gunnery": mech_in(fight, name).gunnery, "secondary": done.fired_at not in (None, other)}
    if drawn["distance"] is None and "distance" not in given:
        unplaced = " and ".join(each for each in (name, other) if fight.pieces[each].at is None)
        raise InputError(f"Give the distance in hexes, or give {unplaced} a place with at.", "distance")
    if done.fired and "weapons" not in given:
        left = _unfired(fight, name, rear=given.get("arc") is Side.REAR)
        drawn |= {"weapons": tuple(mount.slot for mount in left), "if_able": True}
    return drawn


def _check_fire(fight: Fight, roles: Roles, given: FireInputs) -> Iterator[str]:
    if (name := roles.actor) is None:
        return
    require_able(name, as_it_stood(fight, name), fight, "fire")
    done, aims = done_by(fight, name), declare(given)
    if done.fired and all(aim.tn is None for aim in aims) and given.if_able:
        raise InputError(
            f"{name} has nothing left that can fire at {roles.target}. A weapon fires once in a turn.",
            "weapons",
        )
    for aim in aims:
        if aim.mount.slot in done.fired:
            raise InputError(f"{name} has already fired its {aim.mount} in this turn.", "weapons")
        if aim.tn is not None and not set(aim.mount.locations).isdisjoint(done.struck_with):
            yield f"The limb that holds the {aim.mount} has made a physical attack, and so should not fire."
    yield from _doubts(fight, name, _target(roles), Phase.WEAPONS)


def _explain_fire(dice: Dice, fight: Fight, roles: Roles, _: Values, __: object) -> None:
    if (name := roles.actor) is None:
        return
    if not turn_of(fight).now:
        told = "No turn is being kept, so {} may fire again, and its heat does not build up."
        dice.assumed(told, name)
    elif as_it_stood(fight, name) is not mech_in(fight, name):
        dice.book("{} attacks as it stood when the phase began.", name)


def _settle_fire(fight: Fight, roles: Roles, given: FireInputs, result: Fired) -> Fight:
    other = _target(roles)
    fight = _heated(marked(fight, other, result), other, given, result)
    if (name := roles.actor) is None:
        return fight
    mech, done = mech_in(fight, name), done_by(fight, name)
    # A bin that has blown up in this phase stays empty.
    shots = {
        at: 0 if at in mech.condition.slots_hit else left for at, left in result.attacker_shots_left.items()
    }
    if shots != mech.condition.shots_left or result.attacker_jammed != mech.jammed:
        condition = replace(mech.condition, shots_left=FrozenMap(shots))
        fight = fight.change(name, condition=condition, jammed=result.attacker_jammed)
    fight = with_heat_made(_with_move(fight, name, given.moved), name, result.heat_made)
    if fired := tuple(shot.slot for shot in result.shots if shot.tn is not None):
        fired_from = tuple(dict.fromkeys((*done.fired_from, *map(Location, result.fired_from))))
        fight = with_done(
            fight, name, fired=done.fired + fired, fired_from=fired_from, fired_at=done.fired_at or other
        )
    if result.recoil and (by_tons := given.rules.piloting.heavy_gauss) and given.moved is not Moved.NONE:
        due = Due("firing a heavy Gauss rifle on the move", on_scale(by_tons, mech.unit.tons))
        fight = with_roll_due(fight, name, due)
    return fight


def _heated(fight: Fight, name: str, given: FireInputs, result: Fired) -> Fight:
    """What the attack has cost its target in heat."""
    if not (result.target_heat or result.ams_used):
        return fight
    so_far = done_by(fight, name).heat_taken
    taken = max(min(so_far + result.target_heat, given.rules.heat_phase.most_from_outside), so_far)
    fight = with_done(fight, name, heat_taken=taken, ams_used=result.ams_used)
    return with_heat_made(fight, name, taken - so_far + result.ams_heat)


def _ways_to_fire(fight: Fight, roles: Roles) -> Iterator[Values]:
    """Its forward weapons in range, most damage for the heat first, stopping before each that adds heat."""
    name, other = roles.actor, _target(roles)
    if name is None or not _may_attack(fight, name, other, Phase.WEAPONS):
        return
    if is_blind(as_it_stood(fight, name).target(rules_of(fight))):
        return
    placed = distance_between(fight.pieces[name], fight.pieces[other])
    worth: dict[Slot, tuple[float, int]] = {}
    for mount in _unfired(fight, name):
        reaches = (load.range_at(placed or UNPLACED_DISTANCE) for load in (mount.weapon, *mount.weapon.loads))
        if (at := next((at for at in reaches if at is not None), None)) is not None:
            worth[mount.slot] = mount.weapon.heat / (mount.weapon.damage_at(at) or 0.5), mount.weapon.heat
    order = sorted(worth, key=worth.__getitem__)
    extra = {"if_able": True} | ({} if placed else {"distance": UNPLACED_DISTANCE})
    for count in range(1, len(order) + 1):
        if count == len(order) or worth[order[count]][1]:
            yield {"weapons": order[:count], **extra}


FIRE = Play(
    actors=MECHS,
    targets=MECHS,
    draw=_draw_fire,
    check=_check_fire,
    explain=_explain_fire,
    settle=_settle_fire,
    for_report=named_as_pieces,
    afterwards=shots_that_blew_up_unfired,
    choices=_ways_to_fire,
    due=lambda fight, _: turn_of(fight).now is Phase.WEAPONS,
)


def _draw_blow(attack: Attack, fight: Fight, roles: Roles, given: Values) -> Values:
    if (name := roles.actor) is None:
        return _draw(fight, roles, given)
    done = done_by(fight, name)
    drawn = {"piloting": mech_in(fight, name).piloting, "fired_from": done.fired_from}
    if attack == done.struck == "punch" and len(done.struck_with) == 1:
        drawn["limbs"] = (Location("LA" if "RA" in done.struck_with else "RA"),)
    return {**_draw(fight, roles, given), **drawn}


def _check_blow(attack: Attack, fight: Fight, roles: Roles, given: PhysicalInputs) -> Iterator[str]:
    if (name := roles.actor) is None:
        return
    require_able(name, as_it_stood(fight, name), fight, "strike")
    done = done_by(fight, name)
    other_arm = (
        attack == done.struck == "punch" and given.limbs and set(given.limbs).isdisjoint(done.struck_with)
    )
    if done.struck and not other_arm:
        raise InputError(f"{name} has made its physical attack for this turn, a {done.struck}.", "shooter")
    swings_of(attack, given)
    yield from _doubts(fight, name, _target(roles), Phase.PHYSICAL)


def _settle_blow(attack: Attack, fight: Fight, roles: Roles, given: PhysicalInputs, result: Struck) -> Fight:
    name, other = roles.actor, _target(roles)
    fight = marked(fight, other, result)
    if attack == "kick" and result.hit:
        fight = with_roll_due(fight, other, Due(f"the kick from {name or given.attacker.name}"))
    if name is None:
        return fight
    if attack == "kick" and not result.hit:
        fight = with_roll_due(fight, name, Due("missing a kick"))
    limbs = (*done_by(fight, name).struck_with, *(Location(swing.limb) for swing in result.swings))
    return with_done(_with_move(fight, name, given.moved), name, struck=attack, struck_with=limbs)


def _ways_to_strike(fight: Fight, roles: Roles) -> list[Values]:
    name, other = roles.actor, _target(roles)
    if name is None or distance_between(fight.pieces[name], fight.pieces[other]) != 1:
        return []
    return [{}] if _may_attack(fight, name, other, Phase.PHYSICAL) else []


def physical(attack: Attack) -> Play[PhysicalInputs, Struck]:
    return Play(
        actors=MECHS,
        targets=MECHS,
        draw=partial(_draw_blow, attack),
        check=partial(_check_blow, attack),
        settle=partial(_settle_blow, attack),
        for_report=named_as_pieces,
        choices=_ways_to_strike,
        due=lambda fight, _: turn_of(fight).now is Phase.PHYSICAL,
    )
