"""Whole turns at a table. Red is a Tinderbox, with 10 single sinks, and Blue a Coppicer, with 11."""

from random import Random

import pytest

import overpen
from overpen import InputError
from overpen.core.dice.rolled import RolledDice, RollNeeded
from overpen.core.fight import Roles
from overpen.fight import apply, moves, next_turn
from overpen.fight.roles import suited
from overpen.fight.turns import RolledTurnDice
from overpen.table import Table

HIT, MISS = [6, 6], [1, 1]
CENTER = [3, 4]
SOFT_FALL = {"Red facing": [1], "Red injury": HIT, "Red location": [CENTER, CENTER]}


@pytest.fixture
def table():
    table = Table.create("ridge")
    table.use()
    table.add("mech", "Red", {"unit": "Tinderbox TBX-2", "team": "reds", "at": 0})
    table.add("mech", "Blue", {"unit": "Coppicer CPC-3", "team": "blues", "at": 1})
    return table


def at_phase(table, phase):
    table.set_turn({"turn": 1, "phase": phase, "initiative": "reds,blues"})


def act(action, shooter=None, target=None, rolls=None, **inputs):
    request = {"action": f"bt.{action}", "shooter": shooter, "target": target, "input": inputs, "seed": 1}
    return overpen.run(request | {"rolls": rolls or {}})


def hit(location, damage, critical=None, slots=None, target="Red"):
    rolls = {"critical": critical or MISS} | ({"slot": [[slot] for slot in slots]} if slots else {})
    return act("hit", target=target, location=location, damage=damage, rolls=rolls)


def sheet(table, name="Red"):
    return table.piece(name).values


def turn(table):
    return table.view().to_json()["turns"]["bt"]


def passed(table, **rolls):
    """Pass the turn on exactly these dice."""
    entry = table.next_turn(rolls=rolls, ask=True).entries[0]
    assert not entry.warnings
    return entry


def asked(table, **rolls):
    with pytest.raises(RollNeeded) as needed:
        table.next_turn(rolls=rolls, ask=True)
    return needed.value.roll, needed.value.tn


def test_the_loser_moves_first_and_a_tie_is_rolled_again(table):
    passed(table, reds=[[3, 4], [6, 5]], blues=[[1, 6], [2, 2]])
    assert (turn(table)["initiative"], turn(table)["order"]) == (["blues", "reds"], ["Blue", "Red"])
    phases = [(passed(table), turn(table)["phase"])[1] for _ in range(3)]
    assert phases == ["weapons", "physical", "end"]
    assert asked(table) == ("blues initiative", None)


def test_a_side_with_twice_as_many_left_moves_two_at_a_time(table):
    table.add("mech", "Red", {"from": "Red"}, count=4)
    table.add("mech", "Blue", {"from": "Blue"}, count=2)
    at_phase(table, "movement")
    # Five against three; then four against two, and two against one.
    assert "".join(name[0] for name in turn(table)["order"]) == "RBRRBRRB"
    assert act("move", "Red 4")["warnings"] == []
    assert "blues should move next" in act("move", "Red 3")["warnings"][0]
    assert turn(table)["order"][:2] == ["Blue", "Red"]


def test_a_move_sets_the_modifiers_of_both_sides_and_makes_heat(table):
    at_phase(table, "movement")
    table.set("Red", {"heat": 9})
    act("move", "Red", at=-2)
    act("move", "Blue", moved="jumped", hexes=5, at=2)
    passed(table)
    (shot,) = act("fire", "Red", "Blue", {"to_hit": MISS}, weapons="RT1")["result"]["shots"]
    assert shot["tn"] == 4 + 1 + 1 + 2 + 1 + 2  # Gunnery, walked, heat, five hexes, jumped, medium range.
    passed(table), passed(table)
    assert (sheet(table)["heat"], sheet(table)["heat_made"]) == (9 + 1 + 3 - 10, 0)
    passed(table, reds=HIT, blues=MISS)
    assert (sheet(table, "Blue")["moved"], sheet(table, "Blue")["hexes"], sheet(table, "Blue")["at"]) == (
        None,
        0,
        2,
    )


