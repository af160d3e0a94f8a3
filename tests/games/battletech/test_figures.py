"""Every figure is the rule set's, and a rule file can change it."""

import tomllib

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from overpen import InputError, bt
from tests.games.battletech.builders import AC10, ENGINE, ONE_HIT, mech, points, structure, two_dice
from tests.games.battletech.test_cascade_odds import assert_forgetting_changes_nothing


def ours(toml):
    return {"battletech": tomllib.loads(toml)}


def blast(toml, location, damage, unit=None, **more):
    given = {"crits": False} | more
    return bt.explode(unit=unit or mech(), location=location, damage=damage, rules=ours(toml), **given).result


@pytest.mark.parametrize(
    ("rounding", "shares"), [("up", [2, 3, 3]), ("down", [2, 2, 2]), ("nearest", [2, 2, 3])]
)
def test_rounding(rounding, shares):
    results = [blast(f'rounding = "{rounding}"', "LT", 12 + excess) for excess in (10, 12, 13)]
    assert [16 - structure(result)["CT"] for result in results] == shares


def test_a_half_rounds_up_to_the_nearest():
    assert structure(blast('rounding = "nearest"', "LA", 13))["LT"] == 9


def test_weights():
    result = blast("original.side_torso = { rear = 1, leg = 2, center_torso = 4 }", "LT", 22)
    assert (points(result, "LT"), [structure(result)[at] for at in ("LA", "LL", "CT")]) == (
        (0, 8, 2),
        [8, 9, 10],
    )


def test_critical_hits():
    def hit(location, total, **build):
        rules = ours("criticals = { hits_on = [5, 9], blown_off_at = 2, reinforced = -4 }")
        unit, rolls = mech(**{location: ["Laser"] * 4}, **build), {"critical": two_dice(total)}
        result = bt.hit(unit=unit, damage=9, location=location, rules=rules, rolls=rolls).result
        return len(result.slots_hit), result.blown_off

    assert [hit("LT", total)[0] for total in (4, 5, 9, 12)] == [0, 1, 2, 2]
    assert (hit("LA", 9), hit("LA", 9, structure="reinforced")) == ((0, ("LA",)), (1, ()))


def test_the_pilot():
    tough = "pilot_hits_to_kill = 9\npilot_hits_per_explosion = 1\nstays_awake_on = [2, 4]"
    results = [blast(tough, "LA", 1, pilot_hits=7, rolls={"consciousness": two_dice(n)}) for n in (3, 4)]
    assert [(at.pilot_hits, at.pilot_dead, at.conscious) for at in results] == [
        (8, False, False),
        (8, False, True),
    ]
    assert blast(tough, "LA", 1, pilot_hits=8).pilot_dead
    head = bt.hit(unit=mech(), damage=1, location="HD", rules=ours("pilot_hits_per_head_hit = 3")).result
    assert head.pilot_hits == 3
    with pytest.raises(InputError, match="from 0 to 6, not 7"):
        blast("", "LA", 1, pilot_hits=7)


def test_engine_and_gyro_hits():
    unit = mech(CT=[ENGINE] * 6 + ["Gyro"])
    assert blast("engine_hits_to_destroy = 2", "LA", 0, unit, slots_hit="CT1,CT2").destroyed
    assert not blast("engine_hits_to_destroy = 4", "LA", 0, unit, slots_hit="CT1,CT2,CT3").destroyed
    answer = bt.hit(
        unit=unit, damage=1, location="LA", slots_hit="CT7", rules=ours("gyro_hits_to_destroy = 1")
    )
    assert "falls" in dict(answer.report.facts)["Gyro hits"]


def test_the_heat_scale_in_any_order():
    rules = ours("heat.avoid_on = [[12, 3], [5, 11]]")
    rolled = (
        bt.heat(unit=mech(LT=[AC10]), heat=heat, rules=rules, rolls={"avoid": ONE_HIT}) for heat in (4, 5, 12)
    )
    assert [answer.result.explosions for answer in rolled] == [0, 1, 0]


def test_structure():
    assert structure(blast("structure_percent.standard = 150", "LT", 5))["LT"] == 4


