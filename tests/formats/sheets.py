"""Files in other programs' formats, of characters and 'Mechs made up for the tests."""

SAVED_CHARACTER = {
    "edition": "SR3",
    "street_name": "Tusk",
    "attributes": {"Body": 4, "Quickness": 5, "Strength": 3, "Willpower": 4, "Intelligence": "5"},
    "raceBonuses": {"Body": 5, "Quickness": -1, "Intelligence": -2, "Notes": "Dermal Armor (+1 Body)"},
    "cyberAttributeBonuses": {"Body": 1, "Reaction": 2, "Initative": 1},
    "magicalAttributeBonuses": {"Impact": 1, "Ballastic": 0},
    "skills": [{"name": "Pistols", "rating": 5}, {"name": "SMG", "rating": 4, "specialization": "Vespa"}],
    "cyberware": [{"Name": "Smartlink", "Mods": ""}, {"Name": "Kevlar lacing", "Mods": "+1BOD,+1BAL,"}],
    "gear": [
        {
            "Name": "Brute (HPist)",
            "Ammunition": "9(c)",
            "Mode": "SA",
            "Damage": "9M",
            "Accessories": "Smartlink",
        },
        {"Name": "Duster", "Ballistic": "4", "Impact": "2", "Type": "Clothing and Armor"},
        {"Name": "Club", "Damage": "(STR+1)M Stun"},
        {"Name": "Rope"},
    ],
}

ACTOR = {
    "name": "Wick (Gunner)",
    "type": "character",
    "system": {
        "race": "ork",
        **{
            name: {"base": 4, "mod": 0, "value": 4, "racial": 0}
            for name in ("body", "quickness", "strength", "intelligence", "willpower")
        },
        "conditionMonitor": {"physical": {"value": 3}, "stun": {"value": 1}},
    },
    "items": [
        {"name": "Firearms", "type": "skill", "system": {"rating": 6}},
        {
            "name": "Wires",
            "type": "cyberware",
            "system": {"installed": True, "attributeMods": {"reaction": 2, "initiativeDice": 1}},
        },
        {"name": "Spare", "type": "cyberware", "system": {"installed": False, "attributeMods": {"body": 3}}},
        {
            "name": "Zapper",
            "type": "weapon",
            "system": {
                "damageCode": "8S",
                "damageType": "stun",
                "firingModes": {"ss": False, "sa": True, "bf": True},
                "ammo": {"max": 20, "type": "smg"},
                "recoilComp": 2,
                "ranges": {"short": 10, "medium": 40, "long": 80, "extreme": 150},
            },
        },
        {"name": "Jacket", "type": "armor", "system": {"ballistic": 5, "impact": 3, "equipped": True}},
        {"name": "Suit", "type": "armor", "system": {"ballistic": 8, "impact": 6, "equipped": False}},
        {"name": "Slugs", "type": "ammo", "system": {}},
    ],
}

UNIT_LIST = """<?xml version="1.0" encoding="UTF-8"?>
<unit>
  <entity chassis="Tinderbox" model="TBX-2" type="Biped">
    <pilot name="Inés" gunnery="3" piloting="4" hits="2" autoeject="true"/>
    <location index="1">
      <armor points="7"/><armor points="9" type="Internal"/><armor points="Destroyed" type="Rear"/>
      <slot index="4" type="System" isHit="true" isDestroyed="true"/>
    </location>
    <location index="2"><slot index="4" type="IS Ammo AC/10" shots="3"/></location>
    <location index="3"><slot index="9" type="IS Ammo SRM-4" shots="11"/></location>
    <location index="4"><blownOff/></location>
    <location index="7" isDestroyed="true"/>
  </entity>
  <entity chassis="Tinderbox" model="TBX-2" type="Biped"><pilot name="Odo"/></entity>
  <entity chassis="Scout Car" model="" type="Wheeled"/>
  <entity chassis="Nonesuch" model="NS-1" type="Biped"/>
</unit>
"""
