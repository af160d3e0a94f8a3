import pytest

from overpen.core.errors import InputError
from tests.games.shadowrun.firing import fire, said, shot


def test_the_books_example_of_attack_dodge_and_resistance():
    rolls = {"dodge": [2, 3, 3, 5, 6], "resist": [1, 1, 2, 3, 6]}
    result = shot([3, 4, 3, 2, 5, 5, 1, 2, 6, 5], rolls, armor=4, body=5, dodge=5, boxes=1, rules="book")
    assert (result.resist_tn, result.wound, result.boxes, result.pool_spent) == (5, "S", 7, 5)


@pytest.mark.parametrize(
    ("attack", "resist", "wound"),
    [(1, 5, "none"), (1, 4, "L"), (1, 3, "L"), (1, 2, "M"), (2, 1, "M"), (3, 1, "S"), (9, 1, "D")],
)
def test_net_successes_stage_toward_zero(attack, resist, wound):
    assert shot([5] * attack, {"resist": [9] * resist}, body=resist).wound == wound


def test_a_tied_dodge_is_a_hit_and_a_better_one_a_miss():
    assert shot([5], {"dodge": [5, 1]}, dodge=2).wound == "M"
    assert fire([5], {"dodge": [5, 5]}, dodge=2).report.headline == "The target dodges."


def test_a_miss_rolls_nothing_else():
    answer = fire([1], dodge=3, body=3, resist_pool=2, behind=3)
    assert [roll.name for roll in answer.rolls] == ["attack"]
    assert (answer.result.damage, answer.result.behind, answer.result.pool_spent) == (None, 3, 0)


def test_in_full_auto_the_shooters_successes_only_keep_the_hit():
    auto = {"attack": [9, 5, 5, 5], "rounds": 6, "dodge": 5}
    assert shot(**auto, rolls={"dodge": [5, 5, 5, 5, 5]}).wound == "D"
    assert shot(**auto, rolls={"dodge": [7, 7, 7, 7, 5]}).wound == "M"
    assert shot(**auto, rolls={"dodge": [7, 7, 7, 7, 7]}).hits == 0


def test_only_full_auto_passes_deadly():
    four = {"damage": "2D", "body": 4, "rolls": {"resist": [19] * 4}}
    assert shot(**four, rounds=9).wound == "D"
    assert shot(**four, rounds=3, mode="auto").wound == "S"
    assert shot(**four, rounds=9, past_deadly=False).wound == "M"
    assert shot(**four, rounds=3).damage == "5D"


def test_a_called_shot_adds_a_level():
    assert shot(called_shot=True).damage == "9S"


@pytest.mark.parametrize(
    ("method", "damage", "behind"), [("burst", "10D", 0), ("errata", "10D", 2), ("per-round", "12D", 0)]
)
def test_the_burst_bonus_is_counted_once_through_a_barrier(method, damage, behind):
    result = shot([7], damage="7M", rounds=9, recoil_comp=2, behind=3, transparent=True, method=method)
    assert (result.hits, result.damage, result.behind) == (6, damage, behind)


def test_falloff_then_the_barrier_then_armor():
    result = shot(damage="12M-2", range="medium", behind=4, armor=5)
    assert (result.damage, result.armor_faced, result.resist_tn, result.behind, result.holes) == (
        "7M",
        4,
        3,
        2,
        (1.0,),
    )
    assert shot(rounds=12, behind=2).damage == "19D++"


def test_a_stopped_round_still_wears_the_barrier():
    result = shot(ammo="explosive", behind=20, body=3, resist_pool=2)
    assert (result.hits, result.damage, result.wound, result.behind, result.pool_spent) == (
        1,
        None,
        "none",
        19,
        0,
    )


@pytest.mark.parametrize(
    ("inputs", "tracks"),
    [
        ({"damage": "9S", "boxes": 3}, (9, 0, 0, False)),
        ({"damage": "9S Stun", "stun": 6, "boxes": 1}, (3, 10, 0, False)),
        ({"damage": "9D Stun", "stun": 9, "boxes": 3}, (10, 10, 2, False)),
        ({"damage": "9S", "boxes": 9}, (10, 0, 5, False)),
        ({"damage": "9L", "boxes": 10, "overflow": 5}, (10, 0, 6, True)),
    ],
)
def test_both_tracks_and_overflow(inputs, tracks):
    result = shot(rolls={"resist": [1] * 5}, body=5, **inputs)
    assert (result.boxes, result.stun, result.overflow, result.dead) == tracks


def test_an_unconscious_target_spends_no_pool():
    result = shot(stun=10, dodge=9, resist_pool=4, body=2)
    assert (result.hits, result.resist_dice, result.pool_spent) == (1, 2, 0)


