"""A damaging spell as an action, and as a move in a fight."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from overpen.core.action import Action, Carry, Choice
from overpen.core.dice import Dice
from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.fight import Fight, Roles
from overpen.core.form import Values
from overpen.core.report import Report
from overpen.games.shadowrun import report, target_number
from overpen.games.shadowrun.actions import attacks
from overpen.games.shadowrun.damage import Wound
from overpen.games.shadowrun.rules import RULEBOOK, Rules, SpellType
from overpen.games.shadowrun.spells import Casting, Level, SpellResult, spell, targets_of
from overpen.games.shadowrun.table import phase, scene, targets
from overpen.games.shadowrun.table.carrying import spell_key, spell_known
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.parts import rules_of
from overpen.games.shadowrun.table.phase import Cost
from overpen.games.shadowrun.terms import USUAL_MAGIC, is_down

_OF_ANY_SPELL = ("visibility", "cover")
_OF_A_RANGED_ATTACK = (*_OF_ANY_SPELL, "movement", "target_movement")

_SORCERY = ("spellcasting", "sorcery")


def _facts(fight: Fight, roles: Roles, given: Values, key: str | None, rules: Rules) -> dict[str, scene.Fact]:
    elemental = key and rules.spells[key].type is SpellType.ELEMENTAL
    return scene.facts(fight, roles, given, _OF_A_RANGED_ATTACK if elemental else _OF_ANY_SPELL)


def _force_known(caster: Character, key: str, rules: Rules) -> int | None:
    return caster.spells.get(spell_known(key, caster.spells, rules) or "")


def _draw_caster(caster: Character, given: Values) -> dict[str, object]:
    key, rules = given.get("spell"), given["rules"]
    return {
        "force": _force_known(caster, key, rules) if key else None,
        "skill": None if "dice" in given else caster.best_of(*_SORCERY),
        "magic": caster.magic,
        "vision": caster.vision,
        **{f"caster_{name}": getattr(caster, name) for name in ("willpower", "boxes", "stun", "overflow")},
    }


def _draw(fight: Fight, roles: Roles, given: Values) -> Values:
    key, rules = given.get("spell"), given["rules"]
    drawn = targets.draw_target(fight, roles, given, SPELL.form.fields)
    if caster := fight.piece(roles.actor, Character):
        drawn |= _draw_caster(caster, given)
    names, centre = list(roles.targets[1:]), scene.place_of(fight, roles.target)
    if key and rules.spells[key].area:
        magic = given.get("magic", USUAL_MAGIC if caster is None or caster.magic is None else caster.magic)
        near = targets.in_reach(fight, roles, centre, magic)
        names += [name for name in near if name != roles.actor and scene.position_of(fight, name).cover < 100]
    others = [targets.as_caught(fight, roles, name, centre) for name in names]
    drawn |= scene.supplied(_facts(fight, roles, given, key, rules))
    hidden = _hidden(fight, roles, given, key, rules, names)
    drawn["others"] = tuple(replace(it, cover=100) if it.name in hidden else it for it in others) or None
    return drawn | ({"cover": 100} if roles.target in hidden else {})


def _hidden(
    fight: Fight, roles: Roles, given: Values, key: str | None, rules: Rules, others: list[str]
) -> list[str]:
    """An elemental spell is a ranged attack, and so is blind through a barrier that hides its target."""
    if not key or rules.spells[key].type is not SpellType.ELEMENTAL:
        return []
    first = () if "behind" in given or "cover" in given else roles.targets[:1]
    return [name for name in (*first, *others) if scene.is_hidden(fight, roles, name)]


def _check(fight: Fight, roles: Roles, casting: Casting) -> Iterator[str]:
    yield from phase.check_action(fight, roles.actor, "cast", Cost.COMPLEX)
    dice, name = casting.caster, casting.row.name or casting.spell
    targets.check_skill(roles.actor, dice.dice, dice.skill, "sorcery")
    target_number.dice_with_pool(dice.dice, dice.skill, dice.pool, "caster")
    targets.check_pools(fight, roles, targets_of(casting))
    if (caster := fight.piece(roles.actor, Character)) is None:
        return
    if (wanted := dice.pool + dice.drain_pool) > (left := caster.spell_pool_left(casting.rules)):
        template = "{} has {:die|dice} of Spell Pool left, not {}. Set magic or spell_pool to overrule that."
        raise InputError(words(template, (roles.actor, left, wanted)), "pool")
    yield from targets.unspent_pool(roles.actor, dice.dice, caster.best_of(*_SORCERY))
    known = _force_known(caster, casting.spell, casting.rules)
    if known is None and caster.spells:
        yield f"{roles.actor} does not know {name}."
    elif known is not None and casting.force > known:
        yield f"{roles.actor} knows {name} only at Force {known}."


def _explain(dice: Dice, fight: Fight, roles: Roles, given: Values, casting: Casting) -> None:
    phase.tell_cost(dice, fight, roles.actor, Cost.COMPLEX)
    behind = scene.facts(fight, roles, given, ("behind",))
    scene.tell(dice, _facts(fight, roles, given, casting.spell, casting.rules) | behind)
    if (caster := fight.piece(roles.actor, Character)) and caster.magic is None and "magic" not in given:
        dice.assumed("{} has no magic set, so it is taken as {}.", roles.actor, USUAL_MAGIC)
    others = [each.name for each in casting.others.others]
    for name in _hidden(fight, roles, given, casting.spell, casting.rules, others):
        dice.book("From the table: {} is hidden by {}.", name, scene.cover_of(fight, roles, name))
    metres = scene.distance(fight, roles)
    if casting.row.area and metres is not None and metres <= casting.caster.magic:
        dice.assumed("{} is within the area, but is spared by a spell of their own.", roles.actor)
    if casting.row.type is SpellType.ELEMENTAL:
        targets.tell_of_impact(dice, fight, given, (each.name for each in targets_of(casting)))


def _settle(fight: Fight, roles: Roles, casting: Casting, done: SpellResult) -> Fight:
    fight = targets.all_struck(phase.spend(fight, roles, Cost.COMPLEX), roles, targets_of(casting), done)
    if (caster := fight.piece(roles.actor, Character)) is None:
        return fight
    spent = caster.spell_pool_spent + casting.caster.pool + casting.caster.drain_pool
    tracks = {"boxes": done.caster_boxes, "stun": done.caster_stun, "overflow": done.caster_overflow}
    fight = fight.change(roles.actor, **tracks, spell_pool_spent=spent)
    return targets.knocked_down(fight, roles.actor) if _falls(done) else fight


def _falls(done: SpellResult) -> bool:
    return is_down(done.caster_boxes, done.caster_stun)


def _choices(fight: Fight, roles: Roles) -> list[Values]:
    """Each damaging spell that the caster knows, at its full Force and at each level."""
    caster, rules = fight.every(Character)[roles.actor or ""], rules_of(fight)
    known = caster.spells if phase.fits(fight, roles.actor, Cost.COMPLEX) else ()
    keys = filter(None, (spell_key(name, rules) for name in known))
    return [{"spell": key, "level": level} for key in keys for level in Level]


def _offers(casting: Casting, roll: str, who: str | None) -> Iterator[Choice]:
    if roll == "drain":
        yield Choice("drain_pool", ("drain",))
    elif casting.row.type is SpellType.ELEMENTAL:
        yield from attacks.offers(targets_of(casting), roll, who, dodges=True)


def _report(casting: Casting, done: SpellResult, _: Sequence[object]) -> Report:
    caster = casting.caster
    effect = report.of_casualties("The spell", "is not touched", targets_of(casting), done, casting.rules)
    drain = "no drain"
    if done.drain_code and done.drain is not Wound.NONE:
        drain = f"{done.drain.name.capitalize()} {'stun' if done.drain_code.stun else 'physical'} drain"
    tracks = (
        ("physical", caster.caster_boxes, done.caster_boxes),
        ("stun", caster.caster_stun, done.caster_stun),
    )
    own = ((f"Caster's {name}", report.boxes_change(was, now)) for name, was, now in tracks if now)
    return Report(
        f"{effect.headline} The caster takes {drain}{', and is down' * _falls(done)}.".strip(),
        (*((("Target number", done.tn),) if done.tn else ()), *effect.facts, *own),
        effect.sheets,
    )


def _warns(casting: Casting) -> Iterator[str]:
    caster, target = casting.caster, casting.target
    yield from report.contradictions_of_dice(caster.dice, caster.skill, caster.pool)
    yield from report.contradictions_of_target(target)
    chosen = target.dodge or target.resist_pool or casting.others.dodges or casting.others.resist_pools
    if chosen and casting.row.type is not SpellType.ELEMENTAL:
        yield "Combat Pool is no help against a combat spell, so none is rolled or spent."
    if target.cover == 100 and casting.row.type is not SpellType.ELEMENTAL:
        yield "A combat spell needs sight of its target, who is wholly hidden. It is played as blind fire."


SPELL: Action[Casting, SpellResult] = Action(
    name="sr3.spell",
    title="Cast a spell",
    summary="Cast a combat or elemental spell on a target or an area, and resist its drain.",
    rule=spell,
    inputs=Casting,
    result=SpellResult,
    question="wound",
    example={"spell": "manabolt", "force": 6, "level": "S", "dice": 8, "caster_willpower": 6, "willpower": 4},
    rolls=("cast", "dodge", "resist", "knockdown", "drain"),
    carries=(
        *attacks.CARRIES,
        Carry("caster_boxes", "caster_boxes"),
        Carry("caster_stun", "caster_stun"),
        Carry("caster_overflow", "caster_overflow", only_for=("caster_overflow",)),
    ),
    lasting=attacks.LASTING,
    offers=_offers,
    rulebook=RULEBOOK,
    switches=attacks.SWITCHES,
    play=replace(
        targets.BEYOND_GUNS, draw=_draw, check=_check, explain=_explain, settle=_settle, choices=_choices
    ),
    report=_report,
    assumes=lambda casting: [attacks.NOBODY] * casting.barrier.nobody,
    warns=_warns,
    repeat_leaves_out=attacks.REPEAT_LEAVES_OUT_OTHERS,
)
