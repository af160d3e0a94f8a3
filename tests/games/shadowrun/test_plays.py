"""Shadowrun at a table. Expected values are the firearms text's examples, or are worked out beside them."""

import pytest

import overpen
from overpen import InputError
from overpen.table import Table

AK = {"name": "AK", "damage": "8M", "weapon_class": "assault-rifle", "rpm": 850, "magazine": 100}
LMG = {"name": "LMG", "damage": "7S", "weapon_class": "lmg", "rpm": 1200, "magazine": 100}


@pytest.fixture
def table():
    table = Table.create("street")
    table.use()
    table.add("character", "Joe", {"skill": 4, "weapons": [AK, LMG], "reaction": 6})
    table.add("character", "Bob", {"body": 5, "armor": 4, "combat_pool": 10, "reaction": 20})
    return table


def act(action, rolls=None, seats=(), **inputs):
    request = {
        "action": action,
        "input": inputs,
        "rolls": rolls,
        "seed": 1,
        "shooter": "Joe",
        "target": "Bob",
    }
    return overpen.run(request | dict(seats))


def values(table, piece, *names):
    return [table.piece(piece).values[name] for name in names]


def calls(table, count, **rolls):
    """Who is called, over some steps in which every initiative die shows what is given."""
    return [table.next_turn(rolls=rolls).entries[0].headline for _ in range(count)]


def test_a_shot_draws_on_both_pieces_writes_back_and_replays_without_the_table(table):
    # Six successes less one dodged and one resisted is a net of 4: M stages up to D.
    rolls = {"attack": [5] * 6, "dodge": [4, 1, 1], "resist": [5, 1, 1, 1, 1]}
    answer = act("sr3.fire", rolls, pool=2, dodge=3, penetration=0)

    assert (answer["result"]["resist_tn"], answer["result"]["wound"]) == (4, "D")
    assert values(table, "Bob", "boxes", "pool_spent", "posture") == [10, 3, "prone"]
    assert values(table, "Joe", "pool_spent", "loaded") == [2, {"AK": 99, "LMG": 100}]
    table.delete()
    replay = overpen.run({key: answer[key] for key in ("action", "input", "rolls", "seed")})
    assert replay["result"] == answer["result"]


def test_wounds_and_posture_follow_a_character_into_the_next_shot(table):
    table.set("Joe", {"boxes": 3, "stun": 1})
    assert act("sr3.fire")["result"]["min_tn"] == 4 + 2 + 1
    table.set("Joe", {"posture": "Prone"})
    assert act("sr3.fire")["input"]["posture"] == "prone"


def test_cover_is_worn_and_keeps_its_holes(table):
    # The barrier text's example: 9M at glass of rating 4 leaves rating 3, a 0.5 m hole and 5M.
    table.add("barrier", "glass", {"material": "ballistic glass"})
    answer = act("sr3.fire", {"attack": [4, 1, 1, 1]}, {"cover": "glass"}, damage="9M")

    assert (answer["result"]["min_tn"], answer["result"]["damage"]) == (4, "5M")
    assert values(table, "glass", "rating", "holes", "full_rating") == [3, [0.5], 4]


def test_a_shooter_brings_the_gun_and_its_ammunition_to_a_barrier(table):
    table.add("barrier", "wall", {"rating": 20})
    table.set("Joe", {"ammo": "Explosive"})
    at_wall = {"target": "wall"}

    given = act("sr2.barrier", seats=at_wall, rounds=3)["input"]
    act("sr2.barrier", seats=at_wall, damage="12D")

    assert given == {"rating": 20, "damage": "8M", "attack": "explosive", "rounds": 3}
    assert values(table, "Joe", "loaded") == [{"AK": 97, "LMG": 100}]


def test_a_vehicle_takes_boxes(table):
    table.add("vehicle", "van", {"body": 2})
    act("sr3.fire", {"attack": [4, 1, 1, 1], "resist": [1, 1]}, {"target": "van"})
    assert values(table, "van", "boxes") == [1]  # 8M is 4L against a vehicle.


def test_the_skill_is_that_of_the_weapon_that_is_named(table):
    table.set("Joe", {"skills": "Assault Rifles=7,heavy weapons=2"})
    assert act("sr3.fire")["input"]["skill"] == 7
    assert act("sr3.fire", weapon="lmg")["input"]["skill"] == 2
    assert act("sr3.fire", weapon="Mastiff heavy pistol")["input"]["skill"] == 4
    assert values(table, "Joe", "loaded") == [{"AK": 99, "LMG": 99}]


@pytest.mark.parametrize(
    ("change", "inputs", "message"),
    [
        ({"loaded": 2}, {"rounds": 3}, "2 rounds left, not 3"),
        ({"pool_spent": 3}, {"pool": 2}, "Joe has 1 die of Combat Pool left"),
        ({"stun": 0}, {"dodge": 6, "resist_pool": 5}, "Bob has 10 dice of Combat Pool left, not 11"),
        ({"stun": 10}, {}, "Joe is down"),
    ],
)
def test_what_a_piece_cannot_meet_is_refused_before_any_dice_are_asked_for(table, change, inputs, message):
    table.set("Joe", change)
    with pytest.raises(InputError, match=message):
        act("sr3.fire", seats={"ask": True}, **inputs)


