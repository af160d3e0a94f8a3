"""The phase, the scene, and the moves beyond gunfire, at a table."""

from collections import Counter
from fractions import Fraction
from io import StringIO
from random import Random

import pytest

import overpen
from overpen import InputError
from overpen.cli.main import run
from overpen.core.dice.rolled import RolledDice
from overpen.fight import apply, moves, next_turn
from overpen.fight.turns import RolledTurnDice
from overpen.table import Table
from overpen.table.wording import changes_in_words

SMG = {
    "name": "SMG",
    "damage": "7M0",
    "weapon_class": "smg",
    "modes": ["single", "burst", "auto"],
    "magazine": 30,
}
MISS = {"attack": [1] * 4}


@pytest.fixture
def table():
    table = Table.create("yard")
    table.use()
    table.add(
        "character", "Joe", {"skill": 4, "weapon": SMG, "reaction": 15, "combat_pool": 6, "strength": 5}
    )
    table.add("character", "Guard", {"body": 2, "skill": 2, "reaction": 1, "combat_pool": 3}, count=2)
    return table


@pytest.fixture
def started(table):
    pass_turn(table)
    return table


def pass_turn(table, times=1):
    return [table.next_turn(seed=1) for _ in range(times)][-1].entries[0]


def act(action, rolls=None, shooter="Joe", targets=("Guard 1",), through=None, ask=False, **inputs):
    request = {
        "action": f"sr3.{action}",
        "input": inputs,
        "rolls": rolls,
        "seed": 1,
        "ask": ask,
        "table": "yard",
    }
    return overpen.run(request | {"shooter": shooter, "targets": list(targets), "cover": through})


def alone(action, **inputs):
    return act(action, targets=(), **inputs)


def tn(**inputs):
    return act("fire", MISS, **inputs)["result"]["min_tn"]


def value(table, piece, name):
    return table.piece(piece).values[name]


def test_a_second_target_counts_until_the_next_phase(started):
    # Sighting compensates for the first round.
    assert [tn(), tn(targets=["Guard 2"])] == [4, 6]
    assert tn(targets=["Guard 2"], earlier_targets=0, fired=0) == 4
    pass_turn(started, 3)
    assert tn(targets=["Guard 2"]) == 4


def test_nothing_is_counted_before_initiative(table):
    assert [tn(), tn(targets=["Guard 2"]), tn()] == [4, 4, 4]
    assert act("fire", MISS)["warnings"] == []


@pytest.mark.parametrize(
    ("plan", "fits"),
    [
        (["fire", "fire", "drop"], True),
        (["aim", "fire", "fire"], False),
        (["fire", "auto"], False),
        (["melee", "fire"], False),
        (["drop", "called"], False),
        (["drop", "stand", "fire"], True),
        (["fire", "reload"], False),
        (["drop", "suppress"], False),
        (["suppress", "drop"], False),
        (["test", "auto"], True),
    ],
)
def test_going_over_the_phase_is_a_warning(started, plan, fits):
    special = {
        "auto": lambda: act("fire", MISS, rounds=5),
        "called": lambda: act("fire", MISS, called_shot=True),
        "fire": lambda: act("fire", MISS),
        "test": lambda: alone("test", dice=2, tn=4),
    }
    takes_a_target = {"melee": act, "suppress": act}
    *before, last = (
        special[name]() if name in special else takes_a_target.get(name, alone)(name) for name in plan
    )
    assert [answer["warnings"] for answer in before] == [[]] * len(before)
    assert (last["warnings"] == []) is fits


def test_a_smartlink_reloads_in_a_simple_action(started):
    started.set("Joe", {"loaded": 2, "device": "smartlink"})
    alone("reload", ammo="apds")
    assert [value(started, "Joe", name) for name in ("loaded", "ammo", "actions")] == [
        {"SMG": 30},
        {"SMG": "apds"},
        1,
    ]


