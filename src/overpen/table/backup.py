"""All that the user keeps as one zip, and back. Restoring only adds, so it can lose nothing."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import count
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.pieces import name_key
from overpen.core.shelf import RULES
from overpen.core.values import from_json, to_json
from overpen.library import catalogue, kept
from overpen.library.home import home
from overpen.library.kinds import KINDS, kind_named, type_of
from overpen.table import exports
from overpen.table.database import database_path, transaction
from overpen.table.table import Table, tables

_CONTENTS = "overpen-backup.json"
_VERSION = 1
_UPLOADS = ("mechs/*.mtf", "archives/*.zip")
_BROKEN = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)


class _Contents(Struct):
    version: int
    library: list[kept.Kept] = []


def write() -> bytes:
    """Each table is in it as its own export, which opens by itself too."""
    things = [each for kind in KINDS for each in kept.everything(kind) if not _is_code(each)]
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        archive.writestr(_CONTENTS, msgspec.json.encode(to_json(_Contents(_VERSION, things))))
        for number, table in enumerate(tables(), 1):
            archive.writestr(f"tables/{number}.json", Table(table.name).export())
        for path in (path for pattern in _UPLOADS for path in sorted(home().glob(pattern))):
            archive.writestr(path.relative_to(home()).as_posix(), path.read_bytes())
    return packed.getvalue()


def _is_code(it: kept.Kept) -> bool:
    """A rule set in Python is kept as the path of its file, which no backup may bring to another machine."""
    return it.kind == RULES and bool(it.thing.path)


def is_backup(data: bytes) -> bool:
    with suppress(*_BROKEN), ZipFile(BytesIO(data)) as archive:
        return _CONTENTS in archive.namelist()
    return False


def restore(data: bytes) -> list[str]:
    """Add what the backup has and the user has not, and say what was done."""
    files = _unpacked(data)
    things = _library_in(files[_CONTENTS])
    saved = [exports.read(content) for name, content in files.items() if name.startswith("tables/")]
    lines = [*_restore_library(things), *_restore_mechs(files), *_restore_tables(saved)]
    return lines or ["All that it holds is here already."]


def _unpacked(data: bytes) -> dict[str, bytes]:
    if not is_backup(data):
        raise InputError("This is not a whole backup, which is a zip that Overpen made.", "file")
    try:
        with ZipFile(BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > (most := limits.TABLE_EXPORT_BYTES):
                raise InputError(f"A backup may unpack to at most {most:,} bytes.", "file")
            return {each.filename: archive.read(each) for each in archive.infolist() if not each.is_dir()}
    except _BROKEN:
        raise InputError("This backup is damaged. Nothing was restored.", "file") from None


def _library_in(text: bytes) -> list[kept.Kept]:
    try:
        contents = msgspec.json.decode(text, type=_Contents)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"This backup is damaged ({error}). Nothing was restored.", "file") from None
    if contents.version > _VERSION:
        raise InputError("This backup is from a newer Overpen. Upgrade to restore it.", "file")
    things = [
        kept.Kept(kind := kind_named(each.kind), from_json(each.thing, type_of(kind)), each.source)
        for each in contents.library
    ]
    return [each for each in things if not _is_code(each)]


def _restore_library(things: list[kept.Kept]) -> Iterator[str]:
    changes = list(zip(things, kept.keep(things, dry_run=True), strict=True))
    new = [it for it, change in changes if change is kept.Change.NEW]
    if new:
        kept.keep(new)
    for kind, words in KINDS.items():
        if number := sum(it.kind == kind for it in new):
            yield f"Restored {words.counted(number)}."
    if differing := [it.thing.name for it, change in changes if change is kept.Change.UPDATED]:
        yield f"These differ in the backup, and yours were kept: {', '.join(differing)}."


def _restore_mechs(files: dict[str, bytes]) -> Iterator[str]:
    here = {
        path.relative_to(home()).as_posix(): path.read_bytes()
        for pattern in _UPLOADS
        for path in home().glob(pattern)
    }
    for name, content in files.items():
        if name in here or content in here.values():
            continue
        if name.startswith("mechs/"):
            yield f"Restored the 'Mech {catalogue.keep_unit(content, name).name}."
        elif name.startswith("archives/"):
            catalogue.keep_archive(content, name)
            yield "Restored a zip of 'Mechs."


def _restore_tables(saved: list[exports.Export]) -> Iterator[str]:
    with transaction(database_path(), write=True):  # All of them, or none.
        yield from map(_restore_table, saved)


def _restore_table(export: exports.Export) -> str:
    taken = {name_key(table.name) for table in tables()}
    for name in _names_for(export.name):
        if name_key(name) not in taken:
            break
        here = exports.read(Table(name).export())
        if replace(here, name=export.name, revision=export.revision) == export:
            return f"The table {name} is here already."
    Table.from_export(msgspec.json.encode(export), name)
    if name == export.name:
        return f"Restored the table {name}."
    return f"Your table {export.name} differs from the backup's, which was restored as {name}."


def _names_for(name: str) -> Iterator[str]:
    yield name
    for number in count(1):
        ending = " (restored)" if number == 1 else f" (restored {number})"
        yield name[: limits.TEXT_CHARACTERS - len(ending)].rstrip() + ending
