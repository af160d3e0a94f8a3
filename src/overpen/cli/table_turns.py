"""The table commands that keep the turn and the group's rules."""

from collections.abc import Sequence

import click

from overpen.cli.asking import ask_for_dice, typed_rolls
from overpen.cli.flags import JSON_FLAG
from overpen.cli.seating import revision_flag
from overpen.cli.table_output import TableCommand, print_logged
from overpen.cli.table_pieces import Prefaced, values_command
from overpen.core.names import either
from overpen.core.rolled import new_seed
from overpen.games.tabletop import CLOCKS, find_clock
from overpen.table import Logged, Table, rule_fields


@click.command("next", cls=TableCommand, params=[revision_flag(), JSON_FLAG])
@click.option("--roll", multiple=True, metavar="PIECE=3,5", help="Real dice for a piece's roll.")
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

    This rolls initiative, calls the next character, or ends the round.
    """
    seed = new_seed() if seed is None else seed
    revision = table.revision() if ask and revision is None else revision
    logged = ask_for_dice(
        lambda rolls: table.next_turn(game, rolls=rolls, seed=seed, ask=ask, revision=revision),
        typed_rolls(roll),
    )
    print_logged(logged, as_json)


def _turn(words: list[str]) -> click.Command | None:
    if len(words) not in (1, 2):
        return None
    clock = find_clock(words[-1])
    return values_command(
        clock.form.fields.values(),
        lambda values, revision: _table(words).set_turn(values, clock.game, revision=revision),
        "Set the turn by hand.",
    )


def _rules(words: list[str]) -> click.Command | None:
    if len(words) not in (1, 2):
        return None
    game = words[-1]

    def keep(values: dict[str, object], revision: int | None) -> Logged:
        return _table(words).keep_rules(game, values, revision=revision)

    return values_command(rule_fields(game).values(), keep, f"Keep the rule set and switches for {game}.")


def _table(words: list[str]) -> Table:
    return Table(words[0] if words[1:] else None)


COMMANDS = (
    next_turn,
    Prefaced("turn", _turn, "[TABLE] GAME FLAGS", f"Set the turn of {either(CLOCKS)} by hand."),
    Prefaced("rules", _rules, "[TABLE] GAME FLAGS", "Keep a game's --rules and switches for every action."),
)
