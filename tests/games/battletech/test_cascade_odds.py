from collections import Counter
from fractions import Fraction
from math import sqrt
from operator import attrgetter

import icepool
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from overpen import bt
from overpen.core.dice.budget import Budget, Meter
from overpen.core.dice.exact import ExactDice
from overpen.core.odds.query import Calculator, Query
from overpen.games import find_action
from overpen.games.battletech.mech.state import Outcome
from overpen.library import Library
from tests.games.battletech.builders import AC10, ENGINE, RULE_SETS, mech

FATES = ("destroyed", "pilot_dead", "center_torso_lost")
FIELDS = Outcome.__struct_fields__
TWO_D6 = 2 @ icepool.d6
HITS = TWO_D6.map(lambda total: {8: 1, 9: 1, 10: 2, 11: 2, 12: 3}.get(total, 0))


def chances(odds):
    assert odds.exact
    return {value: Fraction(weight, odds.total) for value, weight in odds.weights.items()}


def by_icepool(die):
    return {value: Fraction(quantity, die.denominator()) for value, quantity in die.items() if quantity}


def weigh(name, inputs, fields, view):
    action = find_action(name)
    dice = ExactDice(fields, view, Meter(Budget(heavy_steps=10**12, seconds=600)))
    weights, total = dice.weigh(action.rule, action.form.fill(inputs, Library()))
    return {value: Fraction(weight, total) for value, weight in weights.items()}


def assert_forgetting_changes_nothing(name, inputs):
    """Asked for every field at once, the rules tell every slot apart, forget nothing and never stop early."""
    unpruned = weigh(name, inputs, FIELDS, lambda result: result)
    for field in FIELDS:
        expected = Counter()
        for result, chance in unpruned.items():
            expected[getattr(result, field)] += chance
        assert weigh(name, inputs, [field], attrgetter(field)) == expected, field


SMALL = {
    "HD": ["Cockpit", "Sensors"],
    "CT": [ENGINE, ENGINE, "Gyro"],
    "LT": ["ISAMS Ammo", "ISAMS Ammo", ENGINE],
    "LA": ["ISMagshotGR", "ISMagshotGR"],
    "RT": [],
}


@pytest.mark.parametrize("rules", RULE_SETS)
def test_pruned_odds_equal_the_whole_enumeration(rules):
    inputs = {"unit": mech(**SMALL), "rules": rules, "location": "LT", "slot": 1, "shots_left": {"LT2": 7}}
    assert_forgetting_changes_nothing("bt.explode", inputs)


@st.composite
def small_fights(draw):
    gear = [
        "ISAMS Ammo",
        "ISAMS Ammo",
        "ISMPod",
        "ISRISCLaserPulseModule",
        "ISMagshotGR",
        ENGINE,
        f"{ENGINE} (armored)",
        "Laser",
        "ISCASE",
        "ISCASEII",
    ]
    slots = st.lists(st.sampled_from(gear), max_size=2)
    unit = mech(
        draw(st.sampled_from([30, 50])),
        HD=["Cockpit"],
        CT=[ENGINE, ENGINE],
        RT=[],
        **{name: draw(slots) for name in ("LT", "LA", "LL")},
    )
    place = st.sampled_from(["LT", "LA", "LL"])
    name, inputs = draw(
        st.sampled_from(
            [
                ("bt.explode", {"location": draw(place), "damage": draw(st.integers(1, 40))}),
                ("bt.hit", {"location": draw(place), "damage": draw(st.integers(9, 24)), "group": 8}),
                ("bt.hit", {"damage": draw(st.integers(5, 12)), "side": "left"}),
                ("bt.heat", {"heat": 28}),
            ]
        )
    )
    switches = {
        switch: draw(st.booleans()) for switch in ("share_with_destroyed", "share_with_blasted", "eject")
    }
    state = {"pilot_hits": draw(st.sampled_from([0, 3])), "rules": draw(st.sampled_from(RULE_SETS))}
    return name, inputs | switches | state | {"unit": unit}


