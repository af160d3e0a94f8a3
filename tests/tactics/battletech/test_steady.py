from collections import defaultdict
from math import sqrt

import pytest

from overpen.tactics import Playtester
from tests.tactics.battletech.fights import AC10, LASER, PPC, design, fight_of, means, moves, volleys

DUMMY = {"unit": design(RA=["Small Laser"])}
"""It reaches 3 hexes, and so never fires."""
NO_CRITS = {"crits": False}
OPEN = "CT.armor=0,HD.armor=0"


def hits_on(needed):
    return sum(one + other >= needed for one in range(1, 7) for other in range(1, 7)) / 36


def chances_to_kill(turns, center):
    """In each turn. Of 36 hits, 7 find the center torso, and 1 destroys the bare head."""
    left, kills = {center: 1.0}, []
    for shots in turns:
        before = sum(left.values())
        for needed, damage in shots:
            hit, after = hits_on(needed), defaultdict(float)
            for points, chance in left.items():
                after[points] += chance * (1 - hit * 8 / 36)
                after[points - damage] += chance * hit * 7 / 36
            left = {points: chance for points, chance in after.items() if points > 0}
        kills.append(before - sum(left.values()))
    return kills


def test_a_duel_agrees_with_its_exact_odds():
    fight = fight_of(
        NO_CRITS,
        a={"unit": design(RA=PPC, LA=LASER), "locations": OPEN + ",CT.structure=10"},
        b={
            "unit": design(RA=AC10, LT=["IS Ammo AC/10"]),
            "locations": OPEN + ",CT.structure=15",
            "shots_left": "LT1=7",
            "gunnery": 3,
        },
    )
    # At 6 hexes a PPC is at short range, and the others at medium. Firing both adds 3 heat a turn, 8 heat
    # is +1 to hit, and at 12 only the laser is fired, which brings it down to 5.
    both, hot, laser = [(6, 5), (4, 10)], [(7, 5), (5, 10)], [(7, 5)]
    by_a = chances_to_kill([both, both, both, hot, laser, both, hot], 15)
    by_b = chances_to_kill([[(5, 10)]] * 7, 10)
    by_a[-1] = 1 - sum(by_a[:-1])  # With its seventh shot, b has nothing left to fire.
    exact = defaultdict(float)
    for turn in range(7):
        a_lasts, b_lasts = 1 - sum(by_b[: turn + 1]), 1 - sum(by_a[: turn + 1])
        ends = {
            "wins.a": by_a[turn] * a_lasts,
            "wins.b": by_b[turn] * b_lasts,
            "draws": by_a[turn] * by_b[turn],
        }
        for end, chance in ends.items():
            exact[end] += chance
            exact["turns"] += chance * (turn + 1)

    found = means(fight, fights := 1500)
    for end in ("wins.a", "wins.b", "draws"):
        assert found[end] == pytest.approx(exact[end], abs=3.5 * sqrt(exact[end] * (1 - exact[end]) / fights))
    assert found["turns"] == pytest.approx(exact["turns"], abs=3.5 * 2.2 / sqrt(fights))
    assert found["pieces.b.ammunition"] == found["turns"]


@pytest.mark.parametrize("tactic", ["steady", "best"])
def test_a_mirror_match_is_even(tactic):
    worn = {"unit": "Tinderbox TBX-2", "tactic": tactic, "locations": "CT.armor=0,LT.armor=0,RT.armor=0"}
    found = means(fight_of(a=worn | {"at": 0}, b=worn | {"at": 6}), fights := 400)
    assert abs(found["wins.a"] - found["wins.b"]) < 3 * sqrt(1 / fights)


def test_a_mech_that_is_destroyed_still_fires_in_that_phase():
    gone = {at: {"armor": 0, "structure": 1} for at in ("CT", "HD", "RT", "LT", "RA", "LA", "RL", "LL")}
    frail = {"unit": design(RA=PPC), "locations": gone, "gunnery": 0}
    found = means(fight_of(a=frail, b=frail), 20)
    assert (found["draws"], found["turns"], found["destroyed"]) == (1, 1, 2)


def test_the_most_damage_for_the_heat_is_fired_first_until_the_heat_would_pass_its_orders():
    unit = design(RA=PPC, LA=LASER, RT=PPC, LT=["Medium Laser (R)", "Small Laser"])
    assert volleys(fight_of(a={"unit": unit}, b=DUMMY), "a", 2) == [["LA1", "RT1"]] * 2
    hot = fight_of(a={"unit": unit, "orders": "max_heat=13"}, b=DUMMY)
    assert volleys(hot, "a", 2) == [["LA1", "RT1", "RA1"], ["LA1"]]
    assert volleys(fight_of(a={"unit": unit, "orders": "max_heat=0"}, b=DUMMY), "a") == [["LA1"]]


def test_engine_hits_and_lost_sinks_count_towards_the_heat():
    unit, orders = design(RA=PPC, LT=["Heat Sink"]), {"orders": "max_heat=5"}
    assert volleys(fight_of(a={"unit": unit, "slots_hit": "CT1"} | orders, b=DUMMY), "a") == [["RA1"]]
    assert volleys(fight_of(a={"unit": unit, "slots_hit": "CT1,LT1"} | orders, b=DUMMY), "a") == [[]]


def test_a_weapon_that_needs_13_is_not_fired():
    unit = design(RA=PPC, LA=LASER)
    assert volleys(fight_of(a={"unit": unit, "gunnery": 10}, b=DUMMY), "a") == [["LA1", "RA1"]]
    assert volleys(fight_of(a={"unit": unit, "gunnery": 11}, b=DUMMY), "a") == [["RA1"]]


