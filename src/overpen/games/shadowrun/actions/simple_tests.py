"""The tests that stand alone, as actions and as moves in a fight."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.dice import Dice
from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Play, Roles
from overpen.core.form import Values
from overpen.core.names import fold, unknown
from overpen.core.report import Report
from overpen.games.shadowrun import report
from overpen.games.shadowrun.actions import attacks
from overpen.games.shadowrun.rules import RULEBOOK
from overpen.games.shadowrun.simple_tests import (
    KnockdownResult,
    KnockdownTest,
    Resistance,
    Resisted,
    SuccessResult,
    SuccessTest,
    knockdown_test,
    resistance,
    success_test,
    targets_of,
)
from overpen.games.shadowrun.table import phase, scene, targets
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.phase import Cost
from overpen.games.shadowrun.terms import ATTRIBUTES, Against
from overpen.games.shadowrun.wounds import FOOTING, Knockdown


def _roller(roles: Roles) -> str | None:
    """Whoever makes a test may be named as the shooter or as the target."""
    return roles.actor or roles.target


def _draw_test(fight: Fight, roles: Roles, given: Values) -> Values:
    runner = fight.piece(_roller(roles), Character)
    if runner is None or "skill" not in given:
        return {}
    ratings = {name: getattr(runner, name) for name in ATTRIBUTES} | {"reaction": runner.full_reaction}
    ratings |= runner.skills
    dice = next((rating for name, rating in ratings.items() if fold(name) == fold(given["skill"])), None)
    if dice is None and "dice" not in given:
        raise unknown(f"skill or attribute of {_roller(roles)}'s", given["skill"], ratings, "skill")
    return {"dice": dice, "boxes": runner.boxes, "stun": runner.stun}


def _cost(test: SuccessTest) -> Cost:
    uses_a_skill = test.skill and fold(test.skill) not in (*ATTRIBUTES, "reaction")
    return Cost.COMPLEX if uses_a_skill else Cost.NOTHING


def _check_test(fight: Fight, roles: Roles, test: SuccessTest) -> list[str]:
    targets.check_pool(fight, _roller(roles), test.pool, "pool")
    return (
        phase.check_action(fight, _roller(roles), "use a skill", Cost.COMPLEX)
        if _cost(test) is Cost.COMPLEX
        else []
    )


def _settle_test(fight: Fight, roles: Roles, test: SuccessTest, _: SuccessResult) -> Fight:
    return targets.spend_pool(
        phase.spend(fight, Roles(_roller(roles)), _cost(test)), _roller(roles), test.pool
    )


def _test_report(_: SuccessTest, done: SuccessResult, __: Sequence[object]) -> Report:
    return Report(
        "Every die shows 1." if done.all_ones else words("{:success|successes}.", (done.successes,))
    )


TEST = Action(
    name="sr3.test",
    title="Roll a test",
    summary="Roll any dice against any target number.",
    rule=success_test,
    inputs=SuccessTest,
    result=SuccessResult,
    question="successes",
    example={"dice": 6, "tn": 5},
    rolls=("test",),
    rulebook=RULEBOOK,
    report=_test_report,
    play=Play(
        actors=("character",),
        targets=("character",),
        befalls=True,
        draw=_draw_test,
        check=_check_test,
        explain=lambda dice, fight, roles, _, test: phase.tell_cost(dice, fight, _roller(roles), _cost(test)),
        settle=_settle_test,
        choices=lambda *_: (),
    ),
)


def _draw_resist(fight: Fight, roles: Roles, given: Values) -> Values:
    """The code is what arrives, so the cover that a piece keeps counts only if the request names it."""
    named = roles.cover is not None
    drawn = targets.draw_target(fight, roles, given, RESIST.form.fields)
    others = (targets.as_caught(fight, roles, name) for name in roles.targets[1:])
    drawn["others"] = tuple(other if named else replace(other, behind=0) for other in others) or None
    return drawn if named else drawn | {"behind": None, "wears": None}


def _explain_resist(dice: Dice, fight: Fight, roles: Roles, given: Values, damage: Resistance) -> None:
    if damage.against in (Against.IMPACT, Against.HALF_IMPACT):
        targets.tell_of_impact(dice, fight, given, roles.targets)


def _resist_warns(damage: Resistance) -> Iterator[str]:
    yield from report.contradictions_of_target(damage.target)
    if damage.target.dodge:
        yield "dodge is not used: take a dodge's successes off the attacker's."


RESIST: Action[Resistance, Resisted] = Action(
    name="sr3.resist",
    title="Resist damage",
    summary="Resist any damage with Body and armor, on one target or several.",
    rule=resistance,
    inputs=Resistance,
    result=Resisted,
    question="wound",
    example={"damage": "8S", "against": "impact", "impact": 3, "body": 5},
    rolls=("resist", "knockdown"),
    carries=attacks.CARRIES,
    lasting=attacks.LASTING,
    offers=lambda damage, roll, who: attacks.offers(targets_of(damage), roll, who),
    rulebook=RULEBOOK,
    switches=(
        "use_penetration",
        "use_hard_armor",
        "hardened_stops",
        "hit_locations",
        "coverage",
        "knockdown",
    ),
    play=Play(
        actors=targets.FIGHTERS,
        targets=targets.FIGHTERS,
        covers=targets.COVERS,
        several_targets=True,
        befalls=True,
        read=lambda _fight, _roles, typed, _shelf: targets.read_pools(typed),
        draw=_draw_resist,
        check=lambda fight, roles, damage: targets.check_pools(fight, roles, targets_of(damage)),
        explain=_explain_resist,
        settle=lambda fight, roles, damage, done: targets.all_struck(fight, roles, targets_of(damage), done),
        choices=lambda *_: (),
    ),
    report=lambda damage, done, _: report.of_casualties(
        "The damage", "", targets_of(damage), done, damage.rules
    ),
    warns=_resist_warns,
    repeat_leaves_out=attacks.REPEAT_LEAVES_OUT_OTHERS,
)


def _wounded(fight: Fight, roles: Roles) -> str | None:
    """Whoever is named, or else the only one who has a test due."""
    due = [name for name, each in fight.every(Character).items() if each.phase.knockdowns]
    return roles.target or roles.actor or (due[0] if len(due) == 1 else None)


def _draw_knockdown(fight: Fight, roles: Roles, given: Values) -> Values:
    name = _wounded(fight, roles)
    due = scene.phase_of(fight, name).knockdowns
    if not due and "tn" not in given:
        who = f"{name} has no knockdown test due" if name else "Name whoever has a knockdown test due"
        raise InputError(f"{who}. For one of your own, give tn and needed.", "target")
    body = {"body": runner.body} if (runner := fight.piece(name, Character)) else {}
    return body | ({"tn": due[0].tn, "needed": due[0].needed} if due else {})


def _settle_knockdown(fight: Fight, roles: Roles, _: KnockdownTest, done: KnockdownResult) -> Fight:
    if (name := _wounded(fight, roles)) is None:
        return fight
    if done.knockdown is Knockdown.PRONE:
        return targets.knocked_down(fight, name)
    so_far = scene.phase_of(fight, name)
    return fight.change(name, phase=replace(so_far, knockdowns=so_far.knockdowns[1:]))


KNOCKDOWN = Action(
    name="sr3.knockdown",
    title="Knockdown test",
    summary="Roll the knockdown test that a wound has made due.",
    rule=knockdown_test,
    inputs=KnockdownTest,
    result=KnockdownResult,
    question="knockdown",
    example={"body": 5, "tn": 4, "needed": 3},
    rolls=("knockdown",),
    rulebook=RULEBOOK,
    report=lambda _, done, __: Report(f"The target {FOOTING[done.knockdown]}."),
    play=Play(
        actors=("character",),
        targets=("character",),
        befalls=True,
        draw=_draw_knockdown,
        settle=_settle_knockdown,
        due=lambda fight, roles: not roles.actor and bool(scene.phase_of(fight, roles.target).knockdowns),
        choices=lambda *_: (),
    ),
)
