"""A zip archive of `.mtf` files."""

import zipfile
import zlib

from overpen.core import limits
from overpen.core.errors import InputError

_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Archive(zipfile.ZipFile):
    """It is open for reading. `name` is what an error calls it."""

    def __init__(self, path: str, name: str) -> None:
        try:
            super().__init__(path)
        except _BROKEN:
            advice = "A zip of .mtf files would do; unpack any other kind of archive and give its folder."
            raise InputError(f"{name} is not a zip archive, or is damaged. {advice}") from None
        except OSError as error:
            raise InputError(f"{name} cannot be opened: {error.strerror}.") from None

    def unpack(self, member: str, name: str) -> bytes:
        """A member's bytes, up to just over the limit. `name` is what an error calls it."""
        try:
            # Other methods unpack in one go, whatever the size.
            if self.getinfo(member).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise OSError(0, "it is packed in an unusual way; unpack the archive and give its folder")
            with self.open(member) as packed:
                return packed.read(limits.MTF_BYTES + 1)
        except (*_BROKEN, KeyError):
            raise InputError(f"{name} cannot be unpacked: it is damaged or has a password.", "unit") from None
