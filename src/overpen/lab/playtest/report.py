"""A playtest written out: as one page that needs nothing else, as a spreadsheet or as a chart."""

from os import PathLike
from pathlib import Path

from overpen.formats.spreadsheet import file_bytes
from overpen.lab import drawing, files
from overpen.lab.playtest.plots import charts
from overpen.lab.playtest.results import Playtest
from overpen.lab.playtest.sheets import heading, sheets, spreadsheet
from overpen.lab.reports import report_page
from overpen.library.files import write_file


def destination(path: Path, kind: str | None = None) -> Path:
    return files.check_destination(path, kind, files.REPORT_ENDINGS)


def save(playtest: Playtest, path: str | PathLike[str]) -> None:
    file = destination(Path(path))
    write_file(file, contents(playtest, file.suffix.lower()))


def contents(playtest: Playtest, ending: str) -> bytes:
    if ending in files.ENDINGS["chart"]:
        return drawing.picture(charts(playtest)[0], "svg" if ending == ".svg" else "png")
    if ending in files.ENDINGS["csv"]:
        return file_bytes(f"playtest{ending}", {"Playtest": spreadsheet(playtest)})
    parts = {"heading": heading(playtest), "sheets": sheets(playtest), "charts": charts(playtest)}
    return report_page("playtest/report.html", playtest=playtest, **parts).encode()
