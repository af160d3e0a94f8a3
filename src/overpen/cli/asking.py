"""Real dice on the command line: typed as flags, or asked for one roll at a time."""

import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from overpen.cli.terminal import complain, safe
from overpen.core.dice.rolled import RollNeeded
from overpen.core.errors import InputError
from overpen.core.names import quoted

T = TypeVar("T")
Rolls = dict[str, list[str | None]]


def typed_rolls(flags: Sequence[str]) -> Rolls:
    rolls: Rolls = {}
    for flag in flags:
        name, equals, faces = flag.rpartition("=")
        if not equals:
            raise InputError(
                f"--roll takes a name and faces, as in attack=3,5,9; not {quoted(flag)}.", "roll"
            )
        rolls.setdefault(name.strip().lower(), []).append(faces)
    return rolls


def ask_for_dice(attempt: Callable[[Rolls], T], rolls: Rolls) -> T:
    """Make the attempt again with each new roll, so that nothing is held open while the dice are out."""
    asked: RollNeeded | None = None
    offered = rolls
    while True:
        try:
            return attempt(offered)
        except RollNeeded as needed:
            rolls, asked = offered, needed
        except InputError as error:
            if asked is None or error.field != "rolls":
                raise
            complain(error.message)
        offered = rolls | {asked.roll: [*rolls.get(asked.roll, ()), _faces(asked)]}


def _faces(asked: RollNeeded) -> str | None:
    click.echo(safe(f"Roll {asked.roll}: {asked.prompt} (Enter rolls for you): "), nl=False, err=True)
    if not (line := sys.stdin.readline()):
        raise InputError(f"The input ended before the {asked.roll} roll was given.", "ask")
    return line.strip() or None
