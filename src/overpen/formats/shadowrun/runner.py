"""A character as any program's sheet gives them, and as Overpen exports them."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from overpen.core.errors import InputError
from overpen.core.names import fold, quoted
from overpen.core.values import FrozenMap, from_json, to_json
from overpen.formats.cells import as_name, as_text
from overpen.formats.nodes import HIGHEST, Node
from overpen.formats.parsed import Found, Parsed, Place
from overpen.formats.shadowrun.arms import built_in_weapon
from overpen.formats.shadowrun.listings import settle_duplicates
from overpen.games.shadowrun.armor import layered
from overpen.games.shadowrun.gear import Armor, Device, Grade, Weapon
from overpen.games.shadowrun.rules import RULEBOOK, MeleeWeapon
from overpen.games.shadowrun.table.carrying import Ammo, Grenades, Loaded, spell_key
from overpen.games.shadowrun.table.characters import Character, Forces
from overpen.games.shadowrun.terms import ATTRIBUTES, TRACK, Vision

FORMAT = 1
_OWN_KEY = "overpen_character"
CHARACTER = "character"
Score = Annotated[int, Meta(ge=0, le=HIGHEST)]
Boxes = Annotated[int, Meta(ge=0, le=TRACK)]
_NOT_ON_A_PIECE = ("name", "armor")
_NO_RULE = "Overpen has no rule for"
_RACIAL_EYES = dict.fromkeys(("dwarf", "troll"), Vision.NATURAL_THERMO)
_RACIAL_EYES |= dict.fromkeys(("elf", "ork"), Vision.NATURAL_LOW_LIGHT)
_EYES = {Vision.THERMO: r"thermo(graphic|.?vision)", Vision.LOW_LIGHT: r"low.?light"}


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
    overflow: Score = 0
    combat_pool: Score | None = None
    vision: Vision = Vision.NORMAL
    loaded: Loaded = FrozenMap()
    ammo: Ammo = FrozenMap()
    melee_weapons: tuple[MeleeWeapon, ...] = ()
    reach: Score = 0
    grenades: tuple[Grenades, ...] = ()
    magic: Score | None = None
    spells: Forces = FrozenMap()
    spell_pool: Score | None = None

    def as_piece(self) -> Character:
        """The character as a table holds them, with the first weapon in hand."""
        shared = {name: value for name, value in asdict(self).items() if name not in _NOT_ON_A_PIECE}
        outfit = layered(self.armor) if self.armor else None
        return Character(**shared, weapon=next(iter(self.weapons), None), wearing=outfit)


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
    """A character, gathered entry by entry. Whatever the reader does not read is reported."""

    def __init__(self, sheet: Node, name: str, parsed: Parsed, idle: str) -> None:
        """`idle` lists the sheet's keys that have no bearing on a fight, or only repeat others."""
        self.sheet = sheet
        self.name = as_name(name)
        self.parsed = parsed
        self.places = [Place(1)]
        self.notes: list[str] = []
        self.scores = Counter({"initiative_dice": 1})
        """Attributes, Magic and wounds; and bonuses, to `reaction`, both pools, `ballistic` and `impact`."""
        self.quickness_without_reaction = 0
        self.skills: dict[str, int] = {}
        self.armor: list[Armor] = []
        self.loaded: dict[str, int] = {}
        self.ammo: dict[str, str] = {}
        self.melee_weapons: dict[str, MeleeWeapon] = {}
        self.grenades: dict[str, Grenades] = {}
        self.spells: dict[str, int] = {}
        self.smartlink = False
        self.dermal = False
        self.vision = Vision.NORMAL
        self._idle = frozenset(idle.casefold().split())

    @contextmanager
    def entry(self, place: Place, entry: Node) -> Iterator[None]:
        """Reads one of a list. An InputError skips it with that reason."""
        name, accounted = entry["name"].text, len(self.parsed.found) + len(self.parsed.skipped)
        try:
            yield
        except InputError as error:
            self.parsed.skip([place], name, error)
        else:
            if len(self.parsed.found) + len(self.parsed.skipped) == accounted:
                self.places.append(place)
            if not (self.parsed.skipped and self.parsed.skipped[-1].place == place):
                self._note_unread(entry, name)
        entry.read = True

    def _note_unread(self, node: Node, name: str) -> None:
        if fields := ", ".join(map(str, node.unread(self._idle))):
            self.notes.append(f"Of {name}, these fields are skipped, as {_NO_RULE} them: {fields}.")

    def learn(self, skill: str, rating: int) -> None:
        name = as_name(skill)
        self.skills[name] = min(max(rating, self.skills.get(name, 0)), HIGHEST)

    def specialize(self, skill: str, rating: int) -> None:
        self.learn(skill, rating)
        self.notes.append(f"A shot takes the general skill. Where {skill} applies, give --skill {rating}.")

    def arm(self, weapon: MeleeWeapon) -> None:
        """A second of the same name adds nothing, unless its figures differ."""
        if self.melee_weapons.setdefault(fold(weapon.name), weapon) != weapon:
            raise InputError("An earlier melee weapon has the same name and other figures.")

    def stock(self, grenades: Grenades) -> None:
        had = self.grenades.get(fold(grenades.name), replace(grenades, count=0))
        if replace(had, name=grenades.name, count=grenades.count) != grenades:
            raise InputError("An earlier grenade has the same name and other figures.")
        self.grenades[fold(grenades.name)] = replace(had, count=had.count + grenades.count)

    def learn_spell(self, spell: str, force: int) -> None:
        """Only its name and Force are kept: what a spell does is a row of the rule set."""
        name, rules = as_name(spell), RULEBOOK.built_in()
        if not force:
            self.notes.append(f"{name} has no Force, and is taken to have 1.")
        self.spells[name] = max(force, self.spells.get(name, 1))
        if (key := spell_key(name, rules)) is None:
            self.notes.append(f"{name} is kept by name. To cast it for damage, give it a row in a rule file.")
        else:
            self.notes.append(
                f"{name} is cast as the third edition's {rules.spells[key].name}, with its drain."
            )

    def improve(self, skill: str, dice: int) -> None:
        """An adept's Improved Ability."""
        if not (name := next((name for name in self.skills if fold(name) == fold(skill)), None)):
            raise InputError(f"It improves {quoted(skill)}, a skill that the character lacks.")
        self.learn(name, self.skills[name] + dice)
        self.notes.append(f"{name} includes {dice} for an adept's improved ability.")

    def enhance(self, name: str, *, has_figures: bool, natural: bool = False) -> None:
        """Take what an implant or a power gives by its name. One that gives nothing at all is refused."""
        link = re.search(r"(?i)smart(gun)? ?link(?!.*safety)", name)
        dermal = re.match(r"(?i)dermal|d\. sheath", name)
        eyes = next((vision for vision, words in _EYES.items() if re.search(words, name.casefold())), None)
        if blow := built_in_weapon(name):
            self.arm(blow)
        if not (has_figures or link or dermal or eyes or blow):
            raise InputError(f"{_NO_RULE} what it does.")
        self.smartlink |= bool(link)
        self.dermal |= bool(dermal)
        if eyes:
            self.vision = Vision(f"natural-{eyes}") if natural else eyes
            self.notes.append(f"By the name of {name}, vision is taken to be {self.vision}.")

    def add_troll_hide(self) -> None:
        self.scores["body"] += 1
        self.dermal = True
        self.notes.append("Body includes 1 for a troll's dermal armor.")

    def finish(self, race: str) -> Parsed:
        """The character, with the weapons that are in the parsed already."""
        settle_duplicates(self.parsed)
        for field in list(self.sheet.unread(self._idle)):
            for place, entry in field.rows() if isinstance(field.value, list) else ():
                if not entry.read:
                    with self.entry(place, entry):
                        raise InputError(f"{_NO_RULE} {field.path}.")
        self._note_unread(self.sheet, "the sheet")
        weapons = tuple(self.parsed.things("weapon"))
        if self.smartlink and weapons and all(weapon.device is Device.NONE for weapon in weapons):
            self.notes.append("No gun is marked for the character's smartlink: fire with --device smartlink.")
        runner = Runner(
            name=self.name,
            **self._figures(),
            skills=FrozenMap(self.skills),
            weapons=weapons,
            armor=self._worn(),
            smartlink=self.smartlink,
            dermal=self.dermal,
            loaded=FrozenMap({gun.name: self.loaded[gun.name] for gun in weapons if gun.name in self.loaded}),
            ammo=FrozenMap({gun.name: self.ammo[gun.name] for gun in weapons if gun.name in self.ammo}),
            # What is held comes before bare hands.
            melee_weapons=tuple(
                sorted(self.melee_weapons.values(), key=lambda it: it.skills == ("unarmed combat",))
            ),
            reach=int(race == "troll"),
            grenades=tuple(self.grenades.values()),
            spells=FrozenMap(self.spells),
            vision=_RACIAL_EYES.get(race, self.vision) if self.vision is Vision.NORMAL else self.vision,
        )
        self.parsed.found.insert(0, Found(CHARACTER, runner, tuple(self.places), tuple(self.notes)))
        return self.parsed

    def _figures(self) -> dict[str, Any]:
        figures = {name: self._within(name, self.scores[name], 1, HIGHEST) for name in ATTRIBUTES}
        wits = figures["quickness"] + figures["intelligence"]
        others = {name: self.scores[name] for name in ("initiative_dice", "stun")}
        others["reaction"] = self.scores["reaction"] + (wits - self.quickness_without_reaction) // 2
        others["boxes"] = min(self.scores["boxes"], TRACK)
        others["overflow"] = max(self.scores["overflow"], self.scores["boxes"] - TRACK)
        if self.scores["pool"]:
            others["combat_pool"] = self.scores["pool"] + (wits + figures["willpower"]) // 2
        if self.scores["magic"]:
            others["magic"] = self.scores["magic"]
        if self.scores["spell_pool"]:
            mage = Character(
                intelligence=figures["intelligence"],
                willpower=figures["willpower"],
                magic=self.scores["magic"],
            )
            others["spell_pool"] = self.scores["spell_pool"] + mage.full_spell_pool(RULEBOOK.built_in())
        for name, score in others.items():
            figures[name] = self._within(name, score, 0, TRACK if name == "stun" else HIGHEST)
        return figures

    def _within(self, name: str, score: int, low: int, high: int) -> int:
        if (bounded := min(max(score, low), high)) != score:
            self.notes.append(f"Its {name.replace('_', ' ')} comes to {score}, and is taken as {bounded}.")
        return bounded

    def _worn(self) -> tuple[Armor, ...]:
        ballistic, impact = (
            self._within(key, self.scores[key], 0, HIGHEST) for key in ("ballistic", "impact")
        )
        built_in = Armor(
            name="Built-in armor", ballistic=ballistic, impact=impact, grade=Grade.SOFT, adds=True
        )
        return tuple(armor for armor in (*self.armor, built_in) if armor.ballistic or armor.impact)