def test_a_single_shot_gun_fires_once_a_phase(started):
    started.set("Joe", {"weapon": SMG | {"single_shot": True, "modes": ["single"]}})
    assert act("fire", MISS)["warnings"] == []
    assert "sr3.fire" not in {move.action.name for move in moves(started.fight())}
    assert "single-shot" in act("fire", MISS)["warnings"][0]


def test_aim_lasts_across_phases_for_its_target_and_one_shot(started):
    act("aim"), act("aim")
    pass_turn(started, 3)
    assert [tn(), tn(fired=0)] == [2, 4]


@pytest.mark.parametrize("spoiler", ["target", "action", "dodge"])
def test_aim_is_lost(table, spoiler):
    act("aim")
    if spoiler == "action":
        alone("reload")
    if spoiler == "dodge":
        act("fire", {"attack": [5], "dodge": [5, 5]}, "Guard 1", ["Joe"], damage="6M", dice=1, dodge=2)
    assert tn(targets=["Guard 2" if spoiler == "target" else "Guard 1"]) == 4


def test_the_scene_makes_a_shot_and_a_shots_own_inputs_do_not_outlive_it(table):
    table.add("scene", "night", {"light": "partial-light"})
    table.set("Joe", {"at": 0, "device": "laser", "movement": "walking", "cover": "light"})
    table.set("Guard 1", {"at": 30, "cover": 50, "movement": "running"})
    answer = act("fire", MISS)
    # Medium range, the light, the laser, walking, firing out of cover, the target's cover and its running.
    assert answer["result"]["min_tn"] == 5 + 2 - 1 + 1 + 1 + 4 + 2
    assert sum(step["text"].startswith("From the table") for step in answer["steps"]) == 7
    assert [tn(range="short", in_cover="light", visibility="clear"), tn()] == [9, 14]


def test_a_bare_code_fires_at_short_range_wherever_it_stands(table):
    table.set("Guard 1", {"at": 30, "damage": "9M", "skill": 4})
    table.set("Joe", {"at": 0})
    assert tn(shooter="Guard 1", targets=["Joe"]) == 4


def test_kept_cover_wears_unless_the_shot_gives_its_own(table):
    table.add("barrier", "pane", {"material": "ballistic glass"})
    table.set("Guard 1", {"cover": "pane"})
    act("fire", {"attack": [5] * 4}, behind=0)
    assert value(table, "pane", "rating") == 4
    assert act("fire", {"attack": [5] * 4})["result"]["damage"] == "3M"
    assert value(table, "pane", "rating") == 3


@pytest.mark.parametrize("method", ["burst", "per-round"])
def test_a_vehicle_is_cover_that_does_not_wear(table, method):
    table.add("vehicle", "van", {"body": 3, "armor": 3, "transparent": True})
    table.set("Guard 1", {"inside": "van"})
    done = act("fire", {"attack": [19, 1, 1, 1]}, rounds=3, method=method)["result"]
    assert (done["damage"], done["behind"], value(table, "van", "armor")) == ("7S", 3, 3)


def test_an_armed_vehicle_takes_its_turn_and_an_unarmed_one_does_not(table):
    table.add("vehicle", "car", {"body": 3})
    table.add("vehicle", "drone", {"body": 1, "skill": 4, "weapon": SMG, "reaction": 30})
    assert "drone acts" in pass_turn(table).headline
    assert tn(shooter="drone", rounds=3) == 6
    assert (value(table, "drone", "loaded"), value(table, "car", "initiative")) == ({"SMG": 27}, None)


def test_a_counterstrike_wounds_the_attacker_and_leaves_the_gun_alone(started):
    started.set("Guard 1", {"melee_weapons": "sword", "skills": "edged weapons=3"})
    started.set("Joe", {"impact": 2})
    rolls = {"attack": [1] * 5, "defence": [3, 3, 1, 1], "resist": [3, 1, 1]}
    done = act("melee", rolls, pool=1, defence_pool=1)["result"]
    assert (done["attacker"]["damage"], done["attacker"]["resist_tn"], done["attacker_wound"]) == (
        "5S",
        3,
        "S",
    )
    assert [value(started, "Joe", name) for name in ("boxes", "pool_spent", "loaded")] == [6, 1, {"SMG": 30}]
    assert value(started, "Guard 1", "pool_spent") == 1


