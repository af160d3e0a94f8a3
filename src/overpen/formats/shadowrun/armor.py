"""Armor, from a row of a spreadsheet or a catalogue."""

import re
from collections.abc import Iterator

from overpen.core import limits
from overpen.formats.cells import Row, numbers_in
from overpen.games.shadowrun.gear import Armor, Grade

_FIGURE = r"(\+?[0-9.,]*[0-9]|-)"
_BETWEEN = r" ?(?:/ ?(?:i(?:mpact)?:? ?)?|[,;]? ?i(?:mpact)?:? ?)"
_BOTH_RATINGS = re.compile(rf"(?:b(?:allistic)?:? ?)?{_FIGURE}{_BETWEEN}{_FIGURE}(?: ?\(.*\))?")


def read_armor(row: Row, _: object) -> Armor:
    name = row.name()
    split_ratings(row)
    if not any(row.cells.get(key) for key in ("ballistic", "impact")):
        raise row.fault("ballistic", "a rating such as 5")
    for key in ("ballistic", "impact"):
        if not row.cells.get(key):
            row.notes.append(f"It has no {key} rating, so that is taken as 0.")
    plus = any(row.text(key).startswith("+") for key in ("ballistic", "impact"))
    # A spreadsheet drops the plus sign of a helmet's +1.
    by_name = bool(re.search(r"\b(helmet|hardhat|shield)\b", name.casefold()))
    adds = row.truth("adds")
    if adds is None and by_name and not plus:
        row.notes.append("As a helmet or a shield, it is taken to add to other armor.")
    return Armor(
        name=name,
        ballistic=rating_in(row, "ballistic") or 0,
        impact=rating_in(row, "impact") or 0,
        grade=row.choice("grade", Grade),
        adds=(plus or by_name) if adds is None else adds,
    )


def split_ratings(row: Row) -> None:
    """Take `5/3` or `Ballistic 5, Impact 3` apart into two cells."""
    key = "rating" if row.text("rating") and not row.text("ballistic") else "ballistic"
    if both := _BOTH_RATINGS.fullmatch(row.text(key).casefold()):
        row.cells.update(ballistic=both[1], impact=both[2])
    elif key == "rating" and not numbers_in(row.text(key)):
        raise row.fault(key, "ballistic and impact such as 5/3")
    else:
        row.cells["ballistic"] = row.cells.get(key, "")


def rating_in(row: Row, key: str) -> int | None:
    if not row.text(key):
        return None
    rating = next(iter(numbers_in(row.text(key))), None)
    if rating is None or not 0 <= rating <= limits.RATING:
        raise row.fault(key, f"a rating from 0 to {limits.RATING:,}")
    if rating.denominator != 1:
        row.notes.append(f"Its {key} rating of {float(rating):g} is rounded down to {int(rating)}.")
    return int(rating)


def armor_cells(armor: Armor) -> Iterator[dict[str, object]]:
    yield {key: getattr(armor, key) for key in ("name", "ballistic", "impact", "grade", "adds")}