def test_it_fires_slugs_and_single_shots():
    bins = ["IS LB 10-X Cluster Ammo", "IS LB 10-X AC Ammo", "IS Ultra AC/5 Ammo"]
    unit = design(RA=["ISLBXAC10"] * 6, LA=["ISUltraAC5"] * 5, LT=bins)
    first, second = moves(fight_of(a={"unit": unit, "shots_left": "LT2=1"}, b=DUMMY), "a", 2)
    assert first[0].given == {"weapons": ("LA1", "RA1"), "bins": {"RA1": "LT2"}, "distance": 6}
    assert second[0].given == {"weapons": ("LA1", "RA1"), "distance": 6}


def test_a_last_round_is_fired_once():
    unit = design(RA=["SRM 2"], LA=["SRM 2"], LT=["IS Ammo SRM-2"])
    found = means(fight_of(a={"unit": unit, "shots_left": "LT1=3"}, b=DUMMY), 3)
    assert [found[it] for it in ("pieces.a.ammunition", "turns", "pieces.a.disarmed", "wins.b")] == [
        3,
        2,
        1,
        1,
    ]


@pytest.mark.parametrize(("focus", "target"), [("first", "b 9"), ("weakest", "b 11"), ("b 10", "b 10")])
def test_its_target_is_its_focus(focus, target):
    enemies = {"b 10": DUMMY, "b 9": DUMMY, "b 11": DUMMY | {"locations": "LL.armor=800"}}
    fight = fight_of(a={"unit": design(RA=PPC), "focus": focus}, **enemies)
    assert moves(fight, "a")[0][0].roles.target == target


@pytest.mark.parametrize(("gunnery", "actions"), [(11, ["bt.stand", "bt.fire"]), (12, ["bt.stand"])])
def test_it_stands_up_which_counts_as_walking_as_at_a_table(gunnery, actions):
    fight = fight_of(a={"unit": design(RA=PPC), "prone": True, "piloting": 0, "gunnery": gunnery}, b=DUMMY)
    assert [move.action for move in moves(fight, "a")[0]] == actions


def test_a_move_that_is_set_on_the_piece_counts_in_every_turn():
    runner = DUMMY | {"moved": "ran", "hexes": 5}
    assert volleys(fight_of(a={"unit": design(RA=PPC), "gunnery": 10}, b=runner), "a", 2) == [["RA1"]] * 2
    assert volleys(fight_of(a={"unit": design(RA=PPC), "gunnery": 11}, b=runner), "a", 2) == [[]] * 2


def test_it_neither_closes_nor_kicks():
    fight = fight_of(a=DUMMY | {"at": 0}, b=DUMMY | {"at": 1}, c=DUMMY | {"at": 9})
    assert {move.action for turn in moves(fight, "a", 3) for move in turn} == {"bt.fire"}
    assert moves(fight, "c", 2) == [[], []]
    assert "c has no weapon that reaches 8 hexes" in Playtester(fight).warnings[0]


@pytest.mark.parametrize(
    ("values", "is_down"),
    [
        ({"slots_hit": "RA1"}, True),
        ({"slots_hit": "HD2,HD3"}, True),
        ({"ejected": True}, True),
        ({"conscious": False, "pilot_hits": 3}, False),
        ({"shut_down": True}, False),
        ({"prone": True, "slots_hit": "CT4,CT5"}, False),
        ({"prone": True, "slots_hit": "CT4,CT5", "blown_off": "LA"}, True),
        ({"prone": True, "blown_off": "LA"}, False),
        ({"pilot_hits": 4}, False),
        ({"pilot_hits": 4, "flee_at": 1}, True),
    ],
)
def test_who_is_down(values, is_down):
    slots = {"HD": ["Cockpit", "Sensors", "Sensors"], "CT": ["Fusion Engine"] * 3 + ["Gyro"] * 2}
    unit = design(RA=["Small Laser"], LT=["Medium Laser (R)"], **slots)
    fight = fight_of(a1={"unit": unit} | values, a2=DUMMY, b=DUMMY)
    assert means(fight, 1, turns=1)["pieces.a1.down"] == is_down


def test_a_mech_that_is_crippled_flees_and_is_not_dead():
    timid = DUMMY | {"flee_at": 1, "locations": "LT.armor=0,LT.structure=1"}
    found = means(fight_of(NO_CRITS, a={"unit": design(RA=PPC), "gunnery": 0}, b=timid), 30)
    assert found["pieces.b.fled"] == found["wins.a"] > 0.8
    assert found["pieces.b.dead"] == 0


@pytest.mark.parametrize(("rules", "pilot_lost", "is_salvaged"), [("tw", 1, False), ("omni", 0, True)])
def test_what_a_bin_set_off_by_heat_costs(rules, pilot_lost, is_salvaged):
    """The center torso has 5 of its 16 slots."""
    unit = design(
        RA=["Small Laser"], CT=["Fusion Engine"] * 3 + ["Gyro", "IS Ammo AC/10"], RT=["Actuator"] * 4
    )
    found = means(
        fight_of({"rules": rules, **NO_CRITS}, a={"unit": unit, "heat": 200, "shots_left": "CT5=2"}, b=DUMMY),
        30,
        turns=1,
    )
    killed = found["destroyed"]
    assert (
        0 < killed == found["pieces.a.killed_by.explosion"] == found["explosions"] == found["pieces.a.dead"]
    )
    assert found["pilots_lost"] == pilot_lost * killed
    assert found["unharmed"] / killed == pytest.approx(round(100 * 11 / 16))
    assert found["salvage"] == (found["unharmed"] if is_salvaged else 0)
