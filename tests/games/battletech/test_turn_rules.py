"""Movement, piloting rolls, falls and physical attacks, away from any table.

The Coppicer weighs 45 tons and moves 5/8/5; the Tinderbox 55 and 4/6; the Ash Hound, a quad, 40 and 7/11.
In a limb, slots 1 to 4 run from the shoulder or hip to the hand or foot.
"""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from overpen import InputError, bt

COPPICER, TINDERBOX, HOUND = "Coppicer CPC-3", "Tinderbox TBX-2", "Ash Hound A"
TWO_DICE = Counter(map(sum, product(range(1, 7), repeat=2)))


def chance(tn):
    return Fraction(sum(ways for total, ways in TWO_DICE.items() if total >= tn), 36)


def exact(odds):
    return {row["value"]: Fraction(row["fraction"]) for row in odds.to_json()["odds"]}


def design(tmp_path, *changes, name=COPPICER):
    from overpen.library.catalogue import SHIPPED

    text = (SHIPPED / f"{name}.mtf").read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    (path := tmp_path / "changed.mtf").write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("unit", "given", "points"),
    [
        (COPPICER, {}, (5, 8, 5)),
        (COPPICER, {"heat": 4}, (5, 8, 5)),
        (COPPICER, {"heat": 5}, (4, 6, 5)),
        (COPPICER, {"heat": 24}, (1, 2, 5)),
        (COPPICER, {"heat": 25}, (0, 0, 5)),
        (COPPICER, {"slots_hit": "RL2,RL4"}, (3, 5, 5)),
        (COPPICER, {"slots_hit": "RL1,RL2"}, (3, 5, 5)),
        (COPPICER, {"slots_hit": "RL1,LL2", "heat": 5}, (1, 2, 5)),
        (COPPICER, {"slots_hit": "RL1,LL1"}, (0, 0, 5)),
        (COPPICER, {"slots_hit": "CT11,LT1"}, (5, 8, 3)),
        (COPPICER, {"blown_off": "LL"}, (1, 1, 4)),
        (COPPICER, {"blown_off": "LL,RL"}, (0, 0, 0)),
        (COPPICER, {"slots_hit": "RL1,LL1", "rules": "core"}, (3, 5, 5)),
        (COPPICER, {"slots_hit": "RL1,RL2,RL3,LL1,LL2,LL3", "rules": "core"}, (1, 2, 5)),
        (COPPICER, {"blown_off": "LL", "rules": "core"}, (1, 2, 4)),
        (HOUND, {"blown_off": "FLL"}, (6, 9, 0)),
        (HOUND, {"blown_off": "FLL,RRL"}, (1, 1, 0)),
        (HOUND, {"blown_off": "FLL,RRL,RLL"}, (0, 0, 0)),
        (HOUND, {"slots_hit": "FLL1,RRL1"}, (2, 3, 0)),
        (TINDERBOX, {"walk": 6, "jump": 2}, (6, 9, 2)),
    ],
)
def test_movement_points(unit, given, points):
    result = bt.move(unit=unit, **given).result
    assert (result.walk, result.run, result.jump) == points


@pytest.mark.parametrize(
    ("given", "moved", "heat"),
    [
        ({}, "none", 0),
        ({"hexes": 5}, "walked", 1),
        ({"hexes": 6}, "ran", 2),
        ({"hexes": 4, "spent": 2}, "ran", 2),
        ({"moved": "ran", "hexes": 2}, "ran", 2),
        ({"moved": "jumped", "hexes": 1}, "jumped", 3),
        ({"moved": "jumped", "hexes": 5}, "jumped", 5),
    ],
)
def test_a_move_is_as_slow_as_will_do_and_makes_its_heat(given, moved, heat):
    result = bt.move(unit=COPPICER, **given).result
    assert (result.moved, result.heat_made) == (moved, heat)


def test_an_xxl_engine_runs_hot(tmp_path):
    unit = design(tmp_path, ("225 Fusion Engine", "225 XXL Engine"))
    moves = [{}, {"hexes": 1}, {"hexes": 6}, {"moved": "jumped", "hexes": 2}, {"moved": "jumped", "hexes": 4}]
    assert [bt.move(unit=unit, **given).result.heat_made for given in moves] == [2, 4, 6, 6, 8]


