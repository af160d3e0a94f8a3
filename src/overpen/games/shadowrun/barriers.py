"""What an attack does to a barrier, and what gets through it. Fractions are kept to the end."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor

from msgspec import Struct

from overpen.core import limits
from overpen.core.dice import Dice
from overpen.core.dice.working import Source
from overpen.core.report import Sheet
from overpen.core.step import step
from overpen.games.shadowrun.damage import Burst
from overpen.games.shadowrun.rules import AttackType, Combine, Method, Rules

SWITCHES = ("method", "combine", "house_bursts", "book_ratings")


class Blow(Struct, frozen=True):
    """One comparison of a Power with a barrier."""

    rating: int
    rating_after: int
    hole: float | None
    power_left: Fraction | None

    @property
    def holes(self) -> tuple[float, ...]:
        return (self.hole,) if self.hole else ()


class Passage(Struct, frozen=True):
    """The barrier afterwards, and the rounds that got through with their Power, burst bonus included."""

    rating: int
    holes: tuple[float, ...] = ()
    rounds: int = 0
    power: int = 0


def damage_rating(rating: int, attack: AttackType, rules: Rules) -> Fraction:
    factor = (attack.book_damage if rules.book_ratings else None) or attack.damage
    return rating * Fraction(str(factor))


def penetration_rating(rating: int, attack: AttackType) -> Fraction | None:
    """What the barrier takes off the Power, or None if this attack never passes it."""
    if rating == 0:
        return Fraction(0)
    if attack.stopped_by is not None and rating >= attack.stopped_by:
        return None
    return max(rating * Fraction(str(attack.penetration)) + attack.plus, Fraction(0))


def shoot_through(
    dice: Dice,
    rating: int,
    power: int,
    rounds: int,
    burst: Burst,
    attack: AttackType,
    rules: Rules,
    wears: bool = True,
) -> Passage:
    """Some rounds of one Power against a barrier, by the rule set's method."""
    bonus = burst.bonus(rounds)
    if rating == 0:
        return Passage(0, (), rounds, power + bonus)
    method = method_for(dice, rounds, rules)
    if rounds > 1 and method is Method.PER_ROUND:
        return round_by_round(dice, rating, power, rounds, burst, attack, rules, wears)
    bonus_first = bonus if method is Method.BURST else 0
    if bonus_first:
        dice.house("The burst meets the barrier once, at Power {} + {} = {}.", power, bonus, power + bonus)
    elif rounds > 1:
        dice.book("The burst meets the barrier once, at one round's Power of {}.", power)
    blow = blow_on(dice, rating, power + bonus_first, attack, rules, wears=wears)
    if blow.power_left is None:
        return Passage(blow.rating_after, blow.holes)
    through = floor(blow.power_left)
    if through != blow.power_left:
        dice.house("That rounds down to {}.", through)
    return Passage(blow.rating_after, blow.holes, rounds, through + bonus - bonus_first)


def method_for(dice: Dice, rounds: int, rules: Rules) -> Method:
    """The text has three methods; the book has only its errata's."""
    if rules.house_bursts:
        return rules.method
    if rounds > 1 and rules.method is not Method.ERRATA:
        dice.warn("By the book, bursts use the errata method. For {}, switch on house_bursts.", rules.method)
    return Method.ERRATA


def round_by_round(
    dice: Dice,
    rating: int,
    power: int,
    rounds: int,
    burst: Burst,
    attack: AttackType,
    rules: Rules,
    wears: bool,
) -> Passage:
    """Each round meets the barrier as the one before left it."""
    blows: list[Blow] = []
    for number in range(1, rounds + 1):
        if rating:
            dice.house("Round {} meets a rating of {}.", number, rating)
        elif blows[-1].rating:
            dice.house("From round {} on, there is no barrier left.", number)
        blows.append(blow_on(dice, rating, power, attack, rules, depth=1, wears=wears))
        dice.trace(blows[-1])
        rating = blows[-1].rating_after
    through = [blow.power_left for blow in blows if blow.power_left is not None]
    if not through:
        return Passage(rating, _holes(blows))
    each = floor(combined(through, rules.combine))
    dice.house(
        "With {:round|rounds} through, the {} Power rounds down to {}.", len(through), rules.combine, each
    )
    return Passage(rating, _holes(blows), len(through), each + burst.bonus(len(through)))


def combined(powers: Sequence[Fraction], combine: Combine) -> Fraction:
    if combine is Combine.AVERAGE:
        return sum(powers, Fraction(0)) / len(powers)
    return max(powers) if combine is Combine.HIGHEST else min(powers)


