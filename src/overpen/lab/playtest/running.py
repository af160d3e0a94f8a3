"""Playing a plan's fights in batches, on all cores if there are enough of them to pay for that."""

from collections import ChainMap
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from time import perf_counter

from overpen.lab.playtest.measures import Columns
from overpen.lab.playtest.plan import Plan
from overpen.lab.playtest.results import Playtest, Totals, summed

Task = tuple[range, range]
"""The places of some cells, and the numbers of the fights to play in each."""

_BATCH_SECONDS = 0.1
_MOST_IN_A_BATCH = 2_000
_SECONDS_ALONE = 0.3
_WORTH_SHARING = 2
"""Seconds of work. A worker takes a good part of that to start and to fill its caches."""


def run(plan: Plan, progress: Callable[[int, int], None] | None = None, *, share: bool = True) -> Playtest:
    """Play all the fights. After Ctrl-C it gives those that were finished, if any were."""
    totals: Totals | None = None
    with suppress(KeyboardInterrupt), closing(_batches(plan, 0, share)) as batches:
        for batch in batches:
            totals = batch if totals is None else totals + batch
            if progress:
                progress(totals.fights, plan.fights)
    if totals is None:
        raise KeyboardInterrupt
    return Playtest(plan, totals)


def continued(plan: Plan, totals: Totals | None, seconds: float) -> Playtest:
    """The playtest after about so many more seconds of fights, all played in this process."""
    deadline = perf_counter() + seconds
    for batch in _batches(plan, totals.fights if totals else 0, share=False):
        totals = batch if totals is None else totals + batch
        if perf_counter() > deadline:
            break
    assert totals
    return Playtest(plan, totals)


class _Pace(Iterator[range]):
    """The numbers of the fights that are left, in batches that take about as long as each other."""

    def __init__(self, numbers: range) -> None:
        self.left, self._size, self._seconds_each = numbers, 1, 0.0

    def __next__(self) -> range:
        batch, self.left = self.left[: self._size], self.left[self._size :]
        if not batch:
            raise StopIteration
        return batch

    def note(self, fights: int, seconds: float) -> None:
        self._seconds_each = max(seconds, 1e-6) / fights
        self._size = max(min(int(_BATCH_SECONDS / self._seconds_each), 2 * fights, _MOST_IN_A_BATCH), 1)

    @property
    def seconds_left(self) -> float:
        return len(self.left) * self._seconds_each


def _batches(plan: Plan, first: int, share: bool) -> Generator[Totals, None, None]:
    """Batches in order, each of every cell, so that wherever they stop the cells have met the same luck."""
    pace, began = _Pace(range(first, plan.fights)), perf_counter()
    for numbers in pace:
        figures, seconds = played(plan, (range(len(plan.played)), numbers))
        pace.note(len(numbers), seconds)
        yield summed(plan, list(figures.values()))
        if share and perf_counter() - began > _SECONDS_ALONE and pace.seconds_left > _WORTH_SHARING:
            share = False
            yield from _shared(plan, pace)


def _shared(plan: Plan, pace: _Pace) -> Iterator[Totals]:
    """The rest of the batches; or none, if no worker can be had.

    Each process keeps to cells of its own for as long as it can, so that no cache is filled twice.
    """
    from overpen.lab.workers import in_order, workers_for

    cells = range(len(plan.played))
    if not (processes := workers_for(min(len(pace.left) * len(cells), int(2 * pace.seconds_left)))):
        return
    groups = [cells[first::processes] for first in cells[:processes]]
    tasks = ((group, numbers) for numbers in pace for group in groups)

    def suits(task: Task, process: int) -> bool:
        return task[0] == groups[process % len(groups)]

    with closing(in_order(partial(played, plan), tasks, processes - 1, helping=True, suits=suits)) as results:
        while parts := list(islice(results, len(groups))):
            figures = ChainMap(*(part for part, _ in parts))
            totals = summed(plan, [figures[cell] for cell in cells])
            pace.note(totals.fights, max(seconds for _, seconds in parts))
            yield totals


def played(plan: Plan, task: Task) -> tuple[dict[int, Columns], float]:
    """The figures of each of the task's cells, and the seconds that they took."""
    (cells, numbers), started = task, perf_counter()
    fights = {cell: map(partial(plan.played[cell].player.play, plan.seed), numbers) for cell in cells}
    figures: dict[int, Columns] = {cell: list(zip(*rows, strict=True)) for cell, rows in fights.items()}
    return figures, perf_counter() - started
