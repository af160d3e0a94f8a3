"""Reading the files that a user names, and the one way that any file is written: whole or not at all."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path

from overpen.core.errors import InputError
from overpen.core.names import quoted

AnyPath = str | os.PathLike[str]


def user_path(name: AnyPath) -> Path:
    """A path as it was typed, with `~` for the user's folder, which not every shell expands."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 - Path's raises on an unknown user


def read_bytes(name: str, limit: int) -> bytes:
    """A file's bytes; of one that is too long, just enough to tell so."""
    try:
        path = user_path(name)
        if path.is_dir():
            raise InputError(f"{quoted(name)} is a folder. Name one file in it.", "file")
        with path.open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {quoted(name)}.", "file") from None
    except (OSError, ValueError) as error:
        raise InputError(f"The file {quoted(name)} cannot be read: {_reason(error)}.", "file") from None


def write_file(name: AnyPath, data: bytes, *, overwrite: bool = True, field: str | None = "out") -> None:
    """Write a file that the user named. `field` is the input to blame if that cannot be done."""
    try:
        write_whole(user_path(name), data, overwrite=overwrite)
    except FileExistsError:
        raise InputError(f"{name} is there already. Give another name, or add --force.", field) from None
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"{name} cannot be written: {_reason(error)}.", field) from None


def _reason(error: Exception) -> object:
    return getattr(error, "strerror", None) or error


def write_whole(path: Path, data: bytes, *, overwrite: bool = True) -> None:
    """Leave either all of `data` at `path`, or what was there before and an OSError.

    A link is followed, and a file keeps its permissions. A pipe or a device is simply written to.
    """
    try:
        old = path.stat()
    except FileNotFoundError:
        _swap_in(path.resolve(), data, None, overwrite)
        return
    descriptor = descriptor_of(path)
    if descriptor is not None or not stat.S_ISREG(old.st_mode):
        with open(path if descriptor is None else descriptor, "wb", closefd=descriptor is None) as stream:
            stream.write(data)
    elif not overwrite:
        raise FileExistsError(errno.EEXIST, "It is there already")
    elif not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "It is read-only")
    else:
        _replace(path.resolve(), data, old)


def descriptor_of(path: Path) -> int | None:
    """The open stream that an existing path such as /dev/stdout stands for, wherever the shell sent it."""
    while path.parent.resolve() != Path("/dev/fd").resolve():
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    return int(path.name) if path.name.isdecimal() else None


def _replace(path: Path, data: bytes, old: os.stat_result) -> None:
    try:
        _swap_in(path, data, old, overwrite=True)
    except OSError as error:
        # The file may be ours to write although its folder is not, or be mounted by itself.
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EBUSY):
            raise
        before = path.read_bytes()
        try:
            _write_over(path, data)
        except BaseException:
            _write_over(path, before)
            raise


def _write_over(path: Path, data: bytes) -> None:
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()


def _swap_in(path: Path, data: bytes, old: os.stat_result | None, overwrite: bool) -> None:
    """Write a draft beside the file, and give it the file's name once it is all on the disk."""
    draft = path.with_name(f".overpen-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if old:
                _copy_permissions(old, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if overwrite:
            draft.replace(path)
        else:
            _name_anew(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    """As far as the system allows: only root gives a file away, and a memory stick has no permissions."""
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


def _name_anew(draft: Path, path: Path) -> None:
    """Unlike renaming, linking fails if the name has been taken meanwhile; but not every disk has links."""
    try:
        path.hardlink_to(draft)
    except OSError:
        if path.exists():
            raise FileExistsError(errno.EEXIST, "It is there already") from None
        draft.rename(path)
