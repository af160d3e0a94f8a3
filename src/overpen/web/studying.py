"""The catalogue study, which runs in the background while pages ask how far it has got."""

import logging
from threading import Event, Lock, Thread

from msgspec import Struct

from overpen.core.errors import InputError, OverpenError
from overpen.core.report import Sheet
from overpen.formats.spreadsheet import file_bytes
from overpen.lab import study
from overpen.lab.charts import Chart
from overpen.lab.study.findings import splits
from overpen.lab.study.plots import chart


class Progress(Struct, frozen=True):
    done: int = 0
    total: int = 0


class Findings(Struct, frozen=True, kw_only=True):
    """A study, written out once for every page and download."""

    units: int
    bins: int
    verdict: list[str]
    chart: Chart | None
    summary: Sheet
    warnings: list[str]
    assumptions: list[str]
    report: bytes
    spreadsheet: bytes


class _Stopped(Exception):
    """Leaves the study from its progress callback."""


class Studier:
    """Runs one study at a time. Its thread mostly waits, since the study starts processes of its own."""

    def __init__(self) -> None:
        self.state: Progress | Findings | OverpenError | None = None
        self._starting = Lock()
        self._stopping = Event()

    def start(self, *, crits: bool) -> None:
        with self._starting:
            if isinstance(self.state, Progress):
                raise InputError("A study is running already.")
            self.state = Progress()
            self._stopping.clear()
        Thread(target=self._run, args=[crits]).start()

    def stop(self) -> None:
        self._stopping.set()

    def _run(self, crits: bool) -> None:
        try:
            self.state = _written(study.run_study(crits=crits, progress=self._advance))
        except _Stopped:
            self.state = None
        except OverpenError as error:
            self.state = error
        except Exception:
            logging.getLogger(__name__).exception("The study failed.")
            self.state = OverpenError("The study failed. The terminal that Overpen runs in has the details.")

    def _advance(self, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _Stopped
        self.state = Progress(done, total)


STUDIER = Studier()


def _written(done: study.Study) -> Findings:
    first = next(iter(splits(done)), None)
    return Findings(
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
