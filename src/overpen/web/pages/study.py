"""Lab: the study of the whole catalogue."""

from http import HTTPStatus

from overpen.core.errors import OverpenError
from overpen.library import catalogue
from overpen.web.exchange import Call, Refused, Reply, download, page
from overpen.web.routes import Routes
from overpen.web.studying import STUDIER, Findings, Progress

ROUTES = Routes()


def _standing() -> dict[str, object]:
    """Where the study stands. At most one of these is not None."""
    state = STUDIER.state
    kinds = {"progress": Progress, "findings": Findings, "error": OverpenError}
    return {name: state if isinstance(state, kind) else None for name, kind in kinds.items()}


def _findings() -> Findings:
    if not isinstance(findings := STUDIER.state, Findings):
        raise Refused(HTTPStatus.NOT_FOUND)
    return findings


@ROUTES.get("/lab/study")
def show(call: Call) -> Reply:
    units = sum(source.units for source in catalogue.sources())
    return page(call, "study.html", units=units, **_standing())


@ROUTES.get("/lab/study/progress")
def progress(call: Call) -> Reply:
    return page(call, "parts/study.html", **_standing())


@ROUTES.post("/lab/study/start")
def start(call: Call) -> None:
    STUDIER.start(crits=bool(call.sent.text("crits")))


@ROUTES.post("/lab/study/stop")
def stop(call: Call) -> None:
    STUDIER.stop()


@ROUTES.get("/lab/study/report")
def report(call: Call) -> Reply:
    return download(_findings().report, "study.html", "text/html")


@ROUTES.get("/lab/study/csv")
def spreadsheet(call: Call) -> Reply:
    return download(_findings().spreadsheet, "study.csv", "text/csv")
