"""Every file of two archives, beside what MegaMek's release of June 2021 makes of it."""

import csv
from contextlib import closing
from functools import cache

import pytest

from overpen import bt
from overpen.core.names import fold
from overpen.core.shelf import NO_SHELF
from overpen.formats.mtf_folders import UnitReader, units_in
from overpen.games.battletech.firing.action import FIRE
from overpen.games.battletech.firing.declaration import declare
from overpen.games.battletech.mech.design import STRUCTURE
from overpen.games.battletech.mech.parts import mech_for
from overpen.games.battletech.mech.weapons import Range
from overpen.games.battletech.rules import RULEBOOK
from tests.games.battletech.builders import mech


@pytest.fixture(scope="module")
def data(reference):
    return reference / "data" / "battletech"


@cache
def designs(data):
    files = [
        file for name in ("catalogue-2025.zip", "other-years.zip") for file in units_in(str(data / name))
    ]
    with closing(UnitReader()) as reader:
        return {file.member: reader.read(file) for file in files}


def rows(path):
    with path.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


def items(text, separator):
    return [item.split(separator) for item in text.split(";") if item]


def test_every_spelling_of_ammunition(data):
    for row in rows(data / "ammo-facts.csv"):
        if row["shots"]:
            bins = bt.unit(unit=mech(LT=[row["slot_spelling"]])).result.bins
            ours = sum(bin_.shots for bin_ in bins), sum(bin_.damage for bin_ in bins)
            assert ours == (int(row["shots"]), int(row["full_slot_damage"])), row["slot_spelling"]


def test_the_tables(data):
    for name, ours in (
        ("internal-structure.csv", STRUCTURE),
        ("cluster-hits.csv", RULEBOOK.built_in().cluster_hits),
    ):
        theirs = [tuple(map(int, row.values())) for row in rows(data / name)]
        assert [(int(key), *row) for key, row in ours.items()] == [
            row[: 1 + len(next(iter(ours.values())))] for row in theirs
        ]


def test_structure_armor_and_bins(data):
    table, different = rows(data / "megamek-units.csv"), []
    assert len(table) == len(designs(data)) == 4189 + 323
    for row in table:
        sheet = bt.unit(unit=designs(data)[row["file"]]).result
        ours = (
            [[name, str(at.structure), str(at.armor), str(at.rear)] for name, at in sheet.locations.items()],
            sorted([bin_.location, str(bin_.shots), str(bin_.damage)] for bin_ in sheet.bins),
        )
        theirs = (
            [location[:4] for location in items(row["locations"], ":")],
            sorted([location, *figures] for location, _, *figures in items(row["ammo_bins"], "~")),
        )
        if ours != theirs:
            different.append(row["unrecognised_equipment"])
    # MegaMek did not yet know this ammunition, and left the bins of two 'Mechs out.
    assert different == ["Clan Ammo LRTorpedo-15 (Clan) Artemis V-capable"] * 2


def test_explosions(data):
    table, different = rows(data / "megamek-explosions.csv"), []
    for row in table:
        # MegaMek has this one autocannon explode, though it is not jammed.
        if row["item"] == "Autocannon/10 Primitive":
            continue
        design = designs(data)[row["file"]]
        result = bt.explode(
            unit=design, location=row["location"], slot=row["slot"], rules="tw", crits=False
        ).result
        left = {name: at.structure for name, at in design.locations.items()}
        left |= {name: int(now) for name, now, *_ in items(row["changed_locations"], ":") if now != "off"}
        ours = result.damage, {name: at.structure for name, at in result.locations.items()}
        fates = [str(fate).lower() for fate in (result.destroyed, result.pilot_dead)]
        if (*ours, *fates) != (int(row["damage"]), left, row["mech_destroyed"], row["pilot_dead"]):
            different.append((row, ours, fates))
    assert different == []


def test_the_size_and_damage_of_what_explodes(data):
    sizes = {row["internal_name"]: int(row["slots"]) for row in rows(data / "weapons.csv")}
    for row in rows(data / "explosive-equipment.csv"):
        name, damage = row["canonical_name"], int(row["tw_damage"])
        if row["explodes_in_default_state"] == "yes" and damage and "Primitive" not in name:
            for spelling in row["spellings"].split("|"):
                explosive = RULEBOOK.built_in().glossary.gear(spelling).explosive
                assert (explosive.damage, explosive.slots) == (damage, sizes.get(name, explosive.slots)), (
                    spelling
                )


def test_every_weapons_figures(data):
    arsenal = RULEBOOK.built_in().arsenal
    for row in rows(data / "weapons.csv"):
        for slot in row["slot_spellings"].split("|"):
            assert bt.unit(unit=mech(LT=[slot])).result.weapons, slot
        weapon = arsenal.in_slot(row["internal_name"])
        ours = {"heat": weapon.heat, "minimum": weapon.minimum, "slots": weapon.slots}
        ours |= {"one_shot": weapon.one_shot, "direct_fire": weapon.direct}
        ours |= dict(zip(("short", "medium", "long"), weapon.ranges or (), strict=False))
        assert ours == {name: int(row[name]) for name in ours}, row["name"]
        for name, figure in (("damage", weapon.damage_at), ("to_hit", lambda at, w=weapon: at.of(w.to_hit))):
            assert list(map(figure, Range)) == list(map(int, (row[name].split("/") * 3)[:3])), row["name"]


def test_no_slot_is_unheard_of(data):
    rules = RULEBOOK.built_in()
    assert not any(mech_for(design, rules).doubts_about_weapons for design in designs(data).values())


def test_movement_sinks_and_mounts(data):
    differ = []
    for row in rows(data / "megamek-mounts.csv"):
        sheet = bt.unit(unit=designs(data)[row["file"]]).result
        ours = sheet.walk, sheet.jump, sheet.sinks, {(at.location, at.slot, at.rear) for at in sheet.weapons}
        mounts = {(at, int(slot), rear == "1") for at, _, rear, slot, _ in items(row["weapons"], "~")}
        if ours != (int(row["walk"]), int(row["jump"]), int(row["heat_capacity"]), mounts):
            differ.append(sheet.name)
    assert differ == ["Uni ATAE-70 ArtilleryMech"]


def test_target_numbers(data):
    rules = RULEBOOK.built_in()
    for row in rows(data / "megamek-to-hit.csv"):
        design, slot = designs(data)[row["file"]], row["location"] + row["slot"]
        ready = mech_for(design, rules)
        spelt = set(map(rules.glossary.spelling, rules.glossary.gear(row["ammo"]).bins))
        loads = ready.loads(ready.mounts[slot]).items()
        bins = [at for at, (weapon, _) in loads if not spelt.isdisjoint(map(fold, weapon.ammo))]
        given = {name: row[name] for name in row if name in FIRE.form.fields and name != "slots_hit"} | {
            "attacker": design,
            "unit": mech(),
            "weapons": [slot],
            "bins": {slot: bins[0]} if bins else {},
            "moved": row["attacker_movement"],
            "attacker_slots_hit": ["".join(hit) for hit in items(row["slots_hit"], "~")],
        }
        (aim,) = declare(FIRE.form.fill(given, NO_SHELF))
        assert str(aim.tn) == row["target_number"].replace("impossible", "None"), row
