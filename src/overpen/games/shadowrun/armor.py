"""Armor: what is worn where a round lands, and the resistance test that it leaves."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.dice import Dice
from overpen.core.names import fold
from overpen.core.step import step
from overpen.games.shadowrun.gear import Armor, Coverage, Grade
from overpen.games.shadowrun.inputs import Target, given_or, overridden
from overpen.games.shadowrun.rules import RULEBOOK, Ammunition, Rules
from overpen.games.shadowrun.terms import Against


class ResistanceTest(Struct, frozen=True):
    tn: int
    extra_dice: int = 0


def layered(pieces: Iterable[Armor], rules: Rules | None = None) -> Armor:
    """One outfit: the best piece, a share of the second, and helmets and shields in full."""
    layers = tuple(layer for piece in pieces for layer in piece.layers or (piece,))
    if len(layers) == 1:
        return layers[0]
    share = (rules or RULEBOOK.built_in()).armor.second_layer_percent
    suits, extras = [layer for layer in layers if not layer.adds], [layer for layer in layers if layer.adds]
    main = max(suits or extras, key=lambda layer: layer.ballistic, default=None)
    return Armor(
        name=", ".join(layer.name for layer in layers) or "No armor",
        ballistic=stacked([suit.ballistic for suit in suits], share)
        + sum(extra.ballistic for extra in extras),
        impact=stacked([suit.impact for suit in suits], share) + sum(extra.impact for extra in extras),
        grade=main.grade if main else None,
        layers=layers,
    )


def stacked(ratings: list[int], second_percent: int) -> int:
    best, second, *_ = sorted([*ratings, 0, 0], reverse=True)
    return best + second * second_percent // 100


def worn(dice: Dice, target: Target, rules: Rules) -> Armor:
    """The target's armor, with a grade on every piece. Figures given outright stand for the whole outfit."""
    outfit = Armor(name="Armor", grade=Grade.SOFT)
    if named := target.wearing:
        pieces = [graded(dice, piece, target.armor_grade, rules) for piece in named.layers or (named,)]
        # An outfit's listed ratings were layered by the built-in rules, and may have been edited since.
        ours, listed = layered(pieces, rules), layered(pieces)
        ballistic = max(named.ballistic + ours.ballistic - listed.ballistic, 0)
        impact = max(named.impact + ours.impact - listed.impact, 0)
        outfit = replace(ours, name=named.name, ballistic=ballistic, impact=impact)
        dice.book("{} is {}/{} {} armor.", outfit, ballistic, impact, outfit.grade)
    ballistic = overridden(dice, named, "Ballistic rating", outfit.ballistic, target.armor)
    impact = overridden(dice, named, "Impact rating", outfit.impact, target.impact)
    grade = overridden(dice, named, "grade", outfit.grade, target.armor_grade)
    layers = outfit.layers if (ballistic, impact) == (outfit.ballistic, outfit.impact) else ()
    layers = tuple(replace(layer, grade=target.armor_grade or layer.grade) for layer in layers)
    return replace(outfit, ballistic=ballistic, impact=impact, grade=grade, layers=layers)


def graded(dice: Dice, piece: Armor, outright: Grade | None, rules: Rules) -> Armor:
    if outright or piece.grade:
        return replace(piece, grade=piece.grade or outright)
    name = fold(piece.name)
    suggested = (
        grade for grade, hints in rules.grade_words.items() if any(fold(hint) in name for hint in hints)
    )
    grade = next(suggested, Grade.SOFT)
    dice.assumed("No grade is listed for {}; by its name it is {}.", piece, grade)
    return replace(piece, grade=grade)


def at_location(dice: Dice, outfit: Armor, location: str, coverage: Coverage, rules: Rules) -> Armor:
    """What the coverage table leaves of an outfit at one location."""
    pieces = (covering(dice, piece, location, coverage) for piece in outfit.layers or (outfit,))
    there = layered(filter(None, pieces), rules)
    dice.house("By the coverage table, the {} has armor of {}/{}.", location, there.ballistic, there.impact)
    return there


