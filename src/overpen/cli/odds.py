"""`overpen odds GAME ACTION`: the chance of each outcome."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import click
from msgspec import Struct
from msgspec.structs import asdict

from overpen.cli.flags import JSON_FLAG, action_command, request_for, table_flags
from overpen.cli.menus import GameMenu
from overpen.cli.terminal import bar, print_json, print_notes, print_sheet, progress_bar, say, say_command
from overpen.core.action import Action
from overpen.core.dice.budget import Budget
from overpen.core.odds.result import Attempts, Odds
from overpen.core.report import Sheet, label, percent
from overpen.core.shell import shell_word
from overpen.games import find_action
from overpen.library import Library
from overpen.requests import Request, odds_json, read_request, weigh

_SHORT_FRACTION = 25
_WHOLE_RESULTS_SHOWN = 8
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
        **roles: Any,
    ) -> None:
        asked = {"odds": of or action.question, "repeat": 1 if repeat is None else repeat, "until": until}
        more = {"seed": seed, "listed": listed, "long_fractions": long_fractions}
        request = read_request(request_for(action, given, roles) | asked | more, Request)
        with progress_bar("Counting the odds"):
            echo, odds = weigh(request, Library(code=True), Budget())
        if as_json:
            print_json(odds_json(request, echo, odds))
        else:
            _print_odds(odds, long_fractions, every_row=listed is not None)

    options = [
        *question_flags(action),
        click.Option(["--listed"], type=int, metavar="N", help="With --until, list N attempts."),
        click.Option(["--long-fractions"], is_flag=True, help="Give every fraction, however long."),
        *table_flags(action),
        JSON_FLAG,
    ]
    return action_command(action, give_odds, options, verb="odds")


def _print_odds(odds: Odds, long_fractions: bool, *, every_row: bool) -> None:
    values = odds.values() if every_row else _likely_values(odds)
    say(_title(odds), bold=True)
    if len(values) > _WHOLE_RESULTS_SHOWN and (part := _a_part(values[-1])):
        say(f"There are {len(values):,} ways for all of that to come out; --json lists them. For one part:")
        say_command(f"  --of {shell_word(odds.of + part)}")
        return
    columns = _columns(odds, values, long_fractions)
    if values:
        print_sheet(Sheet("", tuple(columns), tuple(zip(*columns.values(), strict=True))))
        if unlisted := odds.total - sum(odds.weights[value] for value in values):
            say(f"More than {values[-1]}: {percent(unlisted / odds.total)}")
    if odds.mean is not None and odds.question.kind is not bool:
        say(f"Mean: {float(odds.mean):,.3f}")
    if odds.exact and values and "Exactly" not in columns:
        say("The exact fractions are long: --long-fractions shows them.", dim=True)
    print_notes(odds.warnings, odds.assumptions)


def _a_part(value: object) -> str:
    """The way to one figure inside a value, such as `.Guard.wound`; nothing if it has no parts."""
    parts = asdict(value) if isinstance(value, Struct) else value
    if not (isinstance(parts, Mapping) and parts):
        return ""
    name = "wound" if "wound" in parts else next(iter(parts))
    return f".{name}{_a_part(parts[name])}"


def _likely_values(odds: Odds) -> list[Any]:
    """Every value; but attempts trail off without end, so only the first of those."""
    values = odds.values()
    if not isinstance(odds, Attempts):
        return values
    before = accumulate((odds.weights[value] for value in values), initial=0)
    likely = _ATTEMPTS_SHOWN * float(1 - odds.never)
    return [value for value, weight in zip(values, before, strict=False) if weight / odds.total < likely]


def _columns(odds: Odds, values: list[Any], long_fractions: bool) -> dict[str, list[Any]]:
    rows = odds.to_json(long_fractions)["odds"][: len(values)]
    running = list(accumulate((odds.weights[value] for value in values), initial=0))
    columns = {label(odds.of): values, "Chance": [percent(row["p"]) for row in rows]}
    if isinstance(odds, Attempts):
        columns["By then"] = [percent(weight / odds.total) for weight in running[1:]]
    else:
        columns["At least"] = [percent((odds.total - weight) / odds.total) for weight in running[:-1]]
    if not odds.exact:
        columns["95% interval"] = [" to ".join(map(percent, row["interval"])) for row in rows]
    elif long_fractions or all(0 < len(row["fraction"] or "") <= _SHORT_FRACTION for row in rows):
        columns["Exactly"] = [row["fraction"] for row in rows]
    tallest = max((row["p"] for row in rows), default=0) or 1
    return columns | {"": [bar(row["p"] / tallest) for row in rows]}


def _title(odds: Odds) -> str:
    if odds.exact:
        return f"Exact odds of {odds.subject}"
    return f"Estimated odds of {odds.subject}, from {odds.trials:,} trials (seed {odds.seed})"


menu = GameMenu(
    "odds",
    _command,
    help="""Give the exact odds of any result of an action.

    \b
    overpen odds sr3 fire --damage 9M --dice 10 --body 5 --of wound
    overpen odds cs attack --pool 9 --dv 6 --rating 6 --until rating=0
    """,
)
