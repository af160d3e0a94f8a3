"""Damaging spells: combat and elemental, on one target or an area, and their drain."""

from enum import StrEnum
from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core.dice import NO_DICE, Dice, Stage, remembered
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.limits import DICE_IN_A_POOL, POWER, RATING
from overpen.core.values import FrozenMap
from overpen.games.shadowrun import barriers, target_number
from overpen.games.shadowrun.ammunition import Round
from overpen.games.shadowrun.damage import DEADLY, LIGHT, WOUNDS, DamageCode, Wound, wound_at
from overpen.games.shadowrun.inputs import (
    AimedConditions,
    AimingShooter,
    CoverPercent,
    Light,
    Part,
    TargetMovement,
    Victim,
    given_or,
)
from overpen.games.shadowrun.resistance import Hit, staging
from overpen.games.shadowrun.rules import Rules, Spell, SpellType
from overpen.games.shadowrun.terms import AVERAGE, TRACK, USUAL_MAGIC, Against, Movement, Visibility, Vision
from overpen.games.shadowrun.to_hit import dodge_against, roll_dodge
from overpen.games.shadowrun.victims import (
    Casualties,
    Caught,
    Crowd,
    Pools,
    Shelter,
    as_round,
    asked_about,
    beyond_guns,
    caught,
    everyone,
    hurt,
    in_turn,
    stopped,
    unhurt,
)
from overpen.games.shadowrun.wounds import Aftermath, Harm, Tracks, boxes_filled, mark_wound, marked


class Level(StrEnum):
    LIGHT = "L"
    MODERATE = "M"
    SERIOUS = "S"
    DEADLY = "D"


class Caster(Part, frozen=True, kw_only=True):
    dice: Annotated[
        int | None, Input("All of the casting's dice: Sorcery plus pool.", 0, DICE_IN_A_POOL, usual=True)
    ] = None
    skill: Annotated[
        int | None, Input("The caster's Sorcery, in place of dice.", 0, DICE_IN_A_POOL, stands_for=("dice",))
    ] = None
    pool: Annotated[int, Input("Spell Pool dice added to Sorcery.", 0, DICE_IN_A_POOL, usual=True)] = 0
    magic: Annotated[int, Input("The caster's Magic.", 0, RATING)] = USUAL_MAGIC
    caster_willpower: Annotated[
        int | None, Input("The caster's Willpower, which resists drain.", 0, DICE_IN_A_POOL, usual=True)
    ] = None
    drain_pool: Annotated[int, Input("Spell Pool dice added to that.", 0, DICE_IN_A_POOL, usual=True)] = 0
    caster_boxes: Annotated[int, Input("The caster's physical damage, in boxes.", 0, TRACK)] = 0
    caster_stun: Annotated[int, Input("The caster's stun damage, in boxes.", 0, TRACK)] = 0
    caster_overflow: Annotated[int, Input("Boxes past the end of the caster's physical track.", 0)] = 0
    vision: Annotated[Vision, Input("The caster's eyes.")] = Vision.NORMAL
    movement: Annotated[Movement, Input("How the caster is moving, for an elemental spell.")] = (
        Movement.STATIONARY
    )

    @property
    def condition(self) -> Tracks:
        return Tracks(self.caster_boxes, self.caster_stun, self.caster_overflow)


class SpellTarget(Victim, frozen=True, kw_only=True):
    body: Annotated[
        int | None, Input("The target's Body, for all but a mana spell.", 0, DICE_IN_A_POOL, usual=True)
    ] = None  # type: ignore[assignment]
    willpower: Annotated[
        int | None, Input("The target's Willpower, for a mana spell.", 0, DICE_IN_A_POOL, usual=True)
    ] = None
    dodge: Annotated[int, Input("Combat Pool dice for dodging an elemental spell.", 0, DICE_IN_A_POOL)] = 0
    cover: CoverPercent = None
    target_movement: TargetMovement = Movement.WALKING


class SpellCrowd(Crowd, frozen=True, kw_only=True):
    dodges: Annotated[Pools, Input("Pool dice that further targets dodge with, as in Guard=2.")] = FrozenMap()


class Casting(Struct, frozen=True, kw_only=True):
    spell: Annotated[str, Input("The spell by name, such as manabolt.", table="spells")]
    force: Annotated[int, Input("Its Force, which is its Power.", 1, POWER)]
    level: Annotated[Level, Input("The level of damage that the caster chooses.", usual=True)] = Level.LIGHT
    modifier: Annotated[int, Input("Any other change to the target number.", -RATING, RATING)] = 0
    visibility: Light = Visibility.CLEAR
    caster: Caster
    target: SpellTarget
    barrier: Shelter
    others: SpellCrowd
    rules: Rules

    @property
    def row(self) -> Spell:
        return self.rules.spells[self.spell]

    @property
    def code(self) -> DamageCode:
        return DamageCode.of(self.force, WOUNDS.index(Wound(self.level)), stun=self.row.stun)


