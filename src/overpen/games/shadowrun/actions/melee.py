"""Melee as an action, and as a move in a fight."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from overpen.core.action import Action, Carry, Choice
from overpen.core.dice import NO_DICE, Dice
from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.names import fold
from overpen.core.report import Report
from overpen.games.shadowrun import armor, report
from overpen.games.shadowrun.actions import attacks
from overpen.games.shadowrun.inputs import Target
from overpen.games.shadowrun.melee import UNARMED, Melee, MeleeResult, Side, attacker_of, defender_of, melee
from overpen.games.shadowrun.rules import RULEBOOK, MeleeWeapon, Rules
from overpen.games.shadowrun.table import phase, scene, targets
from overpen.games.shadowrun.table.carrying import carried, own_or_listed
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.phase import Cost

_FROM_THE_SCENE = ("visibility", "earlier_targets")


def _weapon(fighter: Character, name: str | None, rules: Rules) -> MeleeWeapon:
    """The one that is named; or the first that is carried and that the fighter can use, or bare hands."""
    own = fighter.melee_weapons
    named = own_or_listed(name or UNARMED, own, rules.melee_weapons, "melee weapon", "weapon")
    at_hand = (named,) if name else (*own, named)
    return next((each for each in at_hand if fighter.best_of(each.name, *each.skills)), at_hand[0])


def _draw_attacker(attacker: Character, given: Values) -> dict[str, Any]:
    rules = given["rules"]
    outfit = Target(
        body=0, wearing=attacker.wearing, impact=attacker.impact, armor_grade=attacker.armor_grade
    )
    worn = armor.worn(NO_DICE, outfit, rules)
    drawn: dict[str, object] = {
        "strength": attacker.strength,
        "vision": attacker.vision,
        "attacker_prone": attacker.posture == "prone",
        "attacker_impact": worn.impact,
        "attacker_armor_grade": worn.grade,
        **{f"attacker_{name}": getattr(attacker, name) for name in ("body", "boxes", "stun", "overflow")},
    }
    try:
        weapon = _weapon(attacker, given.get("weapon"), rules)
    except InputError:
        if "damage" not in given:
            raise
        weapon = MeleeWeapon(name=given["weapon"], damage=given["damage"])
    drawn["skill"] = None if "dice" in given else attacker.best_of(weapon.name, *weapon.skills)
    # A bare code is some other weapon's.
    if "damage" in given and "weapon" not in given:
        return drawn | {"reach": attacker.reach}
    figures = {"damage": weapon.damage, "reach": weapon.reach + attacker.reach, "sharp": weapon.sharp}
    return drawn | figures | {"weapon": weapon.name}


def _draw_defender(defender: Character, given: Values) -> dict[str, object]:
    weapon = _weapon(defender, None, given["rules"])
    return {
        "defence": defender.best_of(weapon.name, *weapon.skills) or 0,
        "defence_damage": weapon.damage,
        "defence_strength": defender.strength,
        "defence_reach": defender.reach + (0 if "defence_damage" in given else weapon.reach),
        "defence_vision": defender.vision,
        "prone": defender.posture == "prone",
    }


def _read(fight: Fight, roles: Roles, typed: Values, _: object) -> Values:
    """Part of a carried weapon's name will do."""
    attacker = fight.piece(roles.actor, Character)
    own = carried(attacker.melee_weapons, str(typed.get("weapon", ""))) if attacker else None
    is_listed = fold(str(typed.get("weapon"))) in map(fold, rules_of(fight).melee_weapons)
    return {**typed, "weapon": own.name} if own and not is_listed else typed


def _draw(fight: Fight, roles: Roles, given: Values) -> Values:
    drawn = targets.draw_target(fight, roles, given, MELEE.form.fields)
    if not (roles.cover or drawn.get("nobody") or scene.position_of(fight, roles.target).inside):
        drawn = {name: value for name, value in drawn.items() if name not in ("behind", "wears")}
    if attacker := fight.piece(roles.actor, Character):
        drawn |= _draw_attacker(attacker, given)
    if defender := fight.piece(roles.target, Character):
        drawn |= _draw_defender(defender, given)
    return drawn | scene.supplied(scene.facts(fight, roles, given, _FROM_THE_SCENE))


def _costs(bout: Melee) -> tuple[Cost, ...]:
    return (Cost.COMPLEX, Cost.FREE) if bout.attacker.called_shot else (Cost.COMPLEX,)


def _too_far(fight: Fight, roles: Roles) -> bool:
    return (scene.distance(fight, roles) or 0) > rules_of(fight).melee.distance


def _check(fight: Fight, roles: Roles, bout: Melee) -> Iterator[str]:
    yield from phase.check_action(fight, roles.actor, "fight", *_costs(bout))
    attacker_of(NO_DICE, bout), defender_of(NO_DICE, bout)
    targets.check_pool(
        fight, roles.actor, bout.attacker.pool + bout.counterstrike.attacker_resist_pool, "pool"
    )
    targets.check_pool(
        fight, roles.target, bout.defender.defence_pool + bout.target.resist_pool, "defence_pool"
    )
    if (attacker := fight.piece(roles.actor, Character)) and (blow := bout.attacker).dice is not None:
        named = {"weapon": blow.weapon, "damage": blow.damage} if blow.weapon else {}
        skill = _draw_attacker(attacker, {"rules": bout.rules, **named})["skill"]
        yield from targets.unspent_pool(roles.actor, blow.dice, skill)
    if _too_far(fight, roles):
        template = "{} is {} m from {}, and melee needs {} m or less: move in first."
        yield words(
            template, (roles.target, scene.distance(fight, roles), roles.actor, bout.rules.melee.distance)
        )


