"""CSV and TSV files as rows of text, each with the number that a spreadsheet shows beside it."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.formats.spreadsheet import unguarded
from overpen.formats.text import plain_lines, tidy

_DELIMITERS = ",;\t|"
_PADDING = _DELIMITERS + ' "'
_LINES_SNIFFED = 200
_LINES_IN_A_ROW = 50
_FIGURE = re.compile(r"[-+.]?[0-9]")


class Line(Struct, frozen=True):
    number: int
    cells: tuple[str, ...]
    hidden: bool = False
    merged: tuple[range, ...] = ()
    """The columns of each cell that spans several. Its text is in the first."""

    def columns(self, start: int, stop: int | None) -> "Line":
        merged = tuple(
            range(span.start - start, span.stop - start) for span in self.merged if span[0] >= start
        )
        return replace(self, cells=self.cells[start:stop], merged=merged)


class Grid(Struct, frozen=True):
    """The rows of one sheet that are not empty. A text file is one sheet, with no title."""

    title: str
    lines: tuple[Line, ...]
    notes: tuple[str, ...] = ()


def figures_in(cells: Sequence[str]) -> set[int]:
    """The columns that hold a number or a code, as data does and headings do not."""
    return {column for column, cell in enumerate(cells) if _FIGURE.match(cell)}


def read_delimited(text: str, headings_in: Callable[[Sequence[str]], int]) -> Grid:
    """Split a text at whichever delimiter gives a row the most `headings_in` it."""
    lines = plain_lines(text).split("\n")
    if re.fullmatch(r'"?sep=.?"?[,;\t]*', lines[0].strip(), re.IGNORECASE):
        lines[0] = ""
    filled = [index for index, line in enumerate(lines) if line.strip(_PADDING)]
    if len(filled) > limits.IMPORT_ROWS:
        raise too_many("rows", limits.IMPORT_ROWS)

    def headings_at(delimiter: str) -> int:
        rows = _split(lines, filled[:_LINES_SNIFFED], delimiter, [])
        return max((headings_in(_cells(raw[: limits.IMPORT_COLUMNS])) for _, raw in rows), default=0)

    notes: list[str] = []
    rows = tidy_lines(_split(lines, filled, max(_DELIMITERS, key=headings_at), notes))
    return Grid("", rows, tuple(notes))


def _split(
    lines: Sequence[str], filled: Iterable[int], delimiter: str, notes: list[str]
) -> Iterator[tuple[int, list[str]]]:
    end = 0
    for start in filled:
        if start < end:
            continue
        cells, length = lines[start].split(delimiter), 1
        if '"' in lines[start]:
            cells, length, doubt = _quoted_row(lines[start : start + _LINES_IN_A_ROW], delimiter)
            notes += [f"Row {start + 1} opens a quote that {doubt}."] if doubt else []
        yield start + 1, cells
        end = start + length


def _quoted_row(lines: Sequence[str], delimiter: str) -> tuple[list[str], int, str]:
    """The first row, the lines that it takes, and any doubt. A stray quote must not swallow other rows."""
    first, closed = _line_alone(lines[0], delimiter)
    if closed:
        return first, 1, ""
    stray = first, 1, "is taken to be stray, and is dropped"
    whole = (f"{line}\n" for line in lines)
    reader = csv.reader(whole, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return stray
    others = [_line_alone(line, delimiter)[0] for line in lines[1 : reader.line_num]]
    # Whether each of the other lines is as wide as the first, and has a figure in the same column.
    likeness = [(len(row) == len(first) > 1, bool(figures_in(row) & figures_in(first))) for row in others]
    if len(first) >= len(cells) and any(map(all, likeness)):
        return stray
    doubt = f"makes one row of {reader.line_num} lines. If they are rows of their own, delete it"
    return cells, reader.line_num, doubt if any(map(any, likeness)) else ""


def _line_alone(line: str, delimiter: str) -> tuple[list[str], bool]:
    """A line's cells without regard to a quote that it leaves open, and whether it closes them all."""
    try:
        *cells, last = next(csv.reader([f"{line}\n"], delimiter=delimiter, skipinitialspace=True)) or [""]
    except csv.Error:
        return [line], True
    closed = not last.endswith("\n")
    return cells + ([last] if closed else last.split(delimiter)), closed


def tidy_lines(rows: Iterable[tuple[int, Sequence[str]]]) -> tuple[Line, ...]:
    """The numbered rows that are not empty, if they are within the limits."""
    lines, count = [], 0
    for number, raw in rows:
        if any(raw[limits.IMPORT_COLUMNS :]):
            raise too_many("columns", limits.IMPORT_COLUMNS)
        if (count := count + len(raw) - raw.count("")) > limits.IMPORT_CELLS:
            raise too_many("cells", limits.IMPORT_CELLS)
        if any(raw) and any(cells := _cells(raw[: limits.IMPORT_COLUMNS])):
            lines.append(Line(number, cells))
    return tuple(lines)


def _cells(raw: Iterable[str]) -> tuple[str, ...]:
    return tuple(cell and unguarded(tidy(cell.strip()[: limits.CELL_CHARACTERS])) for cell in raw)


def too_many(what: str, limit: int) -> InputError:
    return InputError(f"It has more than the limit of {limit:,} {what}. Split it into smaller files.")
