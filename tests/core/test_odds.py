"""The odds of small made-up rules, against figures worked out on paper."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest
from msgspec import Struct

from overpen.core.dice.budget import Budget
from overpen.core.errors import InputError, RuleError
from overpen.core.odds.query import Calculator, Query
from overpen.core.odds.repeat import Chain
from overpen.kit import Action, Carry, Stage


class Place(Struct, frozen=True):
    at: int = 0
    turns: int = 0


def odds(rule, start=0, kind=Place, **query):
    carries = (Carry("at", "at"), Carry("turns", "turns", period=lambda _: 1))
    action = Action(
        name="toy.walk",
        summary="",
        rule=rule,
        inputs=kind,
        result=kind,
        question="at",
        example={},
        carries=carries,
    )
    return Calculator(action, Query(**query)).odds(kind(start))


def gamble(dice, place):
    """Gambler's ruin between 0 and 4, going up one time in three."""
    step = 0 if place.at in (0, 4) else 1 if dice.reaches("step", 1, 5) else -1
    return Place(place.at + step, place.turns + 1)


def streak(dice, place):
    return Place(place.at + 1 if dice.reaches("coin", 1, 4) else 0, place.turns + 1)


def add_die(dice, so_far):
    return so_far + dice.total("die", 1)


def land(_, total):
    return Place(total)


@pytest.mark.parametrize(
    "rule",
    [
        lambda dice, _: Place(dice.total("a", 1) + dice.total("b", 1)),
        lambda dice, _: Place(dice.run(add_die, dice.run(add_die, 0))),
        lambda dice, _: Stage(add_die, 0).then(add_die).then(land),
        lambda dice, _: Stage(add_die, dice.total("a", 1)).then(land),
    ],
)
def test_stages_do_not_change_the_odds(rule):
    assert odds(rule).fractions() == {total: Fraction(6 - abs(total - 7), 36) for total in range(2, 13)}


def test_paths_of_different_lengths_are_weighed_together():
    found = odds(
        lambda dice, _: Place(
            dice.reaches("first", 1, 6) and dice.pick("second", {1: 1, 2: 1, 3: 2, 4: 3, 5: 3})
        )
    )
    assert found.fractions() == {
        0: Fraction(5, 6),
        1: Fraction(1, 15),
        2: Fraction(1, 30),
        3: Fraction(1, 15),
    }
    assert (found.at_least(2), found.at_most(1), found.mean) == (
        Fraction(1, 10),
        Fraction(9, 10),
        Fraction(1, 3),
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda calls: lambda dice, _: Place(dice.successes("a", 2 + next(calls) % 2, 4)),
        lambda calls: lambda dice, _: Place(dice.total("a", 1) + next(calls)),
        lambda calls: lambda dice, _: Place(next(calls)),
        lambda calls: lambda dice, _: Place(dice.total("a", 1) if next(calls) < 3 else 0),
    ],
)
def test_an_impure_rule_is_caught(make):
    with pytest.raises(RuleError, match="same dice"):
        odds(make(itertools.count()))


def test_repeat_carries_state():
    assert odds(streak, repeat=3).fractions() == {0: 1 / 2, 1: 1 / 4, 2: 1 / 8, 3: 1 / 8}
    assert odds(streak, of="turns", repeat=3).fractions() == {3: 1}


@pytest.mark.parametrize("additions", [(0, 1, 1), (3, 3, 3), (10, 110, 310), (0, 7, 200), (0, 1, 10**8)])
def test_a_counter_sums_what_each_attempt_adds(additions):
    def count(dice, place):
        at = dice.total("die", 1, 3) - 1
        return Place(at, place.turns + additions[at] * (1 + (at == place.at)))

    expected = Counter()
    for faces in itertools.product(range(3), repeat=4):
        added = (additions[at] * (1 + (at == last)) for last, at in itertools.pairwise((0, *faces)))
        expected[sum(added)] += Fraction(1, 81)
    assert odds(count, of="turns", repeat=4).fractions() == expected


def test_a_count_that_is_sure_to_outgrow_the_budget_is_not_begun(monkeypatch):
    def count(dice, place):
        return Place(0, place.turns + dice.total("die", 1, 20))

    passes, advance = [], Chain._advance
    monkeypatch.setattr(Chain, "_advance", lambda *args: passes.append(1) or advance(*args))
    assert not odds(count, of="turns", repeat=1000, budget=Budget(steps=100_000, trials=1)).exact
    assert len(passes) == 1


def test_a_counter_may_count_in_halves():
    class Hours(Place, frozen=True):
        turns: float = 0

    found = odds(
        lambda dice, place: Hours(0, place.turns + dice.total("die", 1, 2) / 2),
        kind=Hours,
        of="turns",
        repeat=2,
    )
    assert found.fractions() == {1: 1 / 4, 1.5: 1 / 2, 2: 1 / 4}


