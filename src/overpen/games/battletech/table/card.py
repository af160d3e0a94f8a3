"""A 'Mech at a glance, and its record sheet in words."""

from collections.abc import Iterator

from overpen.core.dice.working import words
from overpen.core.fight import Fight
from overpen.core.pieces import Card, Monitor
from overpen.core.report import Sheet
from overpen.games.battletech.aftermath import cause_of_destruction
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.firing.readiness import is_blind, why_not
from overpen.games.battletech.mech.locations import in_slot_order
from overpen.games.battletech.mech.parts import Part
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.sheets import locations_sheet, weapons_sheet
from overpen.games.battletech.table.piece import MechPiece, rules_of
from overpen.games.battletech.table.turn import done_by
from overpen.games.battletech.target import Target
from overpen.games.battletech.turn import systems
from overpen.games.battletech.turn.crippled import why_crippled
from overpen.games.battletech.turn.movement_points import movement_points, why_it_stays_down


def card(mech: MechPiece, fight: Fight) -> Card:
    rules, hits = rules_of(fight), mech.condition.pilot_hits
    target, out = mech.target(rules), mech.why_out(rules)
    state, points = target.start, mech.movement_points(rules)
    fired = next((done_by(fight, name).fired for name, it in fight.pieces.items() if it is mech), ())
    heat = f"{mech.heat} ({mech.heat_made} more made)" if mech.heat_made else mech.heat
    facts = (
        ("Design", f"{mech.unit.name}, {mech.unit.tons} tons"),
        ("Pilot", _pilot(mech)),
        ("Heat", heat),
        ("Heat shed", None if out else mech.heat_shed(rules)),
        ("Walk/run/jump", None if out or not points else str(points)),
        ("Move", _move(mech)),
        ("Fired", ", ".join(fired)),
        ("Bins", ", ".join(_bins(target))),
        ("Lost", ", ".join(name for name in state.locations if state.gone(name))),
        ("Critical hits", ", ".join(mech.condition.slots_hit)),
    )
    brief = (heat and f"heat {heat}", _move(mech) or (points and f"MP {points}"), fired and "has fired")
    sheets = (locations_sheet(target), weapons_sheet(target, mech.jammed), _critical_hits(target))
    return Card(
        tuple(fact for fact in facts if fact[1]),
        (*_monitors(target), Monitor("Pilot hits", hits, max(hits, rules.pilot_hits_to_kill), "pilot_hits")),
        tuple(_status(mech, target)),
        down=out is not None,
        brief=(", ".join([mech.unit.name, *(str(item) for item in brief if item and not out)]),),
        sheets=tuple(sheet for sheet in sheets if sheet.rows),
    )


def crippling(mech: MechPiece, rules: Rules) -> str | None:
    """Heat passes, and so does not count."""
    target = mech.target(rules)
    legless = mech.movement_points(rules) and not movement_points(target, 0, mech.walk, mech.jump).walk
    can_jump = not mech.prone and (points := mech.movement_points(rules)) and points.jump
    stuck = bool((legless and not can_jump) or (mech.prone and why_it_stays_down(target)))
    return why_crippled(target, immobilized=stuck, jammed=mech.jammed)


def _status(mech: MechPiece, target: Target) -> Iterator[str]:
    state = target.start
    if cause := cause_of_destruction(target, state):
        yield f"destroyed: {cause}"
    if state.ejected:
        yield "pilot ejected"
    if state.pilot_aboard and not state.conscious:
        yield "pilot unconscious"
    if cause or state.ejected:
        return
    lost, legs = len(systems.legs_lost(target)), len(systems.legs(target.mech))
    stays_down = why_it_stays_down(target)
    status = {
        "shut down": mech.shut_down,
        "prone": mech.prone,
        "legless" if lost == legs else words("{:leg|legs} lost", (lost,)): lost,
        f"cannot stand: {stays_down}": stays_down and lost < legs,
        f"crippled: {(why := crippling(mech, target.rules))}": why,
        f"jammed: {', '.join(mech.jammed)}": mech.jammed,
        "stealth on": mech.stealth,
    }
    yield from (word for word, holds in status.items() if holds)


def _pilot(mech: MechPiece) -> str:
    given = (mech.gunnery, mech.piloting) != (None, None)
    skills = f"({mech.gunnery_skill}/{mech.piloting_skill})" if given else ""
    return f"{mech.pilot or ''} {skills}".strip()


def _move(mech: MechPiece) -> str:
    return "stood still" if mech.moved is Moved.NONE else f"{mech.moved} {mech.hexes}" if mech.moved else ""


def _bins(target: Target) -> Iterator[str]:
    for part in target.mech.of_kind["ammunition"]:
        if target.start.works(part.slot):
            yield f"{part.slot} {part.gear.name} ({target.shots[part.slot]})"


def _monitors(target: Target) -> Iterator[Monitor]:
    """A location that is lost keeps its points for salvage, but they protect nothing."""
    still_there = [points for at, points in target.start.locations.items() if not target.start.gone(at)]
    for name, layers in (("Armor", ("armor", "rear")), ("Structure", ("structure",))):
        full, left = (
            sum(getattr(points, layer) for points in locations for layer in layers)
            for locations in (target.mech.fresh.values(), still_there)
        )
        yield Monitor(name, max(full - left, 0), max(full, left), counts_down=True)


def _critical_hits(target: Target) -> Sheet:
    parts = (target.mech.part_at.get(slot) for slot in in_slot_order(target.start.slots_hit))
    rows = tuple((part.slot, part.gear.name, _effect(target, part)) for part in parts if part)
    return Sheet("Critical hits", ("Slot", "What it broke", "Effect"), rows)


def _effect(target: Target, part: Part) -> str:
    rules, mech = target.rules, target.mech
    fire, piloting, blow = rules.fire, rules.piloting, rules.physical
    if mount := next((mount for mount in mech.mounts.values() if part.slot in mount.slots), None):
        return "it cannot fire" if why_not(target, mount) else "it survives this hit"
    arm = "{:+} to fire from the arm, " + f"{blow.limb_actuator:+} to strike, and half a punch's damage"
    leg = f"slower; piloting {piloting.leg_actuator:+}; {blow.limb_actuator:+} to kick, for half damage"
    effects = {
        "engine": "" if mech.design.engine == "other" else f"{rules.heat_phase.engine_hit:+} heat a turn",
        "gyro": "it cannot stand" if systems.gyro_destroyed(target) else "harder piloting rolls",
        "cockpit": "the pilot is killed",
        "ammunition": "its shots are lost",
        "sensors": "it cannot fire" if is_blind(target) else f"{fire.sensor_hit:+} to fire",
        "life_support": "heat hurts the pilot",
        "shoulder": f"{fire.shoulder_hit:+} to fire from the arm, which cannot strike",
        "upper_arm": arm.format(fire.upper_arm_hit),
        "lower_arm": arm.format(fire.lower_arm_hit),
        "hand": f"{blow.hand_or_foot:+} to punch, and no hatchet or sword",
        "hip": f"slower; piloting {piloting.hip:+}; no kicks",
        "upper_leg": leg,
        "lower_leg": leg,
        "foot": f"slower; piloting {piloting.foot:+}; {blow.hand_or_foot:+} to kick",
    }
    kind = part.gear.fitting or part.gear.kind
    if "sink" in kind or "jump_jet" in kind:
        return "less heat is shed" if "sink" in kind else "a shorter jump"
    return effects.get(kind, "it no longer works")
