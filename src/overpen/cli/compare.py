"""`overpen compare GAME ACTION`: the odds side by side as inputs vary."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from overpen.cli.flags import JSON_FLAG, action_command, read_vary, request_for, table_flags
from overpen.cli.menus import GameMenu
from overpen.cli.odds import question_flags
from overpen.cli.paths import FILE_TO_WRITE, say_written
from overpen.cli.terminal import print_json, print_notes, print_sheet, progress_bar, say
from overpen.core.dice.budget import Budget
from overpen.core.values import from_json
from overpen.games import find_action
from overpen.lab.files import check_destination
from overpen.library import Library
from overpen.requests import CompareRequest, compare

_FLAGS = [
    click.Option(
        ["--vary"],
        multiple=True,
        metavar="INPUT=VALUES",
        help="An input and its values: rules=house,book or dice=1..20 or cover=0..100:25 or attack=all. "
        "At a table, also a role and its pieces: target=Guard,Gunner.",
    ),
    click.Option(["--most"], metavar="AIM", help='Name the cell with the most of a field, or of "wound>=S".'),
    click.Option(["--least"], metavar="AIM", help="Name the cell with the least."),
    click.Option(["--csv"], type=FILE_TO_WRITE, help="Write the table to a .csv, .tsv or .xlsx file."),
    click.Option(
        ["--chart"], type=FILE_TO_WRITE, multiple=True, help="Draw a chart in an .svg or .png file."
    ),
]


def _command(name: str) -> click.Command:
    action = find_action(name)

    def give_comparison(
        given: dict[str, object],
        vary: Sequence[str],
        csv: Path | None,
        chart: Sequence[Path],
        as_json: bool,
        **options: Any,
    ) -> None:
        files = [
            *([check_destination(csv, "csv")] if csv else []),
            *(check_destination(path, "chart") for path in chart),
        ]
        asked = {key: options.pop(key) for key in ("repeat", "until", "seed", "most", "least")}
        asked |= {"odds": options.pop("of"), "vary": read_vary(vary)}
        request = from_json(request_for(action, given, options) | asked, CompareRequest)
        with progress_bar("Comparing") as progress:
            comparison = compare(request, Library(code=True), Budget(), progress)
        with progress_bar("Writing"):
            for path in files:
                comparison.save(path)
        if as_json:
            print_json(comparison.to_json())
            return
        print_sheet(comparison.sheet())
        if comparison.verdict:
            say(comparison.verdict, bold=True)
        print_notes(comparison.warnings, comparison.assumptions)
        for path in files:
            say_written(path)

    options = [*_FLAGS, *question_flags(action), *table_flags(action), JSON_FLAG]
    return action_command(
        action, give_comparison, options, verb="compare", example_ending="--vary INPUT=VALUES"
    )


menu = GameMenu(
    "compare",
    _command,
    help="""Set the odds side by side as inputs and rules vary.

    \b
    overpen compare sr3 fire --damage 9M --body 5 --vary rules=house,book --vary dice=1..20 --chart odds.png
    overpen compare sr2 barrier --rating 6 --damage 9M --vary attack=all --most through
    """,
)
