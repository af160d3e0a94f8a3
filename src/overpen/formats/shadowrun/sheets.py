"""Finds the tables in a spreadsheet's sheets or a JSON catalogue's lists, and reports every other row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, zip_longest

from overpen.core.errors import InputError
from overpen.core.names import either, fold, quoted
from overpen.formats.cells import Row, numbers_in
from overpen.formats.grids import Grid, Line, figures_in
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

_LINES_SHOWN = 12
_SUMS = ("total", "totals", "subtotal", "grandtotal", "sum", "average")
_WIDEST = 40  # of the columns that are looked at, to tell where one table ends and the next starts
_NAME_HEADINGS = {
    heading
    for kind in LAYOUTS.values()
    for heading, (key, _) in kind.headings.items()
    if key in kind.needs[0]
}


class Header:
    """A row of headings, which turns the lines under it into rows."""

    def __init__(self, line: Line, layouts: Sequence[Layout], about: str, section: str = "") -> None:
        self.line = line
        self.section = section
        self.positions = {layout: layout.positions(line.cells) for layout in layouts}
        self.used = {at for positions in self.positions.values() for at in positions.values()}
        self._about = about
        self._class_at = WEAPON.positions(line.cells).get("class")
        folded = [fold(heading) for heading in line.cells]
        for index in self.used:
            if folded[index] and folded.count(folded[index]) > 1:
                twice = quoted(line.cells[index])
                raise InputError(f"Row {line.number} has two columns called {twice}. Rename or delete one.")

    def unused(self, lines: Sequence[Line] = (), first_column: int = 0) -> Iterator[str]:
        """The columns that no row takes, if they have a heading or anything under them."""
        filled = {at for line in lines for at, cell in enumerate(line.cells) if cell}
        for at, heading in enumerate(self.line.cells):
            if at not in self.used and (heading or at in filled):
                yield heading[:40] or f"column {first_column + at + 1} (no heading)"

    def rows(self, line: Line, part: str, list_name: str) -> dict[Layout, Row]:
        """A line's cells as each kind that it is: in a list of weapons and armor, a shield may be both."""
        if any(line.cells[len(self.line.cells) :]):
            cells = f"It has {len(line.cells)} cells under {len(self.line.cells)} headings"
            raise InputError(f"{cells}, so its columns are shifted. Put quotes round a cell with a comma.")
        rows = {layout: self._row(layout, line, part, list_name) for layout in self.positions}
        if len(rows) > 1:
            if not any(map(rows[ARMOR].has, ("ballistic", "impact"))):
                del rows[ARMOR]
            elif not any(map(rows[WEAPON].has, ("damage", "power", "calibre"))):
                del rows[WEAPON]
        return rows

    def _row(self, layout: Layout, line: Line, part: str, list_name: str) -> Row:
        cells, positions = dict(enumerate(line.cells)), self.positions[layout]
        labels = [list_name, cells.get(self._class_at, "") if self._class_at is not None else ""]
        if layout is ARMOR:
            labels += [self._about, *(self.line.cells[at] for at in positions.values())]
        texts = {key: cells.get(at, "") for key, at in positions.items()}
        row = Row(Place(line.number, part), texts, self.section, *labels)
        for span in line.merged:
            text, keys = cells.get(span[0], ""), [key for key, at in positions.items() if at in span[1:]]
            if keys and numbers_in(text):
                row.cells.update(dict.fromkeys(keys, text))
            if keys:
                taken = "and counts there too" if numbers_in(text) else "but counts only in its first column"
                row.notes.append(f"{quoted(text)} is merged across its {' and '.join(keys)}, {taken}.")
        return row


@lru_cache(maxsize=1024)
def layouts_of(headings: tuple[str, ...], title: str, kind: str | None) -> tuple[Layout, ...]:
    if kind:
        return (LAYOUTS[kind],) if LAYOUTS[kind].fits(LAYOUTS[kind].positions(headings)) else ()
    layout = layout_for(headings, title)
    weapon, armor = (WEAPON.positions(headings), ARMOR.positions(headings)) if layout else ({}, {})
    if layout in (WEAPON, ARMOR) and WEAPON.fits(weapon) and {"name", "ballistic"} <= armor.keys():
        return WEAPON, ARMOR
    return (layout,) if layout else ()


