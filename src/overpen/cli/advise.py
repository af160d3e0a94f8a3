"""`overpen advise`: a piece's legal moves, best first, each with its reason and its command."""

from collections.abc import Mapping
from typing import Any

import click

from overpen.cli.flags import as_flags
from overpen.cli.terminal import hang, print_json, print_notes, say, say_command
from overpen.core.fight import COVER, SHOOTER, TARGET
from overpen.core.values import to_json
from overpen.fight.turns import awaits_initiative, why_over
from overpen.games.words import action_title
from overpen.library import Library
from overpen.playtests import ranked_moves
from overpen.table import Table

_USUALLY_SHOWN = 5
_BEFORE_INITIATIVE = (
    "Initiative has not been rolled, so this is only the first piece by name. "
    "`overpen table next` rolls it, and --shooter asks about another piece."
)


@click.command()
@click.argument("table", required=False)
@click.option("--shooter", metavar="PIECE", help="The piece to advise, if it is not the one that acts now.")
@click.option(
    "--all", "everything", is_flag=True, help=f"List every move, and not the best {_USUALLY_SHOWN}."
)
@click.option("--json", "as_json", is_flag=True, help="Answer in JSON, with every move as a request.")
def advise(table: str | None, shooter: str | None, everything: bool, as_json: bool) -> None:
    """Rank the moves of the piece that acts now.

    TABLE is the current one if you leave it out. Nothing is played: each move comes with its command.
    """
    opened = Table(table, Library(code=True))
    moves = ranked_moves(opened, shooter)
    if as_json:
        print_json({"moves": to_json(moves)})
        return
    fight = opened.fight()
    if not moves:
        who = f"{fight.called(shooter)} has no" if shooter else "Nobody who acts now has a"
        say(why_over(fight) or f"{who} move worth making. `overpen table next` passes the turn.")
        return
    say(f"The moves of {moves[0].request[SHOOTER]}, best first", bold=True)
    shown = moves if everything else moves[:_USUALLY_SHOWN]
    for place, move in enumerate(shown, 1):
        hang(f"{place:>3}. ", f"{action_title(move.request['action'])}. {move.reason}", "cyan")
        say_command(f"     {_command(move.request)}")
    if len(shown) < len(moves):
        say(f"These are the best of {len(moves):,}, which --all lists.", dim=True)
    if not shooter and awaits_initiative(fight):
        print_notes([_BEFORE_INITIATIVE])


def _command(request: Mapping[str, Any]) -> str:
    targets = [(TARGET, name) for name in request.get("targets", [request.get(TARGET)])]
    named = [
        ("table", request["table"]),
        (SHOOTER, request[SHOOTER]),
        *targets,
        ("through", request.get(COVER)),
    ]
    roles = (word for flag, name in named if name for word in as_flags({flag: name}))
    return " ".join(["overpen", *request["action"].split(".", 1), *roles, *as_flags(request["input"])])