def test_moves_that_cannot_be_made(table):
    with pytest.raises(InputError, match="is 4 hexes, and not 2"):
        act("move", "Red", at=4, hexes=2)
    for state, why in (({"prone": True}, "stand up first"), ({"shut_down": True}, "shut down")):
        table.set("Red", state)
        with pytest.raises(InputError, match=why):
            act("move", "Red", hexes=1)


def test_out_of_phase_is_only_a_warning(table):
    at_phase(table, "movement")
    assert "belongs in the weapons phase" in act("fire", "Red", "Blue")["warnings"][0]
    assert sheet(table)["heat_made"] > 0


def test_a_weapon_fires_once_a_turn_and_a_second_target_is_secondary(table):
    table.add("mech", "Green", {"from": "Blue"})
    at_phase(table, "weapons")
    misses = {"to_hit": [MISS] * 6}
    act("fire", "Red", "Blue", misses, weapons="RA4,RT1")
    with pytest.raises(InputError, match="already fired"):
        act("fire", "Red", "Green", weapons="RA6")
    shots = act("fire", "Red", "Green", misses)["result"]["shots"]
    assert {shot["slot"]: shot["tn"] for shot in shots} == {"CT11": 5, "LT1": 11, "LT3": 5, "LA5": 5}
    with pytest.raises(InputError, match="nothing left"):
        act("fire", "Red", "Blue")
    assert (sheet(table)["shots_left"]["RT4"], sheet(table)["heat_made"]) == (9, 3 + 3 + 3 + 4 + 3)
    table.next_turn(), table.next_turn(), table.next_turn(), table.next_turn()
    assert act("fire", "Red", "Green", weapons="RA4")["input"]["secondary"] is False


def test_where_no_turn_is_kept_a_mech_fires_shot_after_shot(table):
    needed = [
        act("fire", "Red", "Blue", {"to_hit": MISS}, weapons="RA4")["result"]["shots"][0]["tn"]
        for _ in range(4)
    ]
    assert (needed, sheet(table)["shots_left"]["RT4"]) == ([4] * 4, 6)
    assert (sheet(table)["heat"], sheet(table)["heat_made"], dict(table.fight().turns)) == (0, 3, {})


def test_without_places_the_distance_must_be_given(table):
    table.set("Blue", {"at": None})
    with pytest.raises(InputError, match="give Blue a place"):
        act("fire", "Red", "Blue")
    assert act("fire", "Red", "Blue", distance=11, weapons="RA4")["result"]["shots"][0]["tn"] == 8


def test_a_mech_that_dies_in_a_phase_still_attacks_in_it_as_it_stood(table):
    at_phase(table, "weapons")
    hit("RT", 20, [4, 4], [4])
    assert table.piece("Red").card.down
    dead = sheet(table)
    shots = act("fire", "Red", "Blue", {"to_hit": [MISS] * 2}, weapons="RA4,RT1")["result"]["shots"]
    assert [(shot["tn"], shot["fired"]) for shot in shots] == [(4, True)] * 2
    assert (sheet(table)["locations"], sheet(table)["shots_left"]["RT4"]) == (dead["locations"], 0)
    assert "out of the fight" in table.next_turn(seed=1).entries[0].steps[-1].text
    with pytest.raises(InputError, match="destroyed"):
        act("kick", "Red", "Blue")
    assert "only team blues" in table.next_turn(seed=1).entries[0].warnings[-1]


def test_a_pilot_who_is_knocked_out_still_fires_and_is_immobile_only_from_the_next_phase(table):
    at_phase(table, "weapons")
    act("hit", target="Red", location="HD", damage=1, rolls={"consciousness": MISS})
    assert act("fire", "Red", "Blue", {"to_hit": MISS}, weapons="RT1")["warnings"] == []
    assert act("fire", "Blue", "Red", {"to_hit": MISS}, weapons="RT3")["result"]["shots"][0]["tn"] == 4
    passed(table)
    assert act("punch", "Blue", "Red", {"location": [[3], [3]]})["result"]["swings"][0]["tn"] == 5 - 4


def test_a_repair_by_hand_counts_at_once(table):
    at_phase(table, "weapons")
    table.set("Red", {"locations": "CT.armor=0"})
    hit("CT", 1, [4, 4], [4])
    table.set("Red", {"slots_hit": "RA1"})
    assert act("fire", "Red", "Blue", {"to_hit": MISS}, weapons="RA4")["result"]["shots"][0]["tn"] == 8
    passed(table)


