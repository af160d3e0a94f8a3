"""A study written out: one self-contained page, and a table with a row for each bin and load."""

import csv
import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from overpen.core.errors import InputError
from overpen.formats.spreadsheet import csv_text, file_bytes
from overpen.lab.drawing import picture
from overpen.lab.files import ENDINGS
from overpen.lab.reports import report_page
from overpen.lab.study import findings
from overpen.lab.study.plots import chart
from overpen.lab.study.results import MEASURES, Study, weight_class

_COLUMNS = (
    "file",
    "unit",
    "tons",
    "weight_class",
    "location",
    "slot",
    "ammunition",
    "case",
    "load",
    "damage",
)
_OUTCOME_COLUMN = re.compile(rf".+_({'|'.join(MEASURES)})(_estimate)?")
_LONGEST_HEADER = 100_000


def contents(study: Study, ending: str) -> bytes:
    """The page, the table or the chart, for a file with this ending."""
    if ending in ENDINGS["csv"]:
        return file_bytes(f"study{ending}", {"Study": csv_rows(study)})
    if ending not in ENDINGS["chart"]:
        return html_report(study).encode()
    if not study.bins:
        raise InputError("There is no chart to draw: these 'Mechs have no bin that can explode.", "chart")
    return picture(chart(findings.splits(study)[0], study), "svg" if ending == ".svg" else "png")


def html_report(study: Study) -> str:
    sections = [(findings.sheet(split, study), chart(split, study)) for split in findings.splits(study)]
    return report_page(
        "study/report.html",
        study=study,
        answers=findings.answers(study),
        reasons=findings.reasons(study),
        assumptions=findings.assumptions(study),
        sections=sections,
    )


def csv_rows(study: Study) -> Iterator[tuple[object, ...]]:
    """The header, then each finding. A fate is 1 or 0; as an estimate, it is the share of the trials."""
    plan = study.plan
    ending = "_estimate" if plan.estimated else ""
    yield *_COLUMNS, *(f"{rules.name}_{measure}{ending}" for rules in plan.rule_sets for measure in MEASURES)
    for at in study.findings:
        figures = [round(total / plan.trials, 3) for total in at.totals] if plan.estimated else at.totals
        unit = at.file, at.unit, at.tons, weight_class(at.tons)
        yield *unit, at.location, at.slot, at.ammunition, at.protection, at.load, at.damage, *figures


def companion(page: Path) -> Path:
    """Where the table goes beside a page: at the first name that is free, or holds an earlier study's."""
    names = (f"{page.stem}.csv" if number == 1 else f"{page.stem}-{number}.csv" for number in count(1))
    paths = map(page.with_name, names)
    return next(path for path in paths if not os.path.lexists(path) or _has_our_header(path))


def _has_our_header(path: Path) -> bool:
    """One with a column added or taken away is the user's own work."""
    try:
        if not path.is_file():
            return False
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            header = next(csv.reader([file.readline(_LONGEST_HEADER)]))
    except (OSError, csv.Error):
        return False
    about_bins, outcomes = tuple(header[: len(_COLUMNS)]), header[len(_COLUMNS) :]
    whole = len(outcomes) > 0 and len(outcomes) % len(MEASURES) == 0
    return about_bins == _COLUMNS and whole and all(map(_OUTCOME_COLUMN.fullmatch, outcomes))


def csv_report(study: Study) -> str:
    return csv_text(csv_rows(study))
