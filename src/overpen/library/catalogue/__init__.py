"""The user's 'Mechs by name: those in the folders and archives that they have added, and Overpen's own."""

import os
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from msgspec import Struct

from overpen.core.errors import InputError, StorageError
from overpen.core.names import fold, nearest, quoted, unknown
from overpen.formats.mtf import read_mtf
from overpen.formats.mtf_folders import UnitFile, UnitReader, Unreadable, printable
from overpen.games import battletech
from overpen.games.battletech.mech.design import Design
from overpen.library.catalogue import index
from overpen.library.catalogue.contents import Contents, Entry, Progress, exact_name, read_source
from overpen.library.files import user_path
from overpen.library.home import home, store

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


class Holding(Struct, frozen=True):
    """Something that was added to the catalogue. Its key names it without giving its path away."""

    key: str
    title: str
    units: int
    uploaded: bool
    failed: tuple[Unreadable, ...] = ()


def find_unit(name_or_path: str, *, files: bool) -> Design:
    """The 'Mech with this name; or, if `files` allows, the one in this file."""
    path = os.path.expanduser(name_or_path.strip())  # noqa: PTH111 - a Path would tidy a 'Mech's name
    if files and os.path.isfile(path):  # noqa: PTH113 - Path's raises on a name that is too long
        return _read(UnitFile(path))
    # Looking at every file costs dozens of look-ups, so it waits until a quick look has failed.
    if file := _named(name_or_path, thorough=False) or _named(name_or_path, thorough=True):
        return _read(file)
    if files and os.path.isdir(path):  # noqa: PTH112
        advice = "Add it with `overpen catalogue add`, then name a 'Mech in it."
        raise InputError(f"{quoted(path)} is a folder. {advice}", "unit")
    if files and (path.casefold().endswith((".mtf", ".ssw")) or os.sep in path):
        advice = "The path of an .mtf file, or a name from `overpen catalogue search`, would do."
        raise InputError(f"There is no file {quoted(path)}. {advice}", "unit")
    entries = _entries(thorough=False)
    message = unknown("'Mech", name_or_path, dict.fromkeys(entry.name for entry in entries)).message
    if len(entries) == len(_shipped().entries):
        message += " For MegaMek's 'Mechs, run `overpen catalogue add` with its folder or archive."
    raise InputError(message, "unit")


def unit_names() -> list[str]:
    return sorted({entry.name for entry in _entries()}, key=str.casefold)


def search(text: str = "", limit: int | None = None) -> list[Unit]:
    """The 'Mechs whose names hold every word of `text`; failing that, those spelt most like it.

    With no text, Overpen's own come first.
    """
    tons = {entry.name: entry.tons for entry in reversed(_entries())}
    words = [fold(word) for word in text.split()]
    folded = {name: fold(name) for name in tons}
    names = [name for name in tons if all(word in folded[name] for word in words)]
    start = fold(text)
    shipped = {entry.name for entry in _shipped().entries}
    first = {name for name in names if folded[name].startswith(start)} if start else shipped
    names.sort(key=lambda name: (name not in first, name.casefold()))
    return [Unit(name, tons[name]) for name in (names or nearest(text, tons, 8))[:limit]]


def add_source(path: Path, progress: Progress | None = None) -> Source:
    """Read a MegaMek folder, an archive or one file, and know its 'Mechs by name from now on."""
    name = _source_name(path)
    contents = read_source(Path(name), index.load().get(name, Contents()), progress)
    _refuse_empty(contents, printable(name))
    with index.changing() as stored:
        stored.pop(name, None)
        stored[name] = contents
    return _summary(name, contents)


def _source_name(path: Path) -> str:
    return os.path.realpath(user_path(path))


def _refuse_empty(contents: Contents, name: str) -> None:
    if not contents.entries:
        reason = contents.failed[0].reason if contents.failed else "It has no .mtf files, loose or in a zip."
        raise InputError(f"There are no 'Mechs in {name}. {reason}")


def keep_unit(data: bytes, file_name: str = "The file") -> Design:
    """Keep a copy of an uploaded `.mtf` under its name, in place of any earlier one."""
    design = read_mtf(data, file_name)
    folder = Path(_source_name(home() / "mechs"))
    path = folder / f"{_file_stem(design.name)}.mtf"
    earlier = index.load().get(str(folder), Contents())
    store(path, data)
    # An older reader may have misread an earlier copy's name, and so kept it in another file.
    for entry in read_source(folder, earlier).entries:
        if entry.name.casefold() == design.name.casefold() and entry.file.path != str(path):
            with suppress(OSError):
                Path(entry.file.path).unlink()
    add_source(folder)
    return design


