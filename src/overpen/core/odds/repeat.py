"""One attempt after another as a Markov chain, over only the state that the question depends on."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from math import lcm
from operator import attrgetter
from typing import Any

from overpen.core.action import Action, Carry
from overpen.core.dice.budget import Meter
from overpen.core.dice.exact import ExactDice, Weights
from overpen.core.odds.question import Question

State = tuple[Hashable, ...] | None
"""The carried inputs; None before the first attempt, when they are as the user gave them."""
Counts = dict[State, dict[Any, int]]

# A multiplication and an addition cost far less than a run of a rule.
SUMS_IN_A_STEP = 16


def carries_for(action: Action[Any, Any], question: Question) -> list[Carry]:
    return [
        carry
        for carry in action.carries
        if not carry.only_for or question.field in (carry.result, *carry.only_for)
    ]


def _getter(names: list[str]) -> Callable[[Any], tuple[Any, ...]]:
    """As `attrgetter`, but it gives a tuple however few the names."""
    return attrgetter(*names) if names[1:] else lambda result: tuple(getattr(result, name) for name in names)


class Chain:
    """Where each state can lead, and what is seen of the question on the way.

    A counter is kept only as its place within its period, which is what keeps the states few. If the question
    is a counter, what is seen is how much an attempt adds to it.
    """

    def __init__(self, action: Action[Any, Any], inputs: Any, question: Question, meter: Meter) -> None:
        self._action, self._inputs, self.meter = action, inputs, meter
        carries = carries_for(action, question)
        self._names = [carry.input for carry in carries]
        self._first = tuple(action.form.get(inputs, name) for name in self._names)
        self._periods = [carry.period(inputs) if carry.period else 0 for carry in carries]
        self._counter = next(
            (index for index, carry in enumerate(carries) if carry.period and carry.result == question.path),
            None,
        )
        results = [carry.result for carry in carries]
        left, read = _getter(results), question.read
        self.dice = ExactDice([question.field], lambda done: (left(done), read(done)), meter, carried=results)
        self._moves: dict[State, Weights] = {}

    @property
    def first_count(self) -> int | None:
        """Where the counter starts, if the question is one."""
        return None if self._counter is None else self._first[self._counter]

    def moves(self, state: State) -> Weights:
        """The weight of each (next state, what is seen)."""
        carried = self._first if state is None else state
        if (known := self._moves.get(carried)) is None:
            inputs = self._action.form.changed(self._inputs, dict(zip(self._names, carried, strict=True)))
            outcomes, total = self.dice.weigh(self._action.rule, inputs)
            before: Any = None if self._counter is None else carried[self._counter]
            moves: dict[tuple[State, Hashable], int] = defaultdict(int)
            for (after, seen), weight in outcomes.items():
                moves[self._wound_back(after), seen if before is None else seen - before] += weight
            known = self._moves[carried] = moves, total
        return known

    def _wound_back(self, after: tuple[Any, ...]) -> State:
        if not any(self._periods):
            return after
        return tuple(
            first + (value - first) % period if period else value
            for value, first, period in zip(after, self._first, self._periods, strict=True)
        )

    def after(self, attempts: int) -> Weights:
        """The weights of the question's value after some attempts."""
        states: Counts = {None: {self.first_count or 0: 1}}
        total = 1
        with self.meter.through(range(attempts)) as each:
            for attempt in each:
                states, scale = self._advance(states, last=attempt == attempts - 1)
                total *= scale
        return dict(states[None]), total

    def _advance(self, states: Counts, last: bool) -> tuple[Counts, int]:
        """For each state, the weight of each count; all counts are 0 unless the question is a counter.

        After the last attempt there is only one state, and its counts are the question's values.
        """
        with self.meter.through(states) as each:
            onward = [self.moves(state) for state in each]
        common = lcm(*[total for _, total in onward])
        following: Counts = defaultdict(lambda: defaultdict(int))
        for counts, (moves, total) in zip(states.values(), onward, strict=True):
            self.meter.spend(1 + len(moves) * len(counts) // SUMS_IN_A_STEP)
            for (after, seen), weight in moves.items():
                into, factor = following[None if last else after], weight * (common // total)
                if self._counter is None:
                    into[seen if last else 0] += counts[0] * factor
                    continue
                for count, share in counts.items():
                    into[count + seen] += share * factor
        return following, common
