"""CSV and TSV files as rows of text, each with the number that a spreadsheet shows beside it."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.formats.spreadsheet import unguarded
from overpen.formats.text import plain_lines, tidy

_DELIMITERS = ",;\t|"
_PADDING = _DELIMITERS + ' "'
_LINES_SNIFFED = 200
_LINES_IN_A_ROW = 50


class Line(Struct, frozen=True):
    number: int
    cells: tuple[str, ...]


class Grid(Struct, frozen=True):
    """The rows of one sheet that are not empty. A text file is one sheet, with no title."""

    title: str
    lines: tuple[Line, ...]


def read_delimited(text: str, headings_in: Callable[[Sequence[str]], int]) -> Grid:
    """Split a text at whichever delimiter gives a row the most `headings_in` it."""
    lines = plain_lines(text).split("\n")
    if re.fullmatch(r'"?sep=.?"?[,;\t]*', lines[0].strip(), re.IGNORECASE):
        lines[0] = ""
    filled = [index for index, line in enumerate(lines) if line.strip(_PADDING)]
    if len(filled) > limits.IMPORT_ROWS:
        raise too_many("rows", limits.IMPORT_ROWS)

    def headings_at(delimiter: str) -> int:
        rows = _split(lines, filled[:_LINES_SNIFFED], delimiter)
        return max((headings_in(_cells(raw[: limits.IMPORT_COLUMNS])) for _, raw in rows), default=0)

    return Grid("", tidy_lines(_split(lines, filled, max(_DELIMITERS, key=headings_at))))


def _split(lines: Sequence[str], filled: Iterable[int], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    end = 0
    for start in filled:
        if start < end:
            continue
        cells, length = lines[start].split(delimiter), 1
        if '"' in lines[start]:
            cells, length = _quoted_row(lines[start : start + _LINES_IN_A_ROW], delimiter)
        yield start + 1, cells
        end = start + length


def _quoted_row(lines: Sequence[str], delimiter: str) -> tuple[list[str], int]:
    """The first row and the lines that it takes. A stray quote must not swallow the rows after it."""
    whole = (f"{line}\n" for line in lines)
    reader = csv.reader(whole, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        try:
            return next(csv.reader(lines[:1], delimiter=delimiter, skipinitialspace=True)), 1
        except csv.Error:
            return [lines[0]], 1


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
