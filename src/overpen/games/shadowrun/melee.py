"""Melee: an opposed test, which either side can win."""

from enum import StrEnum
from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict

from overpen.core.dice import NO_DICE, Dice, Stage
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.limits import DICE_IN_A_POOL, RATING
from overpen.games.shadowrun.damage import DEADLY, DamageCode, MeleeCode, Wound
from overpen.games.shadowrun.gear import Grade
from overpen.games.shadowrun.inputs import Light, Part, Victim, given_or, row_named
from overpen.games.shadowrun.resistance import Hit
from overpen.games.shadowrun.rules import MeleeWeapon, Rules
from overpen.games.shadowrun.target_number import BOOK, dice_with_pool, itemised, visibility_modifier
from overpen.games.shadowrun.terms import AVERAGE, TRACK, Against, Visibility, Vision, is_down
from overpen.games.shadowrun.victims import Caught, Shelter, as_round, beyond_guns, caught, hurt, unhurt
from overpen.games.shadowrun.wounds import Aftermath, wound_modifier

UNARMED = "unarmed"


class Side(StrEnum):
    NEITHER = "neither"
    ATTACKER = "attacker"
    DEFENDER = "defender"


class Attacker(Part, frozen=True, kw_only=True):
    damage: Annotated[
        MeleeCode | None, Input("A code such as (STR+2)M or 6S Stun; unarmed if not given.", usual=True)
    ] = None
    weapon: Annotated[
        str | None,
        Input(
            "A melee weapon by name, in place of its figures.",
            usual=True,
            stands_for=("damage", "reach", "sharp"),
        ),
    ] = None
    strength: Annotated[int | None, Input("The attacker's Strength.", 0, RATING, usual=True)] = None
    dice: Annotated[
        int | None, Input("All of the attack's dice: skill plus pool.", 0, DICE_IN_A_POOL, usual=True)
    ] = None
    skill: Annotated[
        int | None, Input("The attacker's skill, in place of dice.", 0, DICE_IN_A_POOL, stands_for=("dice",))
    ] = None
    pool: Annotated[int, Input("Combat Pool dice added to the skill.", 0, DICE_IN_A_POOL, usual=True)] = 0
    modifier: Annotated[int, Input("Any other change to the attack's target number.", -RATING, RATING)] = 0
    reach: Annotated[
        int | None, Input("The attacker's Reach; the weapon's if not given.", -RATING, RATING)
    ] = None
    sharp: Annotated[bool | None, Input("Against a barrier, the weapon is sharp and not blunt.")] = None
    called_shot: Annotated[bool, Input("A called shot: harder, for more damage.")] = False
    earlier_targets: Annotated[int, Input("Other targets already attacked in this phase.", 0, RATING)] = 0
    friends: Annotated[int, Input("The attacker's friends in this melee.", 0, RATING)] = 0
    vision: Annotated[Vision, Input("The attacker's eyes.")] = Vision.NORMAL
    attacker_prone: Annotated[bool, Input("The attacker is prone.")] = False


class Counterstruck(Part, frozen=True, kw_only=True):
    attacker_body: Annotated[int, Input("The attacker's Body.", 0, DICE_IN_A_POOL)] = AVERAGE
    attacker_impact: Annotated[int, Input("The attacker's Impact armor.", 0, RATING)] = 0
    attacker_armor_grade: Annotated[Grade | None, Input("That armor's grade.")] = None
    attacker_resist_pool: Annotated[
        int, Input("Pool dice that the attacker adds to Body.", 0, DICE_IN_A_POOL)
    ] = 0
    attacker_boxes: Annotated[int, Input("The attacker's physical damage, in boxes.", 0, TRACK)] = 0
    attacker_stun: Annotated[int, Input("The attacker's stun damage, in boxes.", 0, TRACK)] = 0
    attacker_overflow: Annotated[int, Input("Boxes past the end of the attacker's physical track.", 0)] = 0


class Defender(Part, frozen=True, kw_only=True):
    defence: Annotated[int | None, Input("The defender's dice.", 0, DICE_IN_A_POOL, usual=True)] = None
    defence_pool: Annotated[
        int, Input("Combat Pool dice added to those, at most as many again.", 0, DICE_IN_A_POOL, usual=True)
    ] = 0
    defence_modifier: Annotated[
        int, Input("Any other change to the defender's target number.", -RATING, RATING)
    ] = 0
    defence_reach: Annotated[int, Input("The defender's Reach.", -RATING, RATING)] = 0
    defence_damage: Annotated[MeleeCode, Input("The code of a counterstrike.")] = MeleeCode.parse("3M Stun")
    defence_strength: Annotated[
        int | None, Input("The defender's Strength, if that code needs it.", 0, RATING)
    ] = None
    defence_friends: Annotated[int, Input("The defender's friends in this melee.", 0, RATING)] = 0
    defence_vision: Annotated[Vision, Input("The defender's eyes.")] = Vision.NORMAL
    prone: Annotated[bool, Input("The defender is prone.")] = False


