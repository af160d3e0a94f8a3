from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from overpen import InputError, cs
from overpen.games.chromatic.rules import RULEBOOK


@pytest.mark.parametrize(
    ("inputs", "faces", "success", "rating"),
    [
        ({"dv": 4, "rating": 4}, [6, 6, 2], True, 2),
        ({"dv": 4, "rating": 4}, [4, 3, 2], False, 4),
        ({"dv": 4, "rating": 4, "hit_on": 4}, [4, 3, 2], True, 4),
        ({"dv": 4, "rating": 4, "needed": 2}, [6, 3, 2], False, 3),
        ({"dv": 3, "rating": 4}, [], False, 4),
        ({"dv": 3, "rating": 4, "ap": 1}, [6, 5, 2, 1], True, 3),
        ({"dv": 3, "rating": 4, "ap": 1, "ap_lowers_gate": False}, [], False, 4),
        ({"dv": 0, "rating": 1, "ap": 5}, [6] * 7, True, 0),
        ({"dv": 1, "vehicle_body": 4}, [6, 1], True, 4),
        ({"dv": 1, "vehicle_body": 4, "rating": 2}, [6, 1, 1, 1, 1], True, 1),
        ({"dv": 1, "vehicle_body": 4, "vehicle_gate": True}, [], False, 5),
        ({"dv": 1, "vehicle_body": 8}, [], False, 9),
        ({"dv": 1, "vehicle_body": 8, "one_die_at_least": True}, [6], True, 8),
        ({"dv": 5, "material": "Brick Wall"}, [5, 1], True, 5),
        ({"dv": 1, "material": "heavy vehicle"}, [6, 1], True, 4),
    ],
)
def test_an_attack_with_a_pool_of_seven(inputs, faces, success, rating):
    result = cs.attack(pool=7, **inputs, rolls={"attack": faces}).result
    assert (result.rolled, result.success, result.rating) == (len(faces), success, rating)


@pytest.mark.parametrize(
    ("inputs", "faces", "respawn", "ice", "stun"),
    [
        ({"ice": 4}, [1], [1], 4, 4),
        ({"ice": 4, "breakers": 1, "hardening": 1, "stun": 5}, [1, 4], [6], 4, 7),
        ({"ice": 4, "breakers": 2, "hardening": 9}, [1, 1, 1], [1], 4, 0),
        ({"ice": 4, "needed": 2, "breakers": 1}, [6, 1], [1], 3, 3),
        ({"ice": 1}, [6, 6, 1, 1], [6], 1, 0),
        ({"ice": 5}, [], [1], 5, 5),
        ({"ice": 4, "respawn_cap": False}, [5], [6], 5, 0),
        ({"ice": 4, "end_round": False}, [6], [], 3, 0),
        ({"ice": 4, "jammer": True, "round": 4}, [6], [], 3, 0),
        ({"ice": 4, "jammer": True, "round": 10}, [6], [6], 4, 0),
    ],
)
def test_a_hack_with_a_pool_of_five(inputs, faces, respawn, ice, stun):
    answer = cs.hack(pool=5, **inputs, rolls={"test": faces, "respawn": respawn})
    assert (answer.result.ice, answer.result.stun) == (ice, stun)
    assert [list(roll.faces) for roll in answer.rolls] == [roll for roll in (faces, respawn) if roll]


def test_the_assumed_success_rule_is_visible():
    steps = cs.attack(pool=7, dv=4, rating=4).steps
    assert any(step.source == "assumed" and "5 or more" in step.text for step in steps)
    assert "5 or more" in cs.attack.odds(pool=7, dv=4, rating=4).assumptions[0]


def test_a_barrier_that_takes_the_whole_pool_can_never_fall():
    assert "never" in cs.attack(pool=4, dv=6, rating=5).warnings[0]
    assert cs.attack.until("rating=0", pool=4, dv=6, rating=5).never == 1


def test_an_attack_needs_a_target():
    with pytest.raises(InputError, match="rating, a material or a vehicle_body"):
        cs.attack(pool=7, dv=4)


