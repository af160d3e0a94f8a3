"""One attempt after another as a Markov chain, over only the state that the question depends on."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from math import gcd
from operator import attrgetter
from typing import Any

from overpen.core.action import Action, Carry
from overpen.core.dice.budget import Meter
from overpen.core.dice.exact import ExactDice
from overpen.core.dice.weights import Weights, in_lowest_terms, mix
from overpen.core.odds.question import Question

State = tuple[Hashable, ...] | None
"""The carried inputs; None before the first attempt, when they are as the user gave them."""

# A multiplication and an addition cost far less than a run of a rule, unless the numbers are long.
SUMS_IN_A_STEP = 16
_BITS_IN_A_SUM = 4096
_BITS_IN_A_STEP = SUMS_IN_A_STEP * _BITS_IN_A_SUM
_SPREAD = 1_000  # Between the most and the least that an attempt adds to a counter.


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
        self.dice = ExactDice(question.reads, lambda done: (left(done), read(done)), meter, carried=results)
        self._moves: dict[State, Weights] = {}
        self._found: set[State] = {self._first}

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
            known = self._moves[carried] = in_lowest_terms((moves, total))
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
        arrivals, total = self._advance(attempts, {})
        if self._counter is not None:
            additions = {added for moves, _ in self._moves.values() for _, added in moves}
            if all(type(added) is int for added in additions) and max(additions) - min(additions) <= _SPREAD:
                return self._counts(attempts, self._first[self._counter], additions, total), total
            # Such counts would not fit in one number, so they are kept in the state, as all else is.
            self._periods[self._counter], self._counter, self._moves = 0, None, {}
            return self.after(attempts)
        values: dict[Hashable, int] = defaultdict(int)
        for (_, value), weight in arrivals.items():
            values[value] += weight
        return dict(values), total

    def _counts(self, attempts: int, first: int, additions: set[int], total: int) -> dict[int, int]:
        """The weights of all counts lie side by side in one long number, so that to add is to shift it."""
        least, most = min(additions), max(additions)
        unit = gcd(*[added - least for added in additions]) or 1
        counts = range(first + attempts * least, first + attempts * most + 1, unit)
        width = total.bit_length() // 8 + 1  # In bytes.
        # On average the numbers have half their full length. A third leaves room for error.
        moves = sum(len(moves) for moves, _ in self._moves.values())
        self.meter.expect(attempts * moves * len(counts) * width * 8 // 3 // _BITS_IN_A_STEP)
        shifts = {added: (added - least) // unit * width * 8 for added in additions}
        packed = sum(self._advance(attempts, shifts)[0].values()).to_bytes(len(counts) * width, "little")
        weights = (int.from_bytes(packed[at : at + width], "little") for at in range(0, len(packed), width))
        return {count: weight for count, weight in zip(counts, weights, strict=True) if weight}

    def _advance(self, attempts: int, shifts: Mapping[Any, int]) -> Weights:
        """The weight of each last move. With `shifts`, each move shifts it by the bits for what is seen."""
        arrivals: dict[tuple[State, Hashable], int] = {(None, None): 1}
        total = 1
        for to_follow in reversed(range(attempts)):
            states: dict[State, int] = {}
            for (state, _), share in arrivals.items():
                states[state] = states[state] + share if state in states else share
            arrivals, scale = self._moved(states, last=not to_follow)
            total *= scale
            if shifts:
                arrivals = {move: share << shifts[move[1]] for move, share in arrivals.items()}
        return arrivals, total

    def _moved(self, states: dict[State, int], *, last: bool) -> Weights:
        parts = [
            (share, self._moves.get(state) or self._explored(state, last)) for state, share in states.items()
        ]
        for share, (moves, _) in parts:
            self.meter.spend(1 + len(moves) * (_BITS_IN_A_SUM + share.bit_length()) // _BITS_IN_A_STEP)
        return mix(parts)

    def _explored(self, state: State, last: bool) -> Weights:
        """The moves from a new state. The meter is told how many are known to need an attempt."""
        self.meter.begin_state(len(self._moves), len(self._found))
        moves = self.moves(state)
        if not last:
            self._found.update([after for after, _ in moves[0]])
        return moves
