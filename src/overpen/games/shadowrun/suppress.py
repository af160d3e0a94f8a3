"""Suppressive fire: laying it down, and a target's way through it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core import limits
from overpen.core.action import Action
from overpen.core.dice import Dice, Stage
from overpen.core.dice.working import words
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.report import Report, Sheet
from overpen.games.shadowrun import aiming, barriers, contradictions, verdict
from overpen.games.shadowrun.aiming import BOOK, itemised
from overpen.games.shadowrun.ballistics import arriving, range_band
from overpen.games.shadowrun.damage import WOUNDS, Burst, Wound
from overpen.games.shadowrun.exposure import Barrage, exposed, exposed_by_the_book
from overpen.games.shadowrun.firing import MOST_ROUNDS_BY_THE_BOOK, rounds_allowed
from overpen.games.shadowrun.harm import CARRIES, REPEAT_LEAVES_OUT, Harm, aftermath
from overpen.games.shadowrun.loadout import Loadout, load
from overpen.games.shadowrun.pace import rate_of_fire
from overpen.games.shadowrun.rules import RULEBOOK, Rules
from overpen.games.shadowrun.scene import Firearm, Ground, Gunner, Part, Target, given
from overpen.games.shadowrun.strike import (
    SWITCHES,
    Guard,
    Volley,
    barrier_of,
    guard_of,
    strike,
)
from overpen.games.shadowrun.terms import BANDS
from overpen.games.shadowrun.wounds import Knockdown, wound_modifier


class Area(Part, frozen=True, kw_only=True):
    squares: Annotated[
        int | None,
        Input("Square metres suppressed; the fewest allowed if not given.", 1, limits.ROUNDS, usual=True),
    ] = None
    crosses: Annotated[
        int, Input("Squares that the target enters, one after another.", 1, limits.SQUARES_CROSSED)
    ] = 1
    occupies: Annotated[
        int, Input("Squares that the target fills at once, if it is a vehicle.", 1, limits.ROUNDS)
    ] = 1
    dodge_each: Annotated[
        int | None,
        Input("The most dodge dice spent in one square; all at once if not given.", 0, limits.DICE_IN_A_POOL),
    ] = None


class Suppression(Struct, frozen=True, kw_only=True):
    shooter: Gunner
    weapon: Firearm
    area: Area
    conditions: Ground
    target: Target
    rules: Rules


class Outcome(Harm, frozen=True, kw_only=True):
    """Over several squares, hits and potential hits are totals, and the wound's figures are the worst's."""

    potential_hits: int = 0
    tn: int | None = None
    rounds_fired: int = 0


class Crossing(Struct, frozen=True):
    """The target as the squares so far have left it, and what they did."""

    target: Target
    behind: int
    so_far: Outcome | None = None


_DETAILS = (
    "hits",
    "potential_hits",
    "tn",
    "damage",
    "location",
    "armor_faced",
    "resist_tn",
    "resist_dice",
    "holes",
    "pool_spent",
)


def suppress(dice: Dice, fire: Suppression) -> Stage[Outcome]:
    barrage = dice.run(lay_down, fire.shooter, fire.weapon, fire.area, fire.conditions, fire.rules)
    guard = dice.run(guard_of, fire.target, fire.rules)
    way = Stage(enter, Crossing(fire.target, barrage.volley.behind), 1, barrage, guard, fire.area)
    for square in range(2, fire.area.crosses + 1):
        way = way.then(enter, square, barrage, guard, fire.area)
    return way.then(leave)


def lay_down(dice: Dice, gunner: Gunner, gun: Firearm, area: Area, ground: Ground, rules: Rules) -> Barrage:
    house, loadout = rules.house_suppression, load(dice, gun, rules)
    rounds = rounds_allowed(dice, rounds_declared(dice, gun, loadout, rules), 0, loadout, None, rules)
    band = range_band(dice, ground, loadout)
    round = arriving(dice, loadout, band, ground.distance, gun.choke, rules)
    squares = squares_declared(area, band, rules)
    potential_hits = rounds_in_place(dice, rounds, squares, area, ground, house)
    tn = aiming.base_tn(dice, band, loadout, rules) + aiming.posture_and_wounds(dice, gunner, band, rules)
    if not house:
        tn += itemised(dice, BOOK, "Suppressive fire", 2) + aiming.cover(dice, ground)
    tn += itemised(dice, BOOK, "Other modifiers", ground.modifier)
    pool = aiming.attack_dice(dice, gunner, with_pool=house)
    behind, _ = barrier_of(ground, rules)
    volley = Volley(round, Burst(past_deadly=rules.past_deadly), behind, called=False, rules=rules)
    return Barrage(potential_hits=potential_hits, pool=pool, tn=tn, rounds=rounds, volley=volley)


def rounds_in_place(
    dice: Dice, rounds: int, squares: int, area: Area, ground: Ground, house: bool
) -> Fraction:
    """The potential hits where the target is, before it dodges."""
    potential_hits = Fraction(rounds, squares)
    note = dice.house if house else dice.book
    note("With {:round|rounds} over {:square|squares}, each has {}.", rounds, squares, potential_hits)
    if area.occupies > 1:
        potential_hits *= area.occupies
        dice.assumed(
            "A vehicle in {} squares faces their fire in one test: {}.", area.occupies, potential_hits
        )
    if house and (cover := aiming.cover_percent(ground)):
        potential_hits *= Fraction(100 - cover, 100)
        dice.house("{}% cover leaves {} potential hits.", cover, potential_hits)
    return potential_hits


def rounds_declared(dice: Dice, gun: Firearm, loadout: Loadout, rules: Rules) -> int:
    """Unless told otherwise, the weapon fires all that it can."""
    if gun.rounds:
        return gun.rounds
    if loadout.rpm is None and not rules.use_rate_of_fire:
        return MOST_ROUNDS_BY_THE_BOOK
    if loadout.rpm is None or not rate_of_fire(loadout.rpm):
        raise InputError("Say how much is fired: give rounds, or an rpm of 20 or more.", "rounds")
    rate, magazine = rate_of_fire(loadout.rpm), loadout.weapon.magazine
    if magazine and magazine < rate:
        dice.assumed("{} fires until its {:round|rounds} run out.", loadout.weapon, magazine)
        return magazine
    return rate


def squares_declared(area: Area, band: int, rules: Rules) -> int:
    """At least one square metre for each range band."""
    fewest = band + 1 if rules.house_suppression else 1
    squares = area.squares or fewest
    if squares < fewest:
        raise InputError(
            f"At {BANDS[band]} range, squares must be at least {fewest}, not {squares}.", "squares"
        )
    if area.occupies > squares:
        raise InputError(f"occupies may be at most the squares suppressed, {squares}.", "occupies")
    return squares


def enter(
    dice: Dice, crossing: Crossing, square: int, barrage: Barrage, guard: Guard, area: Area
) -> Crossing:
    """One test for each square entered. Potential hits are not used up, but the target's pool is."""
    target, so_far = crossing.target, crossing.so_far
    if so_far and so_far.knockdown is Knockdown.PRONE:
        return crossing
    if area.crosses > 1:
        dice.house("Square {}: the target has {:die|dice} left to dodge with.", square, target.dodge)
    dodge = target.can_spend(min(target.dodge, given(area.dodge_each, target.dodge)))
    test = exposed if barrage.volley.rules.house_suppression else exposed_by_the_book
    exposure = dice.run(test, barrage, dodge, wound_modifier(target.boxes, target.stun))
    volley = replace(barrage.volley, behind=crossing.behind)
    harm = dice.run(strike, exposure.hit, volley, replace(guard, pool=min(guard.pool, target.resist_pool)))
    done = aftermath(dice, harm, target, volley.round.effects.gel)
    here = Outcome(
        **asdict(done), potential_hits=exposure.potential_hits, tn=exposure.tn, rounds_fired=barrage.rounds
    )
    if area.crosses > 1:
        dice.trace(here)
    target = replace(
        target,
        dodge=target.dodge - exposure.hit.spent,
        resist_pool=target.resist_pool if harm.resist_tn is None else 0,
        boxes=here.boxes,
        stun=here.stun,
        overflow=here.overflow,
    )
    return Crossing(target, here.behind, without_unwanted(dice, tallied(so_far, here) if so_far else here))


