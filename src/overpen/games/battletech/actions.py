"""`bt explode`, `bt hit` and `bt heat`: their inputs, and what each sets going."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Annotated, Any

from msgspec.structs import replace

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.dice import Dice, Stage
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.fight import play_in
from overpen.core.report import Report
from overpen.core.values import FrozenMap
from overpen.games.battletech.heat import rolls_at
from overpen.games.battletech.mech.armor import DamageKind
from overpen.games.battletech.mech.locations import NAMES, Location, Side, Slot
from overpen.games.battletech.mech.parts import Mech, Part, mech_for
from overpen.games.battletech.mech.state import CARRIES, LASTING, Outcome
from overpen.games.battletech.mech.weapons import Range, Weapon
from overpen.games.battletech.pending import Explosion, Salvo
from overpen.games.battletech.report import aftermath_report, assumptions
from overpen.games.battletech.rules import RULEBOOK, SWITCHES
from overpen.games.battletech.sequence import CRITICAL_ROLLS, DAMAGE_ROLLS, resolve
from overpen.games.battletech.target import (
    HeatInputs,
    Target,
    TargetInputs,
    checked_shots,
    contradictions,
    place,
    set_up,
    slot_on,
    store_at,
    what_explodes,
)
from overpen.games.battletech.weapon_hit import damage_of

_AT_A_TABLE = "overpen.games.battletech.table.hits"
_action: Callable[..., Action[Any, Outcome]] = partial(
    Action,
    result=Outcome,
    question="destroyed",
    carries=CARRIES,
    lasting=LASTING,
    rulebook=RULEBOOK,
    switches=SWITCHES,
    assumes=assumptions,
)


class ExplodeInputs(TargetInputs, frozen=True, kw_only=True):
    location: Annotated[Location | None, Input("Where it explodes, such as LT.", usual=True)] = None
    slot: Annotated[
        int | None,
        Input("The slot of the bin or equipment, from 1.", 1, 12, usual=True, stands_for=("damage",)),
    ] = None
    shots: Annotated[int | None, Input("Shots left in it, if it is not full.", 0, 1000, usual=True)] = None
    damage: Annotated[
        int | None,
        Input("A bare amount of damage, in place of a slot.", 0, 100_000, stands_for=("slot", "shots")),
    ] = None


def explode(dice: Dice, given: ExplodeInputs) -> Stage[Outcome]:
    target = set_up(dice, given)
    if given.damage is not None:
        explosion = Explosion(_bare_location(given), given.damage)
        return resolve(dice, target, explosion) if given.damage else resolve(dice, target)
    part = _named_part(target.mech, given)
    if given.shots is not None:
        shots = dict.fromkeys(target.mech.item(part), checked_shots(part, given.shots, "shots"))
        if given.shots != target.shots[part.slot]:
            told = "{} is given {:shot|shots}, in place of its {}."
            dice.book(told, part.slot, given.shots, target.shots[part.slot])
        target = replace(target, shots=FrozenMap(target.shots | shots))
    elif given.condition.load != 100 and part.gear.loadable:
        named = part.slot in (slot_on(given.unit, slot, "shots_left") for slot in given.condition.shots_left)
        told = "{0} has its own count of shots, in place of a {1}% load." if named else "{0} has a {1}% load."
        dice.book(told, part.slot, given.condition.load)
    return _set_off(dice, target, part)


def _warnings(given: TargetInputs) -> Iterator[str]:
    yield from contradictions(given)
    yield from given.rules.glossary.slips


def _explode_warnings(given: ExplodeInputs) -> Iterator[str]:
    yield from _warnings(given)
    if given.shots is not None and given.damage is None:
        slot = _named_part(mech_for(given.unit, given.rules), given).slot
        for named, left in given.condition.shots_left.items():
            if slot_on(given.unit, named, "shots_left") == slot and left != given.shots:
                yield f"shots overrides shots_left: {slot} explodes with {given.shots}, not {left}."


def _set_off(dice: Dice, target: Target, part: Part) -> Stage[Outcome]:
    """A slot explodes for the shots left in it, times the damage of each."""
    damage, shots = target.charge(target.start, part), target.shots[part.slot]
    if not damage or target.start.gone(part.location):
        dice.book("{} in {} {}, so nothing explodes.", part.gear.name, part.slot, _why_harmless(target, part))
        return resolve(dice, target)
    if part.gear.loadable and damage == shots * part.gear.bins[0].per_shot:
        dice.book("The bin holds {:shot|shots} of {} damage.", shots, part.gear.bins[0].per_shot)
    return resolve(dice, target, Explosion(part.location, damage, part.slot))


def _why_harmless(target: Target, part: Part) -> str:
    if target.start.gone(part.location):
        return f"was lost with the {NAMES[part.location]}"
    if not target.start.slots_hit.isdisjoint(target.mech.item(part)):
        return "has already been hit"
    if wrecked := next(filter(target.start.wrecked, target.mech.rest_in.get(part.slot, ())), None):
        return f"was wrecked with the {NAMES[wrecked]}"
    if not part.gear.known:
        return "is of an unknown kind"
    return "is inert" if target.shots[part.slot] else "is empty"


def _bare_location(given: ExplodeInputs) -> str:
    if given.slot is not None or given.shots is not None:
        raise InputError("Give either a slot, with its shots, or a bare damage; not both.", "damage")
    if given.location is None:
        raise InputError("A bare damage needs the location where it explodes, such as LT.", "location")
    return place(given.unit, given.location, "location")


def _named_part(mech: Mech, given: ExplodeInputs) -> Part:
    """The slot that is named, or the only one that could be meant."""
    location = given.location and place(given.unit, given.location, "location")
    if location and given.slot:
        return store_at(mech, Slot.at(location, given.slot), "slot")
    meant = [
        part
        for part in mech.volatile()
        if location in (None, part.location) and given.slot in (None, part.slot.number)
    ]
    if len(meant) != 1:
        problem = "Say what explodes, with a location and a slot." if meant else "Nothing there explodes."
        raise InputError(f"{problem} {what_explodes(mech)}", "slot" if location else "location")
    return meant[0]


def _explode_report(given: ExplodeInputs, result: Outcome, _: Sequence[object]) -> Report:
    opening = f"The explosion does {result.damage} damage." if result.damage else "Nothing explodes."
    return aftermath_report(given, result, opening)


EXPLODE: Action[ExplodeInputs, Outcome] = _action(
    name="bt.explode",
    title="Explosion",
    summary="Explode a bin, a piece of equipment or a bare amount of damage inside a 'Mech.",
    rule=explode,
    inputs=ExplodeInputs,
    example={"unit": "Tinderbox TBX-2", "location": "LT", "slot": 4, "shots": 6},
    rolls=CRITICAL_ROLLS,
    play=play_in(_AT_A_TABLE, "EXPLODE"),
    report=_explode_report,
    warns=_explode_warnings,
)


class HitInputs(TargetInputs, frozen=True, kw_only=True):
    weapon: Annotated[
        str | None,
        Input(
            "What has hit, such as lrm-20.",
            usual=True,
            table="arsenal",
            stands_for=("damage", "cluster", "group", "kind"),
        ),
    ] = None
    damage: Annotated[
        int | None,
        Input("The damage, in place of a weapon; in a cluster, each missile's.", 1, 1000, usual=True),
    ] = None
    side: Annotated[Side, Input("Where the attack comes from.", usual=True)] = Side.FRONT
    location: Annotated[Location | None, Input("Where it hits, if that is not rolled.", usual=True)] = None
    cluster: Annotated[int | None, Input("Missiles or pellets fired, for the cluster table.", 1, 40)] = None
    group: Annotated[int | None, Input("Damage that lands in one place, such as an LRM's 5.", 1, 1000)] = None
    cluster_modifier: Annotated[int, Input("Added to the cluster roll, such as Artemis's 2.", -10, 10)] = 0
    kind: Annotated[DamageKind | None, Input("The kind of a bare damage, for special armor.")] = None
    range: Annotated[Range, Input("For a weapon whose damage or cluster roll changes with range.")] = (
        Range.SHORT
    )


def hit(dice: Dice, given: HitInputs) -> Stage[Outcome]:
    target, weapon, salvo = set_up(dice, given), _weapon(given), _salvo(given)
    for override in _overrides(given):
        dice.book("{}", override)
    if weapon.changes_with_range:
        dice.book("The {} is at {} range.", weapon.name, given.range.value)
    return resolve(dice, target, replace(salvo, damage=damage_of(dice, target, weapon, salvo.damage)))


def _weapon(given: HitInputs) -> Weapon:
    if given.weapon is None and given.damage is None:
        raise InputError("Say what has hit: give a damage, or a weapon such as lrm-20.", "damage")
    return given.rules.arsenal[given.weapon] if given.weapon else Weapon(1)


def _salvo(given: HitInputs) -> Salvo:
    """The named weapon's, with any figure that is given in place of its own."""
    weapon, at = _weapon(given), given.range
    damage, cluster = given.damage or at.of(weapon.damage), given.cluster or at.of(weapon.cluster)
    group = given.group or weapon.group or damage
    if cluster > 1 and str(cluster) not in (sizes := given.rules.cluster_hits):
        raise InputError(f"The cluster table has sizes {_runs(sizes)}, not {cluster}.", "cluster")
    if damage * cluster > limits.GROUPS_IN_A_HIT * group:
        problem = f"A hit lands in at most {limits.GROUPS_IN_A_HIT} groups: give a larger one."
        raise InputError(problem, "group")
    return Salvo(
        damage=damage,
        cluster=cluster,
        group=group,
        modifier=None if weapon.streak else given.cluster_modifier + at.of(weapon.cluster_modifier),
        side=given.side.value,
        location=given.location and place(given.unit, given.location, "location"),
        kind=given.kind or weapon.kind,
    )