def test_twenty_damage_in_one_phase_calls_for_a_roll(table):
    at_phase(table, "weapons")
    hit("CT", 19)
    passed(table)
    hit("LL", 10), hit("RL", 10)
    assert asked(table) == ("Red piloting", 6)
    passed(table, **{"red.piloting": [2, 3]}, **SOFT_FALL)
    assert (sheet(table)["prone"], sheet(table)["locations"]["CT"]["armor"]) == (True, 0)


def test_each_cause_is_a_roll_with_all_the_modifiers_until_one_fails(table):
    at_phase(table, "weapons")
    hit("RL", 23, [5, 5], [2, 4])
    assert asked(table, Red=[HIT, HIT]) == ("Red piloting", 5 + 1 + 2)
    assert asked(table, Red=[HIT, MISS]) == ("Red facing", None)
    table.keep_rules("bt", {"rules": "core"})
    assert asked(table, Red=[HIT]) == ("Red piloting", 5 + 1 + 1)
    passed(table, Red=[HIT, HIT])


def test_a_lost_leg_is_a_fall_and_a_prone_mech_does_not_roll(table):
    at_phase(table, "weapons")
    hit("RL", 35)
    assert asked(table, Red=[1]) == ("Red injury", 5 + 5 + 1)
    passed(table, **SOFT_FALL)
    assert table.piece("Red").card.status == ("prone", "1 leg lost")
    hit("LL", 35)
    passed(table)
    assert table.piece("Red").card.status == ("prone", "legless", "crippled: it cannot move")


def test_running_on_a_damaged_gyro_is_rolled_for_as_the_phase_closes(table):
    table.set("Red", {"slots_hit": "CT4"})
    at_phase(table, "movement")
    act("move", "Red", moved="ran", hexes=5)
    assert asked(table) == ("Red piloting", 8)
    passed(table, Red=HIT)
    passed(table)


@pytest.mark.parametrize(("roll", "who"), [(HIT, "Red"), (MISS, "Blue")])
def test_a_kick_makes_one_of_the_two_roll(table, roll, who):
    at_phase(table, "physical")
    act("kick", "Blue", "Red", {"to_hit": roll})
    assert asked(table) == (f"{who} piloting", 5)
    with pytest.raises(InputError, match="has made its physical attack"):
        act("hatchet", "Blue", "Red")


def test_an_arm_that_fired_does_not_punch_and_the_two_arms_may_punch_apart(table):
    at_phase(table, "weapons")
    act("fire", "Red", "Blue", {"to_hit": MISS}, weapons="RA4")
    passed(table)
    assert [swing["limb"] for swing in act("punch", "Red", "Blue")["result"]["swings"]] == ["LA"]
    act("punch", "Blue", "Red", limbs="LA")
    assert [swing["limb"] for swing in act("punch", "Blue", "Red")["result"]["swings"]] == ["RA"]
    with pytest.raises(InputError, match="has made its physical attack"):
        act("punch", "Blue", "Red", limbs="LA")


def test_standing_costs_points_and_heat_and_a_failure_is_a_fall(table):
    table.set("Red", {"prone": True})
    at_phase(table, "movement")
    act("stand", "Red", rolls={"piloting": MISS, "facing": [1], "injury": HIT, "location": [CENTER] * 2})
    assert (sheet(table)["prone"], sheet(table)["locations"]["CT"]["armor"]) == (True, 25 - 6)
    act("stand", "Red", rolls={"piloting": HIT})
    with pytest.raises(InputError, match="spent 4"):
        act("move", "Red", hexes=3)
    passed(table)
    assert act("fire", "Red", "Blue", {"to_hit": MISS}, weapons="RT1")["result"]["shots"][0]["tn"] == 5
    assert (sheet(table)["prone"], sheet(table)["heat_made"]) == (False, 2 + 3)


def heat_phase(table, heat, name="Blue", **values):
    """Ready to end at this heat. Blue's only bin is emptied."""
    table.set("Blue", {"shots_left": "LT5=0"})
    table.set(name, {"heat": heat + {"Red": 10, "Blue": 11}[name], **values})
    at_phase(table, "physical")


