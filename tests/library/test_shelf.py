import json

import pytest

from overpen.core.errors import InputError
from overpen.library import Library
from overpen.sr3 import fire
from overpen.table.importing import import_file
from tests.formats.sheets import ACTOR

GUNS = """Name,Damage
Ares Predator (HPist),9M
Ares Predator II,10M
Viper Slivergun,9S(f)
Colt 586 4",6M
Colt 586 4"+,7M
hornet smg,5L
P9 .40 S&W,8M
P9 .400 Bon,8M
"""


@pytest.fixture
def shelf():
    import_file("guns.csv", GUNS.encode())
    return Library(files=False)


@pytest.mark.parametrize(
    ("typed", "damage"),
    [
        ("ares predator", "9M"),
        (" ARES\N{EN DASH}predator ", "9M"),
        ("Ares Predator (HPist)", "9M"),
        ("predator ii", "10M"),
        ("slivergun", "9S(f)"),
        ('colt 586 4"+', "7M"),
        ("Hornet SMG", "5L"),
        ("hornet", "5L"),
        ("jackal", "8M"),
    ],
)
def test_a_name_is_found_as_people_type_it_and_the_users_own_first(shelf, typed, damage):
    assert shelf.find("weapon", typed).damage == damage


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("predator", "fits 2 weapons. Did you mean Ares Predator or Ares Predator II"),
        ("colt 586 4", "fits 2 weapons"),
        ("ares predater", "Did you mean Ares Predator"),
        ("", "There is no weapon"),
        ("\ud800'; DROP TABLE things", "There is no weapon"),
    ],
)
def test_a_doubtful_name_is_never_guessed(shelf, typed, message):
    with pytest.raises(InputError, match=message):
        shelf.find("weapon", typed)


def test_a_calibre_imported_later_gives_its_penetration_marked_as_assumed(shelf):
    import_file("calibres.csv", b"Calibre,Damage,Penetration\n.40,5L,3\n")
    answer = fire(weapon="p9 .40 s&w", dice=1, body=1, armor=2, rolls={"attack": [5]})
    assert (answer.result.damage, answer.result.armor_faced) == ("8M", 2 + 3)
    assert any(step.source == "assumed" and ".40" in step.text for step in answer.steps)
    assert shelf.find("weapon", "p9 .400 bon").calibre is None


def test_a_characters_gear_is_kept_but_does_not_replace_a_catalogues(shelf):
    import_file("armor.csv", b"Name,Ballistic\nJacket,2\n")
    import_file("wick.json", json.dumps(ACTOR).encode())
    assert shelf.find("weapon", "zapper").damage == "8S Stun"
    assert shelf.find("armor", "jacket").ballistic == 2
    assert shelf.find("character", "wick").wearing.ballistic == 5


def test_a_path_is_opened_only_where_files_are_allowed(tmp_path):
    (path := tmp_path / "ours.toml").write_text("[chromatic]\nhit_on = 4", encoding="utf-8")
    assert Library().rule_file(str(path)) == {"name": "ours.toml", "chromatic": {"hit_on": 4}}
    assert Library(files=False).rule_file(str(path)) is None


def test_an_unknown_kind_has_nothing():
    assert Library().names("spell") == []
    with pytest.raises(InputError, match="There is no spell"):
        Library().find("spell", "sleep")