def _runs(sizes: Iterable[str]) -> str:
    """`2 to 30 and 40`."""
    runs = (
        [size for _, size in run]
        for _, run in groupby(enumerate(sorted(map(int, sizes))), lambda at: at[1] - at[0])
    )
    return " and ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _overrides(given: HitInputs) -> Iterator[str]:
    if given.weapon:
        own, used = _weapon(given), _salvo(given)
        each = " for each missile or pellet" if used.cluster > 1 else ""
        for name, usual, figure, unit in (
            ("damage", given.range.of(own.damage), given.damage, each),
            ("cluster", given.range.of(own.cluster), given.cluster, ""),
            ("group", own.group or used.damage, given.group, ""),
        ):
            if figure not in (None, usual):
                yield f"A {name} of {figure}{unit} overrides the {usual} of the {given.weapon}."


def _hit_warnings(given: HitInputs) -> Iterator[str]:
    yield from _warnings(given)
    yield from _overrides(given)
    weapon, salvo = _weapon(given), _salvo(given)
    if given.cluster_modifier and (weapon.streak or salvo.cluster == 1):
        yield "This hit has no cluster roll, so cluster_modifier changes nothing."
    if weapon.heats or weapon.heat_dice:
        yield f"Any heat that the {weapon.name} puts on its target is left to you here; bt fire counts it."
    if weapon.use == "when named" and weapon.left_to_you:
        yield f"The {weapon.name} hits, but {weapon.left_to_you} is left to you."
    special = mech_for(given.unit, given.rules).special_armor
    if salvo.kind is None and any(armor.lets_in_of or armor.costs for armor in special):
        yield "This 'Mech's armor treats some kinds of damage differently: give the kind, or a weapon."


