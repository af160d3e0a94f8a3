"""Paths on the command line, and the files that commands write there."""

import os
import sys
from pathlib import Path
from typing import IO, Any

import click

from overpen.cli.terminal import say
from overpen.library.files import descriptor_of, user_path, write_file

_STANDARD_OUTPUT = 1


class _Path(click.Path):
    def convert(
        self, value: str | os.PathLike[str], param: click.Parameter | None, ctx: click.Context | None
    ) -> str | bytes | os.PathLike[str]:
        return super().convert(user_path(value), param, ctx)


class _File(click.File):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> IO[Any]:
        return super().convert(value if value == "-" else user_path(value), param, ctx)


FILE_OR_FOLDER = _Path(path_type=Path)
FILE_TO_WRITE = _Path(dir_okay=False, readable=False, path_type=Path)
FILE_TO_READ = _File("rb")


def write_out(text: str, out: Path | None) -> None:
    """Write UTF-8 whatever the console's encoding, since this is for another program to read."""
    if out is None:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
    else:
        write_file(out, text.encode())
        say_written(out)


def say_written(path: Path, advice: str = "") -> None:
    """Say so, unless the words would end up in the file."""
    if descriptor_of(path) != _STANDARD_OUTPUT:
        say(f"Wrote {path}. {advice}".rstrip())