@pytest.mark.parametrize(
    "given",
    [
        {"moved": "walked", "hexes": 6},
        {"hexes": 9},
        {"hexes": 7, "spent": 2},
        {"moved": "jumped", "hexes": 6},
        {"moved": "jumped", "hexes": 1, "spent": 2},
        {"moved": "none", "hexes": 1},
        {"moved": "ran", "hexes": 1, "blown_off": "LL"},
    ],
)
def test_a_move_past_its_points_is_refused(given):
    with pytest.raises(InputError):
        bt.move(unit=COPPICER, **given)


def test_masc_doubles_the_walk_and_its_roll_is_left_to_the_player(tmp_path):
    unit = design(tmp_path, ("Heat Sink\nSRM 6", "ISMASC\nSRM 6"))
    assert "ISMASC" in bt.move(unit=unit, hexes=10).warnings[0]
    with pytest.raises(InputError, match="cannot run 11"):
        bt.move(unit=unit, hexes=11)


@pytest.mark.parametrize(
    ("given", "due"),
    [
        ({"moved": "ran", "slots_hit": "CT4"}, 1),
        ({"moved": "ran", "slots_hit": "RL1"}, 1),
        ({"moved": "ran", "slots_hit": "RL2"}, 0),
        ({"moved": "walked", "slots_hit": "CT4,RL1"}, 0),
        ({"moved": "jumped", "slots_hit": "RL4"}, 1),
        ({"moved": "jumped", "slots_hit": "RL4", "rules": "core"}, 0),
        ({"moved": "jumped", "slots_hit": "RA2"}, 0),
        ({"moved": "walked", "blown_off": "RL"}, 0),
        ({"moved": "walked", "blown_off": "RL", "rules": "core"}, 1),
    ],
)
def test_which_moves_call_for_a_piloting_roll(given, due):
    assert len(bt.move(unit=COPPICER, hexes=1, **given).result.rolls_due) == due


@pytest.mark.parametrize(
    ("unit", "given", "tn"),
    [
        (TINDERBOX, {"piloting": 3, "modifier": 2}, 5),
        (TINDERBOX, {"slots_hit": "CT4"}, 8),
        (TINDERBOX, {"slots_hit": "RL2,RL4,LL3"}, 8),
        (TINDERBOX, {"slots_hit": "RL1,RL2,RL3,LL4"}, 8),
        (TINDERBOX, {"slots_hit": "RL1,RL2", "blown_off": "RL"}, 10),
        (TINDERBOX, {"slots_hit": "CT4,RL1,LL4", "rules": "core"}, 8),
        (TINDERBOX, {"blown_off": "RL", "rules": "core"}, 9),
        (HOUND, {}, 3),
        (HOUND, {"slots_hit": "FRL2"}, 4),
    ],
)
def test_the_odds_of_a_piloting_roll(unit, given, tn):
    assert exact(bt.piloting.odds(unit=unit, crits=False, **given))[False] == chance(tn)


@pytest.mark.parametrize(("rules", "tns"), [("tw", [6, 8, 11]), ("core", [6, 7, 8])])
def test_a_heavy_duty_gyro(tmp_path, rules, tns):
    unit = design(tmp_path, ("myomer:", "gyro:Heavy Duty Gyro\nmyomer:"))
    hits = ("CT4", "CT4,CT5", "CT4,CT5,CT6")
    results = [
        bt.piloting(unit=unit, slots_hit=at, rules=rules, rolls={"piloting": [6, 6]}).result for at in hits
    ]
    assert [result.tn for result in results] == tns
    assert [result.fell for result in results] == [False, False, rules == "tw"]


def test_a_small_cockpit_and_hardened_armor_hinder(tmp_path):
    unit = design(
        tmp_path, ("myomer:", "cockpit:Small Cockpit\nmyomer:"), ("armor:Standard", "armor:Hardened")
    )
    assert (bt.piloting(unit=unit).result.tn, bt.move(unit=unit).result.run) == (7, 7)


