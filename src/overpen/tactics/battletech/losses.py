"""What a fight has cost: what killed each 'Mech, the pilots who died, and what is left to salvage."""

from collections import Counter
from collections.abc import Iterator, Sequence

from overpen.core.fight import Fight
from overpen.fight import Move
from overpen.games.battletech.aftermath import (
    cause_of_destruction,
    engine_wrecked,
    leaves_nothing,
    unharmed_percent,
)
from overpen.games.battletech.firing.attack import Fired
from overpen.games.battletech.firing.inputs import FireInputs
from overpen.games.battletech.mech.parts import mech_for
from overpen.games.battletech.pilot import cockpit_lost
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.piece import MechPiece, rules_of
from overpen.games.battletech.table.turn import mech_in
from overpen.games.battletech.target import Target
from overpen.tactics.game import Figure
from overpen.tactics.playout import Playout

CAUSES = {
    "explosion": "explosion",
    "center_torso": "center torso",
    "head": "head",
    "engine": "engine",
    "pilot": "pilot hits",
}
_KILLS = ("destroyed",)
TOTALS = (
    Figure(_KILLS, "'Mechs destroyed"),
    Figure(("pilots_lost",), "Pilots lost"),
    Figure(("pilots_per_kill",), "Pilots lost per kill", chance=True, per=_KILLS),
    Figure(("salvage",), "Salvage % per kill", per=_KILLS, percent=True),
    Figure(("unharmed",), "Unharmed % per kill", per=_KILLS, percent=True),
    Figure(("explosions",), "Explosions"),
    *(Figure(("killed_by", cause), f"Kills by {how}", True, _KILLS) for cause, how in CAUSES.items()),
)
"""A wreck's unharmed slots are its salvage, unless the rules write the whole of it off."""


def count_damage(playout: Playout, name: str, before: MechPiece) -> None:
    """Count what one attack, fall or phase has just done to a 'Mech."""
    after, rules = mech_in(playout.fight, name), rules_of(playout.fight)
    if after.condition is before.condition:
        return
    explosions = 0
    if after.condition.slots_hit != before.condition.slots_hit:
        was, now = before.target(rules), after.target(rules).start
        charged = (
            part for part in was.mech.stores if part.slot in now.slots_hit and was.charge(was.start, part)
        )
        playout.counts[name, "explosions"] += (explosions := len(set(map(was.mech.item, charged))))
    if after.why_out(rules) and is_destroyed(after, rules) and not is_destroyed(before, rules):
        playout.counts[name, _cause(after.target(rules), exploded=explosions > 0)] = 1


def count_shots(playout: Playout, move: Move[FireInputs, Fired], fired: Fired) -> None:
    """Count the attacker's shots from bins and one-shot launchers, and those of the target's defences."""
    given, (name, enemy) = move.inputs, (name for _, name in move.roles.taken)
    own, theirs = (mech_for(design, given.rules).mounts for design in (given.attacker, given.unit))
    for shot in fired.shots:
        if shot.fired and (shot.bin or own[shot.slot].weapon.one_shot):
            playout.ammunition[name] += shot.rate
    for slot in fired.ams_used[len(given.ams_used) :]:
        playout.ammunition[enemy] += bool(theirs[slot].weapon.ammo)


def is_destroyed(mech: MechPiece, rules: Rules) -> bool:
    target = mech.target(rules)
    return cause_of_destruction(target, target.start) is not None


def _cause(wreck: Target, *, exploded: bool) -> str:
    if wreck.start.wrecked("CT"):
        return "explosion" if "CT" in wreck.start.blasted else "center_torso"
    if exploded:
        return "explosion"
    if cockpit_lost(wreck, wreck.start):
        return "head"
    return "engine" if engine_wrecked(wreck, wreck.start) else "pilot"


def figures(fight: Fight, names: Sequence[str]) -> list[Figure]:
    return [*TOTALS, *(figure for name in names for figure in _of_a_piece(name, mech_in(fight, name)))]


def _of_a_piece(name: str, mech: MechPiece) -> Iterator[Figure]:
    own = "pieces", name
    yield Figure((*own, "ammunition"), "Shots used")
    yield Figure((*own, "pilot_lost"), "Pilot lost", chance=True)
    yield Figure((*own, "salvage"), "Salvage %", per=(*own, "dead"), percent=True)
    yield from (Figure((*own, "killed_by", cause), f"By {how}", True) for cause, how in CAUSES.items())
    yield Figure((*own, "disarmed"), "Disarmed", chance=True)
    if mech.eject:
        yield Figure((*own, "ejected"), "Ejected", chance=True)
    if mech.flee_at is not None:
        yield Figure((*own, "fled"), "Fled", chance=True)


def measure(playout: Playout, names: Sequence[str], figures: Sequence[Figure]) -> list[int]:
    counts: Counter[tuple[str, ...]] = Counter()
    for name in names:
        mech = playout.piece(name)
        assert isinstance(mech, MechPiece)
        target = mech.target(rules_of(playout.fight))
        state, destroyed = target.start, is_destroyed(mech, target.rules)
        unharmed = unharmed_percent(target.mech, state) if destroyed else 0
        salvage = 0 if leaves_nothing(target, state) else unharmed
        own = {
            "ammunition": playout.ammunition[name],
            "pilot_lost": state.pilot_dead,
            "salvage": salvage,
            "disarmed": name in playout.down and name not in playout.fled and not mech.why_out(target.rules),
            "ejected": state.ejected,
            "fled": name in playout.fled,
        }
        counts.update({("pieces", name, figure): int(count) for figure, count in own.items()})
        counts["explosions",] += playout.counts[name, "explosions"]
        if cause := next((cause for cause in CAUSES if playout.counts[name, cause]), None):
            counts.update([_KILLS, ("killed_by", cause), ("pieces", name, "killed_by", cause)])
            counts.update([("pilots_lost",), ("pilots_per_kill",)] * state.pilot_dead)
            counts.update({("salvage",): salvage, ("unharmed",): unharmed})
    return [counts[figure.path] for figure in figures]
