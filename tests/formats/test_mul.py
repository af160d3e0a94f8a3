import re

import pytest

from overpen import InputError, bt
from overpen.core.values import to_json
from tests.formats.sheets import UNIT_LIST


@pytest.fixture
def one(read):
    """Reads a list of one Tinderbox."""
    start = '<unit><entity chassis="Tinderbox" model="TBX-2"><pilot gunnery="4" piloting="5"/>'
    return lambda inside: read(f"{start}{inside}</entity></unit>")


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
        ('<location index="6"><slot index="6" type="System" isHit="true"/></location>', "no place for"),
        ('<location index="3"><slot index="9" type="IS Ammo SRM-4" shots="1"/></location>', "in LT5"),
        ('<location index="6"><slot index="1" type="Laser" isHit="true"/></location>', "design's Hip"),
        ('<location index="6"><slot index="1" type="Hip" shots="1"/></location>', "is no bin"),
        ('<location index="2"><slot index="4" type="Odd Ammo" shots="1"/></location>', "is taken for"),
        ('<location index="2"><blownOff/></location>', "which a torso cannot be"),
        ('<location index="2"><breached/></location>', "breached"),
        ('<crew><crewMember slot="1" name="Al"/><crewMember slot="0" name="Bo"/></crew>', "'Al' is left out"),
    ],
)
def test_what_the_design_cannot_have_is_noted(one, inside, note):
    assert note in one(inside).found[0].notes[0]


def test_a_unit_with_a_bad_number_is_skipped(one):
    assert "index='9', where a whole number from 0 to 7" in one('<location index="9"/>').skipped[0].reason


@pytest.mark.parametrize(("index", "leg"), [(9, "FRL"), (10, "FLL"), (11, "RRL"), (12, "RLL")])
def test_mekbay_numbers_a_quads_legs_from_nine(read, index, leg):
    inside = (
        f'<location index="{index}"><armor points="3"/><slot index="2" type="System" isHit="1"/></location>'
    )
    (mech,) = read(f'<unit><entity chassis="Ash Hound" model="A">{inside}</entity></unit>').things("mech")
    assert (to_json(mech.condition.locations), mech.condition.slots_hit) == (
        {leg: {"armor": 3}},
        (f"{leg}2",),
    )


@pytest.mark.parametrize(("munition", "damage"), [("Tandem-Charge", 120), ("Dead-Fire", 120), ("Smoke", 40)])
def test_a_munition_changes_the_explosion(one, munition, damage):
    slot = f'<slot index="5" type="IS Ammo SRM-4 {munition}" shots="10"/>'
    (found,) = one(f'<location index="3">{slot}</location>').found
    inputs = {"unit": found.thing.design, "shots_left": found.thing.condition.shots_left}
    assert (bt.explode(location="LT", slot=5, **inputs).result.damage, found.notes) == (damage, ())


def test_a_location_that_is_listed_twice_keeps_both(one):
    twice = '<location index="1"><armor points="2"/></location>' * 2
    (mech,) = one(twice.replace("/>", ' type="Rear"/>', 1)).things("mech")
    assert to_json(mech.condition.locations) == {"CT": {"armor": 2, "rear": 2}}


def test_a_guess_and_a_unit_out_of_the_fight_are_noted(read):
    entity = '<entity chassis="Tinderbox" model="TBX-2"><pilot gunnery="2"/></entity>'
    listed, guessed = read(f"<record><retreated>{entity}</retreated></record>").found[0].notes
    assert ("under retreated" in listed, "no piloting, so 5" in guessed) == (True, True)


def test_a_skunk_werks_design_is_refused_with_advice(read):
    with pytest.raises(InputError, match=r"export it to MegaMek as \.mtf"):
        read('<mech name="Ox" model="OX-1" tons="50"><armor/></mech>', "Ox.ssw")


ADDITIONS = ('quirks="cowl"', 'advantages="iron_man"', 'damageTaken="3"', 'hidden="true"', 'isHit="maybe"')


@pytest.mark.parametrize("tag", ["entity", "pilot", "location", "armor", "slot", "blownOff"])
def test_any_attribute_or_element_is_used_or_reported(read, tag):
    def notes(added):
        text = re.sub(rf"<{tag}\b(?![^>]*isHit)", f"<{tag} {added}", UNIT_LIST, count=1)
        return " ".join(read(text).found[0].notes)

    for added in ADDITIONS:
        assert added.replace('"', "'").casefold() in notes(added)
    assert notes('externalId="7" nick="Ace" offboard="false"') == notes("")
    if tag != "entity":
        assert "<bombs>" in read(UNIT_LIST.replace(f"<{tag}", f"<bombs/><{tag}", 1)).found[0].notes[-1]
