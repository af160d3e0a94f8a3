"""Armor, and the tables of where a round hits and what armor covers there."""

import re
from collections.abc import Iterator

from msgspec.structs import asdict

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import quoted
from overpen.formats.cells import Row, numbers_in
from overpen.games.shadowrun.gear import Armor, Coverage, Covered, Grade, HitLocation, HitLocations

_FIGURE = r"(\+?[0-9.,]*[0-9]|-)"
_BETWEEN = r" ?(?:/ ?(?:i(?:mpact)?:? ?)?|[,;]? ?i(?:mpact)?:? ?)"
_BOTH_RATINGS = re.compile(rf"(?:b(?:allistic)?:? ?)?{_FIGURE}{_BETWEEN}{_FIGURE}(?: ?\(.*\))?")


def read_armor(row: Row, _: object) -> Armor:
    name = row.name()
    _refuse_other_gear(row)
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


def _refuse_other_gear(row: Row) -> None:
    """Most gear has a rating, so one number is armor only where the file speaks of armor."""
    spoken_of = any(re.search(r"armou?r|protection|ballistic", label) for label in row.labels)
    if spoken_of or row.has("impact") or "ballistic" in row.cells:
        return
    rating = quoted(row.cells.get("rating", ""))
    if numbers_in(row.text("rating")) or not row.has("rating"):
        raise InputError(f"Nothing says that its rating {rating} is armor. If it is, add --kind armor.")
    row.notes.append(f"Its rating {rating} is taken for ballistic and impact armor.")


def split_ratings(row: Row) -> None:
    """Take `5/3` or `Ballistic 5, Impact 3` apart into two cells."""
    key = "rating" if row.has("rating") and not row.has("ballistic") else "ballistic"
    if both := _BOTH_RATINGS.fullmatch(row.text(key).casefold()):
        row.put("ballistic", both[1])
        row.put("impact", both[2])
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


_SPAN = re.compile(r"([0-9]{1,4})(?:[.,]0)?(?: ?(?:-+|to|\.\.) ?([0-9]{1,4}))?")
_MOST_LOCATIONS = 20
_PERCENTILE_TOP = "00"


def read_hit_location(row: Row, _: object) -> list[HitLocation]:
    name = row.name("location")
    low, high = _span(row)
    power = row.whole("power", -limits.RATING, limits.RATING, "power")
    levels = row.whole("levels", -limits.RATING, limits.RATING, "levels?")
    return [HitLocation(name, low, high, power or 0, levels or 0)]


def _span(row: Row) -> tuple[int, int]:
    if "low" in row.cells:
        if (low := row.whole("low", 1, limits.RATING)) is None:
            raise row.fault("low", "the lowest roll that hits there")
        return low, row.whole("high", low, limits.RATING) or low
    if span := _SPAN.fullmatch(row.text("roll").casefold()):
        low, high = (100 if end == _PERCENTILE_TOP else int(end) for end in (span[1], span[2] or span[1]))
        if 1 <= low <= high <= limits.RATING:
            return low, high
    raise row.fault("roll", "a total such as 7, or a span such as 3 to 5")


def read_covered(row: Row, _: object) -> list[Covered]:
    """One row may list several locations."""
    locations = [name.strip() for name in re.split(r"[,;/]", row.name("location")) if name.strip()]
    if len(locations) > _MOST_LOCATIONS:
        raise InputError(f"It lists more than {_MOST_LOCATIONS} locations. Spread them over several rows.")
    split_ratings(row)
    percent = row.whole("percent", 0, limits.RATING, "%")
    if percent == 1 and not row.text("percent").endswith("%"):
        raise InputError("Its percent of 1 may mean all or a hundredth. Write 100 or 1%.")
    armor = "" if row.text("armor").casefold() in ("", "any", "all", "*") else row.name("armor")
    ballistic, impact = rating_in(row, "ballistic"), rating_in(row, "impact")
    return [
        Covered(
            location=location,
            armor=armor,
            percent=100 if percent is None else percent,
            ballistic=ballistic,
            impact=impact,
            grade=row.choice("grade", Grade),
        )
        for location in locations
    ]


def hit_location_cells(table: HitLocations) -> Iterator[dict[str, object]]:
    # Two columns, since a spreadsheet makes a date of `3-5`.
    for row in table.rows:
        yield {"table": table.name, "location": row.name, **asdict(row)}


def coverage_cells(table: Coverage) -> Iterator[dict[str, object]]:
    for row in table.rows:
        yield {"table": table.name, **asdict(row)}
