"""The table commands that keep the turn and the group's rules."""

from collections.abc import Sequence
from itertools import groupby, islice
from typing import Any

import click

from overpen.cli.asking import ask_for_dice, typed_rolls
from overpen.cli.flags import JSON_FLAG, revision_flag
from overpen.cli.table_commands import Prefaced, TableCommand, values_command
from overpen.cli.table_output import print_logged
from overpen.cli.terminal import say
from overpen.core.dice.rolled import new_seed
from overpen.core.names import either
from overpen.core.report import shown
from overpen.core.shell import shell_word
from overpen.fight import Move, moves
from overpen.fight.turns import clock_for
from overpen.games import CLOCKS, find_clock
from overpen.table import Table, tables
from overpen.table.house_rules import rule_form


@click.command("next", cls=TableCommand, params=[revision_flag(), JSON_FLAG])
@click.option(
    "--roll",
    multiple=True,
    metavar="PIECE=3,5",
    help="Real dice for a piece's or a team's next roll; or for one kind, as in Ember.shutdown=3,5.",
)
@click.option("--ask", is_flag=True, help="Say what to roll at each point, and take the faces.")
@click.option("--seed", type=int, metavar="N", help="Repeat an earlier roll.")
@click.option("--game", metavar="GAME", help=f"Whose turn, if the table has more than one: {either(CLOCKS)}.")
def next_turn(
    table: Table,
    roll: Sequence[str],
    ask: bool,
    seed: int | None,
    game: str | None,
    revision: int | None,
    as_json: bool,
) -> None:
    """Pass the turn.

    This rolls initiative, calls the next character, or ends the phase or the round.
    """
    seed = new_seed() if seed is None else seed
    revision = table.revision() if ask and revision is None else revision
    logged = ask_for_dice(
        lambda rolls, _: table.next_turn(game, rolls=rolls, seed=seed, ask=ask, revision=revision),
        typed_rolls(roll),
    )
    print_logged(logged, as_json)
    if not as_json:
        _say_what_is_due(table, game)


def _say_what_is_due(table: Table, game: str | None) -> None:
    """Where everyone acts before the turn is passed again, list what each can do."""
    fight = table.fight()
    clock = clock_for(fight, game)
    if not (clock.together and clock.order(fight)):
        return
    is_current = any(kept.current and kept.name == table.name for kept in tables())
    say("\nStill to act, in order. When all are done, pass the turn again.")
    for name in clock.order(fight):
        # One example of each action. The first move is often to do nothing, so the second says more.
        for _, alike in groupby(moves(fight, name), lambda move: move.action):
            *_, example = islice(alike, 2)
            say(f"  {_command(example, None if is_current else table.name)}", dim=True)


def _command(move: Move[Any, Any], table: str | None) -> str:
    roles = move.roles
    flags = {"table": table, "shooter": roles.actor, "target": roles.target}
    flags |= {
        name: shown(value) for name, value in move.given.items() if not roles.target or name == "distance"
    }
    given = (f"--{name} {shell_word(value)}" for name, value in flags.items() if value is not None)
    return " ".join(["overpen", *move.action.name.split("."), *given])


def _turn(table: str | None, game: str) -> click.Command:
    return values_command(
        find_clock(game).form.fields.values(),
        lambda values, revision: Table(table).set_turn(values, game, revision=revision),
        "Set the turn by hand.",
    )


def _rules(table: str | None, game: str) -> click.Command:
    return values_command(
        rule_form(game).fields.values(),
        lambda values, revision: Table(table).keep_rules(game, values, revision=revision),
        f"Keep the rule set and switches for {game}.",
    )


COMMANDS = (
    next_turn,
    Prefaced("turn", "GAME", _turn, f"Set the turn of {either(CLOCKS)} by hand."),
    Prefaced(
        "rules",
        "GAME",
        _rules,
        "Keep a game's --rules and switches for every action. GAME is shadowrun (or sr2 or sr3), cs or bt.",
    ),
)