def test_until_solves_a_chain_with_cycles_and_ignores_the_counter():
    found = odds(streak, until="at=3")
    assert found.exact
    assert (found.mean, found.never) == (14, 0)
    assert [found.chance(attempt) for attempt in range(2, 6)] == [0, 1 / 8, 1 / 16, 1 / 16]
    assert 0 < found.tail <= 1e-6


def test_until_says_when_the_end_may_never_come():
    found = odds(gamble, start=2, until={"at": 4})
    assert (found.never, found.mean) == (Fraction(4, 5), None)
    assert "may never come" in found.warnings[0]


def test_until_on_a_counter():
    assert odds(gamble, start=2, until={"turns": {"at_least": 5}}).fractions() == {5: 1}
    assert odds(lambda _, place: Place(0, place.turns + 2), until="turns=5").never == 1


def test_a_goal_that_is_met_already_takes_no_attempts():
    assert odds(gamble, until="at<=0").fractions() == {0: 1}


def test_past_the_budget_the_same_rule_is_sampled():
    found = odds(streak, repeat=3, budget=Budget(steps=3), seed=7).to_json()
    assert (found["exact"], found["trials"], found["seed"]) == (False, 20_000, 7)
    for row, chance in zip(found["odds"], [1 / 2, 1 / 4, 1 / 8, 1 / 8], strict=True):
        low, high = row["interval"]
        assert low < row["p"] < high < low + 0.02
        assert row["p"] == pytest.approx(chance, abs=0.012)


@pytest.mark.parametrize("query", [{}, {"until": "at=1"}])
def test_an_estimate_keeps_the_rules_warnings(query):
    def warns(dice, place):
        dice.warn("Mind the {}.", "gap")
        return streak(dice, place)

    found = odds(warns, budget=Budget(steps=1, trials=10), **query)
    assert (found.exact, found.warnings) == (False, ("Mind the gap.",))


def test_a_walk_without_bounds_is_estimated():
    def wander(dice, place):
        return Place(place.at + (1 if dice.reaches("step", 1, 3) else -1))

    found = odds(wander, until="at=5", budget=Budget(steps=2_000, trials=2_000))
    assert not found.exact
    assert found.mean == pytest.approx(15, abs=0.8)


HEAVY = Budget(heavy_steps=200_000, trials=1)


def counted(rule, **query):
    """Whether the odds are exact, and the share of the budget of heavy steps that went on them."""
    runs = []

    def heavy(dice, place):
        runs.append(place)
        for _ in range(100):
            dice.heavy_step()
        return rule(dice, place)

    return odds(heavy, budget=HEAVY, **query).exact, 100 * len(runs) / HEAVY.heavy_steps


@pytest.mark.parametrize(("sides", "exact"), [(40, True), (60, False)])
def test_an_attempt_that_cannot_finish_within_the_budget_is_given_up_early(sides, exact):
    def wide(dice, _):
        return Place(dice.total("first", 1, sides) + dice.total("second", 1, sides))

    is_exact, spent = counted(wide)
    assert is_exact == exact
    assert exact or spent < 0.4


@pytest.mark.parametrize("query", [{"repeat": 2}, {"until": "at=-1"}])
@pytest.mark.parametrize(("sides", "exact"), [(30, True), (60, False)])
def test_so_are_attempts_that_lead_to_too_many_states(query, sides, exact):
    def scatter(dice, place):
        rolled = dice.total("where", 1, sides)
        return Place(-1 if place.at else rolled)

    is_exact, spent = counted(scatter, **query)
    assert is_exact == exact
    assert exact or spent < 0.15


def test_one_long_attempt_may_be_followed_by_many_short_ones():
    def once(dice, place):
        return place if place.at else Place(dice.total("where", 1, 400))

    is_exact, _ = counted(once, repeat=2)
    assert is_exact


def test_heavy_steps_limit_the_trials_of_an_estimate():
    def heavy(dice, place):
        dice.heavy_step()
        return streak(dice, place)

    assert odds(heavy, repeat=4, budget=Budget(steps=1, sampling_heavy_steps=399)).trials == 100


def test_a_rule_that_never_ends_does_not_hang():
    def forever(dice, _):
        while True:
            dice.total("again", 1)

    with pytest.raises(RuleError, match="without coming to an end"):
        odds(forever, budget=Budget(steps=1_000))


def test_long_fractions_are_left_out_unless_asked_for():
    found = odds(lambda dice, _: Place(dice.successes("all", 1_000, 37) == 0))
    assert found.to_json()["odds"][0]["fraction"] is None
    assert len(found.to_json(long_fractions=True)["odds"][0]["fraction"]) > 9_000


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"of": "et"}, "of"),
        ({"of": "at.all"}, "of"),
        ({"repeat": 0}, "repeat"),
        ({"repeat": 10**6}, "repeat"),
        ({"until": "at>3"}, "until"),
        ({"until": "at=far"}, "until"),
        ({"until": {"at": 1, "turns": 2}}, "until"),
        ({"until": "at=1", "repeat": 2}, "repeat"),
    ],
)
def test_a_bad_question_names_its_field(query, field):
    with pytest.raises(InputError) as caught:
        odds(streak, **query)
    assert caught.value.field == field