def test_reloading_fills_only_the_weapon_in_hand(table):
    table.set("Joe", {"loaded": "AK=1,LMG=2"})
    table.set("Joe", {"weapon": "lmg", "loaded": "full"})
    assert values(table, "Joe", "loaded") == [{"AK": 1, "LMG": 100}]


def test_naming_gear_clears_the_figures_that_would_outrank_it(table):
    table.set("Bob", {"wearing": "Riot suit"})
    assert act("sr3.fire", {"attack": [4, 1, 1, 1]}, penetration=0)["result"]["armor_faced"] == 6


def test_all_act_once_in_order_and_then_again_at_ten_less(table):
    assert calls(table, 6, joe=[5], bob=[2]) == [
        "Turn 1, pass 1: Bob acts, on 22.",
        "Turn 1, pass 1: Joe acts, on 11.",
        "Turn 1, pass 2: Bob acts, on 12.",
        "Turn 1, pass 2: Joe acts, on 1.",
        "Turn 1, pass 3: Bob acts, on 2.",
        "Turn 2, pass 1: Bob acts, on 22.",
    ]


def test_whoever_goes_down_is_passed_over_and_with_nobody_left_the_turn_still_passes(table):
    calls(table, 1, joe=[5], bob=[2])
    table.set("Joe", {"boxes": 10})
    assert calls(table, 1) == ["Turn 1, pass 2: Bob acts, on 12."]
    table.set("Bob", {"stun": 10})
    assert calls(table, 2) == ["Turn 2, pass 1: nobody acts.", "Turn 3, pass 1: nobody acts."]


def test_pool_stays_spent_through_the_passes_and_is_refreshed_with_the_turn(table):
    calls(table, 1, joe=[1], bob=[1])
    table.set("Bob", {"pool_spent": 7})
    calls(table, 3)
    assert values(table, "Bob", "pool_spent") == [7]
    assert calls(table, 1)[0].startswith("Turn 2")
    assert values(table, "Bob", "pool_spent") == [0]


def test_jackula_fires_six_rounds_in_each_of_seven_passes(table):
    table.set("Joe", {"reaction": 61})
    calls(table, 1, joe=[1], bob=[1])
    miss = {"attack": [1] * 4}
    act("sr3.fire", miss, rounds=4)
    with pytest.raises(InputError, match="allows 6 rounds, not 8"):
        act("sr3.fire", miss, rounds=4)

    assert calls(table, 2)[1] == "Turn 1, pass 2: Joe acts, on 52."
    assert act("sr3.fire", miss, rounds=6)["warnings"] == []


def test_firing_out_of_turn_is_allowed_with_a_warning(table):
    calls(table, 1, joe=[1], bob=[1])
    assert act("sr3.fire")["warnings"] == ["Joe fires out of turn: Bob acts now."]


@pytest.fixture
def corner(table):
    """The text's example: on 7, Joe suppresses two squares at medium range with his LMG."""
    calls(table, 2, joe=[1], bob=[1])
    table.add("zone", "corner", {"shooter": "joe", "weapon": "lmg", "squares": 2, "range": "medium"})


def test_bob_runs_into_the_zone_on_the_second_pass(table, corner):
    assert calls(table, 1) == ["Turn 1, pass 2: Bob acts, on 11."]
    soaked = {"dodge": [6] * 6 + [1] * 4, "attack": [2, 1, 1, 1], "resist": [1] * 5}
    result = act("sr3.suppress", soaked, dodge=10)["result"]

    assert (result["potential_hits"], result["tn"], result["hits"]) == (12, 2, 3)
    with pytest.raises(InputError, match="0 dice of Combat Pool left"):
        act("sr3.suppress", dodge=1)
    assert act("sr3.suppress", seats={"shooter": "corner"})["result"]["potential_hits"] == 30
    assert values(table, "Joe", "loaded") == [{"AK": 100, "LMG": 40}]


def test_a_zone_ties_up_its_shooter_until_the_same_initiative_next_turn(table, corner):
    with pytest.raises(InputError, match="still suppressing corner"):
        act("sr3.fire")
    assert calls(table, 3, joe=[6], bob=[1])[2] == "Turn 2, pass 1: Bob acts, on 21."
    assert "corner" in table.view().to_json()["pieces"]

    # Joe's 12 comes before the 7 on which the fire ends, so he loses that pass, and has the next.
    assert calls(table, 2) == ["Turn 2, pass 2: Bob acts, on 11.", "Turn 2, pass 2: Joe acts, on 2."]
    assert "corner" not in table.view().to_json()["pieces"]


def test_on_the_same_initiative_the_shooter_is_free_to_act(table, corner):
    assert calls(table, 4, joe=[1], bob=[1])[3] == "Turn 2, pass 1: Joe acts, on 7."
    assert "corner" not in table.view().to_json()["pieces"]


