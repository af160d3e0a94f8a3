"""`overpen study`: blow up every bin of every 'Mech, and give a verdict on the rule sets."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click
from click.core import ParameterSource

from overpen.cli.main import INTERRUPTED
from overpen.cli.paths import FILE_OR_FOLDER, FILE_TO_WRITE, say_written
from overpen.cli.terminal import (
    complain,
    print_json,
    print_notes,
    print_sheet,
    progress_bar,
    say,
)
from overpen.core.errors import InputError
from overpen.formats.mtf_folders import Unreadable
from overpen.games.battletech.rules import RULEBOOK, Rules
from overpen.lab import study as lab
from overpen.lab.files import REPORT_ENDINGS, check_destination
from overpen.lab.study import findings
from overpen.lab.study.report import companion, contents
from overpen.lab.study.running import TRIALS
from overpen.library import Library
from overpen.library.files import write_file

_FAILURES_SHOWN = 10


@click.command()
@click.argument("catalogue", required=False, type=FILE_OR_FOLDER)
@click.option(
    "--games", type=int, metavar="N", help="Play N games of random lances under each rule set instead."
)
@click.option(
    "--out",
    type=FILE_TO_WRITE,
    help="Write a report to this .html file. The bins go in a .csv beside it.",
)
@click.option(
    "--csv", type=FILE_TO_WRITE, help="Write every bin, or every figure, to this .csv, .tsv or .xlsx file."
)
@click.option("--chart", type=FILE_TO_WRITE, help="Draw the main chart in an .svg or .png file.")
@click.option(
    "--rules", multiple=True, metavar="NAMES", help="Rule sets to set beside tw.  [omni,multi,core]"
)
@click.option("--crits/--no-crits", help="Roll follow-on critical hits, which makes the figures estimates.")
@click.option("--trials", default=TRIALS, show_default=True, help="With --crits, the rolls of each bin.")
@click.option("--seed", default=0, help="With --games or --crits, the seed of the dice.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def study(
    catalogue: Path | None,
    games: int | None,
    out: Path | None,
    csv: Path | None,
    chart: Path | None,
    rules: Sequence[str],
    crits: bool,
    trials: int,
    seed: int,
    as_json: bool,
) -> int:
    """Blow up every bin of every 'Mech under each rule set, or play whole games.

    CATALOGUE is a MegaMek folder or a zip of .mtf files. Without it, your own catalogue is studied.

    \b
    overpen study ~/MegaMek --out report.html
    overpen study ~/MegaMek --games 200 --out games.html
    """
    files = {kind: path for kind, path in (("out", out), ("csv", csv), ("chart", chart)) if path}
    for kind, path in files.items():
        check_destination(path, kind, REPORT_ENDINGS)
    rule_sets = _rule_sets(rules)
    if games is not None:
        return _play(catalogue, games, rule_sets, seed, files.values(), as_json)
    with progress_bar("Blowing up 'Mechs") as progress:
        found = lab.run_study(catalogue, rule_sets, crits=crits, trials=trials, seed=seed, progress=progress)
        if out and not csv:
            files["csv"] = companion(out)
        made = {kind: contents(found, path.suffix.lower()) for kind, path in files.items()}
    for kind, path in files.items():
        write_file(path, made[kind], field=kind)
    if as_json:
        print_json(lab.to_json(found))
    else:
        _tell(found)
        for path in files.values():
            say_written(path)
    if out and not csv and (table := files["csv"]) != (usual := out.with_suffix(".csv")):
        note = f"{usual} is not a study's table, so it was left as it is, and the bins are in {table}."
        (complain if as_json else say)(note)
    return 0


def _play(
    catalogue: Path | None,
    games: int,
    rule_sets: list[Rules],
    seed: int,
    files: Iterable[Path],
    as_json: bool,
) -> int:
    from overpen.cli.playtest import print_figures
    from overpen.lab.study import game_findings
    from overpen.lab.study.games import study_games

    for flag in ("crits", "trials"):
        if click.get_current_context().get_parameter_source(flag) is not ParameterSource.DEFAULT:
            raise InputError(f"--{flag} is for the study of bins. Games roll their critical hits.", flag)
    with progress_bar("Playing") as progress:
        found = study_games(catalogue, games, rule_sets, seed=seed, progress=progress)
    if as_json:
        print_json(found.to_json())
    else:
        say(game_findings.heading(found, found.units), dim=True)
        print_figures(game_findings.sheets(found))
        print_notes(_failures(found.failed), found.left_out)
        for place, sentence in enumerate(found.verdict):
            say()
            say(sentence, bold=not place)
    for path in files:
        found.save(path)
        if not as_json:
            say_written(path)
    if found.stopped:
        complain(f"Stopped after {found.fights:,} of {games:,} games.")
    return INTERRUPTED if found.stopped else 0


def _rule_sets(flags: Sequence[str]) -> list[Rules]:
    names = [name.strip() for flag in flags for name in flag.split(",") if name.strip()]
    return [RULEBOOK.find(name, Library(code=True)) for name in names]


def _failures(failed: Sequence[Unreadable]) -> list[str]:
    told = [f"{failure.file}: {failure.reason}" for failure in failed[:_FAILURES_SHOWN]]
    if len(failed) > _FAILURES_SHOWN:
        told.append(f"{len(failed):,} files were passed over in all; --out and --json list them.")
    return told


def _tell(found: lab.Study) -> None:
    for split in findings.splits(found)[:4]:
        print_sheet(findings.sheet(split, found))
        say()
    print_notes([*found.warnings, *_failures(found.failed)], lab.assumptions(found))
    say()
    say(f"'Mechs studied: {found.units:,}. Bins that can explode: {found.bins:,}.")
    for sentence in findings.answers(found):
        say(sentence, bold=True)
    for sentence in findings.reasons(found):
        say(sentence)
