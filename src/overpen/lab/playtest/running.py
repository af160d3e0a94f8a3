"""Playing a plan's fights in batches, on all cores if there are enough of them to pay for that."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from functools import partial
from time import perf_counter

from overpen.lab.playtest.plan import Plan
from overpen.lab.playtest.results import Playtest, Totals, summed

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

    def note(self, batch: Totals, seconds: float) -> Totals:
        self._seconds_each = max(seconds, 1e-6) / batch.fights
        self._size = max(min(int(_BATCH_SECONDS / self._seconds_each), 2 * batch.fights, _MOST_IN_A_BATCH), 1)
        return batch

    @property
    def seconds_left(self) -> float:
        return len(self.left) * self._seconds_each


def _batches(plan: Plan, first: int, share: bool) -> Generator[Totals, None, None]:
    """Batches in order, each of every cell, so that wherever they stop the cells have met the same luck."""
    pace, began = _Pace(range(first, plan.fights)), perf_counter()
    for numbers in pace:
        yield pace.note(*played(plan, numbers))
        if share and perf_counter() - began > _SECONDS_ALONE and pace.seconds_left > _WORTH_SHARING:
            from overpen.lab.workers import in_order, workers_for

            if workers := workers_for(min(len(pace.left), int(2 * pace.seconds_left))):
                with closing(in_order(partial(played, plan), pace, workers - 1, helping=True)) as shared:
                    yield from (pace.note(*batch) for batch in shared)
            share = False


def played(plan: Plan, numbers: range) -> tuple[Totals, float]:
    """The totals of some fights, and the seconds that they took."""
    started = perf_counter()
    fights = (map(partial(variant.player.play, plan.seed), numbers) for variant in plan.played)
    return summed(plan, [list(zip(*rows, strict=True)) for rows in fights]), perf_counter() - started