@settings(max_examples=30, phases=[Phase.generate])
@given(small_fights())
def test_so_they_do_in_any_small_fight(fight):
    assert_forgetting_changes_nothing(*fight)


def test_and_when_checks_are_only_listed():
    inputs = {"unit": mech(**SMALL), "damage": 20, "group": 10, "location": "LT", "crits": False}
    assert_forgetting_changes_nothing("bt.hit", inputs)
    assert chances(bt.hit.odds("checks_due", unit=mech(), damage=9, location="LT", crits=False)) == {
        ("LT",): 1
    }


@pytest.mark.parametrize(("location", "damage"), [("LT", 25), ("CT", 22)])
def test_and_when_a_lost_limb_turns_a_later_blast(location, damage):
    unit = mech(30, HD=["Cockpit"], CT=[ENGINE], LL=["ISAMS Ammo"], RT=["ISAMS Ammo", "Laser"], RL=["Hip"])
    inputs = {"unit": unit, "location": location, "damage": damage, "rules": "multi"}
    assert_forgetting_changes_nothing("bt.explode", inputs | {"locations": "RA.structure=0", "blasted": "RA"})


def test_and_when_a_weapons_damage_is_still_to_come():
    unit = mech(HD=["Cockpit"], CT=[ENGINE], LT=["ISAMS Ammo", "ISCASEII"], RT=["ISAMS Ammo"])
    inputs = {"unit": unit, "damage": 6, "group": 3, "side": "rear", "locations": "LT.rear=2,RT.rear=2"}
    assert_forgetting_changes_nothing("bt.hit", inputs | {"rules": "core"})


@pytest.mark.parametrize(("rules", "awake"), [("tw", Fraction(175, 216)), ("core", Fraction(35, 36))])
def test_a_fresh_pilot_stays_awake(rules, awake):
    odds = bt.explode.odds("conscious", unit=mech(), location="LA", damage=1, crits=False, rules=rules)
    assert chances(odds)[True] == awake


def finds(wanted, slots):
    """Whether a critical check finds any of so many slots, by icepool's deal from a deck."""
    deck = icepool.Deck({1: wanted, 0: slots - wanted})
    return HITS.map(lambda hits: deck.deal(hits).sum() > 0 if hits else False)


def test_an_explosions_odds_equal_icepools():
    unit = mech(LT=[AC10, AC10, "Laser", "Laser", "Laser"])
    odds = bt.explode.odds("center_torso_lost", unit=unit, location="LT", slot=1, shots=1, rules="tw")
    assert chances(odds) == by_icepool(finds(1, 4))


def test_a_hits_odds_equal_icepools():
    unit = mech(LT=[AC10, "Laser", "Laser", "Laser"], RT=[AC10, AC10, "Laser", "Laser", "Laser"])
    oracle = TWO_D6.map(lambda roll: {8: finds(1, 4), 6: finds(2, 5)}.get(roll, False))
    assert chances(
        bt.hit.odds("center_torso_lost", unit=unit, damage=5, side="rear", rules="tw")
    ) == by_icepool(oracle)


def test_heats_odds_over_three_turns_equal_icepools():
    odds = bt.heat.odds("destroyed", repeat=3, unit=mech(LT=[AC10]), heat=23, rules="tw")
    assert chances(odds) == by_icepool(3 @ (TWO_D6 < 6) > 0)


def test_a_spent_bin_does_not_explode_on_the_next_attempt():
    odds = bt.explode.odds("pilot_hits", repeat=3, unit=mech(LT=[AC10, "ISCASE"]))
    assert chances(odds) == {2: 1}


def assert_agrees_with_seeded_runs(inputs, runs=400):
    results = [bt.explode(seed=seed, **inputs).result for seed in range(runs)]
    for fate in FATES:
        chance = float(chances(bt.explode.odds(fate, **inputs)).get(True, 0))
        seen = sum(getattr(result, fate) for result in results) / runs
        assert abs(seen - chance) <= 4 * sqrt(chance * (1 - chance) / runs), fate


