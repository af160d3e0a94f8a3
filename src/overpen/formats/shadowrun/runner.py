"""A character as a sheet gives them, and as Overpen exports them."""

import json
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from overpen.core.errors import InputError
from overpen.core.values import FrozenMap, from_json, to_json
from overpen.formats.cells import as_name, as_text
from overpen.formats.nodes import HIGHEST, Node
from overpen.formats.parsed import Found, Parsed, Place
from overpen.games.shadowrun.armor import layered
from overpen.games.shadowrun.gear import Armor, Device, Weapon
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.terms import TRACK

FORMAT = 1
_OWN_KEY = "overpen_character"
CHARACTER = "character"
ATTRIBUTES = ("body", "quickness", "strength", "intelligence", "willpower")
Score = Annotated[int, Meta(ge=0, le=HIGHEST)]
Boxes = Annotated[int, Meta(ge=0, le=TRACK)]
_AS_THEY_ARE = (*ATTRIBUTES, "reaction", "initiative_dice", "skills", "dermal", "boxes", "stun")


class Runner(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Attributes include every bonus of race, cyberware and magic."""

    name: str
    body: Score
    quickness: Score
    strength: Score
    intelligence: Score
    willpower: Score
    reaction: Score
    initiative_dice: Score
    skills: FrozenMap[str, Score]
    weapons: tuple[Weapon, ...]
    armor: tuple[Armor, ...]
    smartlink: bool
    dermal: bool
    boxes: Boxes
    stun: Boxes

    def as_piece(self) -> Character:
        """The character as a table holds them, with the first weapon in hand."""
        weapons = tuple(map(self._as_used, self.weapons))
        shared = {name: value for name, value in asdict(self).items() if name in _AS_THEY_ARE}
        outfit = layered(self.armor) if self.armor else None
        return Character(**shared, weapons=weapons, weapon=next(iter(weapons), None), wearing=outfit)

    def _as_used(self, weapon: Weapon) -> Weapon:
        unlinked = weapon.device is Device.SMARTLINK and not self.smartlink
        return replace(weapon, device=Device.NONE) if unlinked else weapon


def write_runner(runner: Runner) -> str:
    return json.dumps({_OWN_KEY: FORMAT, **to_json(runner)}, indent=2)


def is_exported(document: Node) -> bool:
    return _OWN_KEY in document


def read_exported(document: Node) -> Parsed:
    """A character that `write_runner` wrote."""
    if document[_OWN_KEY].value != FORMAT or not isinstance(document.value, Mapping):
        raise InputError(f"This Overpen reads characters of format {FORMAT}. Upgrade it.")
    fields = {key: value for key, value in document.value.items() if key != _OWN_KEY}
    runner = from_json(_tidied(fields), Runner)
    runner = replace(runner, name=as_name(document["name"].text))
    return Parsed("an exported character", [Found(CHARACTER, runner, (Place(1),))])


def _tidied(value: object) -> object:
    if isinstance(value, Mapping):
        return {as_text(key): _tidied(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_tidied(item) for item in value]
    return as_text(value) if isinstance(value, str) else value
