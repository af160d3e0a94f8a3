"""The gear and example tables that come with Overpen. All but the cyberware are of its own making."""

from functools import cache
from pathlib import Path
from typing import Any

from overpen.core.values import from_json, read_own_toml
from overpen.games.shadowrun.gear import Armor, Calibre, Coverage, Cyberware, Gear, HitLocations, Weapon

KINDS: dict[str, type[Gear]] = {
    "weapon": Weapon,
    "armor": Armor,
    "calibre": Calibre,
    "cyberware": Cyberware,
    "hit-locations": HitLocations,
    "coverage": Coverage,
}


@cache
def shipped(kind: str) -> tuple[Gear, ...]:
    """Everything of one of the `KINDS`."""
    armory = read_own_toml(Path(__file__).with_name("armory.toml"))
    calibres = {row["name"]: row for row in armory["calibre"]}
    rows: list[dict[str, Any]] = armory[kind]
    chambered = [row | {"calibre": calibres[row["calibre"]]} if "calibre" in row else row for row in rows]
    return tuple(from_json(row, KINDS[kind]) for row in chambered)
