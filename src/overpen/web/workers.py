"""Calculations run in worker processes, so that none holds up the table and any can be stopped."""

import logging
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from anyio import BrokenWorkerProcess, CapacityLimiter, move_on_after, to_process
from litestar.exceptions import TooManyRequestsException

from overpen.core import limits
from overpen.core.errors import InputError, OverpenError

T = TypeVar("T")
Args = TypeVarTuple("Args")

# When the server stops, Python 3.11 can reap a worker twice, and then warns that it did not know it.
logging.getLogger("asyncio").addFilter(lambda record: "Unknown child process" not in str(record.msg))


class WorkQueue:
    """A bounded queue in front of a few workers."""

    def __init__(self, workers: int = 2) -> None:
        self._limiter = CapacityLimiter(workers)
        self._taken = 0

    async def run(self, job: Callable[[*Args], T], *args: *Args) -> T:
        """The job, its arguments and its result all travel by pickle."""
        if self._taken >= limits.WEB_WAITING:
            raise TooManyRequestsException("Too many calculations are waiting. Try again in a moment.")
        self._taken += 1
        try:
            with move_on_after(limits.WEB_SECONDS):
                return await to_process.run_sync(job, *args, cancellable=True, limiter=self._limiter)
        except RecursionError:  # Pickle's limit is lower than that of JSON.
            raise InputError("This request is nested too deeply.") from None
        except (KeyboardInterrupt, BrokenWorkerProcess):  # Ctrl-C reaches workers too, and they pass it on.
            raise OverpenError("The calculation was stopped before it had finished.") from None
        finally:
            self._taken -= 1
        raise OverpenError(
            f"This was stopped after {limits.WEB_SECONDS} seconds. Ask for less, or use the command line."
        )


class Workers:
    """The odds beside a form never wait behind a comparison or a bot."""

    def __init__(self) -> None:
        self.live = WorkQueue()
        self.long = WorkQueue()