@pytest.mark.parametrize(
    ("inputs", "faces", "left"),
    [
        ({"dv": 2, "vehicle_body": 2, "behind": 2}, [6, 1], (2, 1)),
        ({"dv": 1, "vehicle_body": 2, "behind": 2}, [], (3, 2)),
        ({"dv": 1, "vehicle_body": 2, "behind": 2, "behind_vehicle": True}, [5, 1], (3, 2)),
        ({"dv": 2, "rating": 3, "behind": 2, "ap": 2}, [], (3, 2)),
        ({"dv": 2, "rating": 3, "behind": 2, "ap": 3}, [6, 6, 6, 1, 1], (0, 0)),
    ],
)
def test_cover_and_target_both_come_off_the_pool_and_both_wear(inputs, faces, left):
    result = cs.attack(pool=7, **inputs, rolls={"attack": faces}).result
    assert (result.rolled, (result.rating, result.behind)) == (len(faces), left)


def test_a_rule_file_can_change_every_figure():
    figures = {
        "vehicle_bonus": 3,
        "wear_per_six": 2,
        "ice_per_breaker": 2,
        "respawn_on": 4,
        "respawn_points": 3,
    }
    rules = {"chromatic": figures}
    assert cs.attack(pool=6, dv=1, vehicle_body=2, rules=rules, rolls={"attack": [6]}).result.rating == 3
    hack = {"pool": 2, "ice": 3, "breakers": 1, "rules": rules, "rolls": {"test": [1], "respawn": [4]}}
    assert [cs.hack(**hack, max_ice=most).result.ice for most in (9, 4)] == [6, 4]
    assert cs.hack(**hack).result.stun == 1


def test_the_odds_of_replaced_steps_are_those_of_every_throw(with_steps):
    rules = with_steps(
        RULEBOOK.built_in(),
        """
        from overpen.kit import replaces

        @replaces("cs.stun")
        def stun(dice, ice, hardening):
            return ice * dice.total("shock", 1, 3)

        @replaces("cs.wear")
        def wear(dice, rating, sixes):
            return sixes + 1
        """,
    )
    run = {"pool": 5, "ice": 3, "end_round": False, "rules": rules}
    throws = product(range(1, 7), range(1, 7), range(1, 4))
    results = [cs.hack(**run, rolls={"test": faces, "shock": [shock]}).result for *faces, shock in throws]
    for field in ("stun", "ice"):
        counts = Counter(getattr(result, field) for result in results)
        assert cs.hack.odds(field, **run).fractions() == {
            value: Fraction(n, 108) for value, n in counts.items()
        }
    assert max(result.stun for result in results) == 9


@pytest.mark.parametrize(
    ("inputs", "faces", "said", "unsaid"),
    [
        ({"rating": 4}, [6, 1, 1], "drops from 4 to 3", ("rates", "Body", "Cover", "piercing", "stays")),
        ({"rating": 4}, [5, 1, 1], "The rating stays at 4", ("drops",)),
        ({"vehicle_body": 3}, [1, 1, 1], "Body of 3 plus 1: 4", ("rates",)),
        ({"vehicle_body": 3, "rating": 4}, [1, 1, 1], "Any DV can harm", ("Body", "rates")),
        ({"material": "wooden door"}, [1, 1, 1, 1], "rates wooden-door at 3", ("Body",)),
        ({"rating": 4, "ap": 1}, [1, 1, 1, 1], "piercing of 1 leaves 3", ("leaves the DV",)),
        ({"rating": 4, "ap": 1}, [1, 1, 1, 1], "piercing lowers the DV", ()),
        ({"rating": 3, "behind": 1}, [1, 1, 1], "Cover of 1 stands in front of that 3", ()),
    ],
)
def test_the_working_says_what_applied_and_no_more(inputs, faces, said, unsaid):
    working = " ".join(step.text for step in cs.attack(pool=7, dv=9, rolls={"attack": faces}, **inputs).steps)
    assert said in working
    assert not [words for words in unsaid if words in working]


@pytest.mark.parametrize("stopped", [{"dv": 1}, {"dv": 4, "behind": 5}, {"dv": 9, "pool": 4}])
def test_an_attack_that_rolls_nothing_counts_nothing(stopped):
    result = cs.attack(**{"pool": 12, "rating": 4} | stopped).result
    assert (result.rolled, result.successes, result.sixes, result.success) == (0, 0, 0, False)


@pytest.mark.parametrize(("face", "verdict"), [(5, "it succeeds"), (4, "it fails")])
@pytest.mark.parametrize("breakers", [0, 1])
def test_the_working_of_a_hack(face, verdict, breakers):
    steps = cs.hack(pool=3, ice=2 + breakers, breakers=breakers, rolls={"test": [face]}, seed=1).steps
    working = " ".join(step.text for step in steps)
    assert (verdict in working, "Breaker" in working) == (True, bool(breakers))
