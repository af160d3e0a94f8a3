"""`overpen batch`: requests in, answers out, one line each."""

import codecs
import io
import sys
from collections.abc import Iterator
from typing import BinaryIO

import click

from overpen.cli.terminal import print_json
from overpen.core import limits
from overpen.core.dice.budget import Budget
from overpen.library import Library
from overpen.requests import respond


@click.command()
@click.argument("requests", type=click.File("rb"), default="-")
def batch(requests: BinaryIO) -> None:
    """Answer JSON requests, one to a line.

    They come from a file or standard input. Each gets one line in reply, in order, and a bad one gets an
    error. Blank lines are passed over.

    \b
    {"action": "cs.attack", "input": {"pool": 7, "dv": 4, "rating": 4}, "odds": "rating"}
    """
    shelf = Library()
    for line in _lines(requests):
        if line.strip():
            print_json(respond(line, shelf, Budget()))
            sys.stdout.flush()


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
