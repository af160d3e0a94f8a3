"""All that the user keeps as one zip, and back. Restoring only adds, so it can lose nothing."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from io import BytesIO
from itertools import count
from pathlib import PureWindowsPath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.pieces import name_key
from overpen.core.shelf import RULES
from overpen.core.values import from_json, to_json
from overpen.formats.text import decode, tidy
from overpen.library import catalogue, kept
from overpen.library.home import home
from overpen.library.kinds import KINDS, kind_named, type_of
from overpen.table import exports
from overpen.table.database import database_path, transaction
from overpen.table.table import Table, tables

Files = dict[str, bytes]

_CONTENTS = "overpen-backup.json"
_VERSION = 1
_TABLES, _MECHS, _ARCHIVES = "tables/*.json", "mechs/*.mtf", "archives/*.zip"
_BROKEN = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)


class _Contents(Struct):
    version: int
    library: list[kept.Kept] = []


def write() -> bytes:
    """Each table is in it as its own export, which opens by itself too.

    If it is too large to be restored, it is a zip of smaller backups, to be restored one by one.
    """
    things = [each for kind in KINDS for each in kept.everything(kind) if not _is_code(each)]
    files = {_CONTENTS: _contents(things)}
    for number, table in enumerate(tables(), 1):
        files[f"tables/{number}.json"] = Table(table.name).export().encode()
    files |= _uploads()
    whole = _zipped(files)
    if len(whole) <= limits.WEB_UPLOAD_BYTES and _size(files) <= limits.TABLE_EXPORT_BYTES:
        return whole
    parts = enumerate(_in_parts(files), 1)
    return _zipped({f"part-{number}.zip": _zipped(part) for number, part in parts})


def left_out() -> list[str]:
    """What stays in the user's own folders, and so is in no backup."""
    code = (f"the rule set {each.thing.name}" for each in kept.everything(RULES) if _is_code(each))
    return [*(f"the 'Mechs in {each.title}" for each in catalogue.holdings() if not each.uploaded), *code]


def _contents(things: list[kept.Kept]) -> bytes:
    return msgspec.json.encode(to_json(_Contents(_VERSION, things)))


def _uploads() -> Files:
    paths = (path for pattern in (_MECHS, _ARCHIVES) for path in sorted(home().glob(pattern)))
    return {path.relative_to(home()).as_posix(): path.read_bytes() for path in paths}


def _zipped(files: Files) -> bytes:
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def _size(files: Files) -> int:
    return sum(map(len, files.values()))


def _in_parts(files: Files) -> Iterator[Files]:
    """Each is filled to half the limit, which leaves room for what a zip adds."""
    part: Files = {}
    for name, content in files.items():
        if part and _size(part) + len(content) > limits.WEB_UPLOAD_BYTES // 2:
            yield part
            part = {_CONTENTS: _contents([])}
        part[name] = content
    yield part


def _is_code(it: kept.Kept) -> bool:
    """A rule set in Python is kept as the path of its file, which no backup may bring to another machine."""
    return it.kind == RULES and bool(it.thing.path)


def is_backup(data: bytes) -> bool:
    with suppress(*_BROKEN), ZipFile(BytesIO(data)) as archive:
        return _CONTENTS in _members(archive)
    return False


def _members(archive: ZipFile) -> dict[str, ZipInfo]:
    """By their names in the backup. One that was unpacked and zipped again has a folder and hidden files."""
    paths = {PureWindowsPath(each.filename): each for each in archive.infolist() if not each.is_dir()}
    top = next((path.parent for path in paths if path.name == _CONTENTS), None)
    inside = (path for path in paths if top in path.parents and not path.name.startswith("."))
    return {path.relative_to(top).as_posix(): paths[path] for path in inside} if top else {}


def restore(data: bytes) -> list[str]:
    """Add what the backup has and the user has not, and say what was done."""
    files = _unpacked(data)
    things = _library_in(files[_CONTENTS])
    saved = [exports.read(content) for name, content in files.items() if fnmatch(name, _TABLES)]
    lines = [*_restore_library(things), *_restore_mechs(files), *_restore_tables(saved)]
    return lines or ["All that it holds is here already."]


def _unpacked(data: bytes) -> Files:
    if not is_backup(data):
        raise InputError("This is not a whole backup, which is a zip that Overpen made.", "file")
    try:
        with ZipFile(BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > (most := limits.TABLE_EXPORT_BYTES):
                raise InputError(f"A backup may unpack to at most {most:,} bytes.", "file")
            return {name: archive.read(member) for name, member in _members(archive).items()}
    except _BROKEN:
        raise InputError("This backup is damaged. Nothing was restored.", "file") from None


def _library_in(text: bytes) -> list[kept.Kept]:
    try:
        contents = msgspec.json.decode(decode(text), type=_Contents)
        things = [_read(each) for each in contents.library] if contents.version <= _VERSION else None
    except (msgspec.DecodeError, UnicodeError, RecursionError, InputError) as error:
        problem = f"{_CONTENTS}: {str(error).rstrip('.')}"
        raise InputError(f"This backup is damaged ({problem}). Nothing was restored.", "file") from None
    if things is None:
        raise InputError("This backup is from a newer Overpen. Upgrade to restore it.", "file")
    return [each for each in things if not _is_code(each)]


def _read(listed: kept.Kept) -> kept.Kept:
    thing = from_json(listed.thing, type_of(kind := kind_named(listed.kind)), kind)
    if not (name := tidy(thing.name)):
        raise InputError(f"{kind}.name is empty.")
    return kept.Kept(kind, replace(thing, name=name), listed.source)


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


def _restore_mechs(files: Files) -> Iterator[str]:
    here = _uploads()
    for name, content in files.items():
        if name in here or content in here.values():
            continue
        if fnmatch(name, _MECHS):
            yield f"Restored the 'Mech {catalogue.keep_unit(content, name).name}."
        elif fnmatch(name, _ARCHIVES):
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
