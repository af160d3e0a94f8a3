"""A playtest written out: as one page that needs nothing else, as a spreadsheet or as a chart."""

from os import PathLike
from pathlib import Path

from msgspec import Struct

from overpen.core.report import shown
from overpen.formats.spreadsheet import file_bytes
from overpen.games import find_kind
from overpen.lab import drawing, files
from overpen.lab.playtest.plots import charts
from overpen.lab.playtest.results import Playtest
from overpen.lab.playtest.sheets import heading, sheets, spreadsheet
from overpen.lab.reports import report_page
from overpen.library.files import write_file

_LEFT_TO_AN_EXPORT = ("locations", "shots_left", "as_listed", "loaded")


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
    return report_page("playtest/report.html", playtest=playtest, pieces=_pieces(playtest), **parts).encode()


def _pieces(playtest: Playtest) -> dict[str, str]:
    """Each piece of the first cell, by the values that are not its kind's usual ones."""
    listed, fight = {}, playtest.plan.variants[0].fight
    for name, piece in fight.pieces.items():
        kind = find_kind(piece.kind)
        form, card = kind.form, kind.card(piece, fight)
        values = (
            f"{key.replace('_', ' ')} {_briefly(value)}"
            for key, value in form.values(piece).items()
            if value != form.fields[key].default and key not in _LEFT_TO_AN_EXPORT
        )
        harm = (
            f"{it.label.lower()} {it.count} of {it.size}"
            for it in card.monitors
            if it.filled and not it.field
        )
        listed[name] = "; ".join([piece.kind, *values, *harm])
    return listed


def _briefly(value: object) -> str:
    """A gun or a 'Mech goes by its name."""
    if isinstance(value, tuple):
        return ", ".join(map(_briefly, value))
    return shown(getattr(value, "name", value) if isinstance(value, Struct) else value).replace(";", ",")
