"""The `.mtf` files in a MegaMek folder or a zip archive."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.formats.mtf import read_mtf
from overpen.games.battletech.mech.design import Design

if TYPE_CHECKING:
    from overpen.formats.mtf_archives import Archive

# Where a MegaMek installation keeps its units, apart from its many thousand pictures.
_UNIT_FOLDERS = ("data/mekfiles", "data/mechfiles")
_EXPORT_IT = "is a Solaris Skunk Werks file. Open it in that program, and export it as .mtf."


class Unreadable(Struct, frozen=True):
    """A file that was passed over, and why."""

    file: str
    reason: str


class UnitFile(Struct, frozen=True, array_like=True):
    """An `.mtf` file on disk, or a member of the archive at `path`."""

    path: str
    member: str = ""

    def name_under(self, source: Path) -> str:
        """Its name as seen from the folder or archive that the user gave."""
        if self.path == str(source):
            return printable(self.member or source.name)
        outer = self.path.removeprefix(str(source)).replace(os.sep, "/").lstrip("/")
        return printable(f"{outer}/{self.member}" if self.member else outer)


def printable(name: str) -> str:
    """A file's name with whatever is not text in it replaced."""
    return name if name.isprintable() else "".join(c if c.isprintable() else "?" for c in name)


def files_in(source: Path) -> list[str]:
    """The `.mtf` files and archives in a folder, or the one file given."""
    if not os.path.isdir(source):  # noqa: PTH112 - unlike Path.is_dir, it takes any name without raising
        if not os.path.isfile(source):  # noqa: PTH113
            raise InputError(f"There is no folder or file {source}. A MegaMek folder or a zip would do.")
        return [str(source)]
    found: list[str] = []
    for folder, _, names in os.walk(_top(source)):
        found += [f"{folder}{os.sep}{name}" for name in _unit_names(names, ".zip")]
        refuse_too_many(len(found), source)
    return sorted(found)


def folders_in(source: Path) -> list[str]:
    """The source, and each folder that decides what `files_in` finds, whether it is there yet or not."""
    usual = [str(source / folder) for folder in _UNIT_FOLDERS]
    return [str(source), *usual, *(folder for folder, _, _ in os.walk(_top(source)))]


def _top(source: Path) -> Path:
    usual = (source / folder for folder in _UNIT_FOLDERS)
    return next(filter(os.path.isdir, usual), source)


def refuse_too_many(count: int, source: object) -> None:
    if count > limits.CATALOGUE_FILES:
        raise InputError(f"{source} holds more than the limit of {limits.CATALOGUE_FILES:,} 'Mech files.")


def units_in(path: str) -> list[UnitFile]:
    """An `.mtf` file itself, or those that an archive holds."""
    if path.casefold().endswith((".mtf", ".ssw")):
        return [UnitFile(path)]
    with _open_archive(path) as archive:
        wanted = set(_unit_names(archive.namelist()))
        members = [member for member in archive.infolist() if member.filename in wanted]
    name = printable(Path(path).name)
    refuse_too_many(len(members), name)
    if sum(member.file_size for member in members) > limits.ARCHIVE_BYTES:
        raise InputError(f"{name} unpacks to more than the limit of {limits.ARCHIVE_BYTES:,} bytes.")
    return [UnitFile(path, inner) for inner in sorted(wanted)]


def _unit_names(names: list[str], *suffixes: str) -> list[str]:
    """The `.mtf` files; and any `.ssw` file with no export beside it, so that it is not missed in silence."""
    exported = {name.casefold().removesuffix(".mtf") + ".ssw" for name in names if _is_named(name, ".mtf")}
    wanted = (name for name in names if _is_named(name, ".mtf", ".ssw", *suffixes))
    return [name for name in wanted if name.casefold() not in exported]


def _is_named(name: str, *suffixes: str) -> bool:
    # macOS leaves a `._` twin of each file in archives and on memory sticks.
    return name.casefold().endswith(suffixes) and not name.rpartition("/")[2].startswith("._")


def _open_archive(path: str) -> "Archive":
    from overpen.formats.mtf_archives import Archive  # zipfile imports every kind of compression.

    return Archive(path, printable(Path(path).name))


class UnitReader:
    """Reads unit files, keeping the last archive open, since opening a large one costs a hundred readings."""

    def __init__(self) -> None:
        self._archive: Archive | None = None

    def read(self, file: UnitFile) -> Design:
        name = printable(file.member or Path(file.path).name)
        if name.casefold().endswith(".ssw"):
            raise InputError(f"{name} {_EXPORT_IT}", "unit")
        try:
            return read_mtf(self._bytes(file, name), name)
        except OSError as error:
            raise InputError(f"{name} cannot be read: {error.strerror or error}.", "unit") from None

    def read_all(self, files: Iterable[UnitFile]) -> Iterator[tuple[UnitFile, Design | InputError]]:
        """Each file with its design, or with the reason that it has none."""
        for file in files:
            try:
                yield file, self.read(file)
            except InputError as error:
                yield file, error

    def close(self) -> None:
        if self._archive:
            self._archive.close()
        self._archive = None

    def _bytes(self, file: UnitFile, name: str) -> bytes:
        if not file.member:
            if Path(file.path).exists() and not Path(file.path).is_file():
                raise OSError(0, "it is not an ordinary file")
            with Path(file.path).open("rb") as loose:
                return loose.read(limits.MTF_BYTES + 1)
        if not self._archive or self._archive.filename != file.path:
            self.close()
            self._archive = _open_archive(file.path)
        return self._archive.unpack(file.member, name)
