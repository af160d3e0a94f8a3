"""Intervals are judged by how often they hold the truth, counted exactly or over seeded samples."""

from math import comb
from random import Random
from statistics import mean, stdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overpen.lab.playtest.sums import Sums

SAMPLES = 1_000


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def coverage(estimate_from, truth):
    random = Random(7)
    return mean(holds(estimate_from(random), truth) for _ in range(SAMPLES))


@pytest.mark.parametrize("fights", [10, 100, 1000])
@pytest.mark.parametrize("expected", [0.01, 0.17, 0.5, 0.7, 1, 1.3, 2, 3, 5])
def test_the_interval_of_a_chance_holds_for_rare_and_for_near_certain_events(fights, expected):
    for chance in (expected / fights, 1 - expected / fights):
        held = sum(
            comb(fights, seen) * chance**seen * (1 - chance) ** (fights - seen)
            for seen in range(fights + 1)
            if holds(Sums(fights, (seen,), (seen,)).mean(chance=True), chance)
        )
        assert held > 0.92


def test_a_common_chance_has_wilsons_interval():
    # Newcombe (1998), the first example: 81 of 263.
    estimate = Sums.of([1] * 81 + [0] * 182).mean(chance=True)
    assert (estimate.low, estimate.high) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_a_mean_of_many_fights_has_about_the_usual_interval():
    random = Random(1)
    turns = [random.randint(1, 12) for _ in range(5000)]
    estimate = Sums.of(turns).mean()
    assert estimate.mean == pytest.approx(mean(turns))
    assert estimate.high - estimate.mean == pytest.approx(1.96 * stdev(turns) / 5000**0.5, rel=0.02)


@pytest.mark.parametrize("chance", [0.001, 0.005, 0.02, 0.3])
@pytest.mark.parametrize("usual", [0, 1])
def test_the_interval_of_a_mean_holds_when_the_figure_seldom_moves(usual, chance):
    def estimate(random):
        return Sums.of([usual + (random.random() < chance) for _ in range(200)]).mean()

    assert coverage(estimate, usual + chance) > 0.93


@pytest.mark.parametrize("fights", [2, 5, 30])
def test_the_interval_of_a_mean_holds_for_a_few_fights(fights):
    assert (
        coverage(lambda random: Sums.of([random.randint(40, 120) for _ in range(fights)]).mean(), 80) > 0.92
    )


@pytest.mark.parametrize(("ours", "theirs"), [(0.5, 0.5), (0.6, 0.5), (0.01, 0.002), (0.503, 0.5)])
def test_the_interval_of_a_difference_holds_and_is_tighter_for_shared_luck(ours, theirs):
    def columns(random):
        luck = [
            (number := random.random(), number if random.random() < 0.9 else random.random())
            for _ in range(300)
        ]
        return [one < ours for one, _ in luck], [other < theirs for _, other in luck]

    assert coverage(lambda random: Sums.of(*columns(random)).difference(), ours - theirs) > 0.93
    if ours > 0.1:
        sample = columns(Random(1))
        difference, alone = Sums.of(*sample).difference(), Sums.of(sample[0]).mean(chance=True)
        assert difference.high - difference.low < alone.high - alone.low


def kills_and_deaths(random, fights, chance):
    kills = [random.randint(0, 4) for _ in range(fights)]
    return [sum(random.random() < chance for _ in range(each)) for each in kills], kills


@pytest.mark.parametrize("chance", [0.005, 0.4, 0.99])
def test_the_intervals_of_ratios_hold(chance):
    def ratio(random):
        return Sums.of(*kills_and_deaths(random, 60, chance)).ratio(most=1)

    def difference(random):
        return Sums.of(
            *kills_and_deaths(random, 60, chance), *kills_and_deaths(random, 60, 0.5)
        ).difference_of_ratios()

    assert coverage(ratio, chance) > 0.93
    assert 0.93 < coverage(difference, chance - 0.5) < 0.995


def test_there_is_no_ratio_to_what_never_happened():
    assert Sums.of([0, 0], [0, 0]).ratio() is None
    assert Sums.of([1, 0], [1, 1], [0, 0], [0, 0]).difference_of_ratios() is None


def test_one_fight_shows_no_difference():
    assert not Sums.of([900], [3]).difference().differs


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 10**6)), min_size=2), st.data())
def test_batches_add_up_to_the_whole(fights, data):
    cut = data.draw(st.integers(1, len(fights) - 1))
    whole, first, rest = (Sums.of(*zip(*part, strict=True)) for part in (fights, fights[:cut], fights[cut:]))
    assert rest + first == whole
