"""Replaced steps: each has its effect, and exact odds agree with brute force and with rolled dice."""

import pytest

from overpen import OverpenError, bt
from overpen.games import every_step
from overpen.games.battletech.rules import RULEBOOK
from overpen.lab.study import assumptions, run_study, to_json
from overpen.library.catalogue import SHIPPED
from tests.games.battletech.builders import AC10, ENGINE, mech, structure
from tests.games.battletech.test_cascade_odds import (
    assert_agrees_with_seeded_runs,
    assert_forgetting_changes_nothing,
)

STEPS = {
    "bt.shares": "(dice, excess, destinations)",
    "bt.explosion_damage": "(dice, name, shots, damage)",
    "bt.critical_hits": "(dice, location, modifier)",
    "bt.pilot_hits": "(dice, damage, protection)",
}
ROLLING = {
    "bt.shares": "[excess * dice.band('way', 1, [0, 0, 0, 0, 1, 1]) for _ in destinations]",
    "bt.explosion_damage": "damage * (dice.total('dud', 1, 2) - 1)",
    "bt.critical_hits": "dice.band('critical', 1, [0, 0, 0, 1, 1, 3]) if location != 'CT' else 0",
    "bt.pilot_hits": "dice.band('shock', 1, [0, 0, 1, 1, 6, 6])",
}


@pytest.fixture
def ours(with_steps):
    def ours(name, returns, base="omni"):
        function = f"def ours{STEPS[name]}: return {returns}"
        source = f"from overpen.kit import replaces\n@replaces({name!r})\n{function}"
        return with_steps(RULEBOOK.built_in(base), source)

    return ours


def test_these_are_all_the_steps():
    assert {name for name in every_step() if name.startswith("bt.")} == STEPS.keys() == ROLLING.keys()


def test_shares_that_round_down(ours):
    rules = ours("bt.shares", "[excess // len(destinations)] * len(destinations)")
    answer = bt.explode(unit=mech(), location="LT", damage=26, rules=rules, crits=False)
    assert [structure(answer.result)[name] for name in ("LA", "LL", "CT")] == [6, 10, 14]
    assert (answer.trace[1].passed, answer.trace[1].lost) == (10, 4)


def test_a_replacement_is_told_the_destinations_by_name(ours):
    rules = ours("bt.shares", "[{'rear': 1, 'CT': excess}.get(to, 0) for to in destinations]")
    answer = bt.explode(unit=mech(), location="LT", damage=17, rules=rules, crits=False)
    result = answer.result
    assert (result.locations["LT"].rear, structure(result)["CT"], result.checks_due) == (3, 11, ("CT",))
    assert any("1 to the rear armor, 0 to the left arm" in step.text for step in answer.steps)


def test_what_a_bin_explodes_for(ours):
    rules = ours("bt.explosion_damage", "min(damage, shots + len(name))")
    assert bt.explode(unit=mech(LT=[AC10]), shots=4, rules=rules).result.damage == 4 + len(AC10)
    dud = bt.explode(unit=mech(LT=[AC10]), rules=ours("bt.explosion_damage", "0")).result
    assert (dud.explosions, dud.pilot_hits, dud.slots_hit) == (0, 0, ("LT1",))


def test_the_number_of_critical_hits(ours):
    rules = ours("bt.critical_hits", "(location == 'LT') + modifier")
    unit = mech(LT=["Laser"] * 6, structure="industrial")
    assert len(bt.hit(unit=unit, damage=9, location="LT", rules=rules).result.slots_hit) == 3


def test_the_pilots_hits(ours):
    rules = ours("bt.pilot_hits", "damage // 3 if protection == 'none' else 1")
    blasts = (
        bt.explode(unit=mech(RT=["ISCASE"]), location=at, damage=9, rules=rules, crits=False)
        for at in ("LT", "RT")
    )
    assert [blast.result.pilot_hits for blast in blasts] == [3, 1]


@pytest.mark.parametrize(
    ("name", "returns", "objection"),
    [
        ("bt.shares", "[excess]", "one share for each destination: armor, rear, LA, LL, CT"),
        ("bt.shares", "[1, 1, -1, 1, 1]", "from 0 to"),
        ("bt.shares", "[1, 1, 10**10, 1, 1]", "from 0 to"),
        ("bt.explosion_damage", "-1", "from 0 to"),
        ("bt.critical_hits", "13", "0 to 12 hits"),
        ("bt.critical_hits", "-1", "0 to 12 hits"),
        ("bt.pilot_hits", "-1", "0 to 12 hits"),
        ("bt.pilot_hits", "13", "0 to 12 hits"),
    ],
)
def test_an_impossible_result_is_refused(ours, name, returns, objection):
    with pytest.raises(OverpenError, match=objection):
        bt.explode(unit=mech(LT=[AC10]), shots=2, rules=ours(name, returns))


@pytest.mark.parametrize("name", STEPS)
def test_exact_odds_hold_under_a_replacement_that_rolls(ours, name):
    unit = mech(30, HD=["Cockpit"], CT=[ENGINE], LT=["ISAMS Ammo", "Laser"], LL=["ISAMS Ammo", "Hip"], RT=[])
    inputs = {"unit": unit, "location": "LT", "slot": 1, "rules": ours(name, ROLLING[name], "multi")}
    assert_forgetting_changes_nothing("bt.explode", inputs)
    assert_agrees_with_seeded_runs(inputs, runs=200)


def test_one_rule_sets_step_never_answers_for_anothers(ours):
    inputs = {"unit": mech(), "location": "LT", "damage": 100, "crits": False}
    both = [RULEBOOK.built_in(), ours("bt.shares", "[0] * len(destinations)")] * 2
    assert [list(bt.explode.odds("destroyed", rules=rules, **inputs).weights) for rules in both] == [
        [True],
        [False],
    ] * 2


def test_a_study_is_exact_only_until_a_replacement_rolls(ours):
    steady = run_study(SHIPPED, [ours("bt.explosion_damage", "1 if 'SRM' in name else damage")])
    rolling = run_study(SHIPPED, [ours("bt.shares", ROLLING["bt.shares"])], trials=2)
    assert (to_json(steady)["exact"], to_json(rolling)["exact"], to_json(rolling)["trials"]) == (
        True,
        False,
        2,
    )
    assert "a replaced step rolls dice, 2 times" in assumptions(rolling)[-1]
    assert [at.totals[6] for at in steady.findings if at.unit == "Mars"] == [0, 0]
