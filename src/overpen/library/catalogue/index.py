"""The stored list of the 'Mechs in the user's folders and archives, kept in step with their files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from overpen.core.errors import InputError, StorageError
from overpen.library.catalogue.contents import Check, Contents, Progress, Reading, read_source
from overpen.library.home import home, locked, store

FORMAT = 1

T = TypeVar("T")
Sources = dict[str, Contents]
"""Each folder or archive, in the order that they were added."""


class _Version(Struct):
    format: int


class _Stored(_Version):
    sources: dict[str, dict[str, Reading]] = {}
    checks: dict[str, Check] = {}


def _path() -> Path:
    return home() / "catalogue.json"


def load() -> Sources:
    """The index as it was stored, which is decoded again only when its file has changed."""
    path = _path()
    try:
        status = path.stat()
        return _load(path, (status.st_ino, status.st_size, status.st_mtime_ns))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise StorageError(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise StorageError(f"{path} is damaged. Delete it, and run `overpen catalogue add` again.") from None


@lru_cache(maxsize=1)
def _load(path: Path, _stamp: object) -> Sources:
    data = path.read_bytes()
    if _decoded(data, _Version).format > FORMAT:
        raise StorageError(f"{path} was written by a newer Overpen. Upgrade to use it.")
    stored = _decoded(data, _Stored)
    return {name: Contents(files, stored.checks.get(name, Check())) for name, files in stored.sources.items()}


@contextmanager
def changing() -> Iterator[Sources]:
    """The index, to change in place. No other process changes it until it has been stored."""
    with locked(home()):
        sources = dict(load())
        yield sources
        readings = {name: contents.readings for name, contents in sources.items()}
        checks = {name: contents.check for name, contents in sources.items()}
        store(_path(), _encoded(_Stored(FORMAT, readings, checks)))


def _encoded(stored: _Stored) -> bytes:
    """Only the standard library's slower JSON can spell a file's name that is not UTF-8."""
    try:
        return msgspec.json.encode(stored)
    except UnicodeEncodeError:
        import json

        return json.dumps(stored, default=_plain).encode()


def _plain(value: Struct) -> object:
    as_list = value.__struct_config__.array_like
    return msgspec.structs.astuple(value) if as_list else msgspec.structs.asdict(value)


def _decoded(data: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=kind)
    except msgspec.DecodeError:
        import json

        return msgspec.convert(json.loads(data), kind)


def current(*, thorough: bool = True, progress: Progress | None = None) -> Sources:
    """The index with every changed file read again. A source that is away, as on a stick, has no 'Mechs.

    Unless it is `thorough`, a source that seems current is taken to be so.
    """
    stored = load()
    found = {}
    for name, contents in stored.items():
        with suppress(InputError):
            trusted = not thorough and contents.seems_current()
            found[name] = contents if trusted else read_source(Path(name), contents, progress)
    if changed := {name: contents for name, contents in found.items() if contents != stored[name]}:
        # A full or read-only disk must not stop a look-up, nor make this process read it all again.
        stored.update(changed)
        with suppress(StorageError), changing() as sources:
            sources.update({name: contents for name, contents in changed.items() if name in sources})
    return {name: contents if name in found else Contents() for name, contents in stored.items()}