@pytest.mark.parametrize(("heat", "tn"), [(14, 4), (17, 4), (18, 6), (22, 8), (26, 10), (29, 10)])
def test_the_shutdown_scale(table, heat, tn):
    heat_phase(table, heat)
    assert asked(table) == ("Blue shutdown", tn)
    assert asked(table, Blue=MISS) == ("Blue piloting", 8)
    passed(table, Blue=[MISS, HIT])
    assert (sheet(table, "Blue")["shut_down"], sheet(table, "Blue")["heat"]) == (True, heat)


def test_shutdown_is_forced_at_30_and_restart_is_free_under_14(table):
    heat_phase(table, 30)
    passed(table, **{"Blue piloting": HIT})
    at_phase(table, "physical")
    assert asked(table) == ("Blue restart", 6)
    passed(table, Blue=MISS)
    at_phase(table, "physical")
    passed(table)
    assert (sheet(table, "Blue")["shut_down"], sheet(table, "Blue")["heat"]) == (False, 8)


def test_an_unconscious_pilot_cannot_avoid_a_shutdown_or_the_fall(table):
    heat_phase(table, 14, conscious=False)
    assert asked(table) == ("Blue facing", None)
    passed(table, Blue=[[1], CENTER, MISS])
    assert sheet(table, "Blue")["pilot_hits"] == 1


def test_engine_hits_add_heat_unless_it_is_shut_down_and_a_hit_sink_sheds_none(table):
    table.set("Red", {"slots_hit": "CT1,RT2", "heat": 12})
    table.set("Blue", {"slots_hit": "CT1,CT2", "heat": 12, "shut_down": True})
    at_phase(table, "physical")
    passed(table)
    assert (sheet(table)["heat"], sheet(table, "Blue")["heat"]) == (12 + 5 - 9, 1)


def test_only_the_hot_mech_checks_its_ammunition(table):
    heat_phase(table, 19, "Red")
    assert asked(table, Red=HIT) == ("Red avoid", 4)
    entry = table.next_turn(rolls={"Red shutdown": HIT, "Red avoid": MISS}, seed=1).entries[0]
    assert sheet(table)["shots_left"]["LT4"] == 0
    assert all(name.startswith("Red ") for name in entry.rolls)


@pytest.mark.parametrize(
    ("rules", "heat", "hits"), [("tw", 14, 0), ("tw", 15, 1), ("tw", 26, 2), ("core", 10, 1), ("core", 20, 2)]
)
def test_heat_hurts_a_pilot_without_life_support(table, rules, heat, hits):
    table.keep_rules("bt", {"rules": rules})
    heat_phase(table, heat, slots_hit="HD1")
    passed(table, Blue=[HIT] * ((heat >= 14) + (min(hits, 1) if rules == "core" else hits)) or [None])
    assert sheet(table, "Blue")["pilot_hits"] == hits


def test_a_pilot_rolls_to_wake_from_the_turn_after_the_knockout(table):
    at_phase(table, "physical")
    table.set("Red", {"pilot_hits": 3, "conscious": False})
    passed(table)
    passed(table, reds=HIT, blues=MISS), passed(table), passed(table)
    assert asked(table) == ("Red waking", 7)
    passed(table, Red=CENTER)
    assert sheet(table)["conscious"]


def variant(table, tmp_path, name, old, new, **values):
    from overpen.library.catalogue import SHIPPED

    text = (SHIPPED / "Tinderbox TBX-2.mtf").read_text(encoding="utf-8")
    for each, other in zip(old, new, strict=True):
        text = text.replace(each, other)
    (tmp_path / "variant.mtf").write_text(text, encoding="utf-8")
    table.add("mech", name, {"unit": str(tmp_path / "variant.mtf"), "team": "reds", "at": 0, **values})


def test_heat_from_outside_is_capped_in_a_turn(table, tmp_path):
    variant(table, tmp_path, "Torch", ["IS Ammo SRM-4"], ["IS Ammo SRM-4 Inferno"])
    table.add("mech", "Brand", {"from": "Torch"})
    at_phase(table, "weapons")
    for name, total in (("Torch", 8), ("Brand", 15)):
        act("fire", name, "Blue", {"to_hit": HIT, "cluster": HIT}, weapons="LT3")
        assert sheet(table, "Blue")["heat_made"] == total


