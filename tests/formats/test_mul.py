import pytest

from overpen.core.values import to_json
from tests.formats.sheets import UNIT_LIST


@pytest.fixture
def one(read):
    """Reads a list of one Tinderbox."""
    return lambda inside: read(f'<unit><entity chassis="Tinderbox" model="TBX-2">{inside}</entity></unit>')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_damage_ammunition_and_pilots_are_read(read, encoding):
    worn, fresh = read(UNIT_LIST.encode(encoding)).things("mech")
    assert (worn.pilot, worn.gunnery, worn.piloting, worn.auto_eject) == ("Inés", 3, 4, True)
    condition = to_json(worn.condition)
    assert condition["locations"] == {
        "CT": {"armor": 7, "structure": 9, "rear": 0},
        "LL": {"armor": 0, "structure": 0, "rear": 0},
    }
    # The design has its SRM bin in slot 5, and nothing in slot 9.
    assert condition["shots_left"] == {"RT4": 3, "LT5": 11}
    assert (condition["slots_hit"], condition["blown_off"], condition["pilot_hits"]) == (["CT4"], ["RA"], 2)
    assert (fresh.pilot, fresh.condition.locations) == ("Odo", {})


def test_other_units_are_reported(read):
    car, unknown = read(UNIT_LIST).skipped
    assert (car.place.row, car.reason) == (3, "It is no 'Mech: it moves as 'Wheeled'.")
    assert (unknown.place.row, "overpen catalogue add" in unknown.reason) == (4, True)


def test_a_bin_may_hold_another_munition(one):
    (mech,) = one(
        '<location index="2"><slot index="5" type="IS Ammo AC/10 Precision" shots="5"/></location>'
    ).things("mech")
    assert mech.design.locations["RT"].slots[3:5] == ("IS Ammo AC/10", "IS Ammo AC/10 Precision")
    assert mech.condition.shots_left == {"RT5": 5}


def test_a_quads_locations_are_its_legs(read):
    text = (
        '<unit><entity chassis="Ash Hound" model="A"><location index="4" isDestroyed="true"/></entity></unit>'
    )
    assert list(read(text).things("mech")[0].condition.locations) == ["FRL"]


def test_a_dead_crew(one):
    (mech,) = one('<crew ejected="false"><crewMember name="Bo" hits="Dead"/></crew>').things("mech")
    assert (mech.pilot, mech.condition.pilot_dead) == ("Bo", True)


@pytest.mark.parametrize(
    ("inside", "note"),
    [
        ('<location index="0"><armor points="99"/></location>', "has only 9"),
        ('<location index="2"><slot index="4" type="IS Ammo AC/10" shots="99"/></location>', "at most 10"),
        ('<location index="6"><slot index="5" type="IS Ammo AC/10" shots="1"/></location>', "no place for"),
    ],
)
def test_what_the_design_cannot_have_is_noted(one, inside, note):
    assert note in one(inside).found[0].notes[0]


def test_a_unit_with_a_bad_number_is_skipped(one):
    assert "index='9', where a whole number from 0 to 7" in one('<location index="9"/>').skipped[0].reason
