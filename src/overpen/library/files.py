"""Reading and writing the files that a user names."""

import os
from pathlib import Path

from overpen.core.errors import InputError
from overpen.core.names import quoted


def read_bytes(name: str, limit: int) -> bytes:
    """A file's bytes; of one that is too long, just enough to tell so."""
    path = os.path.expanduser(name)  # noqa: PTH111 - Path's raises on an unknown user
    if os.path.isdir(path):  # noqa: PTH112 - Path's raises on a name that is too long
        raise InputError(f"{quoted(name)} is a folder. Name one file in it.", "file")
    try:
        with Path(path).open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {quoted(name)}.", "file") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"The file {quoted(name)} cannot be read: {reason}.", "file") from None


def write_new(path: Path, data: bytes, *, overwrite: bool) -> None:
    """Write a file, but not over one that someone may have spent an evening filling in."""
    try:
        with path.open("wb" if overwrite else "xb") as file:
            file.write(data)
    except FileExistsError:
        raise InputError(f"{path} is there already. Give another name, or add --force.", "out") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.", "out") from None
