"""`overpen GAME ACTION`: resolve it once, on our dice or the players'."""

from collections.abc import Sequence
from typing import Any

import click
from msgspec.structs import replace

from overpen.cli.asking import Choices, Rolls, ask_for_dice, typed_rolls
from overpen.cli.flags import JSON_FLAG, action_command, request_for, table_flags
from overpen.cli.terminal import hang, print_json, print_notes, print_report, print_steps, progress_bar, say
from overpen.core.action import Action
from overpen.core.answer import Answer
from overpen.core.dice.rolled import new_seed
from overpen.games import find_action
from overpen.library import Library
from overpen.requests import Request, offered, pinned, play, read_request


def resolve_command(name: str) -> click.Command:
    action = find_action(name)

    def resolve(
        given: dict[str, object],
        as_json: bool,
        seed: int | None,
        roll: Sequence[str] | None = None,
        ask: bool | None = None,
        **roles: Any,
    ) -> None:
        dice = {"rolls": typed_rolls(roll or ()), "seed": seed}
        request = read_request(request_for(action, given, roles) | dice, Request)
        answer = _ask_for_dice(request) if ask else _play(request)
        if as_json:
            print_json(answer.to_json())
        else:
            print_answer(answer)

    return action_command(action, resolve, [*_dice_flags(action), *table_flags(action), JSON_FLAG])


def _dice_flags(action: Action[Any, Any]) -> list[click.Option]:
    # Even an action that rolls nothing may roll in a step of the user's own.
    hidden = not action.rolls
    typed = f"Real dice for a roll ({', '.join(action.rolls)}). Give it again if the roll is made again."
    ask = "Say what to roll at each point, and take the faces."
    return [
        click.Option(["--roll"], multiple=True, metavar="NAME=3,5,9", hidden=hidden, help=typed),
        click.Option(["--ask"], is_flag=True, hidden=hidden, help=ask),
        click.Option(["--seed"], type=int, metavar="N", hidden=hidden, help="Repeat an earlier roll."),
    ]


def _play(request: Request) -> Answer[Any]:
    # Naming a 'Mech can take a while, if the catalogue has to be read again.
    with progress_bar("Looking things up"):
        return play(request, Library(code=True))


def _ask_for_dice(request: Request) -> Answer[Any]:
    """Every attempt has the same seed and the same revision of the table."""
    seed = new_seed() if request.seed is None else request.seed
    library = Library(code=True)
    asking = pinned(replace(request, ask=True, seed=seed), library)

    def so_far(rolls: Rolls, choices: Choices) -> Request:
        return replace(asking, rolls=rolls, input=asking.input | choices)

    return ask_for_dice(
        lambda rolls, choices: play(so_far(rolls, choices), library),
        request.rolls or {},
        lambda rolls, choices, needed: offered(so_far(rolls, choices), needed, library),
    )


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
