import re

import pytest

import overpen
from overpen.core.dice.budget import Budget, Meter
from overpen.core.dice.exact import ExactDice
from overpen.fight import next_turn
from overpen.fight.turns import RolledTurnDice
from overpen.games.battletech.firing.declaration import declare
from overpen.games.battletech.table.piece import rules_of
from overpen.tactics import advise
from overpen.tactics.battletech.volleys import Gunner
from overpen.tactics.battletech.weapons import attack
from tests.tactics.battletech.fights import AC10, LASER, PPC, design, fight_of, means, moves

ARMED = {"unit": design(RA=PPC), "tactic": "best"}


def in_phase(fight, phase):
    for _ in range(["movement", "weapons", "physical", "end"].index(phase) + 1):
        fight = next_turn(fight, RolledTurnDice(1, {}))
    return fight


def exact_mean(move, field):
    dice = ExactDice((field,), lambda result: getattr(result, field), Meter(Budget()))
    weights, total = dice.weigh(move.action.rule, move.inputs)
    return sum(value * weight for value, weight in weights.items()) / total


@pytest.mark.parametrize(
    ("unit", "places"),
    [("Tinderbox TBX-2", (0, 9)), ("Coppicer CPC-3", (0, 6)), ("Ash Hound A", (None, None))],
)
def test_best_beats_steady_in_a_mirror_match(unit, places):
    fight = fight_of(a={"unit": unit, "tactic": "best", "at": places[0]}, b={"unit": unit, "at": places[1]})
    found = means(fight, 100)
    assert found["wins.a"] > found["wins.b"] + 0.1


@pytest.mark.parametrize("distance", [1, 4, 7, 13])
def test_the_damage_in_a_reason_is_the_exact_mean_of_its_move(distance):
    unit = design(
        RA=["ISUltraAC5"] * 5, LA=["LRM 10"] * 2, RT=LASER, LT=["IS Ultra AC/5 Ammo", "IS Ammo LRM-10"]
    )
    own = {"unit": unit, "at": 0, "heat": 9, "moved": "ran", "hexes": 5, "slots_hit": "HD2", "gunnery": 1}
    advice = advise(fight_of(a=own, b=ARMED | {"at": distance, "moved": "walked", "hexes": 3}), "a")
    assert advice
    for each in advice:
        told = float(re.search(r"([\d.]+) damage to b", each.reason)[1])
        assert told == pytest.approx(exact_mean(each.move, "damage"), abs=0.05)


@pytest.mark.parametrize(
    "enemy", [{"prone": True}, {"prone": True, "at": 1}, {"shut_down": True}, {"moved": "jumped", "hexes": 7}]
)
@pytest.mark.parametrize("own", [{}, {"prone": True}, {"heat": 17, "moved": "walked", "hexes": 1}])
def test_shots_are_weighed_at_the_numbers_that_the_table_asks_for(own, enemy):
    unit = design(RA=PPC, LA=LASER, RT=LASER)
    fight = fight_of(a={"unit": unit, "at": 0, "gunnery": 1} | own, b=ARMED | {"at": 5} | enemy)
    gunner = Gunner(fight, "a", ["b"], 0)
    ways = gunner.volleys("b")[-1][1].modes
    declared = declare(attack(fight, "a", "b", ways).inputs)
    assert [way.aim.tn + gunner.modifier("b") for way in ways] == [aim.tn for aim in declared] != []


def test_a_hot_mech_is_told_to_fire_less_and_what_the_rest_would_risk():
    unit = design(RA=PPC, LA=PPC, RT=AC10, LT=["IS Ammo AC/10"])
    first, *others = advise(fight_of(a={"unit": unit, "heat": 10}, b=ARMED), "a")
    assert first.move.given["weapons"] == ("RT1",)
    # At 23 heat it runs on 8 or more, and its ammunition holds on 6 or more.
    risks = "makes 23 heat and ends the turn at 23: +3 to hit, -4 MP, 58% to shut down, 28% that ammunition"
    assert risks in others[-1].reason


def test_a_mech_that_must_shut_down_anyway_does_not_make_that_last_longer():
    advice = advise(fight_of(a={"unit": design(RA=PPC, LA=PPC), "heat": 45}, b=ARMED), "a")
    assert all(each.reason.endswith("Holding fire is better.") for each in advice)
    assert len(advice) == 2


