"""The tables of where a round hits, and of what armor covers there."""

import re
from collections.abc import Iterator

from msgspec.structs import asdict

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.formats.cells import Row
from overpen.formats.shadowrun.armor import rating_in, split_ratings
from overpen.games.shadowrun.gear import Coverage, Covered, Grade, HitLocation, HitLocations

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