@pytest.mark.parametrize("rules", RULE_SETS)
def test_exact_odds_agree_with_seeded_runs(rules):
    assert_agrees_with_seeded_runs(
        {"unit": "Tinderbox TBX-2", "location": "LT", "slot": 4, "shots": 2, "rules": rules}
    )


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_atlas_has_exact_odds(rules, reference):
    atlas = {"unit": reference / "data/battletech/samples/Atlas AS7-D.mtf", "rules": rules}
    assert_agrees_with_seeded_runs(atlas | {"location": "LT", "slot": 9})
    for fate in FATES:
        for bin_ in bt.unit(**atlas).result.bins:
            assert bt.explode.odds(fate, location=bin_.location, slot=bin_.slot, **atlas).exact
        assert bt.heat.odds(fate, heat=28, **atlas).exact
    assert bt.hit.odds("destroyed", damage=20, side="rear", **atlas).exact


def twice_unpruned(name, inputs):
    """Every result of a second attempt, each whole result of the first being given back as its input."""
    action, results = find_action(name), Counter()
    given = action.form.fill(inputs, Library())
    dice = ExactDice(FIELDS, lambda result: result, Meter(Budget(heavy_steps=10**12, seconds=600)))
    firsts, total = dice.weigh(action.rule, given)
    for first, weight in firsts.items():
        carried = {carry.input: getattr(first, carry.result) for carry in action.carries}
        seconds, out_of = dice.weigh(action.rule, action.form.changed(given, carried))
        for second, ways in seconds.items():
            results[second] += Fraction(weight * ways, total * out_of)
    return results


@pytest.mark.parametrize(
    ("action", "inputs"),
    [
        (bt.heat, {"heat": 19, "inferno": ["LT3"], "shots_left": "LT2=2,LT3=2,LA1=3", "pilot_hits": 1}),
        (bt.hit, {"damage": 5, "location": "LL", "locations": "LL.armor=0", "rules": "core"}),
    ],
)
def test_forgetting_between_attempts_changes_nothing(action, inputs):
    slots = {"LT": ["Laser", "ISAMS Ammo", "ISAMS Ammo"], "LA": ["ISAMS Ammo"], "LL": ["Hip", "Foot"]}
    inputs = inputs | {"unit": mech(HD=["Cockpit"], CT=[ENGINE] * 3, **slots), "conscious": False}
    unpruned = twice_unpruned("bt.heat" if action is bt.heat else "bt.hit", inputs)
    tallies = ("damage", "explosions", "engine_hits", "pilot_hits", "salvage_percent")
    for field in (*FATES, "head_lost", *tallies):
        expected = Counter()
        for result, chance in unpruned.items():
            expected[getattr(result, field)] += chance
        assert chances(action.odds(field, repeat=2, **inputs)) == expected, field


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_atlas_has_exact_odds_over_several_attempts(rules, reference):
    atlas = {"unit": reference / "data/battletech/samples/Atlas AS7-D.mtf", "rules": rules}
    bin_ = {"location": "LT", "slot": 9}
    once, twice = (bt.explode.odds("destroyed", repeat=n, **bin_, **atlas) for n in (1, 2))
    assert chances(twice) == chances(once)
    assert bt.heat.until({"destroyed": True}, heat=23, **atlas).exact


def test_a_long_run_of_hits_is_estimated_by_counted_work_and_not_by_the_clock():
    budget = Budget(steps=10**12, heavy_steps=60_000, seconds=10**6, sampling_heavy_steps=2_000)
    action = find_action("bt.hit")
    given = action.form.fill({"unit": "Tinderbox TBX-2", "weapon": "ppc", "side": "rear"}, Library())
    first, second = (Calculator(action, Query(repeat=3, budget=budget)).odds(given) for _ in range(2))
    assert not first.exact
    assert first.weights == second.weights
    assert first.trials < 2_000 / 3