def keep_archive(data: bytes, file_name: str) -> Source:
    """Keep a copy of an uploaded zip of `.mtf` files, in place of any earlier one of the same name."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        draft = Path(folder) / "It"
        store(draft, data)
        _refuse_empty(read_source(draft, Contents()), file_name)
    path = home() / "archives" / f"{_file_stem(file_name)}.zip"
    store(path, data)
    return add_source(path)


def holdings() -> list[Holding]:
    """Each uploaded 'Mech, each uploaded zip, and each folder or archive that was added where it is."""
    return list(_holdings().values())


def _holdings() -> dict[str, Holding]:
    """By their paths."""
    held: dict[str, Holding] = {}
    for path, contents in index.current().items():
        names = sorted((entry.name for entry in contents.entries), key=str.casefold)
        if path == _source_name(home() / "mechs"):
            held |= {
                it.file.path: Holding(_file_stem(it.file.path), it.name, 1, True) for it in contents.entries
            }
            continue
        uploaded = str(Path(path).parent) == _source_name(home() / "archives")
        title = " ".join(["A zip:", " to ".join(dict.fromkeys(names[:1] + names[-1:]))])
        held[path] = Holding(
            _file_stem(path), title if uploaded else printable(path), len(names), uploaded, contents.failed
        )
    return held


def discard(key: str) -> Holding:
    """Take a holding out of the catalogue. Only Overpen's own copy of an upload is deleted."""
    for path, holding in _holdings().items():
        if holding.key == key:
            if path in index.load():
                remove_source(Path(path))
            if holding.uploaded:
                try:
                    Path(path).unlink(missing_ok=True)
                except OSError as error:
                    raise StorageError(f"{path} cannot be deleted: {error.strerror}.") from None
            return holding
    raise InputError("That is no longer in the catalogue.")


def _file_stem(name: str) -> str:
    """The same for the same name, and safe on any disk whatever the name holds."""
    from hashlib import sha256

    return sha256(name.casefold().encode()).hexdigest()[:16]


def remove_source(path: Path) -> None:
    """Stop looking in a folder or archive. Its files are not touched."""
    name = _source_name(path)
    if name not in (known := index.load()):
        raise unknown("catalogue source", name, map(printable, known))
    with index.changing() as stored:
        stored.pop(name, None)


def sources(progress: Progress | None = None) -> list[Source]:
    return [_summary(name, contents) for name, contents in index.current(progress=progress).items()]


def folders() -> list[Path]:
    """The sources that hold 'Mechs; with none, the folder of Overpen's own."""
    return [Path(name) for name, contents in index.current().items() if contents.entries] or [SHIPPED]


def _summary(name: str, contents: Contents) -> Source:
    return Source(printable(name), len(contents.entries), contents.failed)


@cache
def _shipped() -> Contents:
    return read_source(SHIPPED, Contents())


def _shipped_file(name: str) -> UnitFile | None:
    """Each is named for its 'Mech, so no other has to be read."""
    files = (file for file in SHIPPED.iterdir() if file.stem.casefold() == exact_name(name))
    return next((UnitFile(str(file)) for file in files), None)


def _added(thorough: bool) -> list[Contents]:
    """Of two 'Mechs with one name, the one that was added later comes first, and is the one found."""
    return [*reversed(index.current(thorough=thorough).values())]


def _entries(*, thorough: bool = True) -> list[Entry]:
    return [entry for contents in (*_added(thorough), _shipped()) for entry in contents.entries]


def _named(name: str, *, thorough: bool) -> UnitFile | None:
    """The file with exactly this name, or else with one of its spellings, unless it has changed."""
    added = _added(thorough)
    for find in (Contents.named, Contents.spelt):
        for contents in added:
            if entry := find(contents, name):
                return entry.file if thorough or contents.is_current(entry) else None
        if file := _shipped_file(name):
            return file
    return entry.file if (entry := _shipped().spelt(name)) else None


def _read(file: UnitFile) -> Design:
    with closing(UnitReader()) as reader:
        return reader.read(file)