@pytest.mark.parametrize(
    ("roll", "footing"), [([4, 4, 4], "none"), ([4, 4, 3], "staggered"), ([3, 3, 3], "prone")]
)
def test_knockdown_is_rolled_on_request(roll, footing):
    assert shot(rolls={"resist": [1, 1, 1], "knockdown": roll}, body=3, knockdown=True).knockdown == footing


def test_otherwise_the_test_that_is_due_is_stated():
    answer = fire(rolls={"resist": [1, 1, 1]}, body=3, ammo="gel", impact=2, rules="book")
    assert answer.result.knockdown == "due"
    assert "3 dice at target 7" in said(answer, "book")
    assert shot(damage="9D").knockdown == "prone"


@pytest.mark.parametrize(
    ("roll", "location", "damage"), [([1, 2], "head", "9S"), ([2, 2], "arm", "9L"), ([6, 6], "leg", "8M")]
)
def test_a_hit_location_table_takes_effect(roll, location, damage):
    result = shot(rolls={"location": roll}, hit_locations="example")
    assert (result.location, result.damage) == (location, damage)


def test_a_table_says_which_dice_it_takes():
    table = {
        "name": "d20",
        "rows": [{"name": "body", "low": 1, "high": 19}, {"name": "eye", "low": 20, "high": 20, "power": 3}],
    }
    assert shot(rolls={"location": [20]}, hit_locations=table).damage == "12M"


@pytest.mark.parametrize(
    ("inputs", "field"),
    [
        ({"coverage": "example"}, "hit_locations"),
        ({"hit_locations": "example", "location": "tail"}, "location"),
    ],
)
def test_a_location_needs_its_table(inputs, field):
    with pytest.raises(InputError) as error:
        fire(**inputs)
    assert error.value.field == field


def test_a_best_die_past_the_maximum_is_not_reported_as_a_lower_one():
    assert "reaches the maximum of 9. With 1 compensated" in said(fire([17], rounds=6), "house")
    assert "Its best die is 7, which is 3 over the minimum" in said(fire([7], rounds=6), "house")


@pytest.mark.parametrize(("level", "needed"), [("L", 2), ("M", 3), ("S", 4)])
def test_a_worse_wound_takes_more_successes_to_stay_put(level, needed):
    def footing(successes):
        rolls = {"resist": [1] * 4, "knockdown": [4] * successes + [3] * (4 - successes)}
        return shot(damage=f"9{level}", rolls=rolls, body=4, knockdown=True).knockdown

    assert (footing(needed - 1), footing(needed)) == ("staggered", "none")


def test_one_location_is_rolled_for_a_whole_burst_after_the_barrier():
    answer = fire(rounds=6, hit_locations="example", behind=2, rolls={"location": [6, 6]})
    assert [roll.name for roll in answer.rolls] == ["attack", "location"]
    assert answer.result.damage == "12D"
    assert shot(hit_locations="example", behind=30).location is None


def test_rounds_that_miss_wear_nothing():
    assert shot([4], damage="3M", rounds=12, material="heavy", transparent=True).behind == 6


@pytest.mark.parametrize(
    ("inputs", "headline", "facts"),
    [
        ({"attack": [1]}, "The shot misses.", {}),
        ({"behind": 12}, "The shot hits, but nothing that can hurt reaches the target.", {"Barrier": "12"}),
        ({"armor": 9, "armor_grade": "hardened"}, "The shot hits for 9M, which hardened armor stops.", {}),
        (
            {"damage": "2L", "body": 3, "rolls": {"resist": [5, 5, 5]}},
            "The shot hits for 2L, and the target takes no wound.",
            {},
        ),
        (
            {"damage": "9M Stun", "boxes": 1, "behind": 4, "transparent": True},
            "The shot hits for 5M Stun: a Moderate stun wound.",
            {
                "Physical": "1 of 10 boxes",
                "Stun": "3 of 10 boxes (was 0)",
                "Wound modifier": "+3",
                "Knockdown": "a test is due",
                "Barrier": "3 (was 4)",
                "Holes": "0.5 m",
            },
        ),
        (
            {"rounds": 3, "boxes": 5, "recoil_comp": 2},
            "3 rounds hit for 12S: a Serious wound. The target is dead.",
            {
                "Physical": "10 of 10 boxes (was 5)",
                "Overflow": "1, against Body 0 (was 0)",
                "Knockdown": "prone",
            },
        ),
    ],
)
def test_the_report_says_what_to_mark(inputs, headline, facts):
    report = fire(**inputs).report
    assert (report.headline, dict(report.facts[1:])) == (headline, facts)


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"rounds": 6}, "the burst adds"),
        ({"rounds": 6, "past_deadly": False}, "the burst adds"),
        ({"rounds": 2, "mode": "auto"}, "adds 2 Power"),
        ({"armor": 9, "armor_grade": "hardened"}, "Hardened armor stops"),
    ],
)
def test_the_working_credits_the_rules_that_are_played(inputs, words):
    assert words in said(fire(**inputs), "house")
    assert words in said(fire(**inputs, rules="book"), "book")