def test_a_rotary_is_cleared_in_a_turn_without_attacks(table, tmp_path):
    old, new = (
        ["Autocannon/10\n" * 7, "IS Ammo AC/10"],
        ["ISRotaryAC5\n" * 6 + "-Empty-\n", "ISRotaryAC5 Ammo"],
    )
    variant(table, tmp_path, "Spin", old, new)
    at_phase(table, "weapons")
    act("fire", "Spin", "Blue", {"to_hit": MISS}, weapons="RA4", rates="RA4=2")
    passed(table), passed(table), passed(table, reds=HIT, blues=MISS), passed(table)
    with pytest.raises(InputError, match="jammed"):
        act("fire", "Spin", "Blue", weapons="RA4")
    passed(table)
    assert asked(table) == ("Spin unjam", 7)
    passed(table, Spin=CENTER)
    assert sheet(table, "Spin")["jammed"] == []


@pytest.mark.parametrize(
    ("rules", "values", "why"),
    [
        ("tw", {"locations": "LT.structure=0"}, "a side torso is lost"),
        ("tw", {"slots_hit": "CT1,CT2"}, "2 engine hits"),
        ("tw", {"slots_hit": "CT1,CT4"}, "its engine and gyro are hit"),
        ("tw", {"slots_hit": "HD2,HD5"}, "its sensors are gone"),
        ("tw", {"pilot_hits": 4}, "4 pilot hits"),
        (
            "tw",
            {"locations": "RA.structure=8,LA.structure=8,LL.structure=1"},
            "3 limbs have structure damage",
        ),
        (
            "tw",
            {"locations": "RT.structure=8,RT.armor=0,CT.structure=8,CT.armor=0"},
            "2 torsos are laid open",
        ),
        ("tw", {"locations": "RT.structure=8,CT.structure=8,CT.armor=0"}, None),
        ("tw", {"slots_hit": "RL1,LL1"}, "it cannot move"),
        ("tw", {"heat": 25}, None),
        ("tw", {"slots_hit": "RA4,LT1,LT3,RT1,CT11"}, "it has next to no weapons left"),
        ("tw", {"slots_hit": "RA4,LT1,LT3,RT1"}, None),
        ("core", {"pilot_hits": 4, "slots_hit": "CT1,CT4", "blown_off": "RA,LA"}, None),
        ("core", {"blown_off": "RA,LL"}, "2 limbs are lost"),
    ],
)
def test_a_crippled_mech_says_so(table, rules, values, why):
    table.keep_rules("bt", {"rules": rules})
    table.set("Red", values)
    said = [words for words in table.piece("Red").card.status if words.startswith("crippled")]
    assert said == ([f"crippled: {why}"] if why else [])


def test_the_record_sheet_says_what_each_critical_hit_broke(table):
    table.set("Red", {"slots_hit": "RA1,RT1,CT2", "locations": "LL.armor=5"})
    sheets = {sheet.title: sheet.rows for sheet in table.piece("Red").card.sheets}
    assert "5 of 22" in next(row for row in sheets["Locations"] if row[0] == "Left leg")
    assert sheets["Critical hits"] == (
        ("CT2", "Fusion Engine", "+5 heat a turn"),
        ("RT1", "Medium Laser", "it cannot fire"),
        ("RA1", "Shoulder", "+4 to fire from the arm, which cannot strike"),
    )


def test_a_prompt_says_whose_roll_it_is_and_what_for(table):
    heat_phase(table, 18)
    with pytest.raises(RollNeeded) as needed:
        table.next_turn(ask=True)
    assert (needed.value.roll, needed.value.prompt) == (
        "Blue shutdown",
        "2 dice, target 6, to avoid a shutdown at 18 heat",
    )
    with pytest.raises(InputError, match="Did you mean shutdown"):
        table.next_turn(rolls={"Blue.shutdwn": HIT})
    with pytest.raises(InputError, match="no piece or team"):
        table.next_turn(rolls={"Grey": HIT})


def test_the_logged_dice_replay_a_phase_and_undo_takes_it_back(table):
    heat_phase(table, 29, "Red")
    before, first = table.fight(), table.next_turn(seed=5).entries[0]
    after = table.fight()
    table.undo()
    assert table.fight() == before != after
    passed(table, **first.rolls)
    assert table.fight() == after


