"""Gear from the sheets of a spreadsheet or the lists of a catalogue, with every row accounted for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.names import either, fold, quoted
from overpen.formats.cells import Row, as_name
from overpen.formats.grids import Grid, Line
from overpen.formats.parsed import Found, Parsed, Place
from overpen.formats.shadowrun.calibres import Calibres
from overpen.formats.shadowrun.headers import Header, header_of, with_headings_joined
from overpen.formats.shadowrun.layouts import CALIBRE, LAYOUTS, Layout, headings_known

_MOST_LISTED = 12
_SUMS = ("total", "totals", "subtotal", "grandtotal", "sum", "average")


class Listing(Struct):
    """The rows under one header. If together they make one table, it is called `title` unless they say."""

    layout: Layout
    title: str
    rows: list[Row]


def listings_in(grids: Sequence[Grid], title: str, kind: str | None, parsed: Parsed) -> list[Listing]:
    """The tables of some sheets. Each row that is in none of them is reported in `parsed`."""
    grids = [grid for grid in grids if grid.lines]
    listings: list[Listing] = []
    for grid in grids:
        part = grid.title if len(grids) > 1 else ""
        listings += _listings(grid, part, title, kind, parsed)
    if not listings:
        raise _no_header(grids, kind)
    return listings


def _listings(grid: Grid, part: str, title: str, kind: str | None, parsed: Parsed) -> Iterator[Listing]:
    """A sheet may hold several tables, one under another."""
    above: list[Line] = []
    tables: list[tuple[Header, list[Line]]] = []
    for line in with_headings_joined(grid.lines):
        if header := header_of(line, f"{title} {grid.title}", kind):
            tables.append((header, []))
        else:
            (tables[-1][1] if tables else above).append(line)
    if not tables:
        for line in above:
            parsed.skip(
                [Place(line.number, part)], _first(line), "Its sheet has no header that Overpen knows."
            )
    elif above:
        parsed.notes.append(_title_note(above, part))
    for header, lines in tables:
        note_unused(header.unused(), parsed)
        for layout, rows in _rows(header, lines, part, parsed).items():
            yield Listing(layout, part or title, rows)


def _title_note(above: Sequence[Line], part: str) -> str:
    first, last = above[0].number, above[-1].number
    rows = f"Row {first} is" if first == last else f"Rows {first} to {last} are"
    note = f"{rows} above the header, and taken for a title."
    return f"{part}: {note}" if part else note


def _rows(header: Header, lines: Sequence[Line], part: str, parsed: Parsed) -> dict[Layout, list[Row]]:
    rows: dict[Layout, list[Row]] = {layout: [] for layout in header.positions}
    for line in lines:
        try:
            if _first(line).startswith(("# ", "//")):
                raise InputError("It is a comment.")
            if fold(_first(line)) in _SUMS:
                raise InputError("It sums up the rows above it.")
            layout, row = header.row(line, part)
            rows[layout].append(row)
        except InputError as error:
            parsed.skip([Place(line.number, part)], _first(line), error)
    return rows


def _first(line: Line) -> str:
    return next(filter(None, line.cells))


def note_unused(headings: Sequence[str], parsed: Parsed) -> None:
    listed = ", ".join(heading[:40] for heading in headings[:_MOST_LISTED])
    note = f"Columns that are not used: {listed}{', ...' * (len(headings) > _MOST_LISTED)}."
    if headings and note not in parsed.notes[-_MOST_LISTED:]:
        parsed.notes.append(note)


def _no_header(grids: Sequence[Grid], kind: str | None) -> InputError:
    lines = [line for grid in grids for line in grid.lines[:_MOST_LISTED]]
    if not lines:
        return InputError("It has no rows.")
    likeliest = max(lines, key=lambda line: headings_known(line.cells))
    seen = quoted(", ".join(filter(None, likeliest.cells)))
    layouts = [LAYOUTS[kind]] if kind else LAYOUTS.values()
    wanted = either(
        " and ".join(group[0] for group in layout.needs) + f" ({layout.kind})" for layout in layouts
    )
    return InputError(
        f"It has no header that Overpen knows; row {likeliest.number} is {seen}. A header needs the columns "
        f"{wanted}. `overpen library template` writes a file to start from."
    )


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


def read_row(layout: Layout, row: Row, calibres: Calibres, parsed: Parsed) -> Found | None:
    """Add a row to `parsed`, as what it gives or as skipped."""
    try:
        thing = layout.read(row, calibres)
    except InputError as error:
        parsed.skip([row.place], row.cells.get("name", ""), error)
        return None
    parsed.found.append(Found(layout.kind, thing, (row.place,), tuple(row.notes)))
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
                Found(layout.kind, table, places, tuple(n for row in good for n in row.notes))
            )
    except InputError as error:
        parsed.skip(places, name, error)
