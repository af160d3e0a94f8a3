import pytest
from msgspec.structs import astuple

from overpen import sr3


@pytest.mark.parametrize(
    ("initiative", "expected"), [(62, (42, 7, 6, 0)), (7, (42, 1, 42, 0)), (40, (42, 4, 10, 2))]
)
def test_jackula_and_frank_share_out_their_rate_of_fire(initiative, expected):
    assert astuple(sr3.rate(rpm=850, initiative=initiative).result) == expected


@pytest.mark.parametrize(
    ("wounds", "expected"),
    [({}, (21, 3)), ({"boxes": 1}, (20, 2)), ({"boxes": 6, "stun": 3}, (16, 2)), ({"stun": 10}, (18, 0))],
)
def test_initiative_does_not_explode_and_wounds_slow_it(wounds, expected):
    assert (
        astuple(sr3.initiative(reaction=9, dice=2, rolls={"initiative": [6, 6]}, **wounds).result) == expected
    )


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ({"posture": "unsupported"}, (6, True, "free", 0)),
        ({"posture": "crouching"}, (3, False, "simple", 1)),
        ({"posture": "prone"}, (1.5, False, "complex", 3)),
        ({"posture": "prone", "rules": "book"}, (6, True, "free", 0)),
    ],
)
def test_what_a_posture_does_to_movement(inputs, expected):
    assert astuple(sr3.posture(walk=6, **inputs).result)[:4] == expected