def test_the_hit_location_and_cluster_tables():
    rules = ours(f"hit_locations.front = {['LL*'] * 11}\ncluster_hits.35 = {[3] * 11}\ncrits = false")
    result = bt.hit(unit=mech(), damage=1, cluster=35, rules=rules).result
    assert (points(result, "LL"), result.checks_due) == ((12, 5, 0), ("LL",) * 3)


def test_a_munition_of_ones_own():
    rules = ours("munitions.Hot = { extra_damage = 2, shots_percent = 200 }")
    (bin_,) = bt.unit(unit=mech(LT=["IS Ammo LRM-5 Hot"]), rules=rules).result.bins
    assert (bin_.shots, bin_.damage) == (48, 48 * 15)


@pytest.mark.parametrize(
    ("toml", "advice"),
    [
        ('rounding = "sideways"', "battletech.rounding"),
        ("original.arm = { head = 1 }", "arm can spread to armor or side_torso"),
        ('original.arm = ["armor", "armor"]', "each named once"),
        ("original.arm = { armor = -1 }", "original.arm.armor"),
        ("criticals.hits_on = [10, 8]", "from the lowest up"),
        ("stays_awake_on = []", "stays_awake_on"),
        ("pilot_hits_to_kill = 0", "pilot_hits_to_kill"),
        ("heat.avoid_on = [[19]]", "heat.avoid_on"),
        ("structure_percent.composite = 0", "structure_percent.composite"),
        ('hit_locations.left = ["CT"]', "left needs 11 locations, for rolls of 2 to 12"),
        (f"hit_locations.rear = {['CL'] * 11}", "rear has 'CL', where HD"),
        (f"tripod_legs.front = {['RL*'] * 6}", "where RL, CL or LL would do"),
        ("cluster_hits.5 = [1, 2]", "cluster_hits.5"),
        (f"cluster_hits.41 = {[1] * 11}", "sizes of 2 to 40, not '41'"),
    ],
)
def test_a_figure_that_cannot_be_is_refused(toml, advice):
    with pytest.raises(InputError, match=advice):
        blast(toml, "LT", 1)


def weights(*destinations):
    return st.dictionaries(st.sampled_from(destinations), st.integers(0, 3))


SPREADS = st.fixed_dictionaries(
    {"side_torso": weights("rear", "arm", "leg", "center_torso"), "leg": weights("armor", "side_torso")}
)
CHANGES = st.fixed_dictionaries(
    {
        "base": st.sampled_from(["omni", "multi", "core"]),
        "original": SPREADS,
        "secondary": SPREADS,
        "rounding": st.sampled_from(["up", "down"]),
        "criticals": st.fixed_dictionaries({"hits_on": st.just([7]), "blown_off_at": st.integers(1, 2)}),
        "pilot_hits_to_kill": st.integers(2, 5),
        "engine_hits_to_destroy": st.integers(1, 2),
        "share_with_blasted": st.booleans(),
    }
)


@settings(max_examples=15, phases=[Phase.generate])
@given(CHANGES, st.sampled_from(["LT", "LL"]), st.integers(5, 50))
def test_exact_odds_assume_none_of_them(changes, location, damage):
    slots = {"HD": ["Cockpit"], "CT": [ENGINE, "Gyro"], "LT": ["ISAMS Ammo", ENGINE], "RL": ["ISAMS Ammo"]}
    inputs = {"unit": mech(30, **slots), "location": location, "damage": damage}
    assert_forgetting_changes_nothing("bt.explode", inputs | {"rules": {"battletech": changes}})


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('rounding = "ceil"', "rounding: It cannot be 'ceil'. Choose from down, nearest or up."),
        ('guards.case.vents = "some"', "vents: It cannot be 'some'. Choose from all, half or nothing."),
        ('munitions.Seeker.guided_by = "tag"', "'tag'. Choose from apollo, artemis_iv or artemis_v."),
        ('weapons.ppc.kind = "laser"', "weapons.ppc.kind: It cannot be 'laser'."),
    ],
)
def test_a_wrong_word_in_a_rule_file_is_told_the_right_ones(toml, message):
    with pytest.raises(InputError) as refused:
        bt.unit(unit="Mars", rules=ours(toml))
    assert str(refused.value).endswith(message)
