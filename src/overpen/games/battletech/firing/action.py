"""`bt fire`: its declaration, its warnings, and its result in words."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from overpen.core.action import Action, Carry
from overpen.core.dice.working import words
from overpen.core.fight import play_in
from overpen.core.report import Report, Sheet
from overpen.games.battletech.firing.attack import Fired, ShotFired, fire
from overpen.games.battletech.firing.declaration import Aim, every_aim, mount_at
from overpen.games.battletech.firing.inputs import FireInputs, attacker_of
from overpen.games.battletech.mech.parts import Mech, mech_for
from overpen.games.battletech.mech.state import CARRIES, LASTING
from overpen.games.battletech.report import aftermath_report, assumptions
from overpen.games.battletech.rules import RULEBOOK, SWITCHES
from overpen.games.battletech.sequence import DAMAGE_ROLLS
from overpen.games.battletech.target import contradictions


def _warnings(given: FireInputs) -> Iterator[str]:
    attacker, target, aims = attacker_of(given).mech, mech_for(given.unit, given.rules), every_aim(given)
    firing = [aim for aim in aims if not aim.held]
    yield from contradictions(given)
    if attacker is not target:
        yield from (f"In the file of {attacker.design.name}: {note}" for note in attacker.design.notes)
    yield from attacker.doubts_about_weapons
    yield from attacker.not_played("firing")
    yield from target.not_played("being fired at")
    if any(aim.mount.control in ("artemis_iv", "artemis_v") for aim in firing):
        yield from target.not_played("guidance")
    yield from dict.fromkeys(warning for aim in aims for warning in _left_to_you(attacker, aim))
    for field, slots in (("bins", given.bins), ("rates", given.rates)):
        idle = {mount_at(attacker, slot, field) for slot in slots} - {aim.mount for aim in firing}
        yield from sorted(f"{field} names the {mount}, which does not fire." for mount in idle)
    if given.arc is None and len({aim.mount.rear for aim in firing}) > 1:
        yield "Forward and rear weapons cannot bear on one target. Give its arc to have that checked."
    if given.target_stealth and not target.armored_with("Stealth"):
        yield f"{target.design.name} has no stealth armor, though target_stealth counts it."
    elif target.armored_with("Stealth") and not given.target_stealth:
        yield f"{target.design.name} has stealth armor, which is taken to be off (target_stealth)."
    if not firing:
        yield "No weapon can fire at this target."


def _left_to_you(attacker: Mech, aim: Aim) -> Iterator[str]:
    weapon = aim.weapon
    if aim.held and weapon.by_hand:
        advice = (
            f"{weapon.left_to_you} is left to you"
            if weapon.left_to_you
            else "roll its attack, then use bt hit"
        )
        yield f"The {weapon.name} is not fired here: {advice}."
    elif weapon.left_to_you and not aim.held:
        yield f"The {weapon.name} is fired, but {weapon.left_to_you} is left to you."
    if aim.bins and (load := attacker.loads(aim.mount)[aim.bins[0]][1]).special:
        yield f"{load.name} in {aim.bins[0]} is fired as the standard kind: what it changes is left to you."


def _report(given: FireInputs, result: Fired, _: Sequence[object]) -> Report:
    rolled = sum(shot.tn is not None for shot in result.shots)
    opening = "Nothing is fired."
    if rolled:
        opening = words("{} hits with {} of {:weapon|weapons}", (given.attacker.name, result.hits, rolled))
        opening += f", for {result.damage} damage" if result.damage else ""
        opening += ", and sets off an explosion." if result.explosions else "."
    report = aftermath_report(given, result, opening)
    before = attacker_of(given).shots
    spent = {shot.bin for shot in result.shots}
    left = (
        f"{at} {n}"
        for at, n in result.attacker_shots_left.items()
        if at in spent or 0 == n < before.get(at, 0)
    )
    facts = {
        "Heat made": result.heat_made,
        "Shots left": ", ".join(left),
        "Jammed": ", ".join(result.attacker_jammed),
        "Heat on the target": result.target_heat,
        "Heat of the target's AMS": result.ams_heat,
    }
    rows = tuple(
        (at.slot, at.weapon, "" if at.tn is None else at.tn, _fate(at), at.damage) for at in result.shots
    )
    shots = (Sheet("Shots", ("Slot", "Weapon", "Needs", "Result", "Damage"), rows),) if rows else ()
    return replace(
        report,
        facts=(*(fact for fact in facts.items() if fact[1]), *report.facts),
        sheets=(*shots, *(report.sheets if result.damage else ())),
    )


def _fate(shot: ShotFired) -> str:
    if shot.tn is None:
        return "not fired"
    fate = "miss" if not shot.hit else "hit" if shot.hits == 1 else f"{shot.hits} hit"
    return f"{fate}, jammed" if shot.jammed else fate


FIRE: Action[FireInputs, Fired] = Action(
    name="bt.fire",
    summary="Fire a 'Mech's weapons at another: to-hit rolls, damage, ammunition and heat.",
    rule=fire,
    inputs=FireInputs,
    result=Fired,
    question="damage",
    example={"attacker": "Strongroom SRG-8", "unit": "Tinderbox TBX-2", "distance": 6},
    rolls=("to_hit", "plasma", "cluster", *DAMAGE_ROLLS),
    carries=(
        *CARRIES,
        *(Carry(name, name) for name in ("attacker_shots_left", "attacker_jammed", "if_able")),
    ),
    lasting=LASTING,
    play=play_in("overpen.games.battletech.table.attacks", "FIRE"),
    rulebook=RULEBOOK,
    switches=SWITCHES,
    report=_report,
    assumes=assumptions,
    warns=_warnings,
    repeat_leaves_out="Every attempt is at the same range and heat. Nobody falls, wakes or clears a jam.",
)
