"""A comparison, for the Lab and the API. Worker processes run these."""

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.values import from_json
from overpen.formats.spreadsheet import file_bytes
from overpen.lab.comparison import Comparison
from overpen.lab.drawing import picture
from overpen.lab.plots import chart
from overpen.requests import CompareRequest, compare
from overpen.web.library import LIBRARY
from overpen.web.views.html import render
from overpen.web.views.lab import AXES
from overpen.web.views.odds import LIVE, question_in
from overpen.web.views.sent import Sent

FILES = {"svg": "image/svg+xml", "png": "image/png", "csv": "text/csv"}


def bounded(request: CompareRequest) -> Comparison:
    def refuse_too_many(_done: int, cells: int) -> None:
        if cells > limits.WEB_CELLS:
            most = f"the web app takes {limits.WEB_CELLS:,}, and the command line more"
            raise InputError(f"That is {cells:,} cells; {most}.", "vary")

    return compare(request, LIBRARY, LIVE, refuse_too_many)


def _compared(action: str, sent: Sent) -> Comparison:
    axes = {name: axis for axis in AXES if (name := sent.text(f"vary{axis}"))}
    if not axes:
        raise InputError("Choose an input to vary.", "vary1")
    vary = {name: sent.text(f"over{axis}") or "" for name, axis in axes.items()}
    aim = {"least" if sent.text("least") else "most": sent.text("aim")}
    try:
        return bounded(
            from_json({"action": action, "vary": vary, **question_in(sent), **aim}, CompareRequest)
        )
    except InputError as error:
        # On the page, a varied input's values stand in their own box.
        places = {name: f"over{axis}" for name, axis in axes.items()} | dict.fromkeys(aim, "aim")
        raise InputError(error.message, places.get(error.field or "", error.field)) from None


def comparison_html(action: str, sent: Sent) -> str:
    comparison = _compared(action, sent)
    try:
        drawn, notes = chart(comparison), []
    except InputError as error:
        drawn, notes = None, [error.message]
    return render("parts/comparison.html", it=comparison, chart=drawn, notes=notes, query=sent.query())


def comparison_file(action: str, sent: Sent, ending: str) -> bytes:
    comparison = _compared(action, sent)
    if ending == "csv":
        return file_bytes("comparison.csv", {"Comparison": list(comparison.rows())})

    return picture(chart(comparison), "svg" if ending == "svg" else "png")
