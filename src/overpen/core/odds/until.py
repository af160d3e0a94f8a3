"""How many attempts a goal takes, exactly, even where the chain has cycles or dead ends."""

from collections import defaultdict
from fractions import Fraction
from math import gcd, lcm

from msgspec import Struct

from overpen.core import limits
from overpen.core.dice.budget import Meter
from overpen.core.dice.weights import Weights
from overpen.core.odds.question import Goal
from overpen.core.odds.repeat import SUMS_IN_A_STEP, Chain, State

START, DONE = 0, -1
Graph = list[Weights]
"""For each numbered state that has not met the goal, the weight of each next state, or of DONE."""

_UNLISTED = Fraction(1, 1_000_000)


def graph(chain: Chain, goal: Goal) -> Graph:
    """Every state that can come before the goal is met."""
    pending: list[tuple[State, int | None]] = [(None, chain.first_count)]
    numbers = {pending[0]: START}
    found: Graph = []
    for state, count in pending:
        # With no last attempt, each state that waits is likely to turn up another.
        chain.meter.begin_state(len(found), 2 * len(pending) - len(found))
        moves, total = chain.moves(state)
        chain.meter.spend(len(moves))
        leads: dict[int, int] = defaultdict(int)
        for (after, seen), weight in moves.items():
            value = seen if count is None else count + seen
            if goal.met(value):
                leads[DONE] += weight
                continue
            # A counter never falls, so all counts that have overshot the goal are alike.
            place = after, None if count is None else min(value, (goal.value or 0) + 1)
            if place not in numbers:
                numbers[place] = len(pending)
                pending.append(place)
            leads[numbers[place]] += weight
        found.append((leads, total))
    return found


class _Row(Struct):
    """From one state: the mean attempts spent so far, and the weight of each place that they lead to.

    Both are out of `total`. Whole numbers are several times quicker here than a Fraction for each.
    """

    attempts: int
    leads: dict[int, int]
    total: int


def never_and_mean(found: Graph, meter: Meter) -> tuple[Fraction, Fraction | None]:
    """Remove states one at a time, routing each path through them, until only the start is left."""
    rows = [_Row(total, dict(leads), total) for leads, total in found]
    sources: dict[int, set[int]] = defaultdict(set)
    for state, row in enumerate(rows):
        for to in row.leads:
            sources[to].add(state)
    for state in reversed(range(len(rows))):
        row = rows[state]
        leaving = row.total - row.leads.pop(state, 0)
        for source in sources[state]:
            if source < state:
                meter.spend(1 + len(row.leads))
                _route(rows[source], state, row, leaving)
                for to in row.leads:
                    sources[to].add(source)
    # Nothing leads back to the start, which stands for the inputs as they were given.
    start = rows[START]
    never = 1 - Fraction(start.leads.get(DONE, 0), start.total)
    return never, None if never else Fraction(start.attempts, start.total)


def _route(source: _Row, state: int, through: _Row, leaving: int) -> None:
    entering = source.leads.pop(state)
    if not leaving:  # It is a trap, and what enters it never arrives anywhere.
        return
    common = gcd(entering, leaving)
    visits, scale = entering // common, leaving // common
    leads = {to: weight * scale for to, weight in source.leads.items()}
    for to, weight in through.leads.items():
        leads[to] = leads.get(to, 0) + visits * weight
    attempts, total = source.attempts * scale + visits * through.attempts, source.total * scale
    common = gcd(total, attempts, *leads.values())
    source.leads = {to: weight // common for to, weight in leads.items()}
    source.attempts, source.total = attempts // common, total // common


def endings(found: Graph, never: Fraction, listed: int | None, meter: Meter) -> Weights:
    """The weight of ending on each attempt: the first `listed`, or all but the last one in a million."""
    common = lcm(*[total for _, total in found])
    scaled = [[(to, weight * (common // total)) for to, weight in leads.items()] for leads, total in found]
    enough = (never + _UNLISTED * (1 - never)).as_integer_ratio()
    steps = [1 + len(leads) // SUMS_IN_A_STEP for leads in scaled]
    going, total = {START: 1}, 1
    ends: list[int] = []
    while going and len(ends) < (listed or limits.ATTEMPTS_LISTED):
        if not listed and sum(going.values()) * enough[1] <= enough[0] * total:
            break
        following: dict[int, int] = defaultdict(int)
        meter.spend(sum(map(steps.__getitem__, going)))
        for state, share in going.items():
            for to, weight in scaled[state]:
                following[to] += share * weight
        ends.append(following.pop(DONE, 0))
        going, total = following, total * common
    weights, scale = {}, 1
    for attempt in range(len(ends), 0, -1):
        if ends[attempt - 1]:
            weights[attempt] = ends[attempt - 1] * scale
        scale *= common
    return weights, total
