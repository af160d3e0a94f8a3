"""A character as any program's sheet gives them, and as Overpen exports them."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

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


class Draft:
    """A character, gathered entry by entry."""

    def __init__(self, name: str, parsed: Parsed) -> None:
        self.name = as_name(name)
        self.parsed = parsed
        self.places = [Place(1)]
        self.notes: list[str] = []
        self.scores = dict.fromkeys((*ATTRIBUTES, "reaction", "boxes", "stun"), 0) | {"initiative_dice": 1}
        self.skills: dict[str, int] = {}
        self.armor: list[Armor] = []
        self.smartlink = False
        self.dermal = False

    def learn(self, skill: str, rating: int) -> None:
        name = as_name(skill)
        self.skills[name] = min(max(rating, self.skills.get(name, 0)), HIGHEST)

    def implant(self, name: str) -> None:
        name = name.casefold()
        self.smartlink |= "smartlink" in name or "smartgun link" in name
        self.dermal |= name.startswith(("dermal", "d. sheath"))

    def add_troll_hide(self) -> None:
        self.scores["body"] += 1
        self.dermal = True
        self.notes.append("Body includes 1 for a troll's dermal armor.")

    def finish(self) -> None:
        """Put the character in the parsed, with the weapons that are there already."""
        scores = self.scores | {name: max(self.scores[name], 1) for name in ATTRIBUTES}
        scores["reaction"] += (scores["quickness"] + scores["intelligence"]) // 2
        bounded: dict[str, Any] = {name: min(max(score, 0), HIGHEST) for name, score in scores.items()}
        weapons = tuple(self.parsed.things("weapon"))
        if self.smartlink and weapons and all(weapon.device is Device.NONE for weapon in weapons):
            self.notes.append("No gun is marked for the character's smartlink: fire with --device smartlink.")
        runner = Runner(
            name=self.name,
            **bounded,
            skills=FrozenMap(self.skills),
            weapons=weapons,
            armor=tuple(armor for armor in self.armor if armor.ballistic or armor.impact),
            smartlink=self.smartlink,
            dermal=self.dermal,
        )
        self.parsed.found.insert(0, Found(CHARACTER, runner, tuple(self.places), tuple(self.notes)))
