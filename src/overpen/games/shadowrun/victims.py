"""Whoever is caught by something other than gunfire: one target or several, each with their own barrier."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from overpen.core.dice import Dice, remembered
from overpen.core.errors import InputError
from overpen.core.fields import Input, fields_of
from overpen.core.limits import DICE_IN_A_POOL, PLACE, RATING
from overpen.core.names import unknown
from overpen.core.pieces import name_key
from overpen.core.values import FrozenMap
from overpen.games.shadowrun import barriers
from overpen.games.shadowrun.ammunition import Round
from overpen.games.shadowrun.damage import DamageCode
from overpen.games.shadowrun.inputs import Part, Target, Wears
from overpen.games.shadowrun.resistance import Hit, Volley, defence_of, take_hit
from overpen.games.shadowrun.rules import Ammunition, Rules
from overpen.games.shadowrun.terms import Against, Movement
from overpen.games.shadowrun.wounds import Aftermath, Harm, mark_wound

Pools = FrozenMap[str, Annotated[int, Meta(ge=0, le=DICE_IN_A_POOL)]]
Offset = Annotated[float, Meta(ge=-2 * PLACE, le=2 * PLACE)]
"""Metres beyond the aiming point; under 0 is on the attacker's side of it."""


class Shelter(Part, frozen=True, kw_only=True):
    behind: Annotated[int, Input("The rating of a barrier in the way.", 0, RATING)] = 0
    wears: Wears = True
    nobody: Annotated[bool, Input("There is no target but the barrier, or the ground.")] = False


class Caught(Target, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """All that any attack needs of one of its targets."""

    name: str = ""
    offset: Offset = 0
    behind: Annotated[int, Input("", 0, RATING)] = 0
    wears: bool = True
    nobody: bool = False
    willpower: Annotated[int | None, Input("", 0, DICE_IN_A_POOL)] = None
    cover: Annotated[int, Input("", 0, 100)] = 0
    target_movement: Movement = Movement.WALKING

    def __post_init__(self) -> None:
        # A list of others arrives as JSON, which no form has checked.
        for name, about in _BOUNDED:
            if (figure := getattr(self, name)) is not None and not about.low <= figure <= about.high:
                raise InputError(f"{name} must be from {about.low:,} to {about.high:,}, not {figure}.")


_BOUNDED = [(name, it.about) for name, it in fields_of(Caught).items() if it.is_described and it.kind is int]


class Crowd(Part, frozen=True, kw_only=True):
    name: Annotated[str | None, Input("What to call the target.")] = None
    others: Annotated[
        tuple[Caught, ...],
        Input("Further targets, as JSON: each has a name, an offset in metres, and a target's inputs."),
    ] = ()
    resist_pools: Annotated[Pools, Input("Pool dice that further targets add to Body, as in Guard=2.")] = (
        FrozenMap()
    )


class Casualties(Aftermath, frozen=True, kw_only=True):
    """The first target's aftermath, and the others' by name."""

    others: FrozenMap[str, Aftermath] = FrozenMap()


def caught(*parts: Struct, **more: Any) -> Caught:
    """The first target, from the parts of an action's inputs that tell of it."""
    figures = {name: value for part in parts for name, value in asdict(part).items()} | more
    return Caught(**{name: value for name, value in figures.items() if value is not None})


def everyone(first: Caught, crowd: Crowd, dodges: Mapping[str, int] | None = None) -> tuple[Caught, ...]:
    """All the targets, with the pool dice that each was given by name."""
    others = {name_key(other.name): other for other in crowd.others}
    if len(others) < len(crowd.others) or "" in others:
        raise InputError("Each of the others needs a name of its own.", "others")
    for field, pool, pools in (
        ("resist_pools", "resist_pool", crowd.resist_pools),
        ("dodges", "dodge", dodges),
    ):
        for name, count in (pools or {}).items():
            if name_key(name) not in others:
                error = unknown("further target", name, (other.name for other in crowd.others), field)
                raise InputError(f"{error} For the first target, give {pool}.", field)
            others[name_key(name)] = replace(others[name_key(name)], **{pool: count})
    return replace(first, name=crowd.name or ("The first target" if others else "")), *others.values()


def asked_about(dice: Dice, targets: tuple[Caught, ...]) -> tuple[Caught, ...]:
    """What happens to one target does not bear on any other."""
    named = [other for other in targets[1:] if dice.wants(f"others.{other.name}")]
    return targets if dice.wants("others") and not named else (targets[0], *named)


def in_turn(dice: Dice, targets: Sequence[Caught], suffer: Callable[[Caught], Aftermath]) -> Casualties:
    """Each target's rolls, in the order that the targets were given."""
    done = []
    for target in targets:
        dice.rolls_for(target.name if targets[1:] else None)
        done.append(suffer(target))
    dice.rolls_for(None)
    others = FrozenMap({target.name: after for target, after in zip(targets[1:], done[1:], strict=True)})
    return Casualties(**asdict(done[0]), others=others)


def as_round(code: DamageCode, attack: str, against: Against, rules: Rules) -> Round:
    """A code on its way to a target. `attack` is its row in the barrier table."""
    return Round(
        power=code.power,
        level=code.level,
        penetration=code.penetration or 0,
        stun=code.stun,
        marked_flechette=code.flechette,
        attack=rules.attacks[attack],
        effects=Ammunition(),
        against=against,
    )


@lru_cache(maxsize=32)
def without_locations(rules: Rules) -> Rules:
    return replace(rules, hit_locations=None, coverage=None)


@lru_cache(maxsize=32)
def beyond_guns(rules: Rules, vehicle: bool) -> Rules:
    """Blows, blasts and spells have no hit location, and but for a vehicle's, armor has the book's grades."""
    rules = without_locations(rules)
    return (
        rules
        if vehicle or rules.grades_beyond_guns
        else replace(rules, use_hard_armor=False, hardened_stops=0)
    )


@remembered
def hurt(dice: Dice, target: Caught, hit: Hit, round: Round, rules: Rules) -> Aftermath:
    """The barrier, the armor, the resistance test and the wound, just as for a bullet."""
    if not hit.rounds:
        return unhurt(dice, target, rules, pool_spent=hit.dodge_dice)
    if target.nobody:
        return stopped(dice, target, round, rules)
    volley = Volley(round, rules.burst(), target.behind, wears=target.wears)
    harm = dice.run(take_hit, hit, volley, defence_of(dice, target, rules), rules)
    return mark_wound(dice, harm, target, rules)


def unhurt(dice: Dice, target: Caught, rules: Rules, **harm: Any) -> Aftermath:
    return mark_wound(dice, Harm(**{"behind": target.behind, **harm}), target, rules)


def stopped(dice: Dice, target: Caught, round: Round, rules: Rules) -> Aftermath:
    """The attack goes no further than the target's barrier."""
    met = barriers.blow_on(dice, target.behind, round.power, round.attack, rules, wears=target.wears)
    return unhurt(dice, target, rules, hits=1, behind=met.rating_after, holes=met.holes)