def covering(dice: Dice, piece: Armor, location: str, coverage: Coverage) -> Armor | None:
    own = [row for row in coverage.rows if fold(row.armor) == fold(piece.name)]
    rows = own or [row for row in coverage.rows if not row.armor]
    if not rows:
        dice.assumed("The coverage table has no rows for {}, so it covers everything.", piece)
        return piece
    row = next((row for row in rows if fold(row.location) == fold(location)), None)
    if row is None:
        return None
    return replace(
        piece,
        ballistic=given_or(row.ballistic, piece.ballistic * row.percent // 100),
        impact=given_or(row.impact, piece.impact * row.percent // 100),
        grade=row.grade or piece.grade,
    )


def rating_against(dice: Dice, armor: Armor, ammunition: Ammunition, rules: Rules) -> int:
    """Bullets meet Ballistic, except where the book's ammunition says otherwise."""
    if ammunition.gel:
        if armor.ballistic and not armor.impact:
            dice.warn("Gel rounds meet Impact armor, and the target has none: give its impact.")
        dice.book("Gel rounds meet Impact armor, which is {}.", armor.impact)
        return armor.impact
    times = rules.armor.flechette_impact_times
    if ammunition.flechette and times * armor.impact > armor.ballistic:
        dice.book("Flechette meets {} times the Impact armor: {}.", times, times * armor.impact)
        return times * armor.impact
    if ammunition.halves_armor and armor.ballistic:
        left = armor.ballistic * rules.armor.apds_percent // 100
        dice.book("This ammunition cuts armor {} to {}.", armor.ballistic, left)
        return left
    return armor.ballistic


def rating_of_kind(dice: Dice, armor: Armor, against: Against, rules: Rules) -> int:
    """What meets damage other than a bullet's."""
    if against is Against.HALF_IMPACT:
        half = armor.impact * rules.magic.half_impact_percent // 100
        dice.book(
            "It meets {}% of Impact armor {}, which is {}.",
            rules.magic.half_impact_percent,
            armor.impact,
            half,
        )
        return half
    if against is Against.NONE:
        dice.book("No armor counts against it.")
        return 0
    rating = armor.impact if against is Against.IMPACT else armor.ballistic
    dice.book("It meets {} armor, which is {}.", against.capitalize(), rating)
    return rating


def _not_armor(faced: int, *_: object) -> str | None:
    return None if 0 <= faced <= limits.NUMBER else f"Armor is from 0 to {limits.NUMBER:,}."


@step("sr3.armor_faced", _not_armor)
def armor_faced(dice: Dice, armor: int, penetration: int, rules: Rules) -> int:
    """The rating that armor counts as against a round's penetration, which is better when it is lower.

    The firearms text, on the "penetration rating": it is added to armor, down to 0, unless there is none.
    """
    if not penetration:
        return armor
    if not armor:
        dice.house("The target is unarmored, so penetration does not count.")
        return 0
    faced = max(armor + penetration, 0)
    dice.house("Penetration {:+} makes armor {} count as {}.", penetration, armor, faced)
    return faced


def resistance_test(
    dice: Dice, power: int, bonus: int, faced: int, grade: Grade | None, rules: Rules
) -> ResistanceTest | None:
    """The test against what armor leaves of Power, `bonus` included; None if hardened armor stops the hit."""
    left = power - faced
    tn = max(left, rules.lowest_tn)
    dice.book("Power {} less armor {} is {}.", power, faced, left)
    if grade is Grade.HARD and not rules.use_hard_armor:
        grade = Grade.SOFT
    if grade in (Grade.HARD, Grade.HARDENED) and not faced:
        dice.assumed("Armor that is taken to 0 keeps its grade.")
    if bonus and not rules.burst_against_grade and grade in (Grade.HARD, Grade.HARDENED):
        left -= bonus
        dice.book("Against {} armor the burst's bonus does not count, which leaves {}.", grade, left)
    if grade is Grade.HARDENED and left <= rules.hardened_stops:
        note = dice.house if rules.use_hard_armor else dice.book
        note("Hardened armor stops a hit that is left with {} or less.", rules.hardened_stops)
        return None
    if tn > power - faced:
        dice.book("The target still resists at {}, the lowest target number.", tn)
    under, each = rules.armor.hard_under, rules.armor.hard_dice
    if grade is Grade.HARD and left < under:
        template = "Hard armor gives {:Body die|Body dice} for each point under {}: {} more."
        dice.house(template, each, under, each * (under - left))
        return ResistanceTest(tn, each * (under - left))
    return ResistanceTest(tn)