@pytest.mark.parametrize("given", [{"shut_down": True}, {"conscious": False}])
def test_a_helpless_mech_falls_and_its_pilot_is_hurt(given):
    answer = bt.piloting(unit=TINDERBOX, rolls={"location": [[3, 4], [3, 4]]}, **given)
    assert (answer.result.fell, answer.result.pilot_hits) == (True, 1)
    assert {"piloting", "injury"}.isdisjoint(roll.name for roll in answer.rolls)


def test_a_fall_lands_in_fives_on_the_side_that_is_rolled():
    rolls = {"facing": [4], "injury": [2, 3], "location": [[3, 4], [3, 3], [4, 5]]}
    result = bt.fall(unit=TINDERBOX, levels=1, rolls=rolls).result
    assert (result.damage, result.pilot_hits) == (12, 0)
    left = result.locations
    assert (left["CT"].rear, left["RT"].rear, left["LL"].armor) == (8 - 5, 6 - 5, 22 - 2)


@pytest.mark.parametrize(
    ("rules", "levels", "tn"), [("tw", 0, 8), ("tw", 1, 8), ("tw", 3, 10), ("core", 0, 5)]
)
def test_the_pilots_roll_in_a_fall(rules, levels, tn):
    result = bt.fall(unit=HOUND, piloting=7, slots_hit="CT4", rules=rules, levels=levels, seed=1)
    assert any(f"injury needs {tn} " in step.text for step in result.steps)


def test_under_the_core_rules_a_one_is_the_back():
    result = bt.fall(unit=HOUND, rules="core", rolls={"facing": [1], "location": [3, 4]}).result
    assert result.locations["CT"].rear == 6 - 4


def test_standing_up():
    assert exact(bt.stand.odds(unit=TINDERBOX, crits=False))[False] == chance(5)
    assert exact(bt.stand.odds(unit=TINDERBOX, crits=False, rules="core"))[False] == chance(4)
    assert exact(bt.stand.odds(unit=HOUND, piloting=9)) == {False: 1}
    assert bt.stand(unit=TINDERBOX, blown_off="LL").result.tn == 10


@pytest.mark.parametrize(
    ("given", "why"),
    [
        ({"slots_hit": "CT4,CT5"}, "gyro"),
        ({"blown_off": "LL,RL"}, "too few legs"),
        ({"blown_off": "LL,RA,LA"}, "a leg and both arms"),
        ({"spent": 6}, "0 left"),
        ({"heat": 20}, "0 left"),
    ],
)
def test_what_keeps_a_mech_down(given, why):
    with pytest.raises(InputError, match=why):
        bt.stand(unit=TINDERBOX, **given)


def swings(attack, attacker=COPPICER, **given):
    result = attack(attacker=attacker, unit=TINDERBOX, seed=1, **given).result
    return [(swing.limb, swing.tn, swing.damage) for swing in result.swings]


@pytest.mark.parametrize(
    ("attack", "given", "expected"),
    [
        (bt.kick, {}, [("RL", 3, 9)]),
        (bt.kick, {"rules": "core"}, [("RL", 4, 9)]),
        (bt.kick, {"attacker_slots_hit": "RL4"}, [("LL", 3, 9)]),
        (bt.kick, {"attacker_slots_hit": "RL2,RL3,RL4", "limbs": "RL"}, [("RL", 8, 2)]),
        (bt.kick, {"fired_from": "RL", "moved": "jumped", "target_hexes": 5, "modifier": 1}, [("LL", 9, 9)]),
        (bt.kick, {"attacker_heat": 24, "attacker_slots_hit": "HD2", "target_prone": True}, [("RL", 1, 9)]),
        (bt.kick, {"attacker": HOUND}, [("FRL", 3, 8)]),
        (bt.punch, {}, [("RA", 5, 5), ("LA", 5, 5)]),
        (bt.punch, {"rules": "core", "limbs": "LA"}, [("LA", 4, 5)]),
        (bt.punch, {"attacker_slots_hit": "RA1,LA2"}, [("LA", 7, 2)]),
        (bt.punch, {"attacker": "Strongroom SRG-8"}, [("RA", 8, 4), ("LA", 5, 9)]),
        (bt.hatchet, {"attacker_slots_hit": "RA3"}, [("RA", 6, 9)]),
        (bt.sword, {"target_immobile": True, "piloting": 9}, [("LA", 3, 6)]),
    ],
)
def test_what_a_physical_attack_needs_and_does(attack, given, expected):
    assert swings(attack, **given) == expected


