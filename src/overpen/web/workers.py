"""Calculations run in worker processes, so that none holds up the table and any can be stopped."""

import logging
from http import HTTPStatus

from anyio import BrokenWorkerProcess, CapacityLimiter, move_on_after, to_process, to_thread

from overpen.core import limits
from overpen.core.errors import OverpenError
from overpen.web.exchange import Call, Refused, Reply
from overpen.web.routes import Route, Work

# When the server stops, Python 3.11 can reap a worker twice, and then warns that it did not know it.
logging.getLogger("asyncio").addFilter(lambda record: "Unknown child process" not in str(record.msg))


class _Queue:
    """A bounded queue in front of a few workers."""

    def __init__(self, workers: int = 2) -> None:
        self._limiter = CapacityLimiter(workers)
        self._taken = 0

    async def answer(self, route: Route, call: Call) -> Reply:
        if self._taken >= limits.WEB_WAITING:
            busy = "Too many calculations are waiting. Try again in a moment."
            raise Refused(HTTPStatus.TOO_MANY_REQUESTS, busy)
        self._taken += 1
        try:
            with move_on_after(limits.WEB_SECONDS):
                return await to_process.run_sync(route.answer, call, cancellable=True, limiter=self._limiter)
        except (KeyboardInterrupt, BrokenWorkerProcess):  # Ctrl-C reaches workers too, and they pass it on.
            raise OverpenError("The calculation was stopped before it had finished.") from None
        finally:
            self._taken -= 1
        raise OverpenError(
            f"This was stopped after {limits.WEB_SECONDS} seconds. Ask for less, or use the command line."
        )


class Workers:
    """Each kind of work has its own queue, so that odds and uploads never wait behind a comparison."""

    def __init__(self) -> None:
        self._queues = {work: _Queue() for work in Work if work is not Work.QUICK}

    async def answer(self, route: Route, call: Call) -> Reply:
        if (work := route.work_for(call)) is Work.QUICK:
            return await to_thread.run_sync(route.answer, call)
        try:
            return await self._queues[work].answer(route, call)
        except OverpenError as error:
            return route.refuse(call, error)
