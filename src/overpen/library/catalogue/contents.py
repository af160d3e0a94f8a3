"""What a folder or archive of 'Mechs holds, and noticing when that changes."""

import os
from collections.abc import Callable
from contextlib import closing
from functools import cache, cached_property
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.names import fold
from overpen.core.version import VERSION
from overpen.formats.mtf_folders import (
    UnitFile,
    UnitReader,
    Unreadable,
    files_in,
    folders_in,
    refuse_too_many,
    units_in,
)
from overpen.games.battletech.mech.design import full_name

Stamp = tuple[int, int]
"""A file's size and time of change."""
Progress = Callable[[int, int], None]

# The code that decides what a file's 'Mech is called, and whether it can be read.
_READER = ("formats/mtf*.py", "formats/text.py", "formats/code_pages.py", "games/battletech/mech/*.py")


class Entry(Struct, frozen=True, array_like=True):
    """A 'Mech as the catalogue lists it, and where its file is."""

    chassis: str
    clan_name: str
    model: str
    tons: int
    file: UnitFile

    @property
    def name(self) -> str:
        return full_name(self.chassis, self.clan_name, self.model)

    @property
    def spellings(self) -> list[str]:
        """Its names, folded. A Clan 'Mech has two, which older files write as one: `Puma (Adder)`."""
        first, _, second = self.chassis.partition("(")
        second = self.clan_name or second
        return [fold(name + self.model) for name in (first + second, second + first, first, second or first)]


class Reading(Struct, frozen=True, array_like=True):
    """What one file or archive held when it had this stamp."""

    stamp: Stamp
    entries: tuple[Entry, ...]
    failed: tuple[Unreadable, ...]


class Check(Struct, frozen=True):
    """Which reader read a source, and the stamps of its folders and archives, which a new 'Mech changes."""

    reader: str = ""
    stamps: dict[str, Stamp] = {}


class Contents(Struct, frozen=True, dict=True):
    """The reading of each file of one source."""

    readings: dict[str, Reading] = {}
    check: Check = Check()

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for reading in self.readings.values() for entry in reading.entries]

    @property
    def failed(self) -> tuple[Unreadable, ...]:
        return tuple(failure for reading in self.readings.values() for failure in reading.failed)

    @cached_property
    def _by_name(self) -> dict[str, Entry]:
        return {entry.name.casefold(): entry for entry in reversed(self.entries)}

    @cached_property
    def _models(self) -> list[tuple[str, Entry]]:
        return [(fold(entry.model), entry) for entry in self.entries]

    def named(self, name: str) -> Entry | None:
        return self._by_name.get(exact_name(name))

    def spelt(self, name: str) -> Entry | None:
        folded = fold(name)
        alike = (entry for model, entry in self._models if folded and folded.endswith(model))
        return next((entry for entry in alike if folded in entry.spellings), None)

    def seems_current(self) -> bool:
        """Whether no file has come or gone. It looks only at folders, so misses an edit in place."""
        stamps = self.check.stamps
        return self.check.reader == reader_version() and all(stamp(path) == stamps[path] for path in stamps)

    def is_current(self, entry: Entry) -> bool:
        return self.readings[entry.file.path].stamp == stamp(entry.file.path)


def exact_name(typed: str) -> str:
    return " ".join(typed.casefold().split())


@cache
def reader_version() -> str:
    """Changes with the reader's code, so that what an older one misread is read again."""
    package = Path(__file__).parents[2]
    code = b"".join(path.read_bytes() for pattern in _READER for path in sorted(package.glob(pattern)))
    return f"{VERSION} {crc32(code):08x}"


def stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 - making thousands of Paths would double the time
    except OSError:
        return 0, 0
    return status.st_size, status.st_mtime_ns


def read_source(source: Path, earlier: Contents, progress: Progress | None = None) -> Contents:
    """Read the files of a folder or archive that are not as they were."""
    folders = {path: stamp(path) for path in folders_in(source)}
    stamps = {path: stamp(path) for path in files_in(source)}
    archives = {path: stamps[path] for path in stamps if path.casefold().endswith(".zip")}
    known = earlier.readings if earlier.check.reader == reader_version() else {}
    readings = {path: known[path] for path in stamps if path in known and known[path].stamp == stamps[path]}
    count = sum(len(reading.entries) for reading in readings.values())
    unread: dict[str, list[UnitFile]] = {}
    for path in (path for path in stamps if path not in readings):
        try:
            unread[path] = units_in(path)
        except InputError as error:
            failure = Unreadable(UnitFile(path).name_under(source), error.message)
            readings[path] = Reading(stamps[path], (), (failure,))
        count += len(unread.get(path, ()))
        refuse_too_many(count, source)
    readings |= _read(unread, stamps, source, progress)
    return Contents({path: readings[path] for path in stamps}, Check(reader_version(), folders | archives))


def _read(
    unread: dict[str, list[UnitFile]], stamps: dict[str, Stamp], source: Path, progress: Progress | None
) -> dict[str, Reading]:
    readings = {}
    done, total = 0, sum(map(len, unread.values()))
    with closing(UnitReader()) as reader:
        for path, files in unread.items():
            entries, failed = [], []
            for file, design in reader.read_all(files):
                if isinstance(design, InputError):
                    failed.append(Unreadable(file.name_under(source), design.message))
                else:
                    entries.append(Entry(design.chassis, design.clan_name, design.model, design.tons, file))
                done += 1
                if progress:
                    progress(done, total)
            readings[path] = Reading(stamps[path], tuple(entries), tuple(failed))
    return readings
