"""`bt hit`: a weapon's damage arrives from one side."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated

from msgspec.structs import replace

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.dice import Dice, Stage
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.names import fold
from overpen.core.report import Report
from overpen.games.battletech import play
from overpen.games.battletech.hit_tables import CLUSTER_HITS
from overpen.games.battletech.mech.design import Design
from overpen.games.battletech.mech.locations import Location
from overpen.games.battletech.mech.state import CARRIES, Outcome
from overpen.games.battletech.reports import aftermath_report, assumptions
from overpen.games.battletech.rules import RULEBOOK, SWITCHES, Weapon
from overpen.games.battletech.steps import Volley
from overpen.games.battletech.target import Target, begin, contradictions, place

# Armor that changes a weapon's damage, by rules that are not among ours.
_SPECIAL_ARMOR = ("hardened", "lamellor", "reflective", "reactive", "ballistic", "impact", "commercial")


class Side(StrEnum):
    FRONT = "front"
    LEFT = "left"
    RIGHT = "right"
    REAR = "rear"


class Attack(Target, frozen=True, kw_only=True):
    weapon: Annotated[str | None, Input("What has hit, such as lrm-20.", usual=True, table="weapons")] = None
    damage: Annotated[
        int | None,
        Input("The damage, in place of a weapon; in a cluster, each missile's.", 1, 1000, usual=True),
    ] = None
    side: Annotated[Side, Input("Where the attack comes from.", usual=True)] = Side.FRONT
    location: Annotated[Location | None, Input("Where it hits, if that is not rolled.", usual=True)] = None
    cluster: Annotated[int | None, Input("Missiles or pellets fired, for the cluster table.", 1, 40)] = None
    group: Annotated[int | None, Input("Damage that lands in one place, such as an LRM's 5.", 1, 1000)] = None
    cluster_modifier: Annotated[int, Input("Added to the cluster roll, such as Artemis's 2.", -10, 10)] = 0


def hit(dice: Dice, attack: Attack) -> Stage[Outcome]:
    fight, weapon = begin(dice, attack), _weapon(attack)
    for override in _overrides(attack):
        dice.book("{}", override)
    if special := _special_armor(attack.unit):
        dice.warn("{} armor takes damage here as standard armor does: adjust the damage for it.", special)
    volley = Volley(
        damage=weapon.damage,
        cluster=weapon.cluster,
        group=weapon.group or weapon.damage,
        modifier=None if weapon.streak else attack.cluster_modifier,
        side=attack.side.value,
        location=attack.location and place(attack.unit, attack.location, "location"),
    )
    return play.start(dice, fight, volley)


def _weapon(attack: Attack) -> Weapon:
    """The named weapon, with any figure that is given in place of its own."""
    if attack.weapon is None and attack.damage is None:
        raise InputError("Say what has hit: give a damage, or a weapon such as lrm-20.", "damage")
    named = attack.rules.weapons[attack.weapon] if attack.weapon else Weapon(1)
    given = {"damage": attack.damage, "cluster": attack.cluster, "group": attack.group}
    weapon = replace(named, **{name: figure for name, figure in given.items() if figure})
    if weapon.cluster > 1 and weapon.cluster not in CLUSTER_HITS:
        raise InputError(f"The cluster table has sizes 2 to 30 and 40, not {weapon.cluster}.", "cluster")
    if weapon.damage * weapon.cluster > limits.GROUPS_IN_A_HIT * (weapon.group or weapon.damage):
        problem = f"A hit lands in at most {limits.GROUPS_IN_A_HIT} groups: give a larger one."
        raise InputError(problem, "group")
    return weapon


def _overrides(attack: Attack) -> Iterator[str]:
    if attack.weapon:
        own, used = attack.rules.weapons[attack.weapon], _weapon(attack)
        each = " for each missile or pellet" if used.cluster > 1 else ""
        for name, usual, given, unit in (
            ("damage", own.damage, attack.damage, each),
            ("cluster", own.cluster, attack.cluster, ""),
            ("group", own.group or used.damage, attack.group, ""),
        ):
            if given not in (None, usual):
                yield f"A {name} of {given}{unit} overrides the {usual} of the {attack.weapon}."


def _contradictions(attack: Attack) -> Iterator[str]:
    yield from contradictions(attack)
    yield from _overrides(attack)
    weapon = _weapon(attack)
    if attack.cluster_modifier and (weapon.streak or weapon.cluster == 1):
        yield "This hit has no cluster roll, so cluster_modifier changes nothing."


def _special_armor(design: Design) -> str | None:
    kinds = (section.armor_type for section in design.locations.values())
    return next((kind for kind in kinds if any(word in fold(kind) for word in _SPECIAL_ARMOR)), None)


def report(attack: Attack, result: Outcome, _: Sequence[object]) -> Report:
    ending = ", and sets off an explosion." if result.explosions else "."
    return aftermath_report(attack, result, f"The hit does {result.damage} damage{ending}")


HIT = Action(
    name="bt.hit",
    summary="Resolve a weapon's hit on a 'Mech, with its critical hits and any explosions.",
    rule=hit,
    inputs=Attack,
    result=Outcome,
    question="destroyed",
    example={"unit": "Tinderbox TBX-2", "weapon": "ppc", "side": "rear"},
    rolls=("cluster", "location", "leg", "critical", "case2", "slot", "consciousness"),
    carries=CARRIES,
    rulebook=RULEBOOK,
    switches=SWITCHES,
    report=report,
    assumes=lambda attack: assumptions(attack.rules),
    warns=_contradictions,
    repeat_leaves_out="Every attempt hits, with no to-hit roll, and no pilot wakes up between them.",
)
