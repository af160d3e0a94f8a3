from tests.games.shadowrun.firing import dodge_roll, fire, said


def test_each_modifier_of_a_dodge_is_itemised_under_its_source():
    answer = fire(ammo="shot", range="long", rounds=7, boxes=3, dodge=1)
    assert "Rounds fired: +2 Target's wounds: +2" in said(answer, "book")
    assert "Dodging shot: +3" in said(answer, "house")
    assert "at target 11:" in dodge_roll(answer)


def test_each_step_of_the_books_choke_adds_one_to_a_dodge():
    assert "at target 6:" in dodge_roll(
        fire(ammo="shot", choke=3, distance=9, weapon_class="shotgun", dodge=1, rules="book")
    )
