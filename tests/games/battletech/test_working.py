"""The working and the trace of one hit, from the location roll to the pilot's last roll."""

from msgspec.structs import astuple

from overpen import bt
from overpen.games.battletech.damage import Damaged
from tests.games.battletech.builders import MISS, ONE_HIT, TWELVE, mech


def test_each_line_is_indented_under_its_cause():
    unit = mech(LA=["ISAMS Ammo", "Laser"])
    rolls = {
        "location": [5, 5],
        "critical": [ONE_HIT, MISS, MISS],
        "slot": [1],
        "consciousness": [TWELVE, MISS],
    }
    answer = bt.hit(unit=unit, damage=10, shots_left="LA1=5", rolls=rolls)
    assert ["  " * step.depth + step.text for step in answer.steps] == [
        "From the front, 5 5 hits the left arm for 10.",
        "  The left arm's armor takes 8: from 8 to 0.",
        "  The left arm takes 2: its structure drops from 8 to 6.",
        "    Critical check in the left arm: 4 4 gives 1 hit.",
        "      It hits ISAMS Ammo in LA1.",
        "      ISAMS Ammo in LA1 explodes for 10.",
        "        The pilot takes 2 hits, making 2.",
        "        The left arm takes 10: its structure drops from 6 to 0, and it is destroyed.",
        "          The other 4 is shared 2 ways, rounding up: 2 each.",
        "          The left arm's armor is already stripped, and 2 is lost.",
        "          The left torso takes 2: its structure drops from 12 to 10.",
        "            Critical check in the left torso: 1 1 gives no hit.",
        "For hit 1, the pilot needs 3 and rolls 6 6: awake.",
        "For hit 2, the pilot needs 5 and rolls 1 1: unconscious.",
    ]


def test_a_weapons_damage_is_passed_inward_and_lost_only_at_the_end():
    answer = bt.hit(unit=mech(), damage=50, location="LT", crits=False)
    assert astuple(answer.steps[-1]) == ("The other 6 has nowhere to go, and is lost.", "book", 2)
    assert [astuple(event) for event in answer.trace if isinstance(event, Damaged)] == [
        (0, None, "LT", "armor", 50, 8, 8, 0, 42),
        (0, None, "LT", "structure", 42, 12, 12, 0, 30),
        (0, "LT", "CT", "armor", 30, 8, 8, 0, 22),
        (0, "LT", "CT", "structure", 22, 16, 16, 6, 0),
    ]


def test_a_blast_says_where_it_cannot_go():
    earlier = {"locations": "LT.structure=0", "blasted": "LT"}
    answer = bt.explode(unit=mech(), location="LL", damage=15, rules="multi", crits=False, **earlier)
    assert [(step.source, step.text) for step in answer.steps if step.depth == 2][:3] == [
        (
            "house",
            "An explosion has destroyed the left torso, so this one does not go there (share_with_blasted).",
        ),
        ("assumed", "With no other way out, it goes to the location's own armor."),
        ("house", "The other 3 goes to the armor."),
    ]
