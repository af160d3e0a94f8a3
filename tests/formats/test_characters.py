import json

import pytest

from overpen.core.errors import InputError
from overpen.formats.shadowrun.runner import write_runner
from overpen.games.shadowrun.terms import ATTRIBUTES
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
    assert not tusk.as_piece().smartlink


def test_gear_that_is_not_kept_is_reported(read):
    skipped = read(json.dumps(SAVED_CHARACTER)).skipped
    assert [(str(row.place), row.name) for row in skipped] == [("gear, row 4", "Rope")]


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
        (SAVED_CHARACTER | {"attributes": {"Body": "n/a"}}, "no attributes.Body"),
        (ACTOR | {"system": ACTOR["system"] | {"body": {"base": None}}}, "no system.body.base"),
        (SAVED_CHARACTER | {"raceBonuses": {"Body": "lots"}}, "raceBonuses.Body is 'lots'"),
        ({"overpen_character": 2}, "Upgrade"),
    ],
)
def test_a_sheet_that_cannot_be_read_is_refused(read, sheet, cause):
    with pytest.raises(InputError, match=cause):
        read(json.dumps(sheet))


def saved(read, **fields):
    sheet = {"attributes": dict.fromkeys(ATTRIBUTES, 4), "skills": [{"name": "Rifles", "rating": 3}]} | fields
    parsed = read(json.dumps(sheet))
    return parsed.found[0].thing, parsed


def actor(read, *items, kind="character", **system):
    entries = [{"_id": name, "name": name, "type": type_, "system": fields} for name, type_, fields in items]
    system = {"race": "human", **{name: {"base": 4} for name in ATTRIBUTES}, **system}
    parsed = read(json.dumps({"name": "A", "type": kind, "system": system, "items": entries}))
    return parsed.found[0].thing, parsed


def test_a_save_keeps_its_wounds_powers_and_eyes(read):
    powers = [
        {"Name": "Imp Abl", "LinkedSkill": "rifles", "Rating": 3, "HasLevels": True},
        {"Name": "Tough", "Mods": "+1ROD", "Rating": 2, "HasLevels": True},
        {"Name": "Sixth sense", "Mods": "+2CPL"},
        {"Name": "Gliding", "Mods": ""},
    ]
    runner, parsed = saved(
        read, physicalDamage=12, stunDamage="2", powers=powers, race="Elf", spells=[{"Name": "Zap"}]
    )
    piece = runner.as_piece()
    assert (piece.boxes, piece.overflow, piece.stun, piece.skills) == (10, 2, 2, {"Rifles": 6})
    assert (piece.body, piece.full_pool, piece.vision) == (6, 6 + 2, "natural-low-light")
    assert [row.name for row in parsed.skipped] == ["Gliding"]


def test_a_bonus_that_a_save_has_totalled_counts_once(read):
    implants = [{"Name": "Plates", "Mods": "+2BOD,+1IMP,"}, {"Name": "Eyes, Thermographic"}]
    runner, _ = saved(read, cyberware=implants, cyberAttributeBonuses={"Body": 2})
    assert (runner.body, runner.armor[0].impact, runner.vision) == (6, 1, "thermo")


def test_a_saves_rated_gear_and_grenades_are_neither_worn_nor_fired(read):
    gear = [{"Name": "Kit", "Rating": "4"}, {"Name": "Egg", "Damage": "10S", "Type": "Things that go bang"}]
    runner, parsed = saved(read, gear=gear)
    assert (runner.armor, runner.weapons, len(parsed.skipped)) == ((), (), 2)


FASTER = {"rating": 2, "attributeMods": {"quickness": 2}}


@pytest.mark.parametrize(
    ("item", "quickness", "reaction"),
    [
        (("Sinews", "bioware", FASTER), 8, 6),
        (("Servos", "cyberware", FASTER), 6, 5),
        (("Grace", "adept_power", FASTER | {"level": 3}), 10, 7),
        (("Gland", "bioware", FASTER | {"triggered": True, "active": False}), 4, 4),
        (("Gland", "bioware", FASTER | {"triggered": True, "active": True, "noReactionBonus": True}), 8, 4),
        (("Muscle Replacement 2", "cyberware", FASTER), 6, 4),
        (("Nimble", "quality", {"attribute": "quickness", "attributeBonus": 3}), 6, 5),
        (("Nimble", "quality", {"attribute": "quickness", "attributeBonus": 3, "maximumBonus": 1}), 7, 5),
    ],
)
def test_an_actors_items_count_as_in_foundry(read, item, quickness, reaction):
    runner, _ = actor(read, item)
    assert (runner.quickness, runner.reaction) == (quickness, reaction)


def test_implants_add_to_worn_armor_by_their_rating(read):
    rows = [{"rating": n, "armorBallistic": n - 1, "armorImpact": n} for n in (1, 2, 3)]
    runner, _ = actor(
        read,
        ("Skin", "bioware", {"rating": 2, "ratingStats": rows, "armorImpact": 1}),
        ("Bones", "cyberware", {"armorImpact": 2}),
        ("Coat", "armor", {"ballistic": 4, "impact": 2, "equipped": True}),
    )
    assert (runner.as_piece().wearing.ballistic, runner.as_piece().wearing.impact) == (5, 6)


def test_an_npcs_figures_are_as_typed_and_its_armor_adds(read):
    coat = ("Coat", "armor", {"ballistic": 4, "impact": 2, "equipped": True})
    runner, parsed = actor(read, ("Sinews", "bioware", FASTER), coat, kind="npc", armor={"ballistic": 1})
    assert (runner.quickness, runner.as_piece().wearing.ballistic) == (4, 5)
    assert "Sinews are not added" in parsed.found[0].notes[0]


