"""The real files that players have, which are other people's and so are not in the project."""

import json
import re

import pytest

from overpen.library import Library, catalogue
from overpen.sr3 import fire
from overpen.table import Table
from overpen.table.importing import import_file


def imported(path, **options):
    return import_file(path.name, path.read_bytes(), **options)


@pytest.mark.parametrize(("name", "rows"), [("Firearms", 1275), ("Armor", 320), ("Cyberware", 1103)])
def test_every_row_of_a_catalogue_is_accounted_for_once(reference, name, rows):
    parsed = imported(reference / "data/shadowrun/generator" / f"{name}.json").parsed
    places = [place for found in parsed.found for place in found.places] + [
        row.place for row in parsed.skipped
    ]
    assert len(places) == len(set(places)) == rows


def test_each_firearm_has_its_own_damage_and_can_be_fired_by_name(reference):
    path = reference / "data/shadowrun/generator/Firearms.json"
    rows, found = json.loads(path.read_bytes()), imported(path).parsed.found
    assert len(found) == len(Library().names("weapon")) - 9 >= 1170
    for entry in found:
        listed = re.match(r"\d+[LMSD]", rows[entry.places[0].row - 1]["Damage"])[0]
        assert entry.thing.damage.startswith(listed)
        assert fire(weapon=entry.thing.name, dice=6, body=4).steps
    assert Library().find("weapon", "ares predator").damage == "9M"


def test_the_characters_go_on_a_table(reference):
    folder = reference / "data/shadowrun"
    for path in [folder / "generator/saved-character.json", *folder.glob("foundry-sr2e/*.json")]:
        imported(path, table="run")
    bodies = {piece.name: piece.values["body"] for piece in Table("run").view().pieces}
    assert bodies == {"New Runner": 4 + 5 + 1, "Razor": 5 + 3 + 1, "Patch": 4 + 1, "Tiger": 4}


def test_the_unit_lists_go_on_a_table(reference):
    folder = reference / "data/battletech"
    catalogue.add_source(folder / "catalogue-2025.zip")
    for path in folder.glob("samples/*.mul"):
        account, text = imported(path, table=path.stem), path.read_text("utf-8")
        assert (account.rows, len(account.pieces)) == (text.count("<entity"), text.count('type="Biped"'))
        shots = [
            count for mech in account.parsed.things("mech") for count in mech.condition.shots_left.values()
        ]
        assert shots == [int(count) for count in re.findall(r'shots="(\d+)"', text)]
    (dart,) = Table("damaged-2009").view().pieces
    assert dart.values["locations"]["CT"] == {"structure": 6, "armor": 2, "rear": 0}
