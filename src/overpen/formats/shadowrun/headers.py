"""Finds the rows of a sheet that are headings, and what each says of the rows under it."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from overpen.core.errors import InputError
from overpen.core.names import fold, quoted
from overpen.formats.cells import Row
from overpen.formats.grids import Line
from overpen.formats.parsed import Place
from overpen.formats.shadowrun.classes import class_named
from overpen.formats.shadowrun.layouts import ARMOR, LAYOUTS, WEAPON, Layout, headings_known, layout_for
from overpen.formats.shadowrun.weapons import SECTION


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