class SpellEffect(Casualties, frozen=True, kw_only=True):
    """`tn` and `successes` are against the first target."""

    tn: int | None = None
    successes: int = 0


class SpellResult(SpellEffect, frozen=True, kw_only=True):
    drain: Wound
    drain_code: DamageCode | None
    caster_boxes: int
    caster_stun: int
    caster_overflow: int


def spell(dice: Dice, casting: Casting) -> Stage[SpellResult]:
    caster, code = casting.caster, casting.code
    if caster.caster_willpower is None:
        dice.warn("The caster resists drain with a Willpower of {}: give caster_willpower.", AVERAGE)
    return Stage(cast, casting, targets_of(casting)).adding(
        SpellResult, drain, code, casting.row, caster, casting.rules
    )


def targets_of(casting: Casting) -> tuple[Caught, ...]:
    row, target, crowd = casting.row, casting.target, casting.others
    if crowd.others and not row.area:
        raise InputError(
            f"{row.name or casting.spell} is not an area spell, so it takes one target.", "target"
        )
    if target.body is None and row.type is not SpellType.MANA and not casting.barrier.nobody:
        raise InputError("body is needed: the target resists this spell with Body.", "body")
    targets = everyone(
        caught(target, casting.barrier, body=given_or(target.body, AVERAGE)), crowd, crowd.dodges
    )
    if row.type is SpellType.MANA and any(each.willpower is None and is_alive(each) for each in targets):
        raise InputError("willpower is needed: each target resists a mana spell with Willpower.", "willpower")
    return targets


def is_alive(target: Caught) -> bool:
    return not (target.vehicle or target.nobody)


def cast(dice: Dice, casting: Casting, targets: tuple[Caught, ...]) -> SpellEffect:
    """One roll serves every target, though each has a target number of its own."""
    caster, rules, row, targets = casting.caster, casting.rules, casting.row, asked_about(dice, targets)
    if caster.condition.down:
        dice.assumed("The caster is down, so there is no spell.")
        return SpellEffect(**asdict(in_turn(dice, targets, lambda each: unhurt(NO_DICE, each, rules))))
    pool = target_number.dice_with_pool(caster.dice, caster.skill, caster.pool, "caster")
    dice.book("{} is cast for {}. Its type is {}.", row.name or casting.spell, casting.code, row.type)
    if row.area:
        dice.book("It takes in whoever the caster can see within {} m of its centre.", caster.magic)
    tns = {each: tn for each in targets if (tn := casting_tn(dice, each, casting)) is not None}
    counts = dice.successes_at("cast", pool, tns.values(), rules.die)
    for tn, successes in counts.items():
        dice.book("The casting rolls {} at target {}: {:success|successes}.", dice.last_roll, tn, successes)

    def suffer(target: Caught) -> Aftermath:
        if targets[1:] and target in tns:
            dice.book("Now for {}.", target.name)
        if target.nobody and target.behind and row.type is not SpellType.MANA:
            dice.house("A barrier meets the spell's Force, with no roll.")
            return stopped(dice, target, on_its_way(casting.code, row, rules), rules)
        if target not in tns or not counts[tns[target]]:
            return unhurt(dice, target, rules)
        meet = elemental if row.type is SpellType.ELEMENTAL else combat
        return meet(dice, target, counts[tns[target]], casting.code, row, rules)

    tn = tns.get(targets[0])
    return SpellEffect(**asdict(in_turn(dice, targets, suffer)), tn=tn, successes=counts[tn] if tn else 0)


def casting_tn(dice: Dice, target: Caught, casting: Casting) -> int | None:
    """None if the spell cannot touch this target."""
    caster, rules, row, name = casting.caster, casting.rules, casting.row, target.name or "the target"
    if abs(target.offset) > caster.magic:
        dice.book("The area leaves out {}, who is {} m from its centre.", name, abs(target.offset))
        return None
    if row.type is SpellType.MANA and not is_alive(target):
        dice.book("A mana spell does nothing to what is not alive.")
        return None
    if target.nobody:
        return None
    shooter = AimingShooter(
        shooter_boxes=caster.caster_boxes,
        shooter_stun=caster.caster_stun,
        vision=caster.vision,
        movement=caster.movement if row.type is SpellType.ELEMENTAL else Movement.STATIONARY,
    )
    conditions = AimedConditions(
        modifier=casting.modifier,
        cover=target.cover,
        visibility=casting.visibility,
        target_movement=target.target_movement if row.type is SpellType.ELEMENTAL else Movement.WALKING,
    )
    tn = rules.magic.elemental_tn if row.type is SpellType.ELEMENTAL else attribute(target, row)
    dice.book("Against {} the target number starts at {}.", name, tn)
    return max(tn + target_number.usual_modifiers(dice, shooter, conditions, rules), rules.lowest_tn)


