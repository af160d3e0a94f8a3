"""The second edition's actions: one attack on a barrier, and the list of attack types."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

from msgspec import Struct
from msgspec.structs import astuple, replace

from overpen.core import limits
from overpen.core.action import Action, Carry
from overpen.core.dice import Dice
from overpen.core.dice.rolled import RolledDice
from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.report import Report, Sheet, shown
from overpen.games.shadowrun.barriers import (
    SWITCHES,
    damage_rating,
    penetration_rating,
    rounds_sheets,
    shoot_through,
)
from overpen.games.shadowrun.damage import Burst, DamageCode
from overpen.games.shadowrun.rules import RULEBOOK, AttackType, Rules


class Wall(Struct, frozen=True, kw_only=True):
    rating: Annotated[int | None, Input("The barrier's rating now.", 0, limits.RATING, usual=True)] = None
    material: Annotated[
        str | None, Input("What it is, in place of a rating.", usual=True, table="materials")
    ] = None
    rules: Rules

    def starting_rating(self) -> int:
        if self.rating is not None:
            return self.rating
        if self.material is None:
            raise InputError("Say what the barrier is: give a rating or a material.", "rating")
        return self.rules.materials[self.material].rating


class Attack(Wall, frozen=True, kw_only=True):
    damage: Annotated[DamageCode, Input("One round's damage code, such as 9M.")]
    attack: Annotated[
        str | None, Input("The attack type; regular if not given.", usual=True, table="attacks")
    ] = None
    rounds: Annotated[int, Input("The rounds in the burst.", 1, limits.ROUNDS, usual=True)] = 1


class Effect(Struct, frozen=True):
    rating: int
    holes: tuple[float, ...]
    through: DamageCode | None


class Outcome(Effect, frozen=True):
    power: int
    """The Power that gets through, or 0."""
    book: Effect | None


def barrier(dice: Dice, shot: Attack) -> Outcome:
    rating, rules = shot.starting_rating(), shot.rules
    if shot.rating is None:
        dice.book("The table rates {} at {}.", shot.material, rating)
    key = shot.attack or ("flechette" if shot.damage.flechette else "regular")
    if not shot.attack:
        dice.assumed("No attack type was given, so it is {}.", key)
    attack = rules.attacks[key]
    done = effect(dice, rating, shot.damage, shot.rounds, attack, rules)
    if attack.note:
        dice.house("{}", attack.note)
    if attack.spell:
        dice.house("If the spell's own description mentions barriers, use the actual rating, {}.", rating)
    book = None
    if dice.wants("book"):
        # A second opinion, on dice of its own so that its working is not shown.
        by_the_book = replace(rules, house_bursts=False, book_ratings=True)
        book = effect(RolledDice(0, {}), rating, shot.damage, shot.rounds, attack, by_the_book)
    return Outcome(done.rating, done.holes, done.through, done.through.power if done.through else 0, book)


def effect(
    dice: Dice, rating: int, code: DamageCode, rounds: int, attack: AttackType, rules: Rules
) -> Effect:
    if rating == 0:
        dice.assumed("A rating of 0 is no barrier.")
    burst = Burst()
    passage = shoot_through(dice, rating, code.power, rounds, burst, attack, rules)
    if not passage.rounds:
        return Effect(passage.rating, passage.holes, None)
    level = burst.level(code.level, passage.rounds)
    through = DamageCode.of(passage.power, level, code.penetration, code.stun, code.flechette)
    if passage.rounds > 1:
        template = (
            "With the bonus for {} rounds (1 Power each, and a level for each three, up to D), it is {}."
        )
        dice.book(template, passage.rounds, through)
    return Effect(passage.rating, passage.holes, through)


def summary(before: int, done: Effect) -> str:
    through = f"{done.through} gets through" if done.through else "Nothing gets through"
    wear = f"drops from {before} to {done.rating}" if done.rating < before else f"stays at {before}"
    if done.holes:
        widths = " and ".join(f"{shown(hole)} m" for hole in done.holes)
        wear += f", with holes of {widths}" if len(done.holes) > 1 else f", with a {widths} hole"
    return f"{through}. The barrier {wear}."


def barrier_report(shot: Attack, outcome: Outcome, events: Sequence[object]) -> Report:
    before = shot.starting_rating()
    headline, book = summary(before, outcome), summary(before, outcome.book or outcome)
    return Report(
        headline, (("By the book", "the same" if book == headline else book),), rounds_sheets(events)
    )


BARRIER = Action(
    name="sr2.barrier",
    summary="Attack a barrier: the damage, the holes, and what gets through.",
    rule=barrier,
    inputs=Attack,
    result=Outcome,
    question="through",
    example={"rating": 4, "damage": "9M", "attack": "regular"},
    carries=(Carry("rating", "rating"),),
    rulebook=RULEBOOK,
    switches=SWITCHES,
    report=barrier_report,
)


class Listed(Struct, frozen=True):
    attack: str
    name: str
    damage_rating: Fraction
    book_damage_rating: Fraction
    penetration_rating: Fraction | None


class Listing(Struct, frozen=True):
    rating: int
    attacks: tuple[Listed, ...]


def attacks(dice: Dice, wall: Wall) -> Listing:
    rating, rules = wall.starting_rating(), wall.rules
    book = replace(rules, book_ratings=True)
    dice.house("Half the damage rating wears the barrier, and more than all of it makes a hole.")
    dice.house("The penetration rating comes off the Power of what passes through.")
    rows = (
        Listed(
            key,
            attack.name or key,
            damage_rating(rating, attack, rules),
            damage_rating(rating, attack, book),
            penetration_rating(rating, attack),
        )
        for key, attack in rules.attacks.items()
    )
    return Listing(rating, tuple(rows))


def attacks_report(_: Wall, listing: Listing, __: Sequence[object]) -> Report:
    rows = tuple(
        (key, name, damage, "" if book == damage else book, "never passes" if through is None else through)
        for key, name, damage, book, through in map(astuple, listing.attacks)
    )
    sheet = Sheet("Effective ratings", ("Attack", "Name", "Damage", "By the book", "Penetration"), rows)
    return Report(f"{len(rows)} attack types against a rating of {listing.rating}.", sheets=(sheet,))


ATTACKS = Action(
    name="sr2.attacks",
    summary="List the attack types, with their ratings against a barrier.",
    rule=attacks,
    inputs=Wall,
    result=Listing,
    question="rating",
    example={"material": "armored-glass"},
    rulebook=RULEBOOK,
    switches=("book_ratings",),
    report=attacks_report,
)
