"""The user's 'Mechs by name: those in the folders and archives that they have added, and Overpen's own."""

import os
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from pathlib import Path

from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.names import fold, nearest, quoted, unknown
from overpen.formats.mtf import read_mtf
from overpen.formats.mtf_folders import UnitFile, UnitReader, Unreadable, units_in
from overpen.games import battletech
from overpen.games.battletech.mech.design import Design, full_name
from overpen.library.catalogue import index
from overpen.library.catalogue.index import Entry, Index, Reading
from overpen.library.home import home

SHIPPED = Path(battletech.__file__).with_name("mechs")


class Unit(Struct, frozen=True):
    """A 'Mech that a search found. Its name finds it again."""

    name: str
    tons: int


class Source(Struct, frozen=True):
    """A folder or archive in the catalogue."""

    path: str
    units: int
    failed: tuple[Unreadable, ...]


def find_unit(name_or_path: str, *, files: bool) -> Design:
    """The 'Mech with this name; or, if `files` allows, the one in this file."""
    path = os.path.expanduser(name_or_path.strip())  # noqa: PTH111 - Path's raises on an unknown user
    if files and os.path.isfile(path):  # noqa: PTH113 - Path's raises on a name that is too long
        return _read(UnitFile(path))
    entries = _entries()
    if entry := _named(name_or_path, entries):
        return _read(entry.file)
    if files and os.path.isdir(path):  # noqa: PTH112
        advice = "Add it with `overpen catalogue add`, then name a 'Mech in it."
        raise InputError(f"{quoted(path)} is a folder. {advice}", "unit")
    if files and (path.casefold().endswith(".mtf") or os.sep in path):
        advice = "The path of an .mtf file, or a name from `overpen catalogue search`, would do."
        raise InputError(f"There is no file {quoted(path)}. {advice}", "unit")
    message = unknown("'Mech", name_or_path, dict.fromkeys(map(_name, entries))).message
    if len(entries) == len(_shipped()):
        message += " For MegaMek's 'Mechs, run `overpen catalogue add` with its folder or archive."
    raise InputError(message, "unit")


def unit_names() -> list[str]:
    return sorted(set(map(_name, _entries())), key=str.casefold)


def search(text: str = "", limit: int | None = None) -> list[Unit]:
    """The 'Mechs whose names hold every word of `text`; failing that, those spelt most like it.

    With no text, Overpen's own come first.
    """
    tons = {_name(entry): entry.tons for entry in reversed(_entries())}
    words = [fold(word) for word in text.split()]
    folded = {name: fold(name) for name in tons}
    names = [name for name in tons if all(word in folded[name] for word in words)]
    start = fold(text)
    first = (
        {name for name in names if folded[name].startswith(start)} if start else set(map(_name, _shipped()))
    )
    names.sort(key=lambda name: (name not in first, name.casefold()))
    return [Unit(name, tons[name]) for name in (names or nearest(text, tons, 8))[:limit]]


def add_source(path: Path) -> Source:
    """Read a MegaMek folder, an archive or one file, and know its 'Mechs by name from now on."""
    path = path.resolve()
    readings = index.read_source(path, index.load().sources.get(str(path), {}))
    source = _summary(str(path), readings)
    if not source.units:
        reason = source.failed[0].reason if source.failed else "It has no .mtf files, loose or in a zip."
        raise InputError(f"There are no 'Mechs in {path}. {reason}")
    others = {name: files for name, files in index.load().sources.items() if name != source.path}
    index.save(Index(sources={**others, source.path: readings}))
    return source


def keep_unit(data: bytes, file_name: str = "The file") -> Design:
    """Keep a copy of an uploaded `.mtf` under its name, in place of any earlier one."""
    design = read_mtf(data, file_name)
    folder = home() / "mechs"
    index.write(folder / f"{_file_stem(design.name)}.mtf", data)
    add_source(folder)
    return design


def keep_archive(data: bytes, file_name: str) -> None:
    """Keep a copy of an uploaded zip of `.mtf` files, in place of any earlier one of the same name."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder, closing(UnitReader()) as reader:
        draft = Path(folder) / "The upload"
        draft.write_bytes(data)
        if all(isinstance(design, InputError) for _, design in reader.read_all(units_in(str(draft)))):
            raise InputError(f"There are no 'Mechs in {file_name}. A zip of .mtf files would do.")
    path = home() / "archives" / f"{_file_stem(file_name)}.zip"
    index.write(path, data)
    add_source(path)


def _file_stem(name: str) -> str:
    """The same for the same name, and safe on any disk whatever the name holds."""
    from hashlib import sha256

    return sha256(name.casefold().encode()).hexdigest()[:16]


def remove_source(path: Path) -> None:
    """Stop looking in a folder or archive. Its files are not touched."""
    stored, name = index.load().sources, str(path.resolve())
    if name not in stored:
        raise unknown("catalogue source", name, stored)
    index.save(Index(sources={other: files for other, files in stored.items() if other != name}))


def sources() -> list[Source]:
    return [_summary(path, readings) for path, readings in index.current().sources.items()]


def folders() -> list[Path]:
    """The sources that hold 'Mechs; with none, the folder of Overpen's own."""
    return [Path(source.path) for source in sources() if source.units] or [SHIPPED]


def _summary(path: str, readings: dict[str, Reading]) -> Source:
    failed = tuple(failure for reading in readings.values() for failure in reading.failed)
    return Source(path, sum(len(reading.entries) for reading in readings.values()), failed)


@cache
def _shipped() -> list[Entry]:
    return [entry for reading in index.read_source(SHIPPED, {}).values() for entry in reading.entries]


def _entries() -> list[Entry]:
    """Every 'Mech. Of two with one name, the one that was added later comes first, and is the one found."""
    added = reversed(index.current().sources.values())
    return [entry for files in added for reading in files.values() for entry in reading.entries] + _shipped()


def _name(entry: Entry) -> str:
    return full_name(entry.chassis, entry.clan_name, entry.model)


def _named(name: str, entries: list[Entry]) -> Entry | None:
    """The entry with exactly this name, or else with one of its spellings."""
    exactly, folded = " ".join(name.casefold().split()), fold(name)
    if exact := next((entry for entry in entries if _name(entry).casefold() == exactly), None):
        return exact
    alike = (entry for entry in entries if folded and folded.endswith(fold(entry.model)))
    return next((entry for entry in alike if folded in _spellings(entry)), None)


def _spellings(entry: Entry) -> Iterator[str]:
    """A Clan 'Mech has two names, which older files write as one: `Puma (Adder)`."""
    first, _, second = entry.chassis.partition("(")
    second = entry.clan_name or second
    for chassis in (first + second, second + first, first, second or first):
        yield fold(chassis + entry.model)


def _read(file: UnitFile) -> Design:
    with closing(UnitReader()) as reader:
        return reader.read(file)
