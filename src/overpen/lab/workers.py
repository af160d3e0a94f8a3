"""Long work shared among processes, which stop the moment that it is no longer wanted.

The standard pools will not do: one finishes its running jobs before it stops, and the other waits for ever
on a worker that the system has killed.
"""

import gc
import os
import signal
import sys
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, count, islice
from multiprocessing import current_process, get_context, parent_process
from multiprocessing.connection import Connection, wait
from threading import Thread, current_thread, main_thread
from typing import Any, Generic, TypeVar

from overpen.core.errors import OverpenError

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_WORKERS = 61  # Windows can wait on no more.
_AHEAD = 32  # The tasks for each process that may be begun before an earlier one is finished.


def workers_for(tasks: int) -> int:
    """How many processes are worth starting: none, if this one would be done sooner or may start none."""
    workers = min(_cores(), tasks // 2, _MOST_WORKERS)
    return 0 if workers < 2 or current_process().daemon else workers


def _cores() -> int:
    if sys.platform == "emscripten":  # A browser, which has no processes.
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    job: Callable[[Task], Result],
    tasks: Iterable[Task],
    workers: int,
    *,
    helping: bool = False,
    suits: Callable[[Task, int], bool] = lambda _task, _process: True,
) -> Generator[Result, None, None]:
    """The result of `job` for each task. Close it, as with `contextlib.closing`, to stop the workers.

    The job is pickled once for each worker, and what it raises is raised here. If this process is `helping`,
    it takes tasks whenever it would wait, and in the end those that a worker is still busy with. Each process
    prefers the tasks that `suits` it, by its number; this one is 0.
    """
    with ExitStack() as running:
        with _signals_put_off(), _ctrl_c_held():
            busy: dict[Any, deque[int]] = {running.enter_context(_worker()): deque() for _ in range(workers)}
        with _noticing_a_death():
            for worker in busy:
                worker.send(job)
        backlog = _Backlog(tasks, _AHEAD * (workers + 1), suits)
        finished: dict[int, tuple[Result, Exception | None]] = {}
        for wanted in backlog:
            while wanted not in finished:
                with _noticing_a_death():
                    for number, (worker, places) in enumerate(busy.items(), 1):
                        # A worker must have a second task at hand while this process is at work.
                        while len(places) <= helping and (place := backlog.take(number)) is not None:
                            worker.send(backlog.tasks[place])
                            places.append(place)
                    ready: list[Any] = wait(busy, 0 if helping else None)
                    came = [(busy[worker].popleft(), worker.recv()) for worker in ready]
                finished |= {place: outcome for place, outcome in came if place >= wanted}
                if not ready:
                    own = wanted if (place := backlog.take(0)) is None else place
                    finished[own] = job(backlog.tasks[own]), None
            result, error = finished.pop(wanted)
            if error:
                raise error
            yield result


class _Backlog(Generic[Task]):
    """The next so many tasks, by their places. Going through it gives each place in turn, and moves it on."""

    def __init__(self, tasks: Iterable[Task], size: int, suits: Callable[[Task, int], bool]) -> None:
        self._later, self._size, self._suits = enumerate(tasks), size, suits
        self.tasks: dict[int, Task] = {}
        self._untaken: list[int] = []

    def __iter__(self) -> Iterator[int]:
        for first in count():
            more = dict(islice(self._later, self._size - len(self.tasks)))
            self.tasks |= more
            self._untaken += more
            if not self.tasks:
                return
            yield first
            del self.tasks[first]

    def take(self, process: int) -> int | None:
        """The first untaken task that suits a process, or else the first of all."""
        suited = (place for place in self._untaken if self._suits(self.tasks[place], process))
        if (place := next(chain(suited, self._untaken), None)) is not None:
            self._untaken.remove(place)
        return place


@contextmanager
def _noticing_a_death() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise OverpenError("One of the working processes was stopped, perhaps for lack of memory.") from None


@contextmanager
def _signals_put_off() -> Iterator[None]:
    """A worker that is abandoned while it is being started would print a traceback."""
    stops = (signal.SIGINT, signal.SIGTERM) if current_thread() is main_thread() else ()
    came: list[int] = []
    usual = {stop: signal.signal(stop, lambda number, _: came.append(number)) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in usual.items():
            signal.signal(stop, handler)
        for number in came:
            signal.raise_signal(number)


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Workers inherit this, so that Ctrl-C cannot reach one that is still starting."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker  # Not at the top, since a browser cannot import it.

    resource_tracker.ensure_running()  # Were the first worker to start it, it would undo the hold.
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


@contextmanager
def _worker() -> Iterator[Connection]:
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=[theirs], daemon=True)
    with ours:
        with theirs:
            process.start()
        try:
            yield ours
        finally:
            process.kill()
            process.join()


def _work(parent: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on.
    gc.set_threshold(100_000)  # As in the command itself: the work makes many objects, and almost no cycles.
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        job = parent.recv()
        while True:
            task = parent.recv()
            try:
                outcome = job(task), None
            except Exception as error:
                error.add_note(traceback.format_exc())
                parent.send((None, error))
            else:
                parent.send(outcome)


def _end_with_parent() -> None:
    """A parent that is killed outright has no chance to stop its workers."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
