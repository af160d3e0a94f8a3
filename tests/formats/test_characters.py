import json

import pytest

from overpen.core.errors import InputError
from tests.formats.sheets import ACTOR, SAVED_CHARACTER


def test_a_saved_characters_bonuses_are_added_up(read):
    (tusk,) = read(json.dumps(SAVED_CHARACTER)).things("character")
    assert (tusk.name, tusk.body, tusk.quickness, tusk.intelligence) == ("Tusk", 4 + 5 + 1 + 1, 4, 3)
    assert (tusk.reaction, tusk.initiative_dice) == ((4 + 3) // 2 + 2, 2)
    assert tusk.skills == {"Pistols": 5, "SMG": 3, "Vespa": 5}
    piece = tusk.as_piece()
    assert (piece.weapon.name, piece.weapon.device, piece.skill_with(piece.weapon)) == (
        "Brute",
        "smartlink",
        5,
    )
    assert (piece.wearing.ballistic, piece.wearing.impact, piece.dermal) == (4 + 1, 2 + 1, True)


def test_a_troll_has_dermal_armor_even_if_no_note_says_so(read):
    sheet = SAVED_CHARACTER | {"race": "Troll", "raceBonuses": {"Body": 5}}
    assert read(json.dumps(sheet)).things("character")[0].body == 4 + 5 + 1 + 1


def test_a_smartgun_is_no_help_without_the_link(read):
    (tusk,) = read(json.dumps(SAVED_CHARACTER | {"cyberware": []})).things("character")
    assert tusk.as_piece().weapon.device == "none"


def test_gear_that_is_not_kept_is_reported(read):
    skipped = read(json.dumps(SAVED_CHARACTER)).skipped
    assert [(str(row.place), row.name) for row in skipped] == [
        ("gear, row 3", "Club"),
        ("gear, row 4", "Rope"),
    ]


def test_an_actor_has_what_foundry_would_show(read):
    parsed = read(json.dumps(ACTOR))
    piece = parsed.things("character")[0].as_piece()
    assert (piece.body, piece.intelligence, piece.reaction, piece.initiative_dice) == (7, 3, 3 + 2, 2)
    assert (piece.boxes, piece.stun, piece.wearing.name) == (3, 1, "Jacket")
    gun = piece.weapon
    assert (gun.damage, gun.weapon_class, gun.modes) == ("8S Stun", "smg", ("single", "burst"))
    assert (gun.magazine, gun.recoil_comp, piece.skill_with(gun)) == (20, 2, 6)
    assert [row.name for row in parsed.skipped] == ["Spare", "Slugs"]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (ACTOR | {"type": "vehicle", "system": {"body": 3}}, "A character or NPC of sr2e"),
        (SAVED_CHARACTER | {"attributes": {"Body": 4}}, "no attributes.quickness"),
        (SAVED_CHARACTER | {"attributes": {"Body": "n/a"}}, "no attributes.body"),
        (ACTOR | {"system": ACTOR["system"] | {"body": {"base": None}}}, "no system.body.base"),
        (SAVED_CHARACTER | {"raceBonuses": {"Body": "lots"}}, "raceBonuses.body is 'lots'"),
        ({"overpen_character": 2}, "Upgrade"),
    ],
)
def test_a_sheet_that_cannot_be_read_is_refused(read, sheet, cause):
    with pytest.raises(InputError, match=cause):
        read(json.dumps(sheet))
