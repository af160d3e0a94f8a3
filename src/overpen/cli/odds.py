"""`overpen odds GAME ACTION`: the chance of each outcome."""

from typing import Any

import click

from overpen.cli.flags import JSON_FLAG, action_command
from overpen.cli.games import GameMenu
from overpen.cli.seating import request_for, table_flags
from overpen.cli.terminal import bar, print_json, print_notes, print_sheet, say, width
from overpen.core.action import Action
from overpen.core.budget import Budget
from overpen.core.odds import Attempts, Odds
from overpen.core.report import Sheet, label, percent
from overpen.games import find_action
from overpen.library.shelf import Library
from overpen.requests import answer, read_request, weigh

_SHORT_FRACTION = 10**12
_ATTEMPTS_SHOWN = 0.995


def question_flags(action: Action[Any, Any]) -> list[click.Option]:
    fields = ", ".join(action.result.__struct_fields__)
    return [
        click.Option(
            ["--of"], metavar="FIELD", help=f"The result field. [{fields}; default {action.question}]"
        ),
        click.Option(["--repeat"], type=int, default=1, metavar="N", help="Give the odds after N attempts."),
        click.Option(["--until"], metavar="GOAL", help='Count the attempts until rating=0 or "stun>=10".'),
        click.Option(["--seed"], type=int, metavar="N", help="The seed, if the answer must be an estimate."),
    ]


def _command(name: str) -> click.Command:
    action = find_action(name)

    def give_odds(
        given: dict[str, object],
        of: str | None,
        repeat: int | None,
        until: str | None,
        seed: int | None,
        listed: int | None,
        long_fractions: bool,
        as_json: bool,
        **seats: Any,
    ) -> None:
        asked = {"odds": of or action.question, "repeat": 1 if repeat is None else repeat, "until": until}
        more = {"seed": seed, "listed": listed, "long_fractions": long_fractions}
        request = read_request(request_for(action, given, seats) | asked | more)
        if as_json:
            print_json(answer(request, Library(), Budget()))
        else:
            _, odds = weigh(request, Library(), Budget())
            _print_odds(odds, request.repeat, long_fractions, every_row=listed is not None)

    options = [
        *question_flags(action),
        click.Option(["--listed"], type=int, metavar="N", help="With --until, list N attempts."),
        click.Option(["--long-fractions"], is_flag=True, help="Give every fraction, however long."),
        *table_flags(action),
        JSON_FLAG,
    ]
    return action_command(action, give_odds, options, verb="odds")


def _print_odds(odds: Odds, repeat: int, long_fractions: bool, *, every_row: bool) -> None:
    rows = odds.to_json(long_fractions)["odds"]
    tallest = max((row["p"] for row in rows), default=1)
    longest = None if long_fractions else len(f"{_SHORT_FRACTION}/{_SHORT_FRACTION}")
    fractions = odds.exact and all(
        row["fraction"] and len(row["fraction"]) <= (longest or len(row["fraction"])) for row in rows
    )
    counting = isinstance(odds, Attempts)
    lines, below = [], 0
    for value, row in zip(odds.values(), rows, strict=True):
        if counting and not every_row and below / odds.total > _ATTEMPTS_SHOWN:
            break
        running = below + odds.weights[value] if counting else odds.total - below
        below += odds.weights[value]
        line = [value, percent(row["p"]), percent(running / odds.total)]
        line += [row["fraction"]] if fractions else []
        line += [] if odds.exact else [" to ".join(map(percent, row["interval"]))]
        lines.append((*line, bar(row["p"] / tallest, 24 if width() >= 80 else 8)))
    columns = [label(odds.of), "Chance", "By then" if counting else "At least"]
    columns += ["Exactly"] if fractions else [] if odds.exact else ["95% interval"]
    say(_title(odds, repeat), bold=True)
    if lines:
        print_sheet(Sheet("", (*columns, ""), tuple(lines)))
    if lines and below < odds.total:
        say(f"More than {lines[-1][0]}: {percent(1 - below / odds.total)}")
    if odds.mean is not None and odds.question.kind is not bool:
        say(f"Mean: {float(odds.mean):,.3f}")
    if odds.exact and lines and not fractions:
        say("The exact fractions are long: --long-fractions shows them.", dim=True)
    print_notes(odds.warnings, odds.assumptions)


def _title(odds: Odds, repeat: int) -> str:
    subject = f"attempts until {odds.until}" if isinstance(odds, Attempts) else odds.of
    after = f" after {repeat} attempts" if repeat > 1 else ""
    if odds.exact:
        return f"Exact odds of {subject}{after}"
    return f"Estimated odds of {subject}{after}, from {odds.trials:,} trials (seed {odds.seed})"


menu = GameMenu(
    "odds",
    _command,
    help="""Give the exact odds of any result of an action.

    \b
    overpen odds sr3 fire --damage 9M --dice 10 --body 5 --of wound
    overpen odds cs attack --pool 9 --dv 6 --rating 6 --until rating=0
    """,
)
