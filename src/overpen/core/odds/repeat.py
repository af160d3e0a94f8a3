"""One attempt after another as a Markov chain, over only the state that the question depends on."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from math import lcm
from operator import attrgetter
from typing import Any

from overpen.core.action import Action, Carry
from overpen.core.dice.budget import Meter
from overpen.core.dice.exact import ExactDice, Weights, mix
from overpen.core.odds.question import Question

State = tuple[Hashable, ...] | None
"""The carried inputs; None before the first attempt, when they are as the user gave them."""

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
        if (first_count := self.first_count) is not None:
            counts, total = self._advance(attempts, first_count)
            return mix([(1, (weights, 1)) for weights in counts.values()], total)
        states, total = self._advance(attempts - 1, None)
        last, total = mix([(weights[0], self.moves(state)) for state, weights in states.items()], total)
        seen: dict[Hashable, int] = defaultdict(int)
        for (_, value), weight in last.items():
            seen[value] += weight
        return dict(seen), total

    def _advance(self, attempts: int, first_count: int | None) -> tuple[dict[State, dict[int, int]], int]:
        """For each state, the weight of each count; all counts are 0 unless the question is a counter."""
        states: dict[State, dict[int, int]] = {None: {first_count or 0: 1}}
        total = 1
        for _ in range(attempts):
            common = lcm(*[self.moves(state)[1] for state in states])
            following: dict[State, dict[int, int]] = defaultdict(lambda: defaultdict(int))
            for state, counts in states.items():
                moves, moves_total = self.moves(state)
                self.meter.spend(1 + len(moves) * len(counts) // SUMS_IN_A_STEP)
                for (after, seen), weight in moves.items():
                    into, factor = following[after], weight * (common // moves_total)
                    added = 0 if first_count is None else seen
                    for count, share in counts.items():
                        into[count + added] += share * factor
            states, total = following, total * common
        return states, total
