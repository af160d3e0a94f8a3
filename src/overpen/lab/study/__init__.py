"""The study: every bin of every 'Mech, blown up under each rule set. `games` plays whole games instead."""

from overpen.lab.study.findings import assumptions, summary, to_json, verdict
from overpen.lab.study.report import csv_report, csv_rows, html_report
from overpen.lab.study.results import Study
from overpen.lab.study.running import run_study

__all__ = [
    "Study",
    "assumptions",
    "csv_report",
    "csv_rows",
    "html_report",
    "run_study",
    "summary",
    "to_json",
    "verdict",
]