def test_hot_myomer_doubles_a_blow_and_adds_to_the_walk(tmp_path):
    unit = design(tmp_path, ("Heat Sink\nSRM 6", "TSM\nSRM 6"))
    assert [swings(bt.hatchet, unit, attacker_heat=heat)[0][2] for heat in (8, 9)] == [9, 18]
    assert [bt.move(unit=unit, heat=heat).result.walk for heat in (8, 9)] == [4, 6]


@pytest.mark.parametrize(
    ("attack", "given", "why"),
    [
        (bt.kick, {"attacker_slots_hit": "LL1"}, "no working hip"),
        (bt.kick, {"attacker_blown_off": "LL"}, "left leg is gone"),
        (bt.kick, {"limbs": "RL,LL"}, "one of RL, LL"),
        (bt.kick, {"distance": 2}, "reaches 1 hex"),
        (bt.kick, {"attacker_prone": True}, "prone"),
        (bt.punch, {"attacker": HOUND}, "no arms"),
        (bt.punch, {"limbs": "RA,LA", "fired_from": "LA"}, "has fired"),
        (bt.hatchet, {"attacker": TINDERBOX}, "holds none"),
        (bt.hatchet, {"attacker_slots_hit": "RA4"}, "no working hand"),
        (bt.sword, {"attacker_slots_hit": "LA6"}, "no working sword"),
    ],
)
def test_what_prevents_a_physical_attack(attack, given, why):
    with pytest.raises(InputError, match=why):
        swings(attack, **given)


@pytest.mark.parametrize(
    ("attack", "given", "roll", "location"),
    [
        (bt.punch, {}, [1], "LA"),
        (bt.punch, {"rules": "core"}, [1], "RA"),
        (bt.punch, {"side": "right"}, [2], "RT"),
        (bt.punch, {"side": "left", "unit": HOUND}, [4], "FLL"),
        (bt.kick, {}, [3], "RL"),
        (bt.kick, {}, [4], "LL"),
        (bt.kick, {"side": "left"}, None, "LL"),
        (bt.kick, {"unit": HOUND}, [1], "FRL"),
        (bt.kick, {"target_prone": True, "piloting": 7}, [3, 4], "CT"),
        (bt.hatchet, {}, [4, 4], "LT"),
    ],
)
def test_where_a_blow_lands(attack, given, roll, location):
    given = {"attacker": COPPICER, "unit": TINDERBOX, "limbs": "RL" if attack is bt.kick else "RA"} | given
    result = attack(rolls={"to_hit": [6, 6], "location": [roll]}, **given).result
    fresh = bt.unit(unit=given["unit"]).result.locations
    assert [at for at, left in result.locations.items() if left != fresh[at]] == [location]


def test_the_odds_of_two_punches():
    given = {"attacker": COPPICER, "unit": TINDERBOX, "modifier": 2}
    p = chance(7)
    assert exact(bt.punch.odds("damage", **given)) == {0: (1 - p) ** 2, 5: 2 * p * (1 - p), 10: p**2}
    assert exact(bt.punch.odds("hit", **given))[False] == (1 - p) ** 2
    each = p / 6
    assert exact(bt.punch.odds("pilot_hits", **given))[2] == each**2


def test_the_odds_that_a_kick_takes_a_leg_off():
    odds = bt.kick.odds("lost", attacker=COPPICER, unit=TINDERBOX, locations="RL.armor=0,RL.structure=9")
    assert (
        sum(Fraction(row["fraction"]) for row in odds.to_json()["odds"] if "RL" in row["value"])
        == chance(3) / 2
    )


@pytest.mark.parametrize(("slots", "disputed"), [("RL1,RL3", True), ("RL1,LL3", False)])
def test_a_disputed_modifier_is_marked_as_assumed(slots, disputed):
    steps = bt.piloting(unit=TINDERBOX, slots_hit=slots, rolls={"piloting": [6, 6]}).steps
    assert any(step.source == "assumed" for step in steps) == disputed
