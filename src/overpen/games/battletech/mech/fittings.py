"""Equipment that is neither a weapon nor ammunition: what the rules use, and what they leave."""

import re
from typing import Literal, get_args

Fitting = Literal[
    "shoulder", "upper_arm", "lower_arm", "hand", "hip", "upper_leg", "lower_leg", "foot",
    "sensors", "life_support",
    "jump_jet", "improved_jump_jet", "umu", "partial_wing", "tsm",
    "sink", "double_sink", "prototype_double_sink", "laser_sink", "two_compact_sinks",
    "targeting_computer", "artemis_iv", "artemis_v", "apollo", "aes", "blue_shield",
    "stealth", "reactive", "modular_armor", "small_shield", "medium_shield", "large_shield",
    "hatchet", "sword",
]  # fmt: skip

# Whole names, folded, without their tech bases.
_NAMES: dict[Fitting, str] = {
    "shoulder": "shoulder shoulderactuator",
    "upper_arm": "upperarm upperarmactuator",
    "lower_arm": "lowerarm lowerarmactuator",
    "hand": "hand handactuator",
    "hip": "hip hipactuator",
    "upper_leg": "upperleg upperlegactuator",
    "lower_leg": "lowerleg lowerlegactuator",
    "foot": "foot footactuator",
    "sensors": "sensors",
    "life_support": "lifesupport",
    "jump_jet": "jumpjet standardjumpjet prototypejumpjet jumpjetprototype",
    "improved_jump_jet": "improvedjumpjet prototypeimprovedjumpjet improvedjumpjetprototype",
    "umu": "umu",
    "partial_wing": "partialwing",
    "tsm": "tsm triplestrengthmyomer",
    "sink": "heatsink singleheatsink compactheatsink 1compactheatsink",
    "double_sink": "doubleheatsink",
    "prototype_double_sink": "prototypedoubleheatsink doubleheatsinkprototype doubleheatsinkfreezer",
    "laser_sink": "laserheatsink",
    "two_compact_sinks": "2compactheatsinks",
    "targeting_computer": "targeting targetingcomputer",
    "artemis_iv": "artemisiv artemisivfcs",
    "artemis_v": "artemisv artemisvfcs",
    "apollo": "apollo apollofcs mrmapollo mrmapollofcs",
    "aes": "aes actuatorenhancementsystem",
    "stealth": "stealth stealtharmor",
    "reactive": "reactive reactivearmor",
    "modular_armor": "modulararmor",
    "small_shield": "smallshield",
    "medium_shield": "mediumshield",
    "large_shield": "largeshield",
    "hatchet": "hatchet",
    "sword": "sword",
}
_FITTINGS = {name: fitting for fitting, names in _NAMES.items() for name in names.split()}

Bearing = Literal["damage", "firing", "being fired at", "guidance", "other"]
"""What something that is not played would change."""
BEARINGS: tuple[Bearing, ...] = get_args(Bearing)

_LEFT_TO_YOU: tuple[tuple[str, Bearing, str], ...] = (
    (
        "modulararmor|(small|medium|large)shield|armoredcowl|chaindrape|spikes",
        "damage",
        "the damage it stops",
    ),
    ("harjel", "damage", "its repairs"),
    ("capacitor", "firing", "if it is charged, 5 more damage and heat, or a bare damage of 15 if it is hit"),
    ("nullsignature|voidsignature|chameleon|chaffpod", "being fired at", "its to-hit modifiers"),
    ("ecm|cews|electronicwarfare|viraljammer", "guidance", "what it jams"),
    ("c3", "other", "its network's ranges"),
    ("turret", "firing", "its arcs"),
    ("insulator|radicalheatsink|coolantsystem|supercooled", "other", "the heat that it saves"),
    ("masc$|supercharger|jumpbooster|umu$|tracks|wheels|conversiongear", "other", "its movement"),
    ("boobytrap", "other", "its blast"),
    ("(industrial|prototype)(tsm|triple)", "other", "its strength"),
    (
        "claw|mace|lance|flail|whip|blade|talons|saw$|backhoe|combine|drill|piledriver|rockcutter|welder"
        "|wreckingball|ramplate",
        "other",
        "its physical attacks",
    ),
)
_HARMLESS = (
    "actuator|probe|cargo|storage|communications|hoist|salvagearm|dumper|searchlight|sealing|ejectionseat"
    "|avionics|landinggear|bombbay|antipersonnel|^apod|sensor|camera|command|drone|dispenser|sprayer|suction"
    "|bridgelayer|paramedic|hpg|^mass$"
)


def fitting_named(folded: str) -> Fitting | None:
    return "blue_shield" if folded.startswith("blueshield") else _FITTINGS.get(folded)


def left_to_you(folded: str, bearings: tuple[Bearing, ...]) -> str | None:
    """What it does that is not played, of the things that have one of these bearings."""
    rows = ((pattern, what) for pattern, bearing, what in _LEFT_TO_YOU if bearing in bearings)
    return next((what for pattern, what in rows if re.search(pattern, folded)), None)


def is_harmless(folded: str) -> bool:
    return bool(re.search(_HARMLESS, folded))
