"""Lab: the study of the whole catalogue."""

from litestar import Response, get, post
from litestar.exceptions import NotFoundException

from overpen.core.errors import OverpenError
from overpen.library import catalogue
from overpen.web.exchange import Call, download, in_address, page
from overpen.web.studying import Findings, Progress


def _standing(request: Call) -> dict[str, object]:
    """Where the study stands. At most one of these is not None."""
    state = request.app.state.studier.state
    kinds = {"progress": Progress, "findings": Findings, "error": OverpenError}
    return {name: state if isinstance(state, kind) else None for name, kind in kinds.items()}


def _findings(request: Call) -> Findings:
    if not isinstance(findings := request.app.state.studier.state, Findings):
        raise NotFoundException
    return findings


@get("/lab/study", sync_to_thread=True)
def show(request: Call) -> Response[str]:
    units = sum(source.units for source in catalogue.sources())
    return page(request, "study.html", units=units, **_standing(request))


@get("/lab/study/progress", sync_to_thread=True)
def progress(request: Call) -> Response[str]:
    return page(request, "parts/study.html", **_standing(request))


@post("/lab/study/start", status_code=204, sync_to_thread=False)
def start(request: Call) -> None:
    request.app.state.studier.start(crits=bool(in_address(request).text("crits")))


@post("/lab/study/stop", status_code=204, sync_to_thread=False)
def stop(request: Call) -> None:
    request.app.state.studier.stop()


@get("/lab/study/report", sync_to_thread=False)
def report(request: Call) -> Response[bytes]:
    return download(_findings(request).report, "study.html", "text/html")


@get("/lab/study/csv", sync_to_thread=False)
def spreadsheet(request: Call) -> Response[bytes]:
    return download(_findings(request).spreadsheet, "study.csv", "text/csv")


ROUTES = [show, progress, start, stop, report, spreadsheet]
