import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overpen import sr2
from overpen.core.errors import InputError
from overpen.games.shadowrun.rules import RULEBOOK

ATTACKS = RULEBOOK.built_in().attacks


def effect(rating, damage, attack="regular", **more):
    result = sr2.barrier(rating=rating, damage=damage, attack=attack, **more).result
    return result.rating, list(result.holes), result.through


@pytest.mark.parametrize(
    ("rating", "damage", "attack", "expected"),
    [
        (4, "9M", "regular", (3, [0.5], "5M")),
        (20, "9M", "explosive", (19, [], None)),
        (3, "6M", "Combat spells", (2, [], None)),
        (2, "18D", "Cannon rounds", (0, [8.5], "14D")),
    ],
    ids=["Carmen", "Edward", "Cindy", "Foobar"],
)
def test_the_printed_examples(rating, damage, attack, expected):
    assert effect(rating, damage, attack) == expected


@pytest.mark.parametrize(("combine", "through"), [("average", "12D"), ("highest", "15D"), ("lowest", "9D")])
def test_the_printed_burst_round_by_round(combine, through):
    answer = sr2.barrier(rating=7, damage="7M", rounds=9, method="per-round", combine=combine)
    assert (answer.result.rating, answer.result.holes, answer.result.through) == (0, (0.5, 1.5), through)
    assert [row[2] for row in answer.report.sheets[0].rows] == ["stopped", 1, 2, 3, 4, 5, 7, 7, 7]


def test_the_two_simple_burst_methods():
    assert effect(7, "7M", rounds=9, method="burst") == (6, [0.5], "9D")
    assert effect(7, "7M", rounds=9, method="errata") == (6, [], None)
    assert effect(4, "7M", rounds=3, method="errata") == (3, [], "6S")
    assert effect(4, "7M", rounds=2) == (3, [0.5], "5M")


def test_a_lone_round_through_gets_no_burst_bonus():
    assert effect(7, "7M", rounds=2, method="per-round") == (5, [], "1M")


def test_fractions_are_kept_to_the_end():
    assert effect(5, "9M", "apds") == (4, [], "6M")
    assert effect(5, "3M", "apds")[2] is None
    assert effect(3, "9M", "explosive") == (0, [2.5], "3M")
    assert effect(10, "19L", "api", rounds=8, method="per-round") == (0, [0.5, 1.0, 3.5], "24S")


def test_exactly_half_the_damage_rating_does_damage():
    assert [effect(6, f"{power}M")[0] for power in (5, 6, 12, 13)] == [6, 5, 5, 5]


def test_acid_takes_a_further_point_without_widening_the_hole():
    assert effect(10, "20M", "acid") == (8, [1.0], None)
    assert effect(10, "21M", "acid") == (6, [1.5], "1M")


@pytest.mark.parametrize(
    ("attack", "stopped_by"),
    [("needle", 3), ("safety", 4), ("multi-flechette", 4), ("combat-spell", 1), ("flare", 1), ("flash", 1)],
)
def test_some_attacks_never_pass_a_rating(attack, stopped_by):
    assert effect(stopped_by - 1, "30M", attack)[2] is not None
    rating, _, through = effect(stopped_by, "30M", attack)
    assert (rating, through) == (0, None)


def test_a_penetration_rating_is_never_below_0_and_rating_0_is_no_barrier():
    assert effect(1, "9M", "armor-piercing")[2] == "9M"
    assert effect(0, "9M", "hollow-point") == (0, [], "9M")


def test_what_gets_through_keeps_its_marks():
    assert [effect(2, code)[2] for code in ("10S Stun", "7M-2", "20D++")] == ["8S Stun", "5M-2", "18D++"]
    assert effect(2, "9S(f)", attack=None)[2] == "5S(f)"


def test_the_books_values_stand_beside_the_house_ones():
    house = sr2.barrier(rating=4, damage="9M", attack="apds", rounds=3).result
    assert (house.rating, house.holes, house.through) == (3, (), "10S")
    assert (house.book.rating, house.book.holes, house.book.through) == (3, (0.5,), "10S")
    assert effect(4, "9M", "apds", rounds=3, rules="book") == (3, [0.5], "10S")
    assert effect(6, "5M", rounds=3, rules="book") == (6, [], None)


def test_a_spell_is_told_the_actual_rating():
    working = " ".join(step.text for step in sr2.barrier(rating=3, damage="6M", attack="combat-spell").steps)
    assert "actual rating, 3" in working
    assert "physical area spell" in working


def test_a_material_gives_the_rating_and_the_wear_carries():
    assert sr2.barrier(material="Reinforced glass", damage="9M").result.rating == 7
    assert sr2.barrier.until("rating=0", material="ballistic glass", damage="9M").mean == 3


@pytest.mark.parametrize(
    ("inputs", "field", "hint"),
    [({"rating": 4, "attack": "armour piercing"}, "attack", "armor-piercing"), ({}, "rating", "material")],
)
def test_bad_input_says_what_would_do(inputs, field, hint):
    with pytest.raises(InputError, match=hint) as error:
        sr2.barrier(damage="9M", **inputs)
    assert error.value.field == field


def test_a_users_attack_type_and_material_take_full_effect():
    tables = {
        "attacks": {"sabot": {"damage": 0.1, "penetration": 0.3}},
        "materials": {"hedge": {"rating": 10}},
    }
    result = sr2.barrier(material="hedge", damage="6M", attack="sabot", rules={"shadowrun": tables}).result
    assert (result.rating, result.holes, result.through) == (9, (0.5,), "3M")


