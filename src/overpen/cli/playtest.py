"""`overpen playtest`: play a table's fight to its end many times, and say how it goes."""

from collections.abc import Iterable, Sequence
from typing import Any

import click

from overpen.cli.flags import read_vary
from overpen.cli.main import INTERRUPTED
from overpen.cli.paths import FILE_TO_WRITE, say_written
from overpen.cli.terminal import (
    complain,
    hang,
    print_json,
    print_notes,
    print_sheet,
    progress_bar,
    say,
    width,
)
from overpen.core.errors import InputError
from overpen.core.shelf import RULES
from overpen.core.shell import shell_word
from overpen.lab.playtest.plan import USUAL_FIGHTS
from overpen.lab.playtest.report import destination
from overpen.lab.playtest.results import Playtest
from overpen.lab.playtest.running import run
from overpen.lab.playtest.sheets import Figures, heading, sheets
from overpen.lab.playtest.verdict import ending
from overpen.library import Library
from overpen.playtests import PlaytestRequest, keep_fight, planned
from overpen.tactics import USUAL_TURNS

_WIDEST = 120


@click.command()
@click.argument("table", required=False)
@click.option("--fights", default=USUAL_FIGHTS, metavar="N", show_default=True, help="Fights in each cell.")
@click.option("--turns", default=USUAL_TURNS, metavar="N", show_default=True, help="Turns before a draw.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same figures.")
@click.option("--rules", metavar="NAME", help="Play by this rule set or file, and not by the table's.")
@click.option(
    "--vary",
    multiple=True,
    metavar="WHAT=VALUES",
    help="Rule sets (rules=house,book,ours.toml), a switch (knockdown=all), a value of a piece, of all that "
    "are numbered after it or of a team (Guard.armor=3..6), or their number (Guard.count=2..6).",
)
@click.option(
    "--want",
    multiple=True,
    metavar="GOAL",
    help="Name the cells that meet a goal: 'wins.runners>=80%', 'Razor.dead<=0.1', or 'turns=book' to match "
    "the table as it stands under that rule set.",
)
@click.option("--keep", metavar="NAME", help="Save the first fight as a new table, to read its log.")
@click.option("--out", type=FILE_TO_WRITE, help="Write a report with charts to this .html file.")
@click.option("--csv", type=FILE_TO_WRITE, help="Write every figure to this .csv, .tsv or .xlsx file.")
@click.option("--chart", type=FILE_TO_WRITE, help="Draw the chief chart in an .svg or .png file.")
@click.option("--json", "as_json", is_flag=True, help="Answer in JSON, for a program.")
def playtest(
    rules: str | None, vary: Sequence[str], want: Sequence[str], keep: str | None, as_json: bool, **more: Any
) -> int:
    """Play a table's fight to its end many times.

    TABLE is the current one if you leave it out, and is not changed. Ctrl-C reports the fights so far.

    \b
    overpen playtest ambush --vary rules=house,book --out report.html
    overpen playtest ambush --vary Guard.count=1..5 --want 'wins.runners>=80%'
    """
    if want[1:]:
        raise InputError("A playtest takes one goal: give --want once.", "want")
    paths = {kind: more.pop(kind) for kind in ("out", "csv", "chart")}
    files = [destination(path, kind) for kind, path in paths.items() if path]
    varied: dict[str, Any] = read_vary(vary)
    if rules:
        if RULES in varied:
            raise InputError("Give --rules or --vary rules=..., and not both.", RULES)
        varied = {RULES: rules} | varied
    library = Library(code=True)
    with progress_bar("Playing") as progress:
        plan = planned(PlaytestRequest(vary=varied, want=next(iter(want), None), **more), library)
        kept = None if keep is None else keep_fight(keep, plan, library).name
        found = run(plan, progress)
    if as_json:
        print_json(found.to_json() | ({"kept": kept} if kept else {}))
    else:
        _tell(found)
    for path in files:
        found.save(path)
        if not as_json:
            say_written(path)
    if kept and not as_json:
        say(f"Kept the first fight. {ending(plan)} Read it with `overpen table log {shell_word(kept)}`.")
    if found.stopped:
        complain(f"Stopped after {found.fights:,} of {plan.fights:,} fights.")
    return INTERRUPTED if found.stopped else 0


def _tell(found: Playtest) -> None:
    """The verdict comes last, so that it is what stays on the screen."""
    say(heading(found), dim=True)
    whole, *pieces = sheets(found)
    print_figures([*pieces, whole])
    say()
    hang("Left out: ", " ".join(found.left_out), "yellow")
    print_notes(found.warnings)
    say()
    for sentence in found.verdict:
        say(sentence, bold=True)


def print_figures(figures: Iterable[Figures]) -> None:
    for sheet in figures:
        for part in sheet.fitted(min(width(), _WIDEST)):
            say()
            print_sheet(part)
