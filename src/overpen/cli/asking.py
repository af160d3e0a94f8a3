"""Real dice on the command line: typed as flags, or asked for one roll at a time."""

import re
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

import click

from overpen.cli.terminal import complain, safe
from overpen.core.dice.rolled import RollNeeded
from overpen.core.errors import InputError
from overpen.core.names import either, fold, quoted

if TYPE_CHECKING:
    from overpen.core.odds.offers import Offer

T = TypeVar("T")
Rolls = dict[str, list[str | None]]
Choices = dict[str, str]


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


def ask_for_dice(
    attempt: Callable[[Rolls, Choices], T],
    rolls: Rolls,
    offered: Callable[[Rolls, Choices, RollNeeded], Sequence["Offer"]] = lambda *_: (),
) -> T:
    """Make the attempt again with each new answer, so that nothing is held open while the dice are out."""
    asked: RollNeeded | None = None
    offers: Sequence[Offer] = ()
    choices: Choices = {}
    trying = rolls, choices
    while True:
        try:
            return attempt(*trying)
        except RollNeeded as needed:
            (rolls, choices), asked = trying, needed
            offers = offered(rolls, choices, needed)
            _print_offers(offers)
        except InputError as error:
            if asked is None or (error.field != "rolls" and trying[1] == choices):
                raise
            complain(error.message)
        line = _answer(asked)
        if choice := _choice(line, offers):
            trying = rolls, choices | choice
        else:
            trying = rolls | {asked.roll: [*rolls.get(asked.roll, ()), line or None]}, choices


def _print_offers(offers: Sequence["Offer"]) -> None:
    if not offers:
        return
    examples = either(f"`{offer.pool} 2`" for offer in offers)
    of = offers[0].odds[0].of.rpartition(".")[2].replace("_", " ")
    click.echo(f"To spend pool dice first, answer as in {examples}. The odds of {of}:", err=True)
    click.echo(f"  no pool dice: {offers[0].lines()[0]}", err=True)
    for offer in offers:
        for dice, line in list(enumerate(offer.lines()))[1:]:
            click.echo(safe(f"  {offer.pool} {dice}: {line}"), err=True)


def _choice(line: str, offers: Sequence["Offer"]) -> Choices:
    """An answer such as `dodge 3`. The start of the input's name will do."""
    typed = re.fullmatch(r"-*([a-z][a-z _-]*?)[ =]*([0-9]+)", line.lower())
    meant = [offer.input for offer in offers if typed and fold(offer.pool).startswith(fold(typed[1]))]
    return {meant[0]: typed[2]} if typed and len(meant) == 1 else {}


def _answer(asked: RollNeeded) -> str:
    click.echo(safe(f"Roll {asked.roll}: {asked.prompt} (Enter rolls for you): "), nl=False, err=True)
    if not (line := sys.stdin.readline()):
        raise InputError(f"The input ended before the {asked.roll} roll was given.", "ask")
    return line.strip()