@pytest.mark.parametrize(
    ("action", "inputs", "left"),
    [
        ("melee", {"weapon": "katana"}, 2),
        ("spell", {"spell": "powerbolt", "force": 6}, 3),
        ("spell", {"spell": "flamethrower", "force": 6}, 3),
        ("spell", {"spell": "manabolt", "force": 6}, 4),
        ("grenade", {"grenade": "concussion", "rolls": {"attack": [5] * 4}}, 2),
    ],
)
def test_a_barrier_can_be_the_target(table, action, inputs, left):
    table.set("Joe", {"strength": 8})
    table.add("barrier", "door", {"rating": 4})
    act(action, targets=["door"], **inputs)
    assert value(table, "door", "rating") == left


def test_a_grenade_finds_everyone_in_reach_and_the_barriers_between(table):
    table.add("barrier", "wall", {"rating": 3, "at": 7})
    table.set("Joe", {"at": 15, "grenades": "offensive=1"})
    table.set("Guard 1", {"at": 9})
    table.set("Guard 2", {"at": 5})
    # Joe throws down the line, so a short scatter of 2 brings it to 11.
    answer = act("grenade", {"attack": [1] * 4, "scatter": [2], "direction": [4]})
    others = answer["result"]["others"]
    assert (answer["result"]["damage"], others["Guard 2"]["damage"], others["Joe"]["damage"]) == (
        "8S",
        "1S",
        "6S",
    )
    assert (value(table, "wall", "rating"), value(table, "Joe", "boxes")) == (2, others["Joe"]["boxes"])
    with pytest.raises(InputError, match="no Offensive grenade left"):
        act("grenade")
    table.delete()
    assert (
        overpen.run({key: answer[key] for key in ("action", "input", "rolls")})["result"] == answer["result"]
    )


def test_a_grenade_can_be_aimed_at_a_place(table):
    table.set("Guard 2", {"at": 12})
    done = act("grenade", {"attack": [5] * 4}, targets=(), aim_at=10, damage="10S")["result"]
    assert (done["wound"], done["others"]["Guard 2"]["damage"]) == ("none", "8S")


def test_a_shared_barrier_wears_once(table):
    table.add("barrier", "wall", {"rating": 5})
    act("grenade", {"attack": [5] * 4}, targets=["Guard 1", "Guard 2"], through="wall", damage="10S")
    assert value(table, "wall", "rating") == 4


def test_a_caster_draws_force_and_pool_and_keeps_the_drain(table):
    table.set("Joe", {"magic": 3, "spells": "Stun Ball=4", "at": 1})
    table.set("Guard 1", {"at": 3})
    table.set("Guard 2", {"at": 6})
    rolls = {"cast": [3, 1, 1, 1, 1], "resist": [[1] * 3, [1] * 3], "drain": [1] * 5}
    act("spell", rolls, spell="stunball", pool=1, drain_pool=2)
    assert [value(table, name, "stun") for name in ("Guard 1", "Guard 2", "Joe")] == [1, 1, 0]
    assert value(table, "Joe", "boxes") == 3
    with pytest.raises(InputError, match="0 dice of Spell Pool left"):
        act("spell", spell="stunball", pool=1)
    pass_turn(table)
    assert value(table, "Joe", "spell_pool_spent") == 0


def test_a_knockdown_test_that_is_due_is_the_next_move(table):
    act("fire", {"attack": [4, 1, 1, 1], "resist": [1, 1]})
    answer = act("knockdown", {"knockdown": [2, 1]}, shooter=None, targets=())
    assert (answer["input"]["tn"], answer["input"]["needed"], value(table, "Guard 1", "posture")) == (
        3,
        3,
        "prone",
    )
    with pytest.raises(InputError, match="no knockdown test due"):
        act("knockdown", shooter=None)