def _header_of(line: Line, title: str, kind: str | None) -> Header | None:
    """The header that a line is, if it is one."""
    if layouts := layouts_of(line.cells, title, kind):
        return Header(line, layouts, f"{title} {kind}")
    # Over the names, people often put nothing, and the rulebooks put the weapons' class.
    first, *others = line.cells
    if (first and not class_named(first)[0]) or not (others and others[0]):
        return None
    named = Line(line.number, ("name", *others))
    if headings_known(others) < min(2, sum(map(bool, others))) and "damage" not in WEAPON.positions(others):
        return None
    layouts = layouts_of(named.cells, title, kind)
    return Header(named, layouts, f"{title} {kind}", first) if layouts else None


def _figures(line: Line) -> set[int]:
    """`2d6` is a heading."""
    return {at for at in figures_in(line.cells) if not headings_known([line.cells[at]])}


def _with_headings_joined(lines: Sequence[Line]) -> Iterator[Line]:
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
    if headings_known(over.cells) < 2 or headings_known(under.cells) < 2 or _figures(under):
        return None
    cells = tuple(low or high for low, high in zip_longest(under.cells, over.cells, fillvalue=""))
    return Line(under.number, cells) if layout_for(cells) else None


def _side_by_side(lines: Sequence[Line]) -> dict[int, list[Line]]:
    """The lines, cut wherever a table starts to the right of another, by the column at which they start."""
    headers = [list(_header_spans(line)) if headings_known(line.cells) > 1 else [] for line in lines]
    leftmost_end = min((span.stop for spans in headers for span in spans), default=0)
    blocks: dict[int, list[Line]] = defaultdict(list)
    cuts = [0]
    for line, spans in zip(lines, headers, strict=True):
        if spans:
            kept = {cut for cut in cuts if not any(cut in span[1:] for span in spans)}
            cuts = sorted(kept | {span.start for span in spans if span.start >= leftmost_end})
        for start, stop in zip_longest([cut for cut in cuts if cut < len(line.cells)], cuts[1:]):
            if start is not None and any((part := line.columns(start, stop)).cells):
                blocks[start].append(part)
    return blocks


def _header_spans(line: Line) -> Iterator[range]:
    """The columns of each stretch of a line that is a header by itself."""
    left: tuple[str, ...] = ()
    for filled, group in groupby(range(len(line.cells)), lambda at: bool(line.cells[at])):
        start, *rest = group
        if not (filled and rest) or _figures(line.columns(start, stop := rest[-1] + 1)):
            continue
        for at in rest:
            if _is_another(line.cells[start:at], line.cells[at : min(stop, at + _WIDEST)], after_gap=False):
                yield range(start, at)
                start, left = at, ()
        run = line.cells[start:stop]
        if _is_another(left, run, after_gap=True) if left else _stands_alone(run):
            yield range(start, stop)
            left = run


def _stands_alone(headings: tuple[str, ...]) -> Layout | None:
    layouts = layouts_of(("name", *headings[1:]) if class_named(headings[0])[0] else headings, "", None)
    return layouts[0] if layouts else None


def _is_another(left: tuple[str, ...], right: tuple[str, ...], *, after_gap: bool) -> bool:
    """Two of three signs tell a second table from more columns of the first."""
    if not (after_gap or fold(right[0]) in _NAME_HEADINGS):
        return False
    first, second = _stands_alone(left[:_WIDEST]), _stands_alone(right)
    if not (first and second):
        return False
    at = second.positions(right)
    needed = [
        right[at[key]] for group in second.needs[: 1 if after_gap else None] for key in group if key in at
    ]
    adds_nothing = first.positions([*left, *needed]).keys() == first.positions(left).keys()
    return after_gap + adds_nothing + any(at.get(key) == 0 for key in second.needs[0]) >= 2


