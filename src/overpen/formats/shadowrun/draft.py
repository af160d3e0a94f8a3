"""What the readers of every program's character sheets share."""

from typing import Any

from overpen.core.values import FrozenMap
from overpen.formats.cells import as_name
from overpen.formats.nodes import HIGHEST
from overpen.formats.parsed import Found, Parsed, Place
from overpen.formats.shadowrun.runner import ATTRIBUTES, CHARACTER, Runner
from overpen.games.shadowrun.gear import Armor, Device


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