def test_the_dying_bleed_a_box_every_body_turns_until_stabilized(table):
    table.remove("Joe")
    pass_turn(table)
    table.set("Guard 1", {"boxes": 10})
    assert [(pass_turn(table), value(table, "Guard 1", "overflow"))[1] for _ in range(4)] == [0, 1, 1, 2]
    table.set("Guard 1", {"stabilized": True})
    pass_turn(table, 2)
    assert value(table, "Guard 1", "overflow") == 2
    table.set("Guard 1", {"stabilized": False})
    pass_turn(table, 6)
    assert (value(table, "Guard 1", "overflow"), table.piece("Guard 1").card.status[0]) == (3, "dead")


def test_healing_takes_off_overflow_first(table):
    table.set("Joe", {"boxes": 8})
    table.set("Joe", {"boxes": "+5"})
    table.set("Joe", {"boxes": "-1"})
    assert (value(table, "Joe", "boxes"), value(table, "Joe", "overflow")) == (10, 2)
    table.set("Joe", {"boxes": "-4"})
    assert (value(table, "Joe", "boxes"), value(table, "Joe", "overflow")) == (8, 0)


def test_a_gun_that_is_not_carried_or_is_overfilled_is_pointed_out(table):
    assert "does not carry" in act("fire", MISS, weapon="Mastiff heavy pistol")["warnings"][0]
    assert "holds only 30" in table.set("Joe", {"loaded": 99}).entries[0].warnings[0]


def test_grenades_are_typed_by_name_and_count(table):
    table.set("Joe", {"grenades": "offensive=2, Concussion grenade"})
    table.set("Joe", {"grenades": "concussion=+2,offensive"})
    assert [(each["damage"], each["count"]) for each in value(table, "Joe", "grenades")] == [
        ("12M Stun", 3),
        ("10S", 2),
    ]
    for values in (
        {"grenades": "ofensive"},
        {"grenades": "offensive=many"},
        {"spells": "zap=3"},
        {"behind": "Guard 1"},
    ):
        with pytest.raises(InputError):
            table.set("Joe", values)


def test_moving_shares_the_turns_metres_among_its_passes(started):
    started.set("Joe", {"at": 0, "cover": 50})
    started.set("Guard 1", {"at": 8})
    assert act("move")["result"] == {"at": 4.5, "metres": 4.5, "movement": "running"}
    assert tn() == 4 + 4
    pass_turn(started, 3)
    assert act("move")["result"]["at"] == 7
    assert act("melee")["warnings"] == []


def test_initiative_is_a_line_for_each(table):
    entry = pass_turn(table)
    assert (len(entry.steps), changes_in_words(entry)) == (4, [])


def offered(answer):
    return {offer["input"]: offer for offer in answer.get("offers", ())}


def test_a_defender_is_offered_what_is_left_of_the_pool_with_its_odds(table):
    table.set("Guard 1", {"armor": 3})
    offers = offered(act("fire", {"attack": [4, 1, 1, 1]}, ask=True))
    assert {name: len(offer["options"]) for name, offer in offers.items()} == {"dodge": 4, "resist_pool": 4}
    # Against one success: a dodge of 2 misses; and else 3 of the 4 dice, all at target 4, take off a level.
    odds = {
        row["value"]: Fraction(row["fraction"]) for row in offers["dodge"]["options"][2]["odds"] if row["p"]
    }
    assert odds == {"none": Fraction(4, 16), "L": Fraction(2, 16), "M": Fraction(10, 16)}
    assert act("fire", {"attack": [4, 1, 1, 1]}, ask=True, dodge=2)["needs"]["roll"] == "dodge"
    after = offered(act("fire", {"attack": [4, 1, 1, 1], "dodge": [1, 1]}, ask=True, dodge=2))
    assert {name: len(offer["options"]) for name, offer in after.items()} == {"resist_pool": 2}