def _explain(dice: Dice, fight: Fight, roles: Roles, given: Values, bout: Melee) -> None:
    phase.tell_cost(dice, fight, roles.actor, *_costs(bout))
    scene.tell(dice, scene.facts(fight, roles, given, _FROM_THE_SCENE))
    targets.tell_of_impact(dice, fight, given, roles.targets)
    _tell_of_friends(dice, fight, roles, given, bout.rules)
    if (
        (defender := fight.piece(roles.target, Character))
        and "defence" not in given
        and bout.target.can_spend(1)
    ):
        template = "From the table: {} fights back with {}, at a skill of {}."
        dice.book(template, roles.target, _weapon(defender, None, bout.rules).name, bout.defender.defence)


def _tell_of_friends(dice: Dice, fight: Fight, roles: Roles, given: Values, rules: Rules) -> None:
    """Who has joined a melee is the game master's call, so those who stand by are only named."""
    for field, own, other in (
        ("friends", roles.actor, roles.target),
        ("defence_friends", roles.target, roles.actor),
    ):
        team = (fighter := fight.piece(own, Character)) and fighter.team
        near = targets.in_reach(fight, Roles(), scene.place_of(fight, other), rules.melee.distance)
        pieces = ((name, fight.piece(name, Character)) for name in near if name not in (own, other))
        friends = [name for name, it in pieces if it and team and it.team == team and not it.condition.down]
        if friends and field not in given:
            template = "Not counted, though near enough to help {}: {}. If they do, give {} {}."
            dice.assumed(template, own, ", ".join(friends), field, len(friends))


def _settle(fight: Fight, roles: Roles, bout: Melee, done: MeleeResult) -> Fight:
    rolled = not bout.barrier.nobody
    fight = targets.spend_pool(
        phase.spend(fight, roles, *_costs(bout)), roles.actor, bout.attacker.pool * rolled
    )
    if bout.target.can_spend(1):
        fight = targets.spend_pool(fight, roles.target, bout.defender.defence_pool)
    fight = targets.struck(fight, roles, [(roles.target, bout.barrier.behind, done)])
    return targets.mark(fight, roles.actor, done.attacker) if done.winner is Side.DEFENDER else fight


def _choices(fight: Fight, roles: Roles) -> list[Values]:
    if _too_far(fight, roles) or not phase.fits(fight, roles.actor, Cost.COMPLEX):
        return []
    # Changing weapons is an action of its own.
    return [{}]


def _offers(bout: Melee, roll: str, who: str | None) -> list[Choice]:
    if roll == "resist" and who:
        return [Choice("attacker_resist_pool", ("attacker_wound",))]
    pool = {"defence": "defence_pool", "resist": "resist_pool"}.get(roll)
    return [Choice(pool)] if pool and bout.target.can_spend(1) else []


def _report(bout: Melee, done: MeleeResult, _: Sequence[object]) -> Report:
    if done.winner is Side.DEFENDER:
        own = attacker_of(NO_DICE, bout).person
        line = "The defender strikes back" + report.outcome(done.attacker, "the attacker")
        facts = report.condition(own, 0, done.attacker, bout.rules)
        return Report(line, tuple((f"Attacker's {name.lower()}", fact) for name, fact in facts))
    facts = report.condition(bout.target, bout.barrier.behind, done, bout.rules)
    if bout.barrier.nobody:
        return Report(report.of_barrier(bout.barrier.behind, done), tuple(facts))
    return Report("The blow hits" + report.outcome(done) if done.hits else "Nobody hits.", tuple(facts))


def _warns(bout: Melee) -> Iterator[str]:
    yield from report.contradictions_of_dice(bout.attacker.dice, bout.attacker.skill, bout.attacker.pool)
    yield from report.contradictions_of_target(bout.target)


MELEE: Action[Melee, MeleeResult] = Action(
    name="sr3.melee",
    title="Strike",
    summary="Fight hand to hand, where the defender may be the one who hits.",
    rule=melee,
    inputs=Melee,
    result=MeleeResult,
    question="wound",
    example={
        "damage": "(STR+2)M",
        "strength": 6,
        "dice": 6,
        "reach": 1,
        "defence": 4,
        "impact": 3,
        "body": 4,
    },
    rolls=("attack", "defence", "resist", "knockdown"),
    carries=(
        *attacks.CARRIES,
        Carry("attacker_boxes", "attacker_boxes"),
        Carry("attacker_stun", "attacker_stun"),
        Carry("attacker_overflow", "attacker_overflow", only_for=("attacker",)),
    ),
    lasting=attacks.LASTING,
    offers=_offers,
    rulebook=RULEBOOK,
    switches=attacks.SWITCHES,
    play=replace(
        targets.BEYOND_GUNS,
        several_targets=False,
        read=_read,
        draw=_draw,
        check=_check,
        explain=_explain,
        settle=_settle,
        choices=_choices,
    ),
    report=_report,
    warns=_warns,
    repeat_leaves_out="Repeating ignores spent pool dice, knockdown, and the defender's own attacks.",
)
