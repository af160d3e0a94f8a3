"""What odds and comparisons say, so that nobody takes them for something else."""

import pytest

from overpen import bt, cs, sr3

SHOT = {"damage": "7M", "dice": 6, "body": 4}


def test_a_warning_says_which_cells_it_is_about():
    comparison = sr3.fire.compare({"rounds": "10,15,30", "rules": "house,book"}, **SHOT)
    assert (
        "For rounds 15 or 30, rules book: By the book, full auto stops at 10 rounds." in comparison.warnings
    )


@pytest.mark.parametrize("vary", [{"armor": "1..3"}, {"dice": "4..6"}])
def test_a_warning_holds_for_every_cell_whatever_is_cached(vary):
    comparison = sr3.fire.compare(vary, **SHOT, mode="auto")
    assert all("just 1 round" in " ".join(cell.odds.warnings) for cell in comparison.cells)
    assert any("just 1 round" in warning for warning in comparison.warnings)


def test_many_warnings_of_one_kind_are_summed_up():
    warnings = cs.attack.compare({"rating": "1..40"}, pool=50, dv=1, of="success").warnings
    assert len(warnings) == 5
    assert warnings[-1] == "For 35 cells, such as rating 6: likewise."


def test_a_varied_input_that_another_overrides():
    comparison = cs.attack.compare({"material": "light-wood,brick-wall", "pool": "6,7"}, dv=9, rating=3)
    assert [warning[:16] for warning in comparison.warnings if "changes nothing" in warning] == [
        "Varying material"
    ]
    assert any("rating overrides material" in warning for warning in comparison.warnings)


def test_a_rating_that_is_only_carried_contradicts_nothing():
    assert cs.attack.odds(pool=9, dv=9, material="brick-wall", repeat=3).warnings == ()


def test_a_repeated_question_says_whether_it_is_about_the_last_attempt_alone():
    wounds, boxes = (sr3.fire.odds(field, repeat=3, **SHOT) for field in ("wound", "boxes"))
    assert (wounds.subject, boxes.subject) == ("wound on attempt 3 alone", "boxes after 3 attempts")
    assert '"wound>=L"' in wounds.warnings[0]
    assert ["recoil" in warning and "magazine" in warning for warning in boxes.warnings] == [True]
    assert "on attempt 3 alone" in sr3.fire.compare({"armor": "1,2"}, repeat=3, **SHOT).title


def test_a_result_can_be_given_back_as_an_input():
    first = bt.hit(unit="Mars", damage=5, location="CT").result
    state = {name: getattr(first, name) for name in ("locations", "shots_left", "slots_hit", "blown_off")}
    second = bt.hit(unit="Mars", damage=5, location="CT", **state).result
    assert second.locations["CT"].armor == first.locations["CT"].armor - 5
    price = sr3.cyberware(kind="bone-lacing", essence=1, nuyen=100).result
    assert float(sr3.cyberware(kind="other", essence=price.essence, nuyen=1).result.essence) == 0.8


def test_an_assumption_says_which_cells_it_is_about():
    assumed = cs.hack.compare({"hit_on": "4,5"}, pool=7, ice=4).assumptions
    assert [note.partition(":")[0] for note in assumed] == ["For hit_on 4", "For hit_on 5"]
