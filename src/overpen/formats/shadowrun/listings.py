"""Reads the rows under each header into gear, with a name of its own for each thing."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.errors import InputError
from overpen.core.names import fold
from overpen.core.report import shown
from overpen.formats.cells import Row, as_name
from overpen.formats.parsed import Found, Parsed
from overpen.formats.shadowrun.layouts import CALIBRE, Layout
from overpen.formats.shadowrun.weapons import Calibres
from overpen.formats.text import same_name


class Listing(Struct):
    """The rows under one header. If together they make one table, it is called `title` unless they say."""

    layout: Layout
    title: str
    rows: list[Row]


def read_listings(listings: Sequence[Listing], calibres: Calibres, parsed: Parsed) -> None:
    """Read every row into `parsed`; calibres first, since a weapon may take its damage from one."""
    known = dict(calibres)
    for listing in sorted(listings, key=lambda listing: listing.layout is not CALIBRE):
        if listing.layout.whole:
            _read_tables(listing, parsed)
            continue
        for row in listing.rows:
            thing = read_row(listing.layout, row, known, parsed)
            if thing and listing.layout is CALIBRE:
                known[fold(thing.thing.name)] = thing.thing
    settle_duplicates(parsed)


def read_row(layout: Layout, row: Row, calibres: Calibres, parsed: Parsed) -> Found | None:
    """Add a row to `parsed`, as what it gives or as skipped."""
    try:
        thing = layout.read(row, calibres)
    except InputError as error:
        parsed.skip([row.place], row.cells.get("name", ""), error)
        return None
    parsed.found.append(Found(layout.kind, thing, (row.place,), row.all_notes()))
    return parsed.found[-1]


def _read_tables(listing: Listing, parsed: Parsed) -> None:
    tables: dict[str, list[Row]] = defaultdict(list)
    names: dict[str, str] = {}
    name = listing.title
    for row in listing.rows:
        name = row.text("table") or name  # People name a table on its first row alone.
        tables[names.setdefault(fold(name), name)].append(row)
    for name, rows in tables.items():
        _read_table(listing.layout, name, rows, parsed)


def _read_table(layout: Layout, name: str, rows: Sequence[Row], parsed: Parsed) -> None:
    """A table with a row missing would mislead, so one bad row holds back all of it."""
    parts, good, bad = [], [], []
    for row in rows:
        try:
            parts += layout.read(row, {})
            good.append(row)
        except InputError as error:
            parsed.skip([row.place], row.text("location"), error)
            is_remark = sum(map(bool, row.cells.values())) <= 1
            bad += [] if is_remark else [row.place]
    places = tuple(row.place for row in good)
    try:
        if bad:
            raise InputError(f"Its table is not kept until {bad[0]} is put right.")
        if good and layout.whole:
            table = layout.whole(name=as_name(name), rows=tuple(parts))
            parsed.found.append(
                Found(layout.kind, table, places, tuple(n for row in good for n in row.all_notes()))
            )
    except InputError as error:
        parsed.skip(places, name, error)


# What tells two things of one name apart, the most telling first, and how it reads after the name.
_DIFFERENCES = {
    "damage": "{}",
    "weapon_class": "{}",
    "ballistic": "ballistic {}",
    "essence": "{} Essence",
    "nuyen": "{} nuyen",
}


def settle_duplicates(parsed: Parsed) -> None:
    """Skip each repeat, and give each of the rest a name of its own, so that none hides another."""
    groups: dict[tuple[str, str], dict[object, Found]] = defaultdict(dict)
    for found in parsed.found:
        group = groups[found.kind, same_name(found.thing.name)]
        first = group.setdefault(replace(found.thing, name=""), found)
        if first is not found:
            parsed.skip(found.places, found.thing.name, f"It repeats {first.places[0]}.")
    taken = set(groups)
    parsed.found = []
    for group in groups.values():
        duplicates = list(group.values())
        parsed.found += _renamed(duplicates, taken) if len(duplicates) > 1 else duplicates


def _renamed(duplicates: Sequence[Found], taken: set[tuple[str, str]]) -> list[Found]:
    renamed = []
    for found, mark in zip(duplicates, _marks(duplicates), strict=True):
        names = (f"{found.thing.name} ({mark}){'+' * more}" for more in count())
        name = next(name for name in names if (found.kind, same_name(name)) not in taken)
        taken.add((found.kind, same_name(name)))
        note = f"Another row is also called {found.thing.name}, so this one is {name}."
        renamed.append(replace(found, thing=replace(found.thing, name=name), notes=(*found.notes, note)))
    return renamed


def _marks(duplicates: Sequence[Found]) -> list[str]:
    for attribute, wording in _DIFFERENCES.items():
        values = [getattr(found.thing, attribute, None) for found in duplicates]
        if None not in values and len(set(values)) == len(values):
            return [wording.format(shown(value)) for value in values]
    return [str(number) for number in range(1, len(duplicates) + 1)]