def test_the_equipped_gun_is_in_hand_with_what_is_fitted_to_it(read):
    runner, parsed = actor(
        read,
        ("Knack", "adept_power", {"improvedSkill": "Firearms", "level": 2}),
        ("Firearms", "skill", {"rating": 3}),
        ("Egg", "weapon", {"damageCode": "10S", "weaponType": "grenade", "equipped": True}),
        ("Spare", "weapon", {"damageCode": "6L"}),
        ("Vent", "gear", {"linkedWeaponId": "Main", "accessoryRecoilComp": 2}),
        ("Legs", "gear", {"linkedWeaponId": "Main", "accessoryRecoilComp": 6, "requiresDeployment": True}),
        ("Main", "weapon", {"damageCode": "8M", "recoilComp": 1, "equipped": True}),
    )
    piece = runner.as_piece()
    assert (piece.weapon.name, piece.weapon.recoil_comp, piece.skill_with(piece.weapon)) == ("Main", 3, 5)
    assert [row.name for row in parsed.skipped] == ["Legs"]


def test_a_save_brings_its_blades_grenades_and_spells(read):
    gear = [
        {"Name": "Shock rod", "Reach": "1", "Damage": "6S Stun", "Type": "Clubs"},
        {"Name": "Cleaver", "Reach": "-", "Damage": "(str+1)M", "Type": "Edged weapon"},
        {"Name": "Throwing star", "Damage": "(STR)L", "Type": "Throwing Weapons"},
        {"Name": "Aerodynamic frag", "Damage": "11S", "Blast": "-1/.5m", "Type": "Grenades", "Amount": 2},
        {"Name": "Aerodynamic frag", "Damage": "11S", "Blast": "-1/.5m", "Type": "Grenades"},
        {"Name": "Smoke grenade", "Damage": "-", "Type": "Explosives"},
    ]
    spells = [{"Name": "Mana Bolt   ", "Rating": 4, "Drain": "(DL)"}, {"Name": "Mend", "Rating": 2}]
    attributes = dict.fromkeys(ATTRIBUTES, 3) | {"Magic": 5}
    runner, parsed = saved(read, gear=gear, spells=spells, attributes=attributes, magical=True, race="Troll")
    piece = runner.as_piece()
    assert [(it.damage, it.reach, it.sharp, it.skills[0]) for it in piece.melee_weapons] == [
        ("6S Stun", 1, False, "clubs"),
        ("(STR+1)M", 0, True, "edged weapons"),
    ]
    assert [(it.damage, it.loss, it.kind, it.count) for it in piece.grenades] == [
        ("11S", 2, "aerodynamic", 3)
    ]
    assert (piece.magic, piece.spells, piece.reach) == (5, {"Mana Bolt": 4, "Mend": 2}, 1)
    assert [row.name for row in parsed.skipped] == ["Throwing star", "Smoke grenade"]
    assert saved(read, attributes=attributes, magical=False)[0].magic is None


def test_an_actor_brings_its_rounds_blades_grenades_and_spells(read):
    ammo = {"current": 0, "max": 12, "loadedName": "APDS Ammo", "armorCalc": "half_ballistic"}
    runner, parsed = actor(
        read,
        ("Wheelgun", "weapon", {"damageCode": "9M", "firingModes": {"ss": True}, "ammo": ammo}),
        ("Titanium Bone Lacing", "cyberware", {}),
        (
            "Cosh",
            "weapon",
            {"weaponType": "melee", "damageCode": "(Str+1)M", "damageType": "stun", "reach": 1},
        ),
        (
            "Egg",
            "weapon",
            {"weaponType": "grenade", "damageCode": "10S", "blastType": "defensive", "quantity": 3},
        ),
        ("Fireball", "spell", {"force": 5, "drainCode": "((F / 2) + 3)D", "type": "physical"}),
        magic={"value": 4},
    )
    piece = runner.as_piece()
    assert (piece.loaded, piece.ammo, piece.weapon.single_shot) == (
        {"Wheelgun": 0},
        {"Wheelgun": "apds"},
        True,
    )
    assert [it.damage for it in piece.melee_weapons] == ["(STR+1)M Stun", "(STR+4)M Stun"]
    assert [(it.loss, it.count) for it in piece.grenades] == [(2, 3)]
    assert (piece.magic, piece.spells, parsed.skipped) == (4, {"Fireball": 5}, [])
    assert read(write_runner(runner)).things("character") == [runner]


def test_a_gun_with_no_named_load_has_none(read):
    runner, _ = actor(read, ("Gat", "weapon", {"damageCode": "9M", "ammo": {"current": 3, "max": 9}}))
    assert (runner.loaded, runner.ammo) == ({"Gat": 3}, {})


@pytest.mark.parametrize(
    ("clips", "ammo", "skipped"),
    [
        (["9-Rnd Clip (APDS)"], {"Popper": "apds"}, 0),
        (["9-Rnd Clip (APDS)", "30-Rnd Clip (Gel)"], {"Popper": "apds"}, 1),
        (["9-Rnd Clip (APDS)", "9-Rnd Clip (Gel)"], {}, 2),
        (["9-Rnd Clip (Confetti)"], {}, 1),
    ],
)
def test_a_saves_gun_is_loaded_with_the_only_rounds_that_fit_it(read, clips, ammo, skipped):
    gear = [{"Name": name, "Damage": "-", "Type": "Ammunition"} for name in clips]
    gun = {"Name": "Popper (HPist)", "Damage": "9M", "Mode": "SA", "Ammunition": "9(c)"}
    runner, parsed = saved(read, gear=[*gear, gun])
    assert (runner.ammo, len(parsed.skipped)) == (ammo, skipped)
