"""XLSX files as rows of text, as the spreadsheet shows them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.formats.grids import Grid, Line, tidy_lines, too_many
from overpen.formats.text import tidy

_FORMULA_TAG = re.compile(rb"[<:]f[ >]")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})"')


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
        if formulas:
            typed = _CellCounter().rows(formulas.worksheets[index])
            texts = (list(map(_text, *pair)) for pair in zip(rows, typed, strict=True))
        else:
            texts = (list(map(_text, row, row)) for row in rows)
        lines = _padded(tidy_lines(enumerate(texts, 1)))
        grids.append(Grid(tidy(sheet.title), tuple(_filled_down(lines, _merges(sheet)))))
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


def _merges(sheet: Any) -> dict[tuple[int, int], int]:
    """The last row of each merged cell, by the row and the column index at which it starts."""
    from openpyxl.utils import column_index_from_string

    # openpyxl gives merged cells only when it loads a whole sheet, which no limit could bound.
    with sheet._get_source() as source:
        spans = _MERGED.findall(source.read())
    return {
        (int(top), column_index_from_string(letters.decode()) - 1): int(end) for letters, top, end in spans
    }


def _filled_down(lines: Iterable[Line], merges: dict[tuple[int, int], int]) -> Iterator[Line]:
    """A cell that is merged over several rows is stored in the first, and belongs to them all."""
    above: dict[int, tuple[str, int]] = {}
    for line in lines:
        cells = list(line.cells)
        for column, cell in enumerate(cells):
            if end := merges.get((line.number, column)):
                above[column] = cell, end
            elif not cell and column in above and line.number <= above[column][1]:
                cells[column] = above[column][0]
        yield Line(line.number, tuple(cells))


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
