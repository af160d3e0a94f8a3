"""Aimed and suppressive fire as actions."""

from overpen.core.action import Action, Choice
from overpen.core.fight import play_in
from overpen.games.shadowrun import barriers, report
from overpen.games.shadowrun.actions import attacks
from overpen.games.shadowrun.fire import Shot, ShotResult, Suppression, SuppressionResult, fire, suppress
from overpen.games.shadowrun.rules import RULEBOOK

_AT_A_TABLE = "overpen.games.shadowrun.table.gunfire"
_SWITCHES = (
    *("falloff", "stack_shot_falloff", "use_choke", "book_ammo", "use_posture", "use_rate_of_fire"),
    *("use_penetration", "use_hard_armor", "hardened_stops", "burst_against_grade", "past_deadly"),
    *("hit_locations", "coverage", "knockdown"),
    *barriers.SWITCHES,
)
_REPEAT_LEAVES_OUT = "Repeating ignores recoil from earlier attempts, the magazine, and spent pool dice."


def _offers(attack: Shot | Suppression, roll: str, _: str | None) -> list[Choice]:
    """A dodge is offered at the first roll that would follow it."""
    if not attack.target.can_spend(1):
        return []
    if isinstance(attack, Suppression):
        if attack.area.crosses > 1:
            return []
        after_dodge = "attack"
    else:
        after_dodge = "location" if attack.rules.hit_locations and not attack.target.location else "resist"
    return [Choice(pool) for pool, at in (("dodge", after_dodge), ("resist_pool", "resist")) if at == roll]


FIRE: Action[Shot, ShotResult] = Action(
    name="sr3.fire",
    summary="Fire a single shot, a burst or full auto, through to the wound.",
    rule=fire,
    inputs=Shot,
    result=ShotResult,
    question="wound",
    example={"damage": "9M", "dice": 10, "armor": 4, "body": 5},
    rolls=("attack", "dodge", "location", "resist", "knockdown"),
    carries=attacks.CARRIES,
    lasting=attacks.LASTING,
    offers=_offers,
    rulebook=RULEBOOK,
    switches=(
        *_SWITCHES,
        "use_sighting",
        "unsighted_penalty",
        "laser_limits",
        "partial_auto",
        "double_heavy_recoil",
    ),
    play=play_in(_AT_A_TABLE, "FIRE"),
    report=report.of_shot,
    assumes=report.assumptions,
    warns=report.contradictions,
    repeat_leaves_out=_REPEAT_LEAVES_OUT,
)


SUPPRESS: Action[Suppression, SuppressionResult] = Action(
    name="sr3.suppress",
    title="Suppress",
    summary="Lay down suppressive fire, and send a target through it.",
    rule=suppress,
    inputs=Suppression,
    result=SuppressionResult,
    question="wound",
    example={
        "damage": "7S",
        "dice": 6,
        "rounds": 60,
        "squares": 2,
        "range": "medium",
        "body": 6,
        "dodge": 10,
    },
    rolls=("dodge", "attack", "location", "resist", "knockdown"),
    carries=attacks.CARRIES,
    lasting=attacks.LASTING,
    offers=_offers,
    rulebook=RULEBOOK,
    switches=(*_SWITCHES, "house_suppression", "compound_dodge", "burst_cap"),
    play=play_in(_AT_A_TABLE, "SUPPRESS"),
    report=report.of_suppression,
    assumes=report.assumptions,
    warns=report.contradictions,
    repeat_leaves_out=_REPEAT_LEAVES_OUT,
)