def test_another_games_turn_comes_first_unless_this_one_is_named(table):
    table.add("fighter", "Brick", {"pool": 5, "dv": 4})
    assert table.next_turn().entries[0].headline == "Round 2."
    assert "movement phase" in table.next_turn("bt").entries[0].headline


@pytest.mark.parametrize(
    ("phase", "target", "first"),
    [("movement", (), "bt.move"), ("weapons", ("Blue",), "bt.fire"), ("physical", ("Blue",), "bt.kick")],
)
def test_what_is_due_is_offered_first(table, phase, target, first):
    at_phase(table, phase)
    assert suited(table.fight(), Roles("Red", target))[0].name == first


def test_the_listed_moves_follow_the_phase(table):
    table.set("Blue", {"at": 4})
    at_phase(table, "movement")
    assert [(move.inputs.moved, move.inputs.at) for move in moves(table.fight(), "Red")] == [
        ("none", None),
        ("walked", 3),
        ("walked", -4),
        ("ran", -6),
    ]
    at_phase(table, "weapons")
    listed = list(moves(table.fight()))
    assert {(move.action.name, move.roles.actor) for move in listed} == {
        ("bt.fire", "Red"),
        ("bt.fire", "Blue"),
    }
    assert listed[0].inputs.weapons == ("RA4",)
    at_phase(table, "physical")
    assert list(moves(table.fight(), "Red")) == []


@pytest.mark.parametrize("rules", ["omni", "core"])
def test_random_legal_play_never_fails_and_can_be_stored(rules):
    from overpen.table.records import empty_state
    from overpen.table.stored import fight_of, state_after

    table = Table.start("bt")
    table.keep_rules("bt", {"rules": rules})
    for seed in range(3):
        fight, random = table.fight(), Random(seed)
        for _ in range(4 * 12):
            fight = next_turn(fight, RolledTurnDice(random.randrange(10**6), {}))
            for name in fight.pieces:
                if listed := list(moves(fight, name)):
                    closing = [move for move in listed if abs(getattr(move.inputs, "at", 0) or 0) < 9]
                    fight, _ = apply(
                        fight, random.choice(closing or listed), RolledDice(random.randrange(10**6), {})
                    )
            again = fight_of(state_after(empty_state(), type(fight)(), fight), overpen.core.shelf.NO_SHELF)
            assert (again.pieces, again.turns) == (fight.pieces, fight.turns)
        assert any(piece.condition.slots_hit for piece in fight.pieces.values())


def test_a_mech_that_falls_in_the_middle_of_its_move_stands_with_what_is_left(table):
    at_phase(table, "movement")
    act("move", "Red", hexes=3)
    act("piloting", "Red", rolls={"piloting": MISS, "injury": HIT, "location": [CENTER] * 2})
    act("stand", "Red", rolls={"piloting": MISS, "injury": HIT, "location": [[4, 5]] * 2})
    assert (sheet(table)["moved"], sheet(table)["hexes"]) == ("ran", 3)
    with pytest.raises(InputError, match="it has 1 left"):
        act("stand", "Red")


def test_a_table_still_shows_when_its_rules_no_longer_know_what_was_spent(table):
    ours = {
        "format": 1,
        "name": "ours",
        "battletech": {"explosives": {"Heat Sink": {"damage": 3, "slots": 1}}},
    }
    table.keep_rules("bt", {"rules": ours})
    table.set("Red", {"shots_left": "RT2=0"})
    table.keep_rules("bt", {"rules": "tw"})
    at_phase(table, "weapons")
    assert turn(table)["order"] == ["Red", "Blue"]


def test_a_rule_file_changes_the_turns_figures(table):
    figures = {"piloting": {"heavy_damage_from": 10, "heavy_damage": 3}}
    table.keep_rules("bt", {"rules": {"format": 1, "name": "ours", "battletech": figures}})
    at_phase(table, "weapons")
    hit("CT", 10)
    assert asked(table) == ("Red piloting", 8)


