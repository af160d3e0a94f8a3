"""`overpen batch`: requests in, answers out, one line each."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import IO, Any, BinaryIO

import click

from overpen.cli.paths import FILE_TO_READ
from overpen.cli.terminal import print_json, progress_bar
from overpen.core import limits
from overpen.core.dice.budget import Budget
from overpen.library import Library
from overpen.requests import respond


@click.command()
@click.argument("requests", type=FILE_TO_READ, default="-")
def batch(requests: BinaryIO) -> None:
    """Answer JSON requests, one to a line.

    They come from a file or standard input. Each gets one line in reply, in order, and a bad one gets an
    error. Blank lines are passed over.

    \b
    {"action": "cs.attack", "input": {"pool": 7, "dv": 4, "rating": 4}, "odds": "rating"}
    """
    shelf = Library()
    # From one file to another, one bar serves for all. Otherwise answers or a bot may share the terminal.
    unattended = sys.stderr.isatty() and _is_file(requests) and _is_file(sys.stdout)
    with progress_bar("Answering") if unattended else nullcontext() as progress:
        for line in filter(bytes.strip, _lines(requests)):
            with nullcontext() if progress else progress_bar("Answering"):
                answer = respond(line, shelf, Budget())
            print_json(answer)
            sys.stdout.flush()
            if progress:
                progress(requests.tell(), os.fstat(requests.fileno()).st_size)


def _is_file(stream: IO[Any]) -> bool:
    return stream.seekable() and not stream.isatty()


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Each line as UTF-8. One that is too long is cut just past the limit, to be refused unread."""
    longest = limits.REQUEST_BYTES + 2
    line = stream.readline(longest)
    if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # As Windows PowerShell saves a file.
        stream = io.BytesIO((line + stream.read()).decode("utf-16", "replace").encode())
        line = stream.readline(longest)
    while line:
        yield line
        while len(line) == longest and not line.endswith(b"\n"):
            line = stream.readline(longest)
        line = stream.readline(longest)