def test_the_listing_rates_all_48_attack_types():
    rows = {row.attack: row for row in sr2.attacks(rating=5).result.attacks}
    assert len(rows) == 48
    assert (rows["apds"].damage_rating, rows["apds"].book_damage_rating, rows["apds"].penetration_rating) == (
        15,
        10,
        2.5,
    )
    assert rows["needle"].penetration_rating is None


def test_the_table_is_the_texts(reference):
    text = (reference / "rules/texts/shadowrun2-barriers.txt").read_text(encoding="utf-8")
    table = text[text.index("APDS ammo") : text.index("NOTES")].replace("NET.SOURCEBOOKS\n", "")
    table = re.sub(
        r" \(\d\)", "", table.replace("Anti-\n", "Anti-").replace("Manipulation\n", "Manipulation ")
    )
    listed = {row.name: row for row in sr2.attacks(rating=2).result.attacks}

    def rated(sign, number):
        number = Fraction(number or 0)
        return {"x": 2 * number, "/": 2 / (number or 1), "+": 2 + number, "-": 2 - number, None: 2}[sign]

    rating = r"Barrier Rating(?: ([-+x/]) ([\d.]+))?"
    rows = [re.fullmatch(rf"(.+?) {rating} (?:(--)|{rating})", line).groups() for line in table.splitlines()]
    assert [row[0] for row in rows] == list(listed)
    for name, sign, number, never, through_sign, through_number in rows:
        assert listed[name].damage_rating == rated(sign, number), name
        assert listed[name].penetration_rating == (None if never else rated(through_sign, through_number)), (
            name
        )


@given(
    st.integers(0, 40),
    st.integers(1, 40),
    st.sampled_from(list(ATTACKS)),
    st.integers(1, 12),
    st.sampled_from(["burst", "errata", "per-round"]),
)
def test_ratings_never_rise_and_power_never_grows(rating, power, attack, rounds, method):
    after, holes, through = effect(rating, f"{power}M", ATTACKS[attack].name, rounds=rounds, method=method)
    assert 0 <= after <= rating
    assert not holes or after < rating
    assert through is None or 1 <= through.power <= power + rounds


@pytest.mark.parametrize("method", ["burst", "per-round"])
def test_by_the_book_a_burst_uses_the_errata_method_whichever_is_named(method):
    burst = {"rating": 7, "damage": "7M", "rounds": 9, "method": method, "rules": "book"}
    assert effect(**burst) == (6, [], None)
    assert "house_bursts" in sr2.barrier(**burst).warnings[0]


def test_the_books_ratings_can_be_mixed_with_a_house_method():
    assert effect(7, "7M", rounds=9, method="burst", rules="book", house_bursts=True) == (6, [0.5], "9D")


@pytest.mark.parametrize(
    ("name", "through"),
    [("Cannon rounds (2)", "5M"), ("HE shotgun", "5M"), ("EHI cannon", "7M"), ("APFSDS shotgun", "8M")],
)
def test_an_attack_answers_to_its_printed_name_with_a_footnote_or_without_the_word_ammo(name, through):
    assert effect(2, "9M", name)[2] == through


def test_rounds_are_averaged_before_they_are_rounded():
    # Ratings of 5, 4 and 3 leave 5.5, 6 and 6.5: rounding each first would average under 6.
    assert effect(5, "8M", "apds", rounds=3, method="per-round")[2] == "9S"


def test_the_attack_type_does_not_change_the_codes_power():
    assert [effect(0, "9M", attack)[2] for attack in ("explosive", "gel")] == ["9M", "9M"]


def test_a_hole_gives_no_free_shot():
    answer = sr2.barrier(rating=4, damage="9M", rounds=2, method="per-round")
    assert answer.result.holes == (0.5, 1.0)
    assert [row[2] for row in answer.report.sheets[0].rows] == [9 - 4, 9 - 3]


def test_a_needle_passes_once_the_rating_has_worn_under_3():
    assert effect(3, "5M", "needle", rounds=2, method="per-round")[2] == "3M"


def test_the_books_materials():
    ratings = {
        "glass": 2,
        "cheap": 3,
        "tires": 3,
        "average": 4,
        "ballistic-glass": 4,
        "heavy": 6,
        "armored-glass": 8,
        "structural": 12,
        "heavy-structural": 16,
        "armored-material": 24,
        "hardened": 32,
    }
    assert {name: sr2.attacks(material=name).result.rating for name in ratings} == ratings


def test_a_fallen_barrier_takes_nothing_off_any_attack():
    assert {row.penetration_rating for row in sr2.attacks(rating=0).result.attacks} == {0}


def test_the_working_numbers_the_rounds_and_stops_the_rating_at_0():
    answer = sr2.barrier(rating=2, damage="18M", rounds=2, method="per-round")
    assert [row[0] for row in answer.report.sheets[0].rows] == [1, 2]
    assert "drops from 2 to 0, with a 7 m hole" in " ".join(step.text for step in answer.steps)


@pytest.mark.parametrize(("rounds", "warned"), [(1, False), (2, True)])
def test_the_book_warns_of_a_method_only_for_a_burst(rounds, warned):
    assert (
        bool(sr2.barrier(rating=4, damage="9M", rounds=rounds, method="burst", rules="book").warnings)
        == warned
    )


def test_the_headline_gives_the_wear_and_the_holes():
    one, two = (sr2.barrier(rating=4, damage="9M", rounds=rounds, method="per-round") for rounds in (1, 2))
    assert one.report.headline == "5M gets through. The barrier drops from 4 to 3, with a 0.5 m hole."
    assert two.report.headline.endswith("from 4 to 1, with holes of 0.5 m and 1 m.")