def test_the_fire_stops_when_its_shooter_is_gone(table, corner):
    table.remove("Joe")
    with pytest.raises(InputError, match="out of the fight"):
        act("sr3.suppress", seats={"shooter": "corner"})
    calls(table, 1)
    assert list(table.view().to_json()["pieces"]) == ["Bob"]


def test_by_the_book_a_zone_lasts_until_the_shooters_next_phase(table):
    table.keep_rules("sr3", {"rules": "book"})
    calls(table, 2, joe=[6], bob=[1])
    table.add("zone", "door", {"shooter": "Joe"})
    assert calls(table, 2)[1] == "Turn 1, pass 2: Joe acts, on 2."
    assert values(table, "Joe", "loaded") == [{"AK": 90, "LMG": 100}]


def test_suppressing_a_target_opens_a_zone_with_the_rounds_that_are_left(table):
    table.set("Joe", {"loaded": 30})
    act("sr3.suppress", squares=3)
    assert values(table, "Joe-zone", "rounds", "squares") == [30, 3]
    assert values(table, "Joe", "loaded") == [{"AK": 0, "LMG": 100}]


@pytest.mark.parametrize(
    ("zone", "message"),
    [({"rounds": 43}, "allows 42 rounds"), ({"range": "long", "squares": 2}, "at least 3")],
)
def test_a_zone_that_the_rules_forbid_is_refused(table, zone, message):
    with pytest.raises(InputError, match=message):
        table.add("zone", "corner", {"shooter": "Joe", **zone})


def test_suppressing_nobody_points_to_a_zone(table):
    with pytest.raises(InputError, match="add a zone"):
        act("sr3.suppress", seats={"target": None})


def test_one_character_can_roll_initiative_and_ask_for_the_rate_of_fire(table):
    alone = {"target": None}
    act("sr3.initiative", {"initiative": [1]}, alone)
    assert act("sr3.rate", seats=alone)["result"]["per_pass"] == 42


def test_the_higher_reaction_wins_a_tie(table):
    table.add("character", "Al", {"reaction": 5})
    table.add("character", "Zed", {"reaction": 7})
    called = [line.split()[4] for line in calls(table, 4, Al="3", Joe="2", Zed="1", Bob="1")]
    assert called == ["Bob", "Zed", "Joe", "Al"]


def test_a_table_counts_passes_and_wounds_by_its_own_figures(table, tmp_path):
    slow = tmp_path / "slow.toml"
    slow.write_text(f"[shadowrun]\nturn.initiative_per_pass = 7\nwounds.modifiers = {[5] * 10}\n")
    table.keep_rules("sr3", {"rules": str(slow)})
    table.set("Bob", {"boxes": 1})
    called = calls(table, 4, Joe="1", Bob="1")
    assert [line.split(": ")[1] for line in called] == [
        f"{name} acts, on {count}." for name, count in [("Bob", 16), ("Joe", 7), ("Bob", 9), ("Bob", 2)]
    ]


def test_reaction_and_pool_follow_from_the_attributes(table):
    table.add("character", "Sam", {"quickness": 6, "intelligence": 3, "willpower": 6})
    seats = {"shooter": "Sam", "target": None}
    assert act("sr3.initiative", {"initiative": [1]}, seats)["result"]["initiative"] == 4 + 1
    with pytest.raises(InputError, match="has 7 dice"):
        act("sr3.fire", seats={"target": "Sam"}, dodge=8)


@pytest.mark.parametrize(("linked", "tn"), [(True, 2), (False, 4)])
def test_a_smartgun_helps_only_someone_with_the_link(table, linked, tn):
    table.set("Joe", {"weapon": AK | {"device": "smartlink"}, "smartlink": linked})
    assert act("sr3.fire")["result"]["min_tn"] == tn


@pytest.mark.parametrize(
    ("wounds", "status"),
    [
        ({}, ()),
        ({"boxes": 3}, ("wounds +2",)),
        ({"stun": 10}, ("unconscious",)),
        ({"boxes": 10, "overflow": 6}, ("dead",)),
    ],
)
def test_a_card_tells_how_a_character_is(table, wounds, status):
    table.set("Bob", wounds | {"body": 5, "armor": 3})
    assert table.piece("Bob").card.status == status


def test_by_the_book_a_zone_ends_on_its_shooters_count_in_the_next_pass(table):
    table.keep_rules("sr3", {"rules": "book"})
    calls(table, 1, Joe="1", Bob="5")
    table.add("zone", "hall", {"shooter": "Joe"})
    assert values(table, "hall", "until_pass", "until_initiative") == [2, 25 - 10]


def test_someone_who_arrives_in_the_middle_of_a_turn_is_told_when_they_act(table):
    assert not table.add("character", "Early", {}).entries[0].warnings
    table.next_turn(seed=1)
    (warning,) = table.add("character", "Late", {}).entries[0].warnings
    assert warning == "Late has no initiative, and so first acts in the next turn."
    assert not table.add("character", "Fallen", {"boxes": 10}).entries[0].warnings
    assert not table.add("character", "Quick", {"initiative": 90}).entries[0].warnings
    assert "Quick acts" in table.next_turn(seed=1).entries[0].headline
