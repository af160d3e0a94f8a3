"""Lab: the study of the whole catalogue."""

from http import HTTPStatus

from overpen.library import catalogue
from overpen.web.exchange import Call, Refused, Reply, download, page
from overpen.web.routes import Routes
from overpen.web.studying import STUDIER, Findings

ROUTES = Routes()


def _standing() -> dict[str, object]:
    return {"progress": STUDIER.progress, "findings": STUDIER.findings, "error": STUDIER.error}


def _findings() -> Findings:
    if (findings := STUDIER.findings) is None:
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
