"""XLSX files as rows of text, as the spreadsheet shows them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any

from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.names import quoted
from overpen.formats.grids import Grid, Line, tidy_lines, too_many
from overpen.formats.text import tidy

Merges = dict[tuple[int, int], tuple[int, int]]
"""The last row and column of each merged cell, by the row and the column index at which it starts."""

_FORMULA_TAG = re.compile(rb"[<:]f[ >]")
_LAYOUT_TAG = re.compile(rb"<(?:\w{1,20}:)?(row|col|mergeCell)\b([^<>]*)>")
_ATTRIBUTE = re.compile(r"""\s(r|min|max|ref|hidden)\s*=\s*["']([^"']*)""")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_RESPELLINGS = {
    # Strict Open XML differs in little but its namespaces, which openpyxl does not know.
    b"purl.oclc.org/ooxml/spreadsheetml/": b"schemas.openxmlformats.org/spreadsheetml/2006/",
    b"purl.oclc.org/ooxml/officeDocument/": b"schemas.openxmlformats.org/officeDocument/2006/",
    # openpyxl undoes this one escape, which would make another of the text after it.
    b"_x005F_": b"_x005f_",
}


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

    data, has_formulas = _prepared(data)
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
        grids.append(_as_shown(sheet, _padded(tidy_lines(enumerate(texts, 1)))))
    if sum(len(grid.lines) for grid in grids) > limits.IMPORT_ROWS:
        raise too_many("rows", limits.IMPORT_ROWS)
    return grids


def _prepared(data: bytes) -> tuple[bytes, bool]:
    """A workbook within the limits, as openpyxl can read it, and whether it has any formulas."""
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
        members = {name: archive.read(name) for name in set(names)}
    sheets = b"".join(member for name, member in members.items() if "worksheets/" in name)
    if sheets.count(b"<c ") + sheets.count(b"<c>") > limits.IMPORT_CELLS:
        raise too_many("cells", limits.IMPORT_CELLS)
    with zipfile.ZipFile(out := io.BytesIO(), "w") as respelt:
        for name, member in members.items():
            for spelling, known in _RESPELLINGS.items():
                member = member.replace(spelling, known)
            respelt.writestr(name, member)
    return out.getvalue(), bool(_FORMULA_TAG.search(sheets))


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


def _as_shown(sheet: Any, lines: Sequence[Line]) -> Grid:
    """A sheet with its merged cells filled in, its hidden rows marked and its hidden columns emptied."""
    from openpyxl.utils import get_column_letter

    title = tidy(_unescaped(sheet.title))
    if sheet.sheet_state != "visible":
        note = f"The sheet {title} is hidden, and is skipped."
        return Grid(title, tuple(replace(line, hidden=True) for line in lines), (note,))
    merges, hidden_rows, hidden_columns = _layout(sheet)
    shown, lost = [], set[int]()
    for line in _filled_down(lines, merges):
        lost.update(column for column, cell in enumerate(line.cells) if cell and column in hidden_columns)
        cells = tuple("" if column in hidden_columns else cell for column, cell in enumerate(line.cells))
        shown += [replace(line, cells=cells, hidden=line.number in hidden_rows)] if any(cells) else []
    notes = [
        f"Column {get_column_letter(column + 1)} of {title} is hidden, and is skipped. It starts with "
        f"{quoted(next(line.cells[column] for line in lines if line.cells[column]))}."
        for column in sorted(lost)
    ]
    return Grid(title, tuple(shown), tuple(notes))


def _layout(sheet: Any) -> tuple[Merges, set[int], set[int]]:
    """A sheet's merged cells, the numbers of its hidden rows, and the indexes of its hidden columns."""
    from openpyxl.utils import range_boundaries

    merges: Merges = {}
    rows, columns, row = set[int](), set[int](), 0
    # openpyxl gives these only when it loads a whole sheet, which no limit could bound.
    with sheet._get_source() as source:
        tags = _LAYOUT_TAG.findall(source.read())
    for tag, attributes in tags:
        said = dict(_ATTRIBUTE.findall(attributes.decode()))
        hidden = said.get("hidden") in ("1", "true")
        if tag == b"row":
            row = int(said.get("r", row + 1))
            rows.update([row] * hidden)
        elif tag == b"col" and hidden:
            columns.update(range(limits.IMPORT_COLUMNS)[int(said["min"]) - 1 : int(said["max"])])
        elif tag == b"mergeCell":
            left, top, right, bottom = (edge or 1 for edge in range_boundaries(said["ref"]))
            merges[top, left - 1] = bottom, right
    return merges, rows, columns


def _filled_down(lines: Iterable[Line], merges: Merges) -> Iterator[Line]:
    """A cell that is merged over several rows is stored in the first, and belongs to them all."""
    above: dict[int, tuple[str, int, int]] = {}
    for line in lines:
        cells, merged = list(line.cells), []
        for column, cell in enumerate(cells):
            if cell and (line.number, column) in merges:
                above[column] = cell, *merges[line.number, column]
            text, bottom, right = above.get(column, ("", 0, 0))
            if line.number <= bottom:
                cells[column] = text
                merged += [range(column, min(right, len(cells)))] if right > column + 1 else []
        yield Line(line.number, tuple(cells), merged=tuple(merged))


def _unescaped(text: str) -> str:
    """Excel writes a character that XML cannot hold, such as a return, as `_x000D_`."""
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)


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
    return _unescaped(str(value))
