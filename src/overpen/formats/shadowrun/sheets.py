"""Finds the tables in a spreadsheet's sheets or a JSON catalogue's lists, and reports every other row."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import either, fold, quoted
from overpen.formats.cells import Row, as_text
from overpen.formats.grids import Grid, Line, too_many
from overpen.formats.parsed import Parsed, Place
from overpen.formats.shadowrun.classes import class_named
from overpen.formats.shadowrun.layouts import (
    ARMOR,
    LAYOUTS,
    WEAPON,
    Layout,
    headings_known,
    layout_for,
)
from overpen.formats.shadowrun.listings import Listing
from overpen.formats.shadowrun.weapons import SECTION
from overpen.formats.text import tidy


class Header:
    """A row of headings, which turns the lines under it into rows."""

    def __init__(self, line: Line, layouts: Sequence[Layout], section: str = "") -> None:
        self.line = line
        self.positions = {layout: layout.positions(line.cells) for layout in layouts}
        self._section = section
        self._used = {at for positions in self.positions.values() for at in positions.values()}
        folded = [fold(heading) for heading in line.cells]
        for index in self._used:
            if folded[index] and folded.count(folded[index]) > 1:
                twice = quoted(line.cells[index])
                raise InputError(f"Row {line.number} has two columns called {twice}. Rename or delete one.")

    def unused(self) -> list[str]:
        return [heading for at, heading in enumerate(self.line.cells) if heading and at not in self._used]

    def row(self, line: Line, part: str) -> tuple[Layout, Row]:
        """A line's kind and cells. Give the lines in order, since one may be the heading of those after."""
        if any(line.cells[len(self.line.cells) :]):
            cells = f"It has {len(line.cells)} cells under {len(self.line.cells)} headings"
            raise InputError(f"{cells}, so its columns are shifted. Put quotes round a cell with a comma.")
        self._note_section(line)
        rows = {layout: self._row(layout, line, part) for layout in self.positions}
        layout = next(iter(rows))
        if len(rows) > 1 and rows[ARMOR].text("ballistic") and not rows[WEAPON].text("damage"):
            layout = ARMOR
        return layout, rows[layout]

    def _row(self, layout: Layout, line: Line, part: str) -> Row:
        cells = {key: line.cells[at] for key, at in self.positions[layout].items() if at < len(line.cells)}
        blanks = dict.fromkeys(self.positions[layout], "")
        return Row(Place(line.number, part), {**blanks, **cells, SECTION: self._section})

    def _note_section(self, line: Line) -> None:
        first, *others = filter(None, line.cells)
        if WEAPON in self.positions and not others:
            self._section = first if class_named(first)[0] else ""
            if self._section:
                raise InputError("It has no damage, and is taken for the class of the rows under it.")


def header_of(line: Line, title: str, kind: str | None) -> Header | None:
    """The header that a line is, if it is one."""
    if layouts := _layouts(line.cells, title, kind):
        return Header(line, layouts)
    # Over the names, people often put nothing, and the rulebooks put the weapons' class.
    first, *others = line.cells
    if (not first and others[0]) or class_named(first)[0]:
        named = Line(line.number, ("name", *others))
        if layouts := _layouts(named.cells, title, kind):
            return Header(named, layouts, section=first)
    return None


def _layouts(headings: Sequence[str], title: str, kind: str | None) -> list[Layout]:
    if kind:
        return [LAYOUTS[kind]] if LAYOUTS[kind].fits(LAYOUTS[kind].positions(headings)) else []
    layout = layout_for(headings, title)
    if layout in (WEAPON, ARMOR) and _has_both(headings):
        return [WEAPON, ARMOR]
    return [layout] if layout else []


def _has_both(headings: Sequence[str]) -> bool:
    weapon, armor = WEAPON.positions(headings), ARMOR.positions(headings)
    return {"name", "damage"} <= weapon.keys() and {"name", "ballistic"} <= armor.keys()


def with_headings_joined(lines: Sequence[Line]) -> Iterator[Line]:
    """The lines, with a header of two rows, such as `Armor` over `Ballistic` and `Impact`, made one."""
    carried = None
    for line, below in zip_longest(lines, lines[1:]):
        current = carried or line
        carried = below and _joined(current, below)
        if not carried:
            yield current


def _joined(over: Line, under: Line) -> Line | None:
    if under.cells[0] or not over.cells[0] or layout_for(under.cells):
        return None
    if headings_known(over.cells) < 2 or headings_known(under.cells) < 2:
        return None
    cells = tuple(low or high for low, high in zip_longest(under.cells, over.cells, fillvalue=""))
    return Line(under.number, cells) if layout_for(cells) else None


_MOST_LISTED = 12
_SUMS = ("total", "totals", "subtotal", "grandtotal", "sum", "average")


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


def listings_of(data: object, title: str, kind: str | None, parsed: Parsed) -> list[Listing]:
    """A catalogue is one list of entries, or several under the names of their categories."""
    parts = _parts(data)
    if sum(len(entries) for _, entries in parts) > limits.IMPORT_ROWS:
        raise too_many("rows", limits.IMPORT_ROWS)
    listings: dict[tuple[str, Layout], Listing] = {}
    unused: dict[str, None] = {}
    for part, entries in parts:
        for number, entry in enumerate(entries, 1):
            cells = cells_of(entry)
            layout = LAYOUTS[kind] if kind else layout_for(list(cells), f"{title} {part}")
            if not (layout and cells):
                reason = "It has no damage code, armor rating or Essence cost."
                parsed.skip([Place(number, part)], cells.get("Name") or cells.get("name", ""), reason)
                continue
            listing = listings.setdefault((part, layout), Listing(layout, part or title, []))
            listing.rows.append(row_of(cells, layout, Place(number, part)))
            used = layout.positions(list(cells)).values()
            unused |= {heading: None for index, heading in enumerate(cells) if index not in used}
    if not listings:
        wanted = "a Character Generator catalogue or saved character, or a Foundry sr2e actor"
        raise InputError(f"It is JSON, but holds no gear that Overpen knows. Give {wanted}.")
    note_unused(list(unused), parsed)
    return list(listings.values())


def _parts(data: object) -> list[tuple[str, Sequence[object]]]:
    if isinstance(data, list):
        return [("", data)]
    if not isinstance(data, Mapping):
        return []
    if layout_for(list(cells_of(data))):
        return [("", [data])]
    inner = {
        key: value.get("entries", value) if isinstance(value, Mapping) else value
        for key, value in data.items()
    }
    return [(tidy(key)[:60], value if isinstance(value, list) else [value]) for key, value in inner.items()]


def cells_of(entry: object) -> dict[str, str]:
    return {tidy(key): as_text(value) for key, value in entry.items()} if isinstance(entry, Mapping) else {}


def row_of(cells: Mapping[str, str], layout: Layout, place: Place) -> Row:
    values = list(cells.values())
    return Row(place, {key: values[index] for key, index in layout.positions(list(cells)).items()})
