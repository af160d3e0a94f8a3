"""`overpen GAME ACTION`: resolve it once, on our dice or the players'."""

import sys
from collections.abc import Sequence
from typing import Any

import click
from msgspec.structs import replace

from overpen.cli.flags import JSON_FLAG, action_command
from overpen.cli.seating import request_for, table_flags
from overpen.cli.terminal import complain, hang, print_json, print_notes, print_report, print_steps, say
from overpen.core.action import Action
from overpen.core.answer import Answer
from overpen.core.errors import InputError
from overpen.core.names import quoted
from overpen.core.rolled import RollNeeded, new_seed
from overpen.games import find_action
from overpen.library.shelf import Library
from overpen.requests import Request, play, read_request


def resolve_command(name: str) -> click.Command:
    action = find_action(name)

    def resolve(
        given: dict[str, object],
        as_json: bool,
        seed: int | None,
        roll: Sequence[str] | None = None,
        ask: bool | None = None,
        **seats: Any,
    ) -> None:
        dice = {"rolls": _typed(roll or ()), "seed": seed}
        request = read_request(request_for(action, given, seats) | dice)
        answer = _ask_for_dice(request) if ask else play(request, Library())
        if as_json:
            print_json(answer.to_json())
        else:
            print_answer(answer)

    return action_command(action, resolve, [*_dice_flags(action), *table_flags(action), JSON_FLAG])


def _dice_flags(action: Action[Any, Any]) -> list[click.Option]:
    seed = click.Option(
        ["--seed"], type=int, metavar="N", hidden=not action.rolls, help="Repeat an earlier roll."
    )
    if not action.rolls:
        return [seed]
    typed = f"Real dice for a roll ({', '.join(action.rolls)}). Give it again if the roll is made again."
    return [
        click.Option(["--roll"], multiple=True, metavar="NAME=3,5,9", help=typed),
        click.Option(["--ask"], is_flag=True, help="Say what to roll at each point, and take the faces."),
        seed,
    ]


def _typed(flags: Sequence[str]) -> dict[str, list[str]]:
    rolls: dict[str, list[str]] = {}
    for flag in flags:
        name, equals, faces = flag.partition("=")
        if not equals:
            raise InputError(
                f"--roll takes a name and faces, as in attack=3,5,9; not {quoted(flag)}.", "roll"
            )
        rolls.setdefault(name.strip().lower(), []).append(faces)
    return rolls


def _ask_for_dice(request: Request) -> Answer[Any]:
    """Send the request again with each new roll, so that nothing is held open while the dice are out."""
    request = replace(request, ask=True, seed=new_seed() if request.seed is None else request.seed)
    asked: RollNeeded | None = None
    attempt = request
    while True:
        try:
            return play(attempt, Library())
        except RollNeeded as needed:
            request, asked = attempt, needed
        except InputError as error:
            if asked is None or error.field != "rolls":
                raise
            complain(error.message)
        rolls = request.rolls or {}
        attempt = replace(request, rolls=rolls | {asked.roll: [*rolls.get(asked.roll, ()), _faces(asked)]})


def _faces(asked: RollNeeded) -> str | None:
    click.echo(f"Roll {asked.roll}: {asked.prompt} (Enter rolls for you): ", nl=False, err=True)
    if not (line := sys.stdin.readline()):
        raise InputError(f"The input ended before the {asked.roll} roll was given.", "ask")
    return line.strip() or None


def print_answer(answer: Answer[Any]) -> None:
    if answer.rolls:
        say("Dice" if all(roll.typed for roll in answer.rolls) else f"Dice (seed {answer.seed})", bold=True)
        margin = max(len(roll.name) for roll in answer.rolls) + 2
        for roll in answer.rolls:
            hang(f"  {roll.name:<{margin}}", f"{roll} (typed)" if roll.typed else str(roll))
        say()
    if answer.steps:
        say("Working", bold=True)
        print_steps(answer.steps)
        say()
    print_report(answer.report)
    print_notes(answer.warnings)
