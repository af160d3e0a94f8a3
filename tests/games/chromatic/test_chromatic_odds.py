"""Exact odds against a model written in icepool, and against seeded rolls."""

from collections import Counter
from functools import cache

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from overpen import cs


def fractions(die):
    return {outcome: die.probability(outcome) for outcome in die}


@cache
def pool_of(dice, hit_on=5):
    one = icepool.d6.map(lambda face: icepool.Vector((int(face >= hit_on), int(face == 6))))
    return dice @ one if dice > 0 else icepool.Die([icepool.Vector((0, 0))])


@given(
    st.integers(0, 9),
    st.integers(0, 6),
    st.integers(0, 6),
    st.integers(0, 2),
    st.integers(1, 6),
    st.integers(1, 3),
)
def test_attacks(pool, dv, rating, ap, hit_on, needed):
    def roll(now):
        faced = max(now - ap, 0)
        return pool_of(pool - faced if dv >= faced else 0, hit_on)

    inputs = {"pool": pool, "dv": dv, "rating": rating, "ap": ap, "hit_on": hit_on, "needed": needed}
    worn = icepool.Die([rating]).map(lambda now: (now - roll(now).marginals[1]).clip(0, None), repeat=3)
    assert cs.attack.odds("rating", repeat=3, **inputs).fractions() == fractions(worn)
    assert cs.attack.odds("success", **inputs).fractions() == fractions(roll(rating).marginals[0] >= needed)
    assert cs.attack.odds("successes", **inputs).fractions() == fractions(roll(rating).marginals[0])


def hack_round(ice, turn, pool, first, breakers, hardening, jammer):
    faced = max(ice - breakers, 0)

    def outcome(roll, respawn):
        back = respawn == 6 and (turn % 5 == 0 or not jammer)
        return min(first, max(ice - roll[1], 0) + back), 0 if roll[0] else max(faced - hardening, 0)

    return icepool.map(outcome, pool_of(pool - faced), icepool.d6, star=False)


@settings(max_examples=25)
@given(st.integers(0, 7), st.integers(0, 4), st.integers(0, 2), st.integers(0, 2), st.booleans())
def test_six_rounds_of_hacking(pool, ice, breakers, hardening, jammer):
    def step(now, stun, turn):
        after = hack_round(now, turn, pool, ice, breakers, hardening, jammer)
        return after.map(lambda left, taken: (left, stun + taken, turn + 1), star=True)

    model = icepool.Die([(ice, 2, 3)]).map(step, star=True, repeat=6)
    inputs = {"pool": pool, "ice": ice, "breakers": breakers, "hardening": hardening, "jammer": jammer}
    for place, field in enumerate(["ice", "stun", "round"]):
        ours = cs.hack.odds(field, repeat=6, stun=2, round=3, **inputs)
        assert ours.fractions() == fractions(model.marginals[place])


@pytest.mark.parametrize("jammer", [False, True])
def test_mean_rounds_to_clear_ice_that_respawns(jammer):
    def step(ice, turn):
        if ice == 0:
            return 0, 0
        after = hack_round(ice, turn, 6, 3, 0, 0, jammer).marginals[0]
        return after.map(lambda left: (left, (turn + 1) % 5) if left else (0, 0))

    mean = icepool.mean_time_to_absorb(step, icepool.Die([(3, 1)]), star=True)
    assert cs.hack.until("ice=0", pool=6, ice=3, jammer=jammer).mean == mean


@pytest.mark.parametrize(
    ("rule", "field", "inputs"),
    [(cs.attack, "rating", {"pool": 9, "dv": 4, "rating": 4}), (cs.hack, "ice", {"pool": 8, "ice": 3})],
)
def test_seeded_rolls_agree_with_the_odds(rule, field, inputs):
    seen = Counter(getattr(rule(seed=seed, **inputs).result, field) for seed in range(3000))
    for value, chance in rule.odds(field, **inputs).fractions().items():
        assert seen[value] / 3000 == pytest.approx(float(chance), abs=0.03)