def test_it_fires_at_the_enemy_that_it_can_finish():
    bare = ARMED | {"locations": "CT.armor=0,CT.structure=1"}
    first, *_ = advise(fight_of({"crits": False}, a=ARMED, b1=ARMED, b2=bare), "a")
    assert first.move.roles.target == "b2"
    assert f"to destroy it is {33 / 36 * 7 / 36:.0%}" in first.reason


def test_it_loads_cluster_shot_for_a_long_chance_and_slugs_for_a_sure_one():
    unit = design(RA=["ISLBXAC10"] * 6, LT=["IS LB 10-X AC Ammo", "IS LB 10-X Cluster Ammo"])
    sure, long = (advise(fight_of(a={"unit": unit, "gunnery": n}, b=ARMED), "a")[0] for n in (4, 12))
    assert (sure.move.given.get("bins"), long.move.given["bins"]) == (None, {"RA1": "LT2"})


def test_it_closes_until_it_is_in_range_and_backs_out_of_its_minimum():
    short = {"unit": design(RA=["Small Laser"] * 6), "tactic": "best", "at": 0}
    assert [
        turn[0].given for turn in moves(fight_of(a=short, b=ARMED | {"at": 40, "tactic": "steady"}), "a", 2)
    ] == [
        {"moved": "ran", "at": 6},
        {"moved": "ran", "at": 12},
    ]
    missiles = {"unit": design(RA=["LRM 20"] * 5, LT=["IS Ammo LRM-20"]), "at": 4}
    fight = in_phase(fight_of(a=missiles, b=short | {"tactic": "steady"}), "movement")
    assert advise(fight, "a")[0].move.given == {"moved": "walked", "at": 7}


def test_it_gets_up_unless_it_would_only_fall_again():
    fallen = {"unit": design(RT=PPC), "prone": True}
    able, clumsy = (
        advise(in_phase(fight_of(a=fallen | {"piloting": n}, b=ARMED), "movement"), "a") for n in (5, 11)
    )
    assert [each.reason.split(".")[0] for each in able] == [
        "The chance to get up is 83%",
        "Stay down, and risk no fall",
    ]
    assert [each.move.action.name for each in clumsy] == ["bt.move", "bt.stand"]


def test_blows_are_advised_in_their_phase_with_the_falls_that_a_kick_risks():
    fight = fight_of(a={"unit": "Coppicer CPC-3", "at": 0}, b=ARMED | {"at": 1})
    assert {each.move.action.name for each in advise(in_phase(fight, "weapons"), "a")} == {"bt.fire"}
    advice = advise(in_phase(fight, "physical"), "a")
    assert {each.move.action.name for each in advice} == {"bt.kick", "bt.hatchet", "bt.punch", "bt.sword"}
    # A kick by 45 tons does 9 on 3 or more, and a pilot keeps its feet on 5 or more.
    assert (
        f"on 3+ for 9: 8.8 damage to b on average. The chance that it falls is about {35 / 36 / 6:.0%}"
        in advice[0].reason
    )


def test_whole_turns_can_be_played_by_following_the_advice():
    table = overpen.Table.start("duel")
    played = set()
    for step in range(40):
        best = overpen.advise(table)[:1]
        if best:
            answer = overpen.run(best[0].request | {"seed": step})
            played.add(best[0].request["action"])
            assert not [warning for warning in answer["warnings"] if re.search("phase,|out of turn", warning)]
        if not best or not table.fight().turns:
            table.next_turn(seed=step)
    assert {"bt.move", "bt.fire"} <= played


def test_a_fight_that_is_kept_ends_as_the_playtest_says():
    table = overpen.Table.start("duel")
    (cell,) = overpen.playtest(table, fights=1, seed=5, keep="kept").cells
    fight = overpen.Table("kept").fight()
    out = {name: float(bool(mech.why_out(rules_of(fight)))) for name, mech in fight.pieces.items()}
    assert out == {name: cell[f"pieces.{name}.dead"].mean for name in fight.pieces}
    assert any(out.values())


def test_a_fight_is_kept_though_a_team_has_the_name_of_its_mech():
    table = overpen.Table.start("duel")
    for name in table.fight().pieces:
        table.set(name, {"team": name.swapcase()})
    overpen.playtest(table, fights=1, turns=3, seed=5, keep="kept")
    assert "Turn 3 starts" in overpen.Table("kept").markdown()
