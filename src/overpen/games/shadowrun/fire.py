"""Aimed fire: a single shot, a burst or full auto, from the trigger to the target's sheet."""

from collections.abc import Iterator, Sequence
from typing import cast

from msgspec import Struct
from msgspec.structs import asdict

from overpen.core.action import Action
from overpen.core.dice import Dice, Stage
from overpen.core.report import Report
from overpen.games.shadowrun import barriers, contradictions, verdict
from overpen.games.shadowrun.attack import Attack, take_aim, to_hit
from overpen.games.shadowrun.dodge import Dodge, dodge_of
from overpen.games.shadowrun.firing import Firing
from overpen.games.shadowrun.harm import CARRIES, REPEAT_LEAVES_OUT, Harm, aftermath
from overpen.games.shadowrun.rules import RULEBOOK, Rules
from overpen.games.shadowrun.scene import Conditions, Gun, Shooter, Target
from overpen.games.shadowrun.strike import (
    SWITCHES,
    Guard,
    Hit,
    Volley,
    barrier_of,
    guard_of,
    strike,
)


class Shot(Struct, frozen=True, kw_only=True):
    shooter: Shooter
    weapon: Gun
    conditions: Conditions
    target: Target
    rules: Rules


class Outcome(Harm, frozen=True, kw_only=True):
    min_tn: int
    max_tn: int
    rounds_fired: int


def fire(dice: Dice, shot: Shot) -> Stage[Outcome]:
    # Each stage takes only what it reads, so that a comparison works it out once for many cells.
    attack, firing = dice.run(take_aim, shot.shooter, shot.weapon, shot.conditions, shot.rules)
    dodge, guard = dice.run(brace, shot.target, firing)
    harm: Stage[Harm] = Stage(shoot, attack, dodge, firing.volley, guard)
    if dice.wants("boxes", "stun", "overflow", "dead", "knockdown"):
        harm = harm.then(aftermath, shot.target, firing.volley.round.effects.gel)
    if dice.wants("min_tn", "max_tn", "rounds_fired"):
        return harm.then(write_up, attack, firing.rounds + shot.weapon.searching)
    return cast("Stage[Outcome]", harm)  # It already has every field that is asked about.


def shoot(dice: Dice, attack: Attack, dodge: Dodge, volley: Volley, guard: Guard) -> Stage[Harm]:
    hit: Stage[Hit] = Stage(to_hit, attack, dodge)
    return hit.then(strike, volley, guard)


def brace(dice: Dice, target: Target, firing: Firing) -> tuple[Dodge, Guard]:
    return dodge_of(target, firing), guard_of(dice, target, firing.volley.rules)


def write_up(dice: Dice, harm: Harm, attack: Attack, rounds: int) -> Outcome:
    return Outcome(**asdict(harm), min_tn=attack.min_tn, max_tn=attack.max_tn, rounds_fired=rounds)


def report(shot: Shot, outcome: Outcome, events: Sequence[object]) -> Report:
    tn = outcome.min_tn if outcome.min_tn == outcome.max_tn else f"{outcome.min_tn} to {outcome.max_tn}"
    behind, _ = barrier_of(shot.conditions, shot.rules)
    return Report(
        verdict.headline(outcome, "The target dodges." if outcome.pool_spent else "The shot misses."),
        (("Target number", tn), *verdict.facts(outcome, shot.target, behind)),
        barriers.rounds_sheets(events),
    )


def assumes(shot: Shot) -> Iterator[str]:
    if shot.rules.use_sighting and not shot.shooter.sighted:
        yield "The text gives no figure for unsighted fire: the penalty is the switch unsighted_penalty."
    if shot.weapon.weapon or shot.target.wearing:
        yield "Penetration, rate of fire and grade that named gear lacks come from its calibre or its class."


FIRE = Action(
    name="sr3.fire",
    summary="Fire a single shot, a burst or full auto, through to the wound.",
    rule=fire,
    inputs=Shot,
    result=Outcome,
    question="wound",
    example={"damage": "9M", "dice": 10, "armor": 4, "body": 5},
    rolls=("attack", "dodge", "location", "resist", "knockdown"),
    carries=CARRIES,
    repeat_leaves_out=REPEAT_LEAVES_OUT,
    warns=lambda shot: contradictions.of_attack(
        shot.shooter, shot.weapon, shot.conditions, shot.target, shot.rules
    ),
    rulebook=RULEBOOK,
    switches=(
        *SWITCHES,
        "use_sighting",
        "unsighted_penalty",
        "laser_limits",
        "partial_auto",
        "double_heavy_recoil",
    ),
    report=report,
    assumes=assumes,
)
