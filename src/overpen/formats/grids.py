"""CSV, TSV and XLSX files as rows of text, each with the number that a spreadsheet shows beside it."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import Any

from msgspec import Struct

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.formats.spreadsheet import unguarded
from overpen.formats.text import plain_lines, tidy

_DELIMITERS = ",;\t|"
_PADDING = _DELIMITERS + ' "'
_LINES_SNIFFED = 200
_LINES_IN_A_ROW = 50
_FORMULA_TAG = re.compile(rb"[<:]f[ >]")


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

    return Grid("", _tidied(_split(lines, filled, max(_DELIMITERS, key=headings_at))))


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


def _tidied(rows: Iterable[tuple[int, Sequence[str]]]) -> tuple[Line, ...]:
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


def read_workbook(data: bytes) -> list[Grid]:
    """Every sheet of an XLSX file. A formula is never worked out: it gives the value that was saved."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _sheets(data)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets out whatever its zip, XML and number parsers raise.
        raise InputError("It is a damaged workbook. Open it, and save it again as .xlsx or CSV.") from error


def _sheets(data: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    has_formulas = _inspect(data)
    values = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    formulas = load_workbook(io.BytesIO(data), read_only=True, keep_links=False) if has_formulas else None
    counter = _CellCounter()
    grids = []
    for index, sheet in enumerate(values.worksheets):
        rows = counter.rows(sheet)
        pairs = zip(rows, _CellCounter().rows(formulas.worksheets[index]), strict=True) if formulas else None
        texts = (list(map(_text, *pair)) for pair in pairs or ((row, row) for row in rows))
        grids.append(Grid(tidy(sheet.title), _padded(_tidied(enumerate(texts, 1)))))
    if sum(len(grid.lines) for grid in grids) > limits.IMPORT_ROWS:
        raise too_many("rows", limits.IMPORT_ROWS)
    return grids


def _inspect(data: bytes) -> bool:
    """Refuse an archive that is too large or no workbook, and say whether it has any formulas."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        if any(name.casefold().endswith(".mtf") for name in names):
            raise InputError("It is an archive of 'Mechs. Add it with `overpen catalogue add`.")
        if not any(re.fullmatch(r"xl/workbook\d*\.xml", name) for name in names):
            raise InputError(
                "It is an archive, but no .xlsx workbook. Unpack it, or save it as .xlsx or CSV."
            )
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(f"It unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} bytes.")
        sheets = b"".join(archive.read(name) for name in set(names) if "worksheets/" in name)
    if sheets.count(b"<c ") + sheets.count(b"<c>") > limits.IMPORT_CELLS:
        raise too_many("cells", limits.IMPORT_CELLS)
    return bool(_FORMULA_TAG.search(sheets))


class _CellCounter:
    """One cell in a far corner makes a few bytes stand for millions of empty ones."""

    def __init__(self) -> None:
        self._cells = 0

    def rows(self, sheet: Any) -> Iterator[Sequence[Any]]:
        sheet.reset_dimensions()  # Some programs state a sheet's size wrongly.
        for row in sheet.iter_rows():
            self._cells += len(row) or 1
            if self._cells > limits.IMPORT_CELLS:
                raise too_many("cells", limits.IMPORT_CELLS)
            yield row


def _padded(lines: Sequence[Line]) -> tuple[Line, ...]:
    """Every row as wide as the widest, as a spreadsheet would save it in CSV."""
    width = max((len(line.cells) for line in lines), default=0)
    if width * len(lines) > limits.IMPORT_CELLS:
        raise too_many("cells", limits.IMPORT_CELLS)
    return tuple(Line(line.number, line.cells + ("",) * (width - len(line.cells))) for line in lines)


def _text(cell: Any, as_typed: Any) -> str:
    value = cell.value
    if value is None:
        # A formula that was saved with no value is not an empty cell, unless its value is empty text.
        return str(as_typed.value) if as_typed.data_type == "f" and cell.data_type != "str" else ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, int | float):
        return f"{value * 100:.12g}%" if "%" in (cell.number_format or "") else f"{value:.12g}"
    return str(value)
