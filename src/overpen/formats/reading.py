"""Tells from a file's contents what it is, and hands it to the reader for that."""

import re
from collections.abc import Callable
from pathlib import PureWindowsPath

from msgspec import Struct

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.shelf import RULES, Shelf
from overpen.formats.grids import Grid, read_delimited
from overpen.formats.mtf import read_mtf
from overpen.formats.mul import read_mul
from overpen.formats.nested import read_json
from overpen.formats.nodes import Node
from overpen.formats.parsed import Found, Parsed, Place
from overpen.formats.rule_file import SECTIONS, read_rule_file, rows_changed
from overpen.formats.shadowrun.catalogues import listings_of
from overpen.formats.shadowrun.foundry import is_actor, read_actor
from overpen.formats.shadowrun.generator import is_saved_character, read_saved_character
from overpen.formats.shadowrun.layouts import headings_known
from overpen.formats.shadowrun.listings import read_listings
from overpen.formats.shadowrun.runner import is_exported, read_exported
from overpen.formats.shadowrun.sheets import listings_in
from overpen.formats.shadowrun.weapons import Calibres
from overpen.formats.text import base_name, decode_noting
from overpen.formats.workbooks import read_workbook
from overpen.games.battletech.mech.design import Design

DESIGN = "unit"

_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "It is an old .xls workbook, or has a password. Save it as .xlsx or CSV, with none.",
    b"%PDF": "It is a PDF. Copy its table into a spreadsheet, and save that as .xlsx or CSV.",
    b"\x1f\x8b": "It is compressed with gzip. Unpack it first.",
    b"SQLite format": "It is a database. Export its tables as CSV.",
}
_SNIFFED = 4_000
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
_RULE_SECTION = re.compile(rf"(?im)^[ \t]*\[[ \t]*({'|'.join(SECTIONS)})[ \t]*[].]")
_JSON_START = re.compile(r'\{|\[\s*([][{"\u201c0-9]|\Z)')
_MTF_LINE = re.compile(r"(?im)^[ \t]*(config|mass)[ \t]*:")


class Known(Struct, frozen=True):
    """What a file may refer to."""

    shelf: Shelf
    calibres: Calibres
    find_design: Callable[[str], Design]


def read_file(file_name: str, data: bytes, known: Known, kind: str | None = None) -> Parsed:
    """All that a file holds. `kind` says what a table's rows are, where its columns leave that open."""
    _refuse_unreadable(data)
    path = PureWindowsPath(base_name(file_name))
    if data.startswith(b"PK\x03\x04"):
        return _read_grids(read_workbook(data), path.stem, known, kind)
    text, notes = decode_noting(data)
    parsed = _read_text(text.rstrip("\x00\x1a"), path, known, kind)
    parsed.notes[:0] = notes
    return parsed


def _read_text(text: str, path: PureWindowsPath, known: Known, kind: str | None) -> Parsed:
    start = text.lstrip()[:_SNIFFED]
    if not start:
        raise InputError("It is empty.")
    if len(_BINARY.findall(start)) > 1 + len(start) // 100:
        raise InputError("It is not text or a workbook. CSV, TSV, XLSX, JSON, TOML, .mul or .mtf would do.")
    if path.suffix.casefold() == ".toml" or _RULE_SECTION.search(start):
        rule_file = read_rule_file(text, path.stem, known.shelf)
        notes = list(rows_changed(rule_file, known.shelf))
        return Parsed("a rule set", [Found(RULES, rule_file, (Place(1),))], notes=notes)
    if start.startswith("<"):
        return read_mul(text, known.find_design)
    if (path.suffix.casefold() == ".json" and start.startswith(("/", "`"))) or _JSON_START.match(start):
        return _read_json(read_json(text), path.stem, known, kind)
    if path.suffix.casefold() == ".mtf" or len(_MTF_LINE.findall(start)) > 1:
        design = read_mtf(text.encode(), "It")
        unused = [f"Lines that no rule uses: {'; '.join(design.not_played)}."] if design.not_played else []
        return Parsed("a 'Mech design", [Found(DESIGN, design, (Place(1),), design.notes)], notes=unused)
    return _read_grids([read_delimited(text, headings_known)], path.stem, known, kind)


def _refuse_unreadable(data: bytes) -> None:
    if len(data) > limits.IMPORT_BYTES:
        raise InputError(
            f"It is over the limit of {limits.IMPORT_BYTES:,} bytes. Split it into smaller files."
        )
    for signature, advice in _NOT_READ.items():
        if data.startswith(signature):
            raise InputError(advice)


def _read_grids(grids: list[Grid], title: str, known: Known, kind: str | None) -> Parsed:
    parsed = Parsed("a spreadsheet")
    read_listings(listings_in(grids, title, kind, parsed), known.calibres, parsed)
    return parsed


def _read_json(data: object, title: str, known: Known, kind: str | None) -> Parsed:
    document = Node(data)
    if is_exported(document):
        return read_exported(document)
    if is_saved_character(document):
        return read_saved_character(document, title)
    if is_actor(document):
        return read_actor(document, title)
    if "pieces" in document and "log" in document:
        raise InputError("It is an exported table. Open it with `overpen table import`.")
    parsed = Parsed("a catalogue")
    read_listings(listings_of(data, title, kind, parsed), known.calibres, parsed)
    return parsed
