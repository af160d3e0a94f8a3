"""Writes CSV, TSV and XLSX files in which text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from overpen.core.errors import InputError
from overpen.core.report import shown
from overpen.formats.text import fit_for_xml

Rows = Iterable[Sequence[object]]
SUFFIXES = (".csv", ".tsv", ".xlsx")

# A spreadsheet looks past leading spaces, and takes the full-width forms of = + - @ as well.
_FORMULA = re.compile(r"'*(\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])")
_SEPARATOR = re.compile(r"[,;\t\r]")
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def guarded(text: str) -> str:
    """Text with an apostrophe before it, if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    """The text that `guarded` was given."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_text(rows: Rows, delimiter: str = ",") -> str:
    """Rows as CSV. Numbers stay numbers, and None is an empty cell."""
    out = io.StringIO()
    plain = csv.writer(out, delimiter=delimiter, lineterminator="\n")
    quoting = csv.writer(out, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        cells = [guarded(cell) if isinstance(cell, str) else cell for cell in map(_cell, row)]
        # A spreadsheet set to another country would split the text there, and start a new cell.
        splits = any(isinstance(cell, str) and _SEPARATOR.search(cell) for cell in cells)
        (quoting if splits else plain).writerow(cells)
    return out.getvalue()


def workbook(sheets: Mapping[str, Rows]) -> bytes:
    """An XLSX file with these sheets. The first row of each is its header."""
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([_cell(value) for value in row])
        for column in sheet.iter_cols():
            for cell in column:
                if isinstance(cell.value, str):
                    cell.value = _LIKE_AN_ESCAPE.sub("_x005F_", cell.value)
                    cell.data_type, cell.number_format = "s", "@"
            column[0].font = Font(bold=True)
            width = max(len(str(cell.value or "")) for cell in column)
            sheet.column_dimensions[column[0].coordinate.removesuffix("1")].width = min(width + 3, 50)
        sheet.freeze_panes = "A2"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def file_bytes(name: str, sheets: Mapping[str, Rows]) -> bytes:
    """The file that this name's ending asks for. Only a workbook holds more than one sheet."""
    suffix = Path(name).suffix.casefold()
    if suffix not in SUFFIXES:
        raise InputError(f"{name} should end in .csv, .tsv or .xlsx.", "out")
    if suffix == ".xlsx":
        return workbook(sheets)
    if len(sheets) != 1:
        raise InputError(f"A {suffix} file holds one table. Name one kind, or write an .xlsx file.", "out")
    (rows,) = sheets.values()
    # Without the byte-order mark, Excel reads UTF-8 as a Windows code page.
    return csv_text(rows, "\t" if suffix == ".tsv" else ",").encode("utf-8-sig")


def _cell(value: object) -> str | int | float | None:
    if isinstance(value, Fraction):
        return float(value)
    if value is None or (isinstance(value, int | float) and not isinstance(value, bool)):
        return value
    return fit_for_xml(shown(value), "\ufffd")
