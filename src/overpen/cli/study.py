"""`overpen study`: blow up every bin of every 'Mech, and give a verdict on the rule sets."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from click.core import ParameterSource

from overpen.cli.paths import FILE_OR_FOLDER, FILE_TO_WRITE, say_written
from overpen.cli.terminal import complain, print_json, print_notes, print_sheet, progress_bar, say, width
from overpen.core.errors import InputError
from overpen.formats.mtf_folders import Unreadable
from overpen.formats.spreadsheet import file_bytes
from overpen.games.battletech.rules import RULEBOOK, Rules
from overpen.lab import study as lab
from overpen.lab.files import check_destination, in_a_folder
from overpen.lab.study import findings
from overpen.lab.study.report import companion
from overpen.lab.study.running import TRIALS
from overpen.library import Library
from overpen.library.files import write_file

_FAILURES_SHOWN = 10
_INTERRUPTED = 130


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
    if out:
        _check_page(out)
    for kind, path in (("csv", csv), ("chart", chart)):
        if path:
            check_destination(path, kind)
    rule_sets = _rule_sets(rules)
    if games is not None:
        return _play(catalogue, games, rule_sets, seed, [path for path in (out, csv, chart) if path], as_json)
    with progress_bar("Blowing up 'Mechs") as progress:
        found = lab.run_study(catalogue, rule_sets, crits=crits, trials=trials, seed=seed, progress=progress)
        table = csv or (companion(out) if out else None)
        files = list(_files(found, out, table, chart))
    for path, data, flag in files:
        write_file(path, data, field=flag)
    if as_json:
        print_json(lab.to_json(found))
    else:
        _tell(found)
        for path, _, _ in files:
            say_written(path)
    if out and not csv and table != (usual := out.with_suffix(".csv")):
        note = f"{usual} is not a study's table, so it was left as it is, and the bins are in {table}."
        (complain if as_json else say)(note)
    return 0


def _play(
    catalogue: Path | None, games: int, rule_sets: list[Rules], seed: int, files: list[Path], as_json: bool
) -> int:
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
        for sheet in game_findings.sheets(found):
            for part in sheet.fitted(width()):
                say()
                print_sheet(part)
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
    return _INTERRUPTED if found.stopped else 0


def _check_page(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The name of {path} should end in .html.", "out")
    in_a_folder(path, "out")


def _files(
    found: lab.Study, page: Path | None, table: Path | None, chart: Path | None
) -> Iterator[tuple[Path, bytes, str]]:
    """Each file that was asked for, with its contents and its flag."""
    if page:
        yield page, lab.html_report(found).encode(), "out"
    if table:
        yield table, file_bytes(table.name, {"Study": lab.csv_rows(found)}), "csv"
    if chart:
        yield chart, _drawn(found, chart), "chart"


def _rule_sets(flags: Sequence[str]) -> list[Rules]:
    names = [name.strip() for flag in flags for name in flag.split(",") if name.strip()]
    return [RULEBOOK.find(name, Library(code=True)) for name in names]


def _drawn(found: lab.Study, path: Path) -> bytes:
    from overpen.lab.drawing import picture
    from overpen.lab.study.plots import chart

    if not found.bins:
        raise InputError("There is no chart to draw: these 'Mechs have no bin that can explode.", "chart")
    return picture(chart(findings.splits(found)[0], found), "svg" if path.suffix.lower() == ".svg" else "png")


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