def attribute(target: Caught, row: Spell) -> int:
    return (target.willpower or 0) if row.type is SpellType.MANA else target.body


def on_its_way(code: DamageCode, row: Spell, rules: Rules) -> Round:
    attack = "manipulation-spell" if row.type is SpellType.ELEMENTAL else "combat-spell"
    return as_round(code, attack, Against.HALF_IMPACT, rules)


@remembered
def elemental(
    dice: Dice, target: Caught, successes: int, code: DamageCode, row: Spell, rules: Rules
) -> Aftermath:
    """A ranged attack like any other, against half of Impact armor."""
    hit = dice.run(roll_dodge, Hit(1, successes), dodge_against(target, (), False, rules), rules)
    return hurt(dice, target, hit, on_its_way(code, row, rules), beyond_guns(rules, target.vehicle))


@remembered
def combat(
    dice: Dice, target: Caught, successes: int, code: DamageCode, row: Spell, rules: Rules
) -> Aftermath:
    """The target's attribute alone resists the Force, and the caster needs a net success."""
    harm = Harm(hits=1, behind=target.behind)
    if target.behind:
        if row.type is SpellType.MANA:
            dice.house("A combat spell reaches someone behind a barrier only if it is a physical area spell.")
            return mark_wound(dice, harm, target, rules)
        attack = on_its_way(code, row, rules).attack
        met = barriers.blow_on(dice, target.behind, code.power, attack, rules, wears=target.wears)
        harm = replace(harm, behind=met.rating_after, holes=met.holes)
        if not row.area:
            return mark_wound(dice, harm, target, rules)
        dice.house("But a physical area spell reaches those behind it.")
        dice.assumed("It does so at its full Force.")
    if target.vehicle:
        dice.assumed("A combat spell is no weapon, so a vehicle meets its whole code.")
    pool, tn = attribute(target, row), max(code.power, rules.lowest_tn)
    resisted = dice.successes("resist", pool, tn, rules.die)
    dice.book("The target resists with {} at target {}: {:success|successes}.", dice.last_roll, tn, resisted)
    harm = replace(harm, damage=code, resist_tn=tn, resist_dice=pool)
    if resisted >= successes:
        dice.book("Without a net success, the spell does nothing.")
    elif not (target.vehicle and code.stun):
        harm = replace(harm, wound=wound_at(staging(dice, code.level, successes, resisted, rules)))
    return mark_wound(dice, harm, target, rules, can_knock_down=False)


def drain(
    dice: Dice, done: SpellEffect, code: DamageCode, row: Spell, caster: Caster, rules: Rules
) -> SpellResult:
    """Drain is due whether or not the spell works, and wounds do not make it harder."""
    wound, due, after = Wound.NONE, None, caster.condition
    if not after.down:
        due = drain_code(dice, code, row, caster.magic, rules)
        pool = given_or(caster.caster_willpower, AVERAGE) + caster.drain_pool
        successes = dice.successes("drain", pool, due.power, rules.die)
        wound = wound_at(due.level - successes // rules.wounds.successes_per_level)
        template = "The caster resists it with {} at target {}: {:success|successes}, which leaves {}."
        dice.book(template, dice.last_roll, due.power, successes, wound)
    if due and wound is not Wound.NONE:
        after = marked(dice, after, boxes_filled(wound, rules), due.stun)
    tracks = {f"caster_{track}": boxes for track, boxes in asdict(after).items()}
    return SpellResult(**asdict(done), drain=wound, drain_code=due, **tracks)


def drain_code(dice: Dice, code: DamageCode, row: Spell, magic: int, rules: Rules) -> DamageCode:
    share, level = (
        code.power * rules.magic.drain_force_percent // 100,
        max(code.level + row.drain_levels, LIGHT),
    )
    past = max(level - DEADLY, 0) * rules.magic.drain_past_deadly
    power = max(share + row.drain + past, rules.lowest_tn)
    due = DamageCode.of(power, min(level, DEADLY), stun=code.power <= magic)
    dice.book(
        "The drain is {}: {} for the Force, {:+} and {:+} to the level for the spell.",
        due,
        share,
        row.drain,
        row.drain_levels,
    )
    if past:
        dice.book("Levels past Deadly have added {} Power.", past, depth=1)
    if not due.stun:
        dice.book("Force {} is over Magic {}, so the drain is physical.", code.power, magic, depth=1)
    return due
