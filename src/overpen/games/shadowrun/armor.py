"""Armor: what is worn where a round lands, and the resistance test that it leaves."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.names import fold
from overpen.games.shadowrun.ballistics import Round
from overpen.games.shadowrun.gear import Armor, Coverage, Grade
from overpen.games.shadowrun.rules import Rules
from overpen.games.shadowrun.scene import Target, given, overridden
from overpen.games.shadowrun.terms import LOWEST_TN


class Resistance(Struct, frozen=True):
    tn: int
    extra_dice: int = 0


def layered(pieces: Iterable[Armor]) -> Armor:
    """One outfit: the best piece, half of the second, and helmets and shields in full."""
    layers = tuple(layer for piece in pieces for layer in piece.layers or (piece,))
    if len(layers) == 1:
        return layers[0]

    suits, extras = [layer for layer in layers if not layer.adds], [layer for layer in layers if layer.adds]
    main = max(suits or extras, key=lambda layer: layer.ballistic, default=None)
    return Armor(
        name=", ".join(layer.name for layer in layers) or "No armor",
        ballistic=stacked(suit.ballistic for suit in suits) + sum(extra.ballistic for extra in extras),
        impact=stacked(suit.impact for suit in suits) + sum(extra.impact for extra in extras),
        grade=main.grade if main else None,
        layers=layers,
    )


def stacked(ratings: Iterable[int]) -> int:
    best, second, *_ = sorted([*ratings, 0, 0], reverse=True)
    return best + second // 2


def worn(dice: Dice, target: Target, rules: Rules) -> Armor:
    """The target's armor, with a grade on every piece. Figures given outright stand for the whole outfit."""
    outfit = Armor(name="Armor", grade=Grade.SOFT)
    if named := target.wearing:
        pieces = [graded(dice, piece, target.armor_grade, rules) for piece in named.layers or (named,)]
        outfit = replace(layered(pieces), name=named.name, ballistic=named.ballistic, impact=named.impact)
        dice.book("{} is {}/{} {} armor.", outfit, outfit.ballistic, outfit.impact, outfit.grade)
    ratings = (
        overridden(dice, named, "Ballistic rating", outfit.ballistic, target.armor),
        overridden(dice, named, "Impact rating", outfit.impact, target.impact),
    )
    layers = outfit.layers if ratings == (outfit.ballistic, outfit.impact) else ()
    grade = overridden(dice, named, "grade", outfit.grade, target.armor_grade)
    layers = tuple(replace(layer, grade=target.armor_grade or layer.grade) for layer in layers)
    return replace(outfit, ballistic=ratings[0], impact=ratings[1], grade=grade, layers=layers)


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


def at_location(dice: Dice, outfit: Armor, location: str, coverage: Coverage) -> Armor:
    """What the coverage table leaves of an outfit at one location."""
    pieces = (covering(dice, piece, location, coverage) for piece in outfit.layers or (outfit,))
    there = layered(piece for piece in pieces if piece)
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
        ballistic=given(row.ballistic, piece.ballistic * row.percent // 100),
        impact=given(row.impact, piece.impact * row.percent // 100),
        grade=row.grade or piece.grade,
    )


def rating_against(dice: Dice, armor: Armor, round: Round) -> int:
    """Bullets meet Ballistic, except where the book's ammunition says otherwise."""
    if round.effects.gel:
        if armor.ballistic and not armor.impact:
            dice.warn("Gel rounds meet Impact armor, and the target has none: give its impact.")
        dice.book("Gel rounds meet Impact armor, which is {}.", armor.impact)
        return armor.impact
    if round.effects.flechette and 2 * armor.impact > armor.ballistic:
        dice.book("Flechette meets twice the Impact armor: {}.", 2 * armor.impact)
        return 2 * armor.impact
    if round.effects.halves_armor and armor.ballistic:
        dice.book("This ammunition halves armor {} to {}.", armor.ballistic, armor.ballistic // 2)
        return armor.ballistic // 2
    return armor.ballistic


def penetrated(dice: Dice, rating: int, penetration: int) -> int:
    """Penetration is added to armor, down to 0. An unarmored target ignores it."""
    if not penetration:
        return rating
    if not rating:
        dice.house("The target is unarmored, so penetration does not count.")
        return 0
    faced = max(rating + penetration, 0)
    dice.house("Penetration {:+} makes armor {} count as {}.", penetration, rating, faced)
    return faced


def resistance(
    dice: Dice, power: int, bonus: int, faced: int, grade: Grade | None, rules: Rules
) -> Resistance | None:
    """The test against what armor leaves of Power, `bonus` included; None if hardened armor stops the hit."""
    left = power - faced
    tn = max(left, LOWEST_TN)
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
        dice.book("The target still resists at {}, the lowest target number.", LOWEST_TN)
    if grade is Grade.HARD and left < LOWEST_TN:
        dice.house("Hard armor gives a Body die for each point under 2: {} more.", LOWEST_TN - left)
        return Resistance(tn, LOWEST_TN - left)
    return Resistance(tn)