def _hit_report(given: HitInputs, result: Outcome, _: Sequence[object]) -> Report:
    ending = ", and sets off an explosion." if result.explosions else "."
    return aftermath_report(given, result, f"The hit does {result.damage} damage{ending}")


HIT: Action[HitInputs, Outcome] = _action(
    name="bt.hit",
    title="Take a hit",
    summary="Resolve a weapon's hit on a 'Mech, with its critical hits and any explosions.",
    rule=hit,
    inputs=HitInputs,
    example={"unit": "Tinderbox TBX-2", "weapon": "ppc", "side": "rear"},
    rolls=("cluster", *DAMAGE_ROLLS),
    play=play_in(_AT_A_TABLE, "HIT"),
    report=_hit_report,
    warns=_hit_warnings,
    repeat_leaves_out="Every attempt hits, with no to-hit roll, and no pilot wakes up between them.",
)


def heat(dice: Dice, given: HeatInputs) -> Stage[Outcome]:
    target = set_up(dice, given)
    loaded = [
        store_at(target.mech, slot_on(given.unit, slot, "inferno"), "inferno") for slot in given.inferno
    ]
    return resolve(dice, target, *rolls_at(target, given.heat, *loaded))


def _heat_report(given: HeatInputs, result: Outcome, _: Sequence[object]) -> Report:
    if not result.explosions:
        return Report(f"Nothing explodes at {given.heat} heat.")
    return aftermath_report(given, result, f"The heat sets off a bin, for {result.damage} damage.")


HEAT: Action[HeatInputs, Outcome] = _action(
    name="bt.heat",
    title="Heat check",
    summary="Roll to avoid an ammunition explosion from heat.",
    rule=heat,
    inputs=HeatInputs,
    example={"unit": "Tinderbox TBX-2", "heat": 23},
    rolls=("inferno", "avoid", *CRITICAL_ROLLS),
    play=play_in(_AT_A_TABLE, "HEAT"),
    report=_heat_report,
    warns=_warnings,
    repeat_leaves_out="The heat is the same at every attempt: none is shed, and burning infernos add none.",
)
