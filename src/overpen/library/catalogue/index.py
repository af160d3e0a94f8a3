"""The stored list of the 'Mechs in the user's folders and archives, kept in step with their files."""

import os
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from overpen.core.errors import InputError, StorageError
from overpen.formats.mtf_folders import UnitFile, UnitReader, Unreadable, files_in, refuse_too_many, units_in
from overpen.library.home import home

FORMAT = 1


class Entry(Struct, frozen=True, array_like=True):
    """A 'Mech as the catalogue lists it, and where its file is."""

    chassis: str
    clan_name: str
    model: str
    tons: int
    file: UnitFile


class Reading(Struct, frozen=True, array_like=True):
    """What one file or archive held when it had this size and time of change."""

    stamp: tuple[int, int]
    entries: tuple[Entry, ...]
    failed: tuple[Unreadable, ...]


class Index(Struct, frozen=True):
    """For each folder or archive, in the order that they were added, the reading of each file in it."""

    format: int = FORMAT
    sources: dict[str, dict[str, Reading]] = {}


def _path() -> Path:
    return home() / "catalogue.json"


def load() -> Index:
    path = _path()
    try:
        data = path.read_bytes()
        if msgspec.json.decode(data, type=_Version).format > FORMAT:
            raise StorageError(f"{path} was written by a newer Overpen. Upgrade to use it.")
        return msgspec.json.decode(data, type=Index)
    except (FileNotFoundError, NotADirectoryError):
        return Index()
    except OSError as error:
        raise StorageError(f"{path} cannot be read: {error.strerror}.") from None
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise StorageError(f"{path} is damaged. Delete it, and run `overpen catalogue add` again.") from None


class _Version(Struct):
    format: int


def save(index: Index) -> None:
    write(_path(), msgspec.json.encode(index))


def write(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that a reader never sees half of it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder) / "draft"
            draft.write_bytes(data)
            draft.replace(path)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}.") from None


def current() -> Index:
    """The index with every changed file read again. A source that is away, as on a stick, has no 'Mechs."""
    stored = load()
    sources = {}
    for source, readings in stored.sources.items():
        with suppress(InputError):
            sources[source] = read_source(Path(source), readings)
    if any(readings != stored.sources[source] for source, readings in sources.items()):
        # The list of sources may have changed meanwhile; and a full disk must not stop a look-up.
        with suppress(StorageError):
            save(Index(sources={name: sources.get(name, old) for name, old in load().sources.items()}))
    return Index(sources={source: sources.get(source, {}) for source in stored.sources})


def read_source(source: Path, earlier: dict[str, Reading]) -> dict[str, Reading]:
    """Read the files of a folder or archive that are not as they were."""
    readings = {}
    count = 0
    with closing(UnitReader()) as reader:
        for path in files_in(source):
            stamp, known = _stamp(path), earlier.get(path)
            readings[path] = known if known and known.stamp == stamp else _read(path, stamp, source, reader)
            count += len(readings[path].entries)
            refuse_too_many(count, source)
    return readings


def _stamp(path: str) -> tuple[int, int]:
    try:
        status = os.stat(path)  # noqa: PTH116 - making thousands of Paths would double a look-up's time
    except OSError:
        return 0, 0
    return status.st_size, status.st_mtime_ns


def _read(path: str, stamp: tuple[int, int], source: Path, reader: UnitReader) -> Reading:
    entries, failed = [], []
    try:
        files = units_in(path)
    except InputError as error:
        return Reading(stamp, (), (Unreadable(UnitFile(path).name_under(source), error.message),))
    for file, design in reader.read_all(files):
        if isinstance(design, InputError):
            failed.append(Unreadable(file.name_under(source), design.message))
        else:
            entries.append(Entry(design.chassis, design.clan_name, design.model, design.tons, file))
    return Reading(stamp, tuple(entries), tuple(failed))