def blow_on(
    dice: Dice, rating: int, power: int, attack: AttackType, rules: Rules, depth: int = 0, wears: bool = True
) -> Blow:
    """Damage and penetration happen at once, so both go by the rating before the blow."""
    if rating == 0:
        return Blow(0, 0, None, Fraction(power))
    if not wears:
        dice.assumed("A vehicle is a barrier of its armor rating, and does not wear.", depth=depth)
        return Blow(rating, rating, None, penetrate(dice, rating, power, attack, depth))
    against = damage_rating(rating, attack, rules)
    source = Source.BOOK if rules.book_ratings and attack.book_damage else Source.HOUSE
    dice.note(source, "The damage rating is {} x {} = {}.", rating, against / rating, against, depth=depth)
    loss, hole = barrier_damage(dice, rating, power, against, rules)
    after, figures = max(rating - loss, 0), rules.barriers
    if attack.corrodes and power > against * Fraction(str(figures.acid_over_times)) and after:
        after = max(after - figures.acid_wear, 0)
        template = "Power is over {} times the damage rating, so acid eats it down to {}."
        dice.house(template, figures.acid_over_times, after, depth=depth)
    return Blow(rating, after, hole or None, penetrate(dice, rating, power, attack, depth))


def _not_damage(damage: tuple[int, float], *_: object) -> str | None:
    possible = all(0 <= figure <= limits.NUMBER for figure in damage)
    return None if possible else f"The points lost and the hole's width are each from 0 to {limits.NUMBER:,}."


@step("sr2.barrier_damage", _not_damage)
def barrier_damage(
    dice: Dice, rating: int, power: int, damage_rating: Fraction, rules: Rules
) -> tuple[int, float]:
    """The points that a barrier loses, and the width of the hole in metres, which is 0 for none.

    The barrier text, "Barrier ratings": the three cases a, b and c under the table's notes.
    """
    figures = rules.barriers
    if power * 100 < damage_rating * figures.wear_from_percent:
        template = "Power {} is under {}% of that: only chips and scratches."
        dice.house(template, power, figures.wear_from_percent, depth=1)
        return 0, 0
    if power <= damage_rating:
        template = "Power {} is at least {}% of that, and not over it: the barrier drops from {} to {}."
        dice.house(template, power, figures.wear_from_percent, rating, max(rating - figures.wear, 0), depth=1)
        return figures.wear, 0
    excess = power - damage_rating
    loss = ceil(excess * Fraction(str(figures.excess_times)) / rating)
    after, hole = max(rating - loss, 0), float(loss * Fraction(str(figures.hole_per_point)))
    template = (
        "Power {0} is {1} over that, and {1} x {2} / {3} rounds up to {4}:"
        " the barrier drops from {3} to {5}, with a {6} m hole."
    )
    dice.house(template, power, excess, figures.excess_times, rating, loss, after, hole, depth=1)
    return loss, hole


def penetrate(dice: Dice, rating: int, power: int, attack: AttackType, depth: int) -> Fraction | None:
    """The Power that is left beyond the barrier, if it is a whole point or more."""
    against = penetration_rating(rating, attack)
    if against is None:
        what = "a standing barrier" if attack.stopped_by == 1 else f"a rating of {attack.stopped_by} or more"
        dice.house("This kind of attack never passes {}.", what, depth=depth)
        return None
    left = power - against
    if left <= 0:
        dice.house("The penetration rating of {} stops Power {}.", against, power, depth=depth)
        return None
    dice.house("Power {} less the penetration rating of {} leaves {}.", power, against, left, depth=depth)
    if left < 1:
        dice.assumed("Less than a whole point of Power is stopped.", depth=depth)
        return None
    return left


def _holes(blows: Sequence[Blow]) -> tuple[float, ...]:
    return tuple(blow.hole for blow in blows if blow.hole)


def rounds_sheets(events: Sequence[object]) -> tuple[Sheet, ...]:
    """The round-by-round table, if any rounds were traced."""
    blows = [event for event in events if isinstance(event, Blow)]
    rows = tuple(
        (number, blow.rating, blow.power_left or "stopped", blow.rating_after, blow.hole or "")
        for number, blow in enumerate(blows, start=1)
    )
    columns = ("Round", "Rating", "Power through", "Rating after", "Hole (m)")
    return (Sheet("Round by round", columns, rows),) if rows else ()
