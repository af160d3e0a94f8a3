"""Equipment that is neither a weapon nor ammunition: what the rules use, and what they leave."""

import re
from typing import Literal

Fitting = Literal[
    "shoulder", "upper_arm", "lower_arm", "hand", "hip", "upper_leg", "lower_leg", "foot",
    "sensors", "life_support",
    "jump_jet", "improved_jump_jet", "umu", "partial_wing", "tsm",
    "sink", "double_sink", "prototype_double_sink", "laser_sink", "two_compact_sinks",
    "targeting_computer", "artemis_iv", "artemis_v", "apollo", "aes", "blue_shield",
    "stealth", "reactive", "modular_armor", "small_shield", "medium_shield", "large_shield",
    "hatchet", "sword",
]  # fmt: skip

# Each pattern is for a whole name, folded, without its tech base.
_FITTINGS: dict[Fitting, str] = {
    "shoulder": "shoulder(actuator)?",
    "upper_arm": "upperarm(actuator)?",
    "lower_arm": "lowerarm(actuator)?",
    "hand": "hand(actuator)?",
    "hip": "hip(actuator)?",
    "upper_leg": "upperleg(actuator)?",
    "lower_leg": "lowerleg(actuator)?",
    "foot": "foot(actuator)?",
    "sensors": "sensors",
    "life_support": "lifesupport",
    "jump_jet": "(prototype|standard)?jumpjet(prototype)?",
    "improved_jump_jet": "(prototype)?improvedjumpjet(prototype)?",
    "umu": "umu",
    "partial_wing": "partialwing",
    "tsm": "tsm|triplestrengthmyomer",
    "sink": "(single|1?compact)?heatsink",
    "double_sink": "doubleheatsink",
    "prototype_double_sink": "doubleheatsink(prototype|freezer)|prototypedoubleheatsink",
    "laser_sink": "laserheatsink",
    "two_compact_sinks": "2compactheatsinks",
    "targeting_computer": "targeting(computer)?",
    "artemis_iv": "artemisiv(fcs)?",
    "artemis_v": "artemisv(fcs)?",
    "apollo": "(mrm)?apollo(fcs)?",
    "aes": "aes|actuatorenhancementsystem",
    "blue_shield": "blueshield.*",
    "stealth": "stealth(armor)?",
    "reactive": "reactive(armor)?",
    "modular_armor": "modulararmor",
    "small_shield": "smallshield",
    "medium_shield": "mediumshield",
    "large_shield": "largeshield",
    "hatchet": "hatchet",
    "sword": "sword",
}
_FITTING = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _FITTINGS.items()))

Bearing = Literal["damage", "firing", "being fired at", "guidance", "other"]
"""What something that is not played would change."""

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
_HARMLESS = re.compile(
    "actuator|probe|cargo|storage|communications|hoist|salvagearm|dumper|searchlight|sealing|ejectionseat"
    "|avionics|landinggear|bombbay|antipersonnel|^apod|sensor|camera|command|drone|dispenser|sprayer|suction"
    "|bridgelayer|paramedic|hpg|^mass$"
)


def fitting_named(folded: str) -> Fitting | None:
    return found.lastgroup if (found := _FITTING.fullmatch(folded)) else None  # type: ignore[return-value]


def left_to_you(folded: str) -> tuple[Bearing, str] | None:
    return next(((on, what) for pattern, on, what in _LEFT_TO_YOU if re.search(pattern, folded)), None)


def is_harmless(folded: str) -> bool:
    return bool(_HARMLESS.search(folded))
