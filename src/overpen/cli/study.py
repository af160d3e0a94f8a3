"""`overpen study`: blow up every bin of every 'Mech, and give a verdict on the rule sets."""

from collections.abc import Sequence
from pathlib import Path

import click

from overpen.cli.terminal import print_json, print_notes, print_sheet, progress_bar, say
from overpen.core.errors import InputError
from overpen.formats.spreadsheet import file_bytes
from overpen.games.battletech.rules import RULEBOOK, Rules
from overpen.lab import study as lab
from overpen.lab.files import check_destination, in_a_folder
from overpen.lab.study import findings
from overpen.lab.study.running import TRIALS
from overpen.library import Library

_FILE = click.Path(dir_okay=False, path_type=Path)
_FAILURES_SHOWN = 10


@click.command()
@click.argument("catalogue", required=False, type=click.Path(path_type=Path))
@click.option(
    "--out", type=_FILE, help="Write the report to this .html file, and a .csv of every bin beside it."
)
@click.option("--csv", type=_FILE, help="Write every bin to this .csv, .tsv or .xlsx file instead.")
@click.option("--chart", type=_FILE, help="Draw the main chart in an .svg or .png file.")
@click.option(
    "--rules", multiple=True, metavar="NAMES", help="Rule sets to set beside tw.  [omni,multi,core]"
)
@click.option("--crits/--no-crits", help="Roll follow-on critical hits, which makes the figures estimates.")
@click.option("--trials", default=TRIALS, show_default=True, help="With --crits, the rolls of each bin.")
@click.option("--seed", default=0, help="With --crits, the seed of the dice.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def study(
    catalogue: Path | None,
    out: Path | None,
    csv: Path | None,
    chart: Path | None,
    rules: Sequence[str],
    crits: bool,
    trials: int,
    seed: int,
    as_json: bool,
) -> None:
    """Blow up every bin of every 'Mech under each rule set.

    CATALOGUE is a MegaMek folder or a zip of .mtf files. Without it, your own catalogue is studied.

    \b
    overpen study ~/MegaMek --out report.html
    """
    csv = csv or (out.with_suffix(".csv") if out and out.name else None)
    written = [_page(out)] if out else []
    written += [check_destination(path, kind) for kind, path in (("csv", csv), ("chart", chart)) if path]
    rule_sets = _rule_sets(rules)
    with progress_bar("Blowing up 'Mechs") as progress:
        found = lab.run_study(catalogue, rule_sets, crits=crits, trials=trials, seed=seed, progress=progress)
    if out:
        out.write_text(lab.html_report(found), encoding="utf-8")
    if csv:
        csv.write_bytes(file_bytes(csv.name, {"Study": lab.csv_rows(found)}))
    if chart:
        _draw(found, chart)
    if as_json:
        print_json(lab.to_json(found))
    else:
        _tell(found, written)


def _page(path: Path) -> Path:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The name of {path} should end in .html.", "out")
    return in_a_folder(path, "out")


def _rule_sets(flags: Sequence[str]) -> list[Rules]:
    names = [name.strip() for flag in flags for name in flag.split(",") if name.strip()]
    return [RULEBOOK.find(name, Library()) for name in names]


def _draw(found: lab.Study, path: Path) -> None:
    from overpen.lab.study.plots import chart

    if not found.bins:
        raise InputError("There is no chart to draw: these 'Mechs have no bin that can explode.", "chart")
    path.write_bytes(
        chart(findings.splits(found)[0], found, "svg" if path.suffix.lower() == ".svg" else "png")
    )


def _tell(found: lab.Study, written: Sequence[Path]) -> None:
    for split in findings.splits(found)[:4]:
        print_sheet(findings.sheet(split, found))
        say()
    failures = [f"{failure.file}: {failure.reason}" for failure in found.failed[:_FAILURES_SHOWN]]
    if len(found.failed) > _FAILURES_SHOWN:
        failures.append(f"{len(found.failed):,} files were passed over in all; --out and --json list them.")
    print_notes([*found.warnings, *failures], lab.assumptions(found))
    say()
    say(f"'Mechs studied: {found.units:,}. Bins that can explode: {found.bins:,}.")
    for sentence in findings.answers(found):
        say(sentence, bold=True)
    for sentence in findings.reasons(found):
        say(sentence)
    for path in written:
        say(f"Wrote {path}.")