def listings_in(grids: Sequence[Grid], title: str, kind: str | None, parsed: Parsed) -> list[Listing]:
    """The tables of some sheets. Each row that is in none of them is reported in `parsed`."""
    grids = [grid for grid in grids if grid.lines or grid.notes]
    listings: list[Listing] = []
    for grid in grids:
        sheet = grid.title if len(grids) > 1 else ""
        parsed.notes += grid.notes
        _skip((line for line in grid.lines if line.hidden), sheet, "It is hidden.", parsed)
        shown = list(_with_headings_joined([line for line in grid.lines if not line.hidden]))
        for column, lines in _side_by_side(shown).items():
            part = f"{sheet} table at column {column + 1}".strip() if column else sheet
            parsed.notes += [f"The {part} is read apart from the columns to its left."] if column else []
            for header, under in _tables(lines, part, f"{title} {grid.title}", kind, parsed):
                note_unused(header.unused(under, column), parsed)
                rows = _rows(header, under, part, grid.title, parsed)
                listings += [Listing(layout, sheet or title, rows[layout]) for layout in header.positions]
    if not listings:
        raise _no_header(grids, kind)
    parsed.notes = list(dict.fromkeys(parsed.notes))
    return listings


def _tables(
    lines: Sequence[Line], part: str, title: str, kind: str | None, parsed: Parsed
) -> list[tuple[Header, list[Line]]]:
    """Tables may stand one under another. A line with a figure under a known heading is no new header."""
    above: list[Line] = []
    tables: list[tuple[Header, list[Line]]] = []
    for line in lines:
        is_data = tables and _figures(line) & tables[-1][0].used
        if not is_data and (header := _header_of(line, title, kind)):
            tables.append((header, []))
        else:
            (tables[-1][1] if tables else above).append(line)
    if not tables:
        _skip(above, part, "Its sheet has no header that Overpen knows.", parsed)
    elif above:
        first, last = above[0].number, above[-1].number
        rows = f"Row {first} is" if first == last else f"Rows {first} to {last} are"
        parsed.notes.append(f"{part}{': ' * bool(part)}{rows} above the header, and taken for a title.")
    return tables


def _rows(
    header: Header, lines: Sequence[Line], part: str, sheet: str, parsed: Parsed
) -> dict[Layout, list[Row]]:
    rows: dict[Layout, list[Row]] = defaultdict(list)
    for line in lines:
        first, *others = filter(None, line.cells)
        try:
            if first.startswith(("# ", "//")):
                raise InputError("It is a comment.")
            if fold(first) in _SUMS:
                raise InputError("It sums up the rows above it.")
            header.section = header.section if others else first
            if not others and WEAPON in header.positions and class_named(first)[0]:
                raise InputError("It has no damage, and is taken for the class of the rows under it.")
            for layout, row in header.rows(line, part, sheet).items():
                rows[layout].append(row)
        except InputError as error:
            _skip([line], part, error, parsed)
    return rows


def _skip(lines: Iterable[Line], part: str, reason: object, parsed: Parsed) -> None:
    for line in lines:
        parsed.skip([Place(line.number, part)], next(filter(None, line.cells)), reason)


def note_unused(headings: Iterable[str], parsed: Parsed) -> None:
    if listed := ", ".join(headings):
        parsed.notes.append(f"Columns that are not used: {listed}.")


def _no_header(grids: Sequence[Grid], kind: str | None) -> InputError:
    lines = [line for grid in grids for line in grid.lines[:_LINES_SHOWN]]
    notes = [note for grid in grids for note in grid.notes][:_LINES_SHOWN]
    if not lines:
        return InputError(" ".join(["It has no rows.", *notes]))
    likeliest = max(lines, key=lambda line: headings_known(line.cells))
    seen = quoted(", ".join(filter(None, likeliest.cells))) + ", and is hidden" * likeliest.hidden
    layouts = [LAYOUTS[kind]] if kind else LAYOUTS.values()
    wanted = either(
        " and ".join(group[0] for group in layout.needs) + f" ({layout.kind})" for layout in layouts
    )
    advice = f"A header needs the columns {wanted}. `overpen library template` writes a file to start from."
    fault = f"It has no header that Overpen knows; row {likeliest.number} is {seen}."
    return InputError(" ".join([fault, *notes, advice]))
