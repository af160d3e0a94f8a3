"""The study of the whole catalogue, which runs in the background while its page asks how far it has got."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from threading import Lock, Thread
from typing import Protocol

from msgspec import Struct

from overpen.core.errors import InputError, OverpenError
from overpen.core.report import Sheet
from overpen.formats.spreadsheet import file_bytes
from overpen.lab import study
from overpen.lab.charts import Chart
from overpen.lab.study.findings import splits
from overpen.lab.study.plots import chart
from overpen.library import catalogue
from overpen.web.calls import Call, Refused, Reply, download, page
from overpen.web.routes import Routes

ROUTES = Routes()


class Progress(Struct, frozen=True):
    done: int = 0
    total: int = 0


class Findings(Struct, frozen=True, kw_only=True):
    """A study, written out once for every page and download."""

    crits: bool
    units: int
    bins: int
    verdict: list[str]
    chart: Chart | None
    summary: Sheet
    warnings: list[str]
    assumptions: list[str]
    report: bytes
    spreadsheet: bytes


News = Progress | Findings | OverpenError
Tell = Callable[[News], None]
Job = Callable[[Tell], None]


class Stopped(Exception):
    """Raised inside a study that is no longer wanted, the next time that it reports."""


class Background(Protocol):
    """Somewhere for a job to run that does not hold up the pages."""

    def start(self, job: Job, tell: Tell) -> None: ...

    def stop(self) -> None: ...


class _Threads:
    """A thread mostly waits, since the study starts processes of its own."""

    def start(self, job: Job, tell: Tell) -> None:
        Thread(target=job, args=[tell]).start()

    def stop(self) -> None:
        """A thread cannot be killed. Its next news ends it."""


class StudyRunner:
    """Runs one study at a time, and keeps the findings of the last that finished."""

    def __init__(self) -> None:
        self.background: Background = _Threads()
        self.progress: Progress | None = None
        self.findings: Findings | None = None
        self.error: OverpenError | None = None
        self._run: object = None
        self._changing = Lock()

    def start(self, *, crits: bool) -> None:
        with self._changing:
            if self.progress:
                raise InputError("A study is running already.")
            self._run, self.progress, self.error = object(), Progress(), None
            self.background.start(partial(_study, crits), partial(self._hear, self._run))

    def stop(self) -> None:
        with self._changing:
            self._run = self.progress = None
            self.background.stop()

    def _hear(self, run: object, news: News) -> None:
        with self._changing:
            if run is not self._run:
                raise Stopped
            if isinstance(news, Findings):
                self.findings = news
            elif isinstance(news, OverpenError):
                self.error = news
            self.progress = news if isinstance(news, Progress) else None


STUDY_RUNNER = StudyRunner()


def _study(crits: bool, tell: Tell) -> None:
    with suppress(Stopped):
        try:
            done = study.run_study(crits=crits, progress=lambda *so_far: tell(Progress(*so_far)))
            tell(_written(done, crits))
        except OverpenError as error:
            tell(error)
        except Stopped:
            raise
        except Exception:
            logging.getLogger(__name__).exception("The study failed.")
            tell(OverpenError("The study failed, which is a bug in Overpen."))


def _written(done: study.Study, crits: bool) -> Findings:
    first = next(iter(splits(done)), None)
    return Findings(
        crits=crits,
        units=done.units,
        bins=done.bins,
        verdict=study.verdict(done),
        chart=chart(first, done) if first else None,
        summary=study.summary(done),
        warnings=[*done.warnings, *(f"{bad.file} could not be read. {bad.reason}" for bad in done.failed)],
        assumptions=study.assumptions(done),
        report=study.html_report(done).encode(),
        spreadsheet=file_bytes("study.csv", {"Study": list(study.csv_rows(done))}),
    )


def _state() -> dict[str, object]:
    return {"progress": STUDY_RUNNER.progress, "findings": STUDY_RUNNER.findings, "error": STUDY_RUNNER.error}


def _findings() -> Findings:
    if (findings := STUDY_RUNNER.findings) is None:
        raise Refused(HTTPStatus.NOT_FOUND)
    return findings


@ROUTES.get("/lab/study")
def show(call: Call) -> Reply:
    units = sum(source.units for source in catalogue.sources())
    return page(call, "study.html", units=units, **_state())


@ROUTES.get("/lab/study/progress")
def progress(call: Call) -> Reply:
    return page(call, "parts/study.html", **_state())


@ROUTES.post("/lab/study/start")
def start(call: Call) -> None:
    STUDY_RUNNER.start(crits=bool(call.params.text("crits")))


@ROUTES.post("/lab/study/stop")
def stop(call: Call) -> None:
    STUDY_RUNNER.stop()


@ROUTES.get("/lab/study/report")
def report(call: Call) -> Reply:
    return download(_findings().report, "study.html", "text/html")


@ROUTES.get("/lab/study/csv")
def spreadsheet(call: Call) -> Reply:
    return download(_findings().spreadsheet, "study.csv", "text/csv")