@pytest.mark.parametrize(("dodge", "moderate"), [([1, 1], "1"), ([5, 1], "3/4")])
def test_an_offer_counts_the_dodge_that_was_rolled(table, dodge, moderate):
    table.set("Guard 1", {"armor": 3})
    answer = act("fire", {"attack": [4, 1, 1, 1], "dodge": dodge}, ask=True, dodge=2)
    # Both Body dice, at target 4, take off a level only if the dodge has cancelled the one success.
    odds = {row["value"]: row["fraction"] for row in offered(answer)["resist_pool"]["options"][0]["odds"]}
    assert odds["M"] == moderate


def test_a_dodge_is_offered_before_the_hit_location(table):
    first = act("fire", {"attack": [4] * 4}, ask=True, hit_locations="example")
    then = act("fire", {"attack": [4] * 4, "location": [3, 4]}, ask=True, hit_locations="example")
    assert (list(offered(first)), list(offered(then))) == (["dodge"], ["resist_pool"])


def test_each_target_of_a_blast_decides_for_itself(table):
    throw = {"targets": ["Guard 1", "Guard 2"], "damage": "4M", "ask": True}
    rolls = {"attack": [4, 1, 1, 1], "scatter": [1]}
    assert list(offered(act("grenade", rolls, **throw))) == ["resist_pool"]
    rolls["resist"] = [[5, 5]]
    ((name, offer),) = offered(act("grenade", rolls, **throw)).items()
    assert {row["value"]: row["fraction"] for row in offer["options"][1]["odds"] if row["p"]} == {
        "L": "1/8",
        "M": "7/8",
    }
    rolls["resist"].append([5, 5, 5])
    assert act("grenade", rolls, **throw, **{name: 1})["result"]["others"]["Guard 2"]["wound"] == "L"
    assert [value(table, each, "pool_spent") for each in throw["targets"]] == [0, 1]


def test_melee_and_drain_have_offers_of_their_own(table):
    assert list(offered(act("melee", MISS, ask=True))) == ["defence_pool"]
    struck = offered(act("melee", MISS | {"defence": [5, 1]}, ask=True))
    assert struck["attacker_resist_pool"]["of"] == "attacker_wound"
    drain = offered(act("spell", {"cast": [1] * 4}, ask=True, spell="manabolt", force=4))
    assert drain["drain_pool"]["of"] == "drain"


@pytest.mark.parametrize("seed", range(4))
def test_listed_moves_always_fit_the_phase_and_run_out(seed):
    fight, random = Table.start("extraction").fight(), Random(seed)
    for phase in range(12):
        fight = next_turn(fight, RolledTurnDice(seed + phase, {}))
        made = 0
        while listed := list(moves(fight)):
            name = random.choice(sorted({move.action.name for move in listed}))
            move, dice = (
                random.choice([each for each in listed if each.action.name == name]),
                RolledDice(made, {}),
            )
            fight, made = apply(fight, move, dice)[0], made + 1
            # Two simple actions, a free one, and movement.
            assert (dice.warnings, made <= 4) == ([], True)