def tallied(before: Outcome, here: Outcome) -> Outcome:
    worst = max(here, before, key=lambda square: WOUNDS.index(square.wound))
    return replace(
        worst,
        hits=before.hits + here.hits,
        potential_hits=before.potential_hits + here.potential_hits,
        pool_spent=before.pool_spent + here.pool_spent,
        holes=before.holes + here.holes,
        behind=here.behind,
        boxes=here.boxes,
        stun=here.stun,
        overflow=here.overflow,
        dead=here.dead,
        knockdown=before.knockdown if here.knockdown is Knockdown.NONE else here.knockdown,
    )


def without_unwanted(dice: Dice, outcome: Outcome) -> Outcome:
    """Forgetting what the question ignores lets the ways through many squares merge."""
    blank = Outcome()
    return replace(outcome, **{name: getattr(blank, name) for name in _DETAILS if not dice.wants(name)})


def leave(dice: Dice, crossing: Crossing) -> Outcome:
    return crossing.so_far or Outcome()


def report(fire: Suppression, outcome: Outcome, events: Sequence[object]) -> Report:
    squares = [event for event in events if isinstance(event, Outcome)]
    behind, _ = barrier_of(fire.conditions, fire.rules)
    facts = tuple(verdict.facts(outcome, fire.target, behind))
    headline = verdict.headline(
        outcome, "The fire misses." if outcome.potential_hits else "No round comes near."
    )
    if not squares:
        firing = (("Potential hits", outcome.potential_hits), ("Target number", outcome.tn))
        return Report(headline, firing + facts, barriers.rounds_sheets(events))
    if outcome.hits:
        worst = "none" if outcome.wound is Wound.NONE else outcome.wound.name.capitalize()
        template = "Over {:square|squares} the target is hit by {:round|rounds}. Its worst wound is {}.{}"
        headline = words(template, (len(squares), outcome.hits, worst, verdict.fate(outcome)))
    columns = ("Square", "Potential hits", "Target number", "Hits", "Damage", "Wound")
    rows = tuple(
        (number, square.potential_hits, square.tn, square.hits, square.damage, square.wound)
        for number, square in enumerate(squares, start=1)
    )
    return Report(headline, facts, (Sheet("Square by square", columns, rows),))


SUPPRESS = Action(
    name="sr3.suppress",
    summary="Lay down suppressive fire, and send a target through it.",
    rule=suppress,
    inputs=Suppression,
    result=Outcome,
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
    carries=CARRIES,
    repeat_leaves_out=REPEAT_LEAVES_OUT,
    warns=lambda fire: contradictions.of_attack(
        fire.shooter, fire.weapon, fire.conditions, fire.target, fire.rules
    ),
    rulebook=RULEBOOK,
    switches=(*SWITCHES, "house_suppression", "compound_dodge", "burst_cap"),
    report=report,
)