class MeleeConditions(Part, frozen=True, kw_only=True):
    superior: Annotated[Side, Input("Who has the superior position.")] = Side.NEITHER
    reach_hinders: Annotated[
        bool, Input("Longer Reach raises the opponent's number, in place of lowering one's own.")
    ] = False
    visibility: Light = Visibility.CLEAR


class Melee(Struct, frozen=True, kw_only=True):
    attacker: Attacker
    defender: Defender
    target: Victim
    conditions: MeleeConditions
    counterstrike: Counterstruck
    barrier: Shelter
    rules: Rules


class MeleeResult(Aftermath, frozen=True, kw_only=True):
    """The defender's aftermath, and the attacker's."""

    winner: Side
    attacker_wound: Wound
    attacker_boxes: int
    attacker_stun: int
    attacker_overflow: int
    attacker: Aftermath


class Fighter(Struct, frozen=True, kw_only=True, cache_hash=True):
    """Either side of a melee."""

    side: Side
    person: Caught
    dice: int
    code: DamageCode
    reach: int
    friends: int
    prone: bool
    vision: Vision
    modifiers: tuple[tuple[str, int], ...]
    """Those that do not depend on the opponent."""
    sharp: bool = False

    @property
    def can_fight(self) -> bool:
        return not (self.person.vehicle or self.person.nobody or is_down(self.person.boxes, self.person.stun))


def melee(dice: Dice, bout: Melee) -> MeleeResult | Stage[MeleeResult]:
    rules, attacker, defender = bout.rules, attacker_of(dice, bout), defender_of(dice, bout)
    if not attacker.can_fight:
        dice.assumed("The attacker is down, so there is no attack.")
        return Stage(strike, Side.NEITHER, 0, attacker, defender, rules)
    if defender.person.nobody:
        dice.house("A barrier meets the weapon's own Power, with no roll.")
        return Stage(strike, Side.ATTACKER, 0, attacker, defender, rules)
    own = fight_with(dice, "attack", attacker, defender, bout.conditions, rules)
    if defender.can_fight:
        theirs = fight_with(dice, "defence", defender, attacker, bout.conditions, rules)
    else:
        dice.assumed("A defender who is down, or a vehicle, does not roll.")
        theirs = 0
    if not own + theirs:
        dice.assumed("With no success on either side, nobody hits.")
        return Stage(strike, Side.NEITHER, 0, attacker, defender, rules)
    winner = Side.ATTACKER if own >= theirs else Side.DEFENDER
    if own == theirs:
        dice.book("A tie goes to the attacker.")
    return Stage(strike, winner, abs(own - theirs), attacker, defender, rules)


def weapon_of(attacker: Attacker, rules: Rules) -> MeleeWeapon | None:
    if attacker.weapon is None:
        return None if attacker.damage else rules.melee_weapons[UNARMED]
    return row_named(rules.melee_weapons, attacker.weapon, "weapon", has_figures=bool(attacker.damage))


def attacker_of(dice: Dice, bout: Melee) -> Fighter:
    attacker, own, rules = bout.attacker, bout.counterstrike, bout.rules
    weapon = weapon_of(attacker, rules)
    listed = given_or(attacker.damage, (weapon or rules.melee_weapons[UNARMED]).damage)
    code = listed.with_strength(attacker.strength, "strength")
    dice.book(
        "{} does {}{}.", attacker.weapon or weapon or "The blow", listed, f": {code}" * bool(listed.share)
    )
    if attacker.called_shot:
        dice.book("A called shot adds {:level|levels}.", rules.wounds.called_shot_levels)
        code = code.at(code.power, rules.burst().raised(code.level, rules.wounds.called_shot_levels))
    person = Caught(
        body=own.attacker_body,
        impact=own.attacker_impact,
        armor_grade=own.attacker_armor_grade,
        resist_pool=own.attacker_resist_pool,
        boxes=own.attacker_boxes,
        stun=own.attacker_stun,
        overflow=own.attacker_overflow,
    )
    rolls = not bout.barrier.nobody
    return Fighter(
        side=Side.ATTACKER,
        person=person,
        dice=dice_with_pool(attacker.dice, attacker.skill, attacker.pool, "attacker") if rolls else 0,
        code=code,
        reach=given_or(attacker.reach, weapon.reach if weapon else 0),
        friends=attacker.friends,
        prone=attacker.attacker_prone,
        vision=attacker.vision,
        modifiers=(
            ("Earlier targets", rules.modifiers.earlier_target * attacker.earlier_targets),
            ("Called shot", rules.modifiers.called_shot * attacker.called_shot),
            ("Other modifiers", attacker.modifier),
        ),
        sharp=given_or(attacker.sharp, weapon.sharp if weapon else False),
    )