def test_at_the_prompt_a_defender_answers_with_pool_and_then_with_dice(table, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", StringIO("4 1 1 1\ndodge 9\ndodge 2\n5 5\n"))
    assert run(["sr3", "fire", "--shooter", "Joe", "--target", "Guard 1", "--ask"]) == 0
    printed = capsys.readouterr()
    assert ("dodge 3: " in printed.err, "dodge 4: " in printed.err, "not 9" in printed.err) == (
        True,
        False,
        True,
    )
    assert "The target dodges." in printed.out
    assert value(table, "Guard 1", "pool_spent") == 2


def test_a_throw_that_gives_its_own_barrier_gets_past_the_one_that_is_kept(table):
    table.add("barrier", "desk", {"rating": 3, "at": 10})
    table.set("Guard 1", {"at": 10, "behind": "desk"})
    throw = {"rolls": {"attack": [5] * 4}, "damage": "5L"}
    assert [act("grenade", **throw, **own)["result"]["damage"] for own in ({}, {"behind": 0})] == ["2L", "5L"]


def test_a_weapon_that_brings_its_code_needs_no_row(table):
    rolls = {"attack": [4] * 4, "defence": [1, 1]}
    assert act("melee", rolls, weapon="pipe", damage="(STR+1)L")["result"]["damage"] == "6S"
    with pytest.raises(InputError, match="no melee weapon 'pipe'"):
        act("melee", weapon="pipe")


def test_a_fighter_passes_over_a_weapon_without_the_skill_for_it(table):
    table.set("Guard 1", {"skill": None, "skills": "unarmed combat=3", "melee_weapons": "knife"})
    drawn = act("melee")["input"]
    assert (drawn["defence"], drawn["defence_damage"]) == (3, "(STR)M Stun")


@pytest.mark.parametrize(
    ("direction", "own", "damage"),
    [(1, {}, "8S"), (4, {}, "5S"), (4, {"behind": 0}, "8S"), (4, {"behind": 6}, "2S")],
)
def test_places_tell_which_side_of_its_barrier_a_blast_is_on(table, direction, own, damage):
    table.add("barrier", "desk", {"rating": 3, "at": 9})
    table.set("Guard 1", {"at": 10, "behind": "desk"})
    rolls = {"attack": [1] * 4, "scatter": [2], "direction": [direction]}
    assert act("grenade", rolls, damage="10S", **own)["result"]["damage"] == damage


def test_a_vehicle_shields_its_riders_from_what_one_of_them_sends_out(table):
    table.add("vehicle", "van", {"body": 3, "armor": 12, "at": 8})
    table.set("Guard 1", {"at": 10})
    for rider in ("Joe", "Guard 2"):
        table.set(rider, {"inside": "van"})
    blast = act("grenade", {"attack": [5] * 4}, damage="10S")["result"]["others"]
    spell = act("spell", {"cast": [9] * 4}, spell="manaball", force=6)["result"]["others"]
    assert [done["damage"] for done in (blast["Joe"], blast["Guard 2"], spell["Guard 2"])] == [None] * 3
    assert act("fire", {"attack": [5] * 4}, targets=["Guard 2"])["result"]["damage"] == "7M"


@pytest.mark.parametrize(("spell", "damage"), [("stunball", None), ("powerball", "6L"), ("fireball", "2L")])
def test_an_area_spell_meets_a_barrier_on_its_way_from_the_centre(table, spell, damage):
    table.add("barrier", "wall", {"rating": 4, "at": 11})
    table.set("Guard 1", {"at": 10})
    table.set("Guard 2", {"at": 13})
    done = act("spell", {"cast": [13] * 4}, spell=spell, force=6)["result"]
    assert (done["behind"], done["others"]["Guard 2"]["damage"]) == (0, damage)
    assert value(table, "wall", "rating") == (4 if spell == "stunball" else 3)


def test_an_elemental_spell_is_blind_through_a_wall(table):
    table.add("barrier", "wall", {"rating": 2})
    assert act("spell", through="wall", spell="flamethrower", force=4)["result"]["tn"] == 12
    table.undo()
    table.set("wall", {"transparent": True})
    assert act("spell", through="wall", spell="flamethrower", force=4)["result"]["tn"] == 4


def test_the_working_says_what_it_leaves_to_the_game_master(table):
    table.set("Joe", {"at": 0})
    for guard in ("Guard 1", "Guard 2"):
        table.set(guard, {"at": 1, "team": "guards"})
    assert "Guard 2. If they do, give defence_friends 1." in str(act("melee")["steps"])
    assert "Joe is within the area" in str(act("spell", spell="stunball", force=1)["steps"])


def test_a_runner_who_drops_counts_as_walking(started):
    started.set("Joe", {"at": 0})
    alone("move", to=4)
    assert "stops running" in str(alone("drop")["steps"])
    assert changes_in_words(started.log(1)[0]) == [
        "Joe: posture standing -> prone; free actions 0 -> 1; pace running -> walking"
    ]


@pytest.mark.parametrize("name", ["Mr. Johnson", "Guard-2"])
def test_odds_can_be_of_anyone_in_a_blast(table, name):
    table.add("character", name, {"body": 1})
    request = {"action": "sr3.resist", "targets": ["Joe", name], "input": {"damage": "4L", "against": "none"}}
    assert overpen.run(request | {"odds": f"others.{name}.wound"})["odds"][-1]["fraction"] == "1"
    assert overpen.run(request | {"until": f"others.{name}.wound>=L"})["mean"] == 1


def test_vehicles_with_guns_take_turns_by_themselves():
    table = Table.create("road")
    table.add("vehicle", "truck", {"body": 4})
    with pytest.raises(InputError, match="Nothing on this table takes turns"):
        table.next_turn()
    table.add("vehicle", "drone", {"body": 2, "skill": 3, "weapon": SMG})
    assert "drone acts" in table.next_turn().entries[0].headline


def test_a_blank_name_is_no_kind_of_round():
    with pytest.raises(InputError, match="There is no ammo"):
        overpen.run({"action": "sr3.fire", "input": {"damage": "9M", "dice": 1, "body": 1, "ammo": "-"}})


@pytest.mark.parametrize(
    ("rule", "inputs"),
    [
        (overpen.sr3.grenade, {"damage": "6M"}),
        (overpen.sr3.spell, {"spell": "powerball", "force": 3, "caster_willpower": 3}),
    ],
)
def test_the_odds_of_one_bystander_are_those_of_the_whole_crowd_added_up(rule, inputs):
    crowd = [{"name": "Mr. Ash", "body": 2, "offset": 1}, {"name": "Birch", "body": 3, "offset": -2}]
    inputs = inputs | {"dice": 3, "body": 2, "others": crowd}
    expected = Counter()
    for others, chance in rule.odds("others", **inputs).fractions().items():
        expected[others["Mr. Ash"].wound] += chance
    assert rule.odds("others.Mr. Ash.wound", **inputs).fractions() == expected
    with pytest.raises(InputError, match="Did you mean Birch"):
        rule.odds("others.Burch.wound", **inputs)


@pytest.mark.parametrize(("goal", "warned"), [("hits>=4", True), ("hits>=1", False), ("boxes>=4", False)])
def test_until_says_when_it_does_not_add_up_the_attempts(goal, warned):
    attempts = overpen.sr3.fire.until(goal, damage="6L", dice=4, rounds=6, body=4)
    assert any("not added up" in warning for warning in attempts.warnings) == warned


@pytest.mark.parametrize(("place", "warned"), [(0, False), (12, False), (13, True), (20, True)])
def test_a_shot_from_the_targets_side_of_its_barrier_is_warned_of(table, place, warned):
    table.add("barrier", "wall", {"rating": 4, "at": 12})
    table.set("Guard 1", {"at": 13, "behind": "wall"})
    table.set("Joe", {"at": place})
    shot = overpen.run({"action": "sr3.fire", "shooter": "Joe", "target": "Guard 1", "seed": 1})
    assert any("does not stand between" in warning for warning in shot["warnings"]) == warned


def test_a_thrower_hears_of_a_missing_skill_and_a_missing_grenade(table):
    table.add("character", "Ann", {"skills": "pistols=5"})
    throw = {"action": "sr3.grenade", "shooter": "Ann", "target": "Joe", "input": {"grenade": "offensive"}}
    with pytest.raises(InputError, match="Ann has no skill in throwing weapons"):
        overpen.run(throw)
    table.set("Ann", {"skill": 2})
    assert any("Ann carries no" in warning for warning in overpen.run(throw)["warnings"])