def test_a_mech_that_is_not_on_the_table_can_attack_one_that_is(table):
    at_phase(table, "physical")
    table.set("Red", {"moved": "ran", "hexes": 5})
    rolls = {"to_hit": HIT, "location": CENTER}
    fired = act("fire", None, "Red", rolls, attacker="Mars", weapons="CT11", distance=2)
    assert (fired["result"]["shots"][0]["tn"], sheet(table)["locations"]["CT"]["armor"]) == (6, 20)
    act("kick", None, "Red", {"to_hit": HIT}, attacker="Mars")
    assert asked(table) == ("Red piloting", 5)
    with pytest.raises(InputError, match="as the shooter"):
        act("kick", None, "Red")


@pytest.mark.parametrize("has_fired", [False, True])
def test_a_bin_that_explodes_before_its_owner_fires_draws_a_warning(table, has_fired):
    table.set("Blue", {"locations": "LT.armor=0", "shots_left": "LT5=2"})
    at_phase(table, "weapons")
    if has_fired:
        act("fire", "Blue", "Red", {"to_hit": MISS}, weapons="LT3")
    rolls = {"to_hit": HIT, "location": [4, 4], "critical": [[4, 4]], "slot": [[5]]}
    answer = act("fire", "Red", "Blue", rolls, weapons="RT1")
    assert answer["result"]["explosions"] == 1
    assert any("attack of Blue first" in warning for warning in answer["warnings"]) != has_fired


def test_moving_again_starts_from_where_the_turn_began(table):
    at_phase(table, "movement")
    act("move", "Red", at=-5)
    with pytest.raises(InputError, match="cannot run 10"):
        act("move", "Red", at=-10)
    assert act("move", "Red", at=3)["result"]["hexes"] == 3
    act("move", "Red", moved="none")
    assert sheet(table)["at"] == 0


@pytest.mark.parametrize(("name", "move"), [("Red", {"hexes": 6}), ("Blue", {"moved": "jumped", "hexes": 1})])
def test_a_mech_that_has_used_its_move_cannot_stand(table, name, move):
    at_phase(table, "movement")
    act("move", name, **move), act("fall", name)
    with pytest.raises(InputError, match="MP"):
        act("stand", name)


def test_a_target_knocked_out_in_this_phase_is_not_called_immobile(table):
    at_phase(table, "weapons")
    act("hit", target="Red", location="HD", damage=1, rolls={"consciousness": MISS})
    assert act("fire", "Blue", "Red", {"to_hit": MISS}, weapons="RT3")["warnings"] == []


def test_damage_that_is_put_back_by_hand_calls_for_no_roll(table):
    at_phase(table, "weapons")
    hit("CT", 21)
    table.set("Red", {"locations": "CT.armor=5"})
    assert asked(table) == ("Red piloting", 6)
    table.set("Red", {"locations": "CT.armor=6"})
    passed(table)


def test_a_new_turn_that_is_set_by_hand_starts_clean(table):
    at_phase(table, "movement")
    act("move", "Red", hexes=3), act("fire", "Red", "Blue", weapons="RT1")
    table.set_turn({"turn": 2})
    assert turn(table)["order"] == ["Red", "Blue"]
    act("fire", "Red", "Blue", weapons="RT1")


def test_passing_a_phase_names_whoever_has_not_acted_in_it(table):
    at_phase(table, "movement")
    act("move", "Red")
    told = [[step.text for step in table.next_turn(seed=1).entries[0].steps] for _ in range(2)]
    assert told == [
        ["The movement phase ends, and Blue did not move."],
        ["The weapons phase ends, and Red and Blue did not fire."],
    ]


def test_an_attack_before_the_first_turn_is_not_charged_to_it_or_to_advice(table):
    act("fire", "Red", "Blue", {"to_hit": [MISS]}, weapons="RT1")
    assert sheet(table)["heat_made"] == 3
    table.set("Red", {"heat_made": 0})
    while_cool = overpen.advise(shooter="Red")
    table.set("Red", {"heat_made": 30})
    assert overpen.advise(shooter="Red") == while_cool
    table.next_turn(seed=1)
    assert sheet(table)["heat_made"] == 0


@pytest.mark.parametrize("total", [1, 13])
def test_a_total_that_two_dice_cannot_show_is_told_which_they_can(table, total):
    with pytest.raises(InputError, match=f"their total from 2 to 12, not {total}"):
        act("fire", "Red", "Blue", {"to_hit": [total]}, weapons="RT1")