def defender_of(dice: Dice, bout: Melee) -> Fighter:
    defender, skill = bout.defender, bout.defender.defence or 0
    fighter = Fighter(
        side=Side.DEFENDER,
        person=caught(bout.target, bout.barrier),
        dice=skill + defender.defence_pool,
        code=defender.defence_damage.with_strength(defender.defence_strength, "defence_strength"),
        reach=defender.defence_reach,
        friends=defender.defence_friends,
        prone=defender.prone,
        vision=defender.defence_vision,
        modifiers=(("Other modifiers", defender.defence_modifier),),
    )
    if defender.defence_pool > skill:
        message = f"defence_pool may be at most the defence of {skill}, not {defender.defence_pool}."
        raise InputError(message, "defence_pool")
    if defender.defence is None and fighter.can_fight:
        dice.warn("The defender has no dice to fight back with: give defence.")
    return fighter


def fight_with(
    dice: Dice, roll: str, own: Fighter, other: Fighter, conditions: MeleeConditions, rules: Rules
) -> int:
    """One side's successes."""
    dice.book("The {}'s target number starts at {}.", own.side, rules.melee.tn)
    tn = rules.melee.tn + sum(
        itemised(dice, BOOK, *each) for each in modifiers(own, other, conditions, rules)
    )
    tn = max(tn, rules.lowest_tn)
    successes = dice.successes(roll, own.dice, tn, rules.die)
    dice.book("The {} rolls {} at target {}: {:success|successes}.", own.side, dice.last_roll, tn, successes)
    return successes


def modifiers(
    own: Fighter, other: Fighter, conditions: MeleeConditions, rules: Rules
) -> tuple[tuple[str, int], ...]:
    each, longer = rules.melee, own.reach - other.reach
    dark = visibility_modifier(conditions.visibility, own.vision, rules)
    if conditions.visibility is not Visibility.FULL_DARKNESS:
        dark = dark * each.visibility_percent // 100
    return (
        ("Friends in the melee", each.friend * min(own.friends, each.most_friends)),
        ("The opponent's friends", -each.friend * min(other.friends, each.most_friends)),
        ("Reach", each.reach * (min(longer, 0) if conditions.reach_hinders else max(longer, 0))),
        ("Superior position", each.superior_position * (conditions.superior is own.side)),
        ("Opponent prone", each.opponent_prone * other.prone),
        ("Wounds", wound_modifier(own.person.boxes, own.person.stun, rules)),
        (f"{conditions.visibility.label}, in melee", dark),
        *own.modifiers,
    )


def strike(
    dice: Dice, winner: Side, net: int, attacker: Fighter, defender: Fighter, rules: Rules
) -> MeleeResult:
    """The winner's code is staged up, and only then does the loser stage it down."""
    after = {}
    for own, other in ((attacker, defender), (defender, attacker)):
        if winner is other.side:
            round = as_round(
                staged_up(dice, other, net, rules), "sharp" if other.sharp else "blunt", Against.IMPACT, rules
            )
            dice.rolls_for("the attacker" if own is attacker else None)
            after[own.side] = hurt(dice, own.person, Hit(1), round, beyond_guns(rules, own.person.vehicle))
        else:
            after[own.side] = unhurt(NO_DICE, own.person, rules)
    dice.rolls_for(None)
    struck = after[Side.ATTACKER]
    own_tracks = {
        f"attacker_{name}": getattr(struck, name) for name in ("wound", "boxes", "stun", "overflow")
    }
    return MeleeResult(**asdict(after[Side.DEFENDER]), **own_tracks, winner=winner, attacker=struck)


def staged_up(dice: Dice, winner: Fighter, net: int, rules: Rules) -> DamageCode:
    """Net successes raise the level as far as Deadly, and then the Power."""
    code, steps = winner.code, net // rules.wounds.successes_per_level
    levels = min(steps, max(DEADLY - code.level, 0))
    staged = code.at(code.power + (steps - levels) * rules.melee.power_past_deadly, code.level + levels)
    effect = f"raises {code} to {staged}" if steps else f"leaves it at {code}"
    dice.book("The {} hits with {:net success|net successes}, which {}.", winner.side, net, effect)
    if winner.side is Side.DEFENDER:
        dice.book("It is a counterstrike, so the attacker is now the target.")
    return staged
