from collections import Counter
from fractions import Fraction
from random import Random
from types import SimpleNamespace

import icepool
import pytest

from overpen import sr3
from overpen.games.shadowrun.armory import shipped
from tests.games.shadowrun import oracle

WOUNDS = ["none", "L", "M", "S", "D"]
BOXES = [0, 1, 3, 6, 10]
SHARED = {
    "power": range(4, 15),
    "level": range(1, 5),
    "pierce": range(-4, 5),
    "dice": range(1, 9),
    "range": oracle.BANDS,
    "modifier": range(-5, 4),
    "posture": list(oracle.POSTURES),
    "cover": [0, 0, 0, 30, 50, 75],
    "shooter_boxes": [0, 0, 2, 7],
    "armor": [0, 2, 4, 5, 6, 9],
    "armor_grade": ["soft", "hard", "hardened"],
    "body": range(1, 9),
    "dodge": [0, 1, 3, 6],
    "resist_pool": [0, 2],
    "boxes": [0, 0, 1, 4, 9],
}
AIMED = {"recoil_comp": range(7), "sighted": [True, False], "device": list(oracle.DEVICES)}


def drawn(seed, rules, choices):
    random = Random(seed)
    return SimpleNamespace(
        rules=rules, **{name: random.choice(values) for name, values in (SHARED | choices).items()}
    )


def inputs_of(case):
    inputs = {name: value for name, value in vars(case).items() if name not in ("power", "level", "pierce")}
    return inputs | {"damage": f"{case.power}{WOUNDS[case.level]}{case.pierce}"}


def fractions(odds):
    assert odds.exact
    return {value: Fraction(weight, odds.total) for value, weight in odds.weights.items()}


def chances(die, names=None):
    return {names[value] if names else value: die.probability(value) for value in die if die.quantity(value)}


@pytest.mark.parametrize("rules", ["house", "book"])
@pytest.mark.parametrize("rounds", [[1], [2, 3, 3], range(4, 16)], ids=["single", "burst", "auto"])
def test_aimed_fire_equals_icepool(rules, rounds):
    for seed in range(60):
        case = drawn(seed, rules, AIMED | {"rounds": rounds})
        assert fractions(sr3.fire.odds("wound", **inputs_of(case))) == chances(oracle.fire(case), WOUNDS), (
            case
        )


@pytest.mark.parametrize("rules", ["house", "book"])
def test_suppression_equals_icepool(rules):
    for seed in range(60):
        case = drawn(seed, rules, {"rounds": range(3, 130), "squares": range(4, 8)})
        assert fractions(sr3.suppress.odds("wound", **inputs_of(case))) == chances(
            oracle.suppress(case), WOUNDS
        ), case


def after(model, case, changes):
    """Icepool's boxes after a run of attempts, each with its own changes to the case."""
    track = icepool.Die([case.boxes])
    for change in changes:

        def attempt(boxes, change=change):
            if boxes == 10:
                return 10
            wounds = model(SimpleNamespace(**vars(case) | change | {"boxes": boxes}))
            return wounds.map(lambda level: min(boxes + BOXES[level], 10))

        track = track.map(attempt)
    return chances(track)


@pytest.mark.parametrize("seed", range(6))
def test_repeated_fire_carries_wounds_and_refreshes_the_pool(seed):
    case = drawn(seed, "house", AIMED | {"rounds": [1, 3], "dodge": [4], "armor_grade": ["soft"]})
    assert fractions(sr3.fire.odds("boxes", repeat=4, **inputs_of(case))) == after(
        oracle.fire, case, [{}] * 4
    )


@pytest.mark.parametrize("seed", range(6))
def test_crossing_squares_spends_one_pool(seed):
    case = drawn(
        seed,
        "house",
        {"rounds": [30], "squares": [4], "dodge": [5], "resist_pool": [0], "armor_grade": ["soft"]},
    )
    odds = sr3.suppress.odds("boxes", crosses=3, dodge_each=3, **inputs_of(case))
    assert fractions(odds) == after(oracle.suppress, case, [{"dodge": 3}, {"dodge": 2}, {"dodge": 0}])


def test_repeated_fire_wears_a_barrier_down():
    odds = sr3.fire.odds("behind", repeat=2, damage="9M", dice=1, body=3, material="ballistic-glass")
    assert fractions(odds) == {4: Fraction(1, 4), 3: Fraction(1, 2), 1: Fraction(1, 4)}


EVERYTHING = {
    "damage": "8M Stun",
    "dice": 5,
    "rounds": 12,
    "dodge": 2,
    "body": 5,
    "stun": 5,
    "wearing": next(armor for armor in shipped("armor") if armor.name == "Riot suit"),
    "material": "glass",
    "method": "per-round",
    "hit_locations": shipped("hit-locations")[0],
    "coverage": shipped("coverage")[0],
    "knockdown": True,
}


@pytest.mark.parametrize(
    ("rule", "more"), [(sr3.fire, {}), (sr3.suppress, {"squares": 2, "crosses": 2})], ids=["fire", "suppress"]
)
def test_every_field_has_the_odds_of_seeded_rolls(rule, more):
    results = [rule(seed=seed, **EVERYTHING, **more).result for seed in range(800)]
    for field in type(results[0]).__struct_fields__:
        exact = fractions(rule.odds(field, **EVERYTHING, **more))
        seen = Counter(getattr(result, field) for result in results)
        assert seen.keys() <= exact.keys(), field
        assert all(abs(seen[value] / 800 - chance) < 0.06 for value, chance in exact.items()), field


@pytest.mark.parametrize("rounds", [1, 15])
def test_pools_of_100_stay_exact(rounds):
    assert sr3.fire.odds("wound", damage="9M", dice=100, dodge=100, body=100, armor=4, rounds=rounds).exact
