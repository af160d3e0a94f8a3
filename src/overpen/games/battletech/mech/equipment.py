"""What a slot's name means: ammunition, explosive equipment, a system, or something that cannot be hit."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from overpen.core.names import fold, quoted
from overpen.core.values import Named
from overpen.games.battletech.mech.armor import Armor
from overpen.games.battletech.mech.design import Amount
from overpen.games.battletech.mech.fittings import (
    BEARINGS,
    Bearing,
    Fitting,
    fitting_named,
    is_harmless,
    left_to_you,
)
from overpen.games.battletech.mech.weapons import (
    Arsenal,
    FireControl,
    Row,
    Weapon,
    arsenal,
    misspelt,
    usual_arsenal,
)

Kind = Literal["ammunition", "explosive", "engine", "gyro", "cockpit", "case", "case2", "filler", "other"]
SYSTEMS: tuple[Kind, ...] = ("engine", "gyro", "cockpit")

_EQUIPMENT: tuple[Kind, ...] = ("other", "explosive", "filler")
_SUFFIX = re.compile(r"\(\s*(omnipod|r|t|split|armored)\s*\)|:\s*size\s*:\s*[\d.]+", re.IGNORECASE)
_REAR = re.compile(r"\(\s*r\s*\)", re.IGNORECASE)
_AMMUNITION = re.compile(r"ammo|ammunition|pods|coolantpod|c3sensors")
_FILLER = re.compile(
    r"endo(steel|composite)|ferro(fibrous|lamellor)|stealth|^(industrial|prototype)?tsm$|triplestrength"
    r"|reflective|reactive|^(ballistic)?reinforced|impactresistant|antipenetrative|heatdissipating|^$"
)
_KINDS_BY_NAME: dict[Kind, re.Pattern[str]] = {
    "engine": re.compile(r".*engine"),
    "gyro": re.compile(r".*gyro"),
    "cockpit": re.compile(r".*cockpit"),
    "case": re.compile(r"(prototype)?case(p|prototype)?"),
    "case2": re.compile(r"case(ii|2)"),
}
_TECH_BASE = re.compile(r"^(is|clan|cl)")
_WORD = re.compile(r"[a-z]+|[0-9]+")
_NOT_THE_KIND = re.compile(r"ammo|ammunition|narc\W*capable")
_HALF_A_LOAD = re.compile(r"half|\b1/2\b", re.IGNORECASE)
_SHOTS_IN_BRACKETS = re.compile(r"\(\s*([0-9]{1,3})\s*\)")
_LONGEST_SPELLING = 7
_REMEMBERED = 8192


class Ammunition(Struct, frozen=True, forbid_unknown_fields=True):
    """A kind of ammunition: the shots in a full bin, and the damage of each in an explosion.

    A launcher or gun that comes in sizes gives `sizes`, as pairs of size and shots; `damage` is then for each
    point of size. In its names, `#` stands for the size where that does not come last.
    """

    damage: Amount
    shots: Amount = 0
    sizes: tuple[tuple[Amount, Amount], ...] = ()
    aliases: tuple[str, ...] = ()
    component: bool = False

    def __post_init__(self) -> None:
        if bool(self.shots) == bool(self.sizes):
            raise ValueError("Give either shots, the number in a full bin, or sizes.")


class Munition(Struct, frozen=True, forbid_unknown_fields=True):
    """What a special load changes in some `kinds` of ammunition, or in any if none is named."""

    kinds: tuple[str, ...] = ()
    extra_damage: Amount = 0
    """For each missile."""
    damage_percent: Amount = 100
    shots_percent: Annotated[int, Meta(ge=1, le=1000)] = 100
    inferno: bool = False
    guided_by: FireControl | None = None
    aliases: tuple[str, ...] = ()


class Explosive(Struct, frozen=True, forbid_unknown_fields=True):
    """Equipment that explodes on its first critical hit. Without `slots`, it is as large as it is built."""

    damage: Amount
    slots: Amount = 0
    aliases: tuple[str, ...] = ()
    pod: bool = False
    scattered: bool = False
    """Its slots are one item, wherever in the 'Mech they are."""
    on_a_laser: bool = False
    """Its blast hits the laser that it is fitted to, in place of any critical check."""


class Bin(Struct, frozen=True):
    """A full bin. A component, such as a coolant pod, is never set off by heat."""

    name: str
    shots: int = 0
    per_shot: int = 0
    known: bool = True
    component: bool = False
    size: int = 1
    munition: Munition = Munition()
    room: int = 0
    """The most that it may be said to hold. Editions differ on special loads, so that is a standard one."""
    special: bool = False
    """Its munition does something in an attack that is not played."""

    def damage(self, shots: int) -> int:
        return shots * self.per_shot * self.munition.damage_percent // 100


class Gear(Struct, frozen=True, cache_hash=True):
    """What fills a slot. A superheavy's slot can hold two bins."""

    name: str
    kind: Kind
    armored: bool = False
    bins: tuple[Bin, ...] = ()
    explosive: Explosive | None = None
    rear: bool = False
    fitting: Fitting | None = None

    @property
    def first_name(self) -> str:
        return self.name.partition(" + ")[0]

    @property
    def built_in(self) -> bool:
        """Whether it comes with the chassis, and is not equipment to strip."""
        is_a_joint = self.fitting in ("shoulder", "hip") or fold(self.name).endswith("actuator")
        return is_a_joint or self.kind in SYSTEMS or self.fitting in ("sensors", "life_support")

    @property
    def explodes(self) -> bool:
        return bool(self.explosive) or any(bin_.per_shot for bin_ in self.bins)

    @property
    def volatile(self) -> bool:
        """Whether it can explode, or is ammunition of which that is not known."""
        return self.explodes or not self.known

    @property
    def known(self) -> bool:
        return all(bin_.known for bin_ in self.bins)

    @property
    def component(self) -> bool:
        return bool(self.bins) and self.bins[0].component

    @property
    def loadable(self) -> bool:
        """Whether it is a weapon's ammunition, which can be part spent and which heat can set off."""
        return bool(self.bins) and not self.bins[0].component


class Glossary:
    """Reads slot names by one rule set's tables, and remembers what it has read.

    Damage does not care which slots hold weapons, so the weapon table is spelt out only when that is asked.
    """

    def __init__(
        self,
        ammunition: Named[Ammunition],
        munitions: Named[Munition],
        explosives: Named[Explosive],
        weapons: Named[Row],
        armor: Named[Armor],
    ) -> None:
        self._weapons, self.armor = weapons, armor
        self._bins: dict[str, Bin] = {}
        self._slips_in_bins: dict[str, str] = {}
        for key, row in ammunition.items():
            self._bins |= {
                spelt: self._of_its_kind(spelt, bin_) if row.shots else bin_
                for spelt, bin_ in _spellings(key, row)
            }
        self._munitions: dict[str, Munition] = _by_spelling(munitions)
        self._explosives: dict[str, Explosive] = _by_spelling(explosives)
        self.gear = lru_cache(maxsize=_REMEMBERED)(self._read)
        self.weapon = lru_cache(maxsize=_REMEMBERED)(self._weapon)
        self.left_to_you = lru_cache(maxsize=_REMEMBERED)(self._left_to_you)
        self.spelling = lru_cache(maxsize=_REMEMBERED)(self._spelling)

    def _of_its_kind(self, spelt: str, bin_: Bin) -> Bin:
        """A row for one size of a launcher, such as `LRM 20`, takes the same munitions as the others."""
        usual = next(filter(None, map(self._bins.get, _without_tech_bases(spelt))), None)
        if not usual or usual.size == 1:
            return bin_
        if bin_.per_shot and bin_.per_shot * usual.size == usual.per_shot:
            self._slips_in_bins[bin_.name] = (
                f"The rule set makes a whole shot of {quoted(bin_.name)} explode for {bin_.per_shot}, and "
                f"not {usual.per_shot}. In a row with no sizes, damage is that of a shot."
            )
        return replace(bin_, name=usual.name, size=usual.size)

    @cached_property
    def arsenal(self) -> Arsenal:
        return arsenal(self._weapons)

    @cached_property
    def slips(self) -> tuple[str, ...]:
        """What looks like a slip of the pen among the rule set's own weapons and ammunition."""
        return (*(misspelt(self.arsenal) if self._weapons else ()), *self._slips_in_bins.values())

    @cached_property
    def _fired(self) -> set[str]:
        return {fold(name) for weapon in self.arsenal.values() for name in weapon.ammo}

    def _weapon(self, gear: Gear) -> Weapon | None:
        return self.arsenal.in_slot(gear.first_name) if gear.kind in ("other", "explosive") else None

    def usual_size(self, gear: Gear) -> int | None:
        """The slots of a weapon whose size the rule set has changed, as designs were built with it."""
        usual = usual_arsenal().in_slot(gear.first_name) if self._weapons else None
        return usual.slots if usual and (own := self.weapon(gear)) and own.slots != usual.slots else None

    def _left_to_you(self, gear: Gear, bearings: tuple[Bearing, ...]) -> str | None:
        """What equipment does that is not played. A weapon's own row says that of it."""
        what = left_to_you(fold(gear.first_name), bearings) if gear.kind in _EQUIPMENT else None
        return what if what and not self.weapon(gear) else None

    def _spelling(self, bin_: Bin) -> str:
        """The part of a bin's name, folded, that says which weapons it fits."""
        fitting = (phrase for phrase in _phrases(bin_.name) if phrase in self._fired)
        return max(fitting, key=len, default="") if bin_.known else ""

    def is_unheard_of(self, gear: Gear) -> bool:
        if gear.kind != "other" or gear.fitting or self.weapon(gear) or self.left_to_you(gear, BEARINGS):
            return False
        return not any(map(is_harmless, _bare_names(gear)))

    def _read(self, slot: str) -> Gear:
        gear = self._sorted(slot)
        if gear.kind not in _EQUIPMENT:
            return gear
        fitting = next(filter(None, map(fitting_named, _bare_names(gear))), None)
        return replace(gear, fitting=fitting, rear=bool(_REAR.search(slot)))

    def _sorted(self, slot: str) -> Gear:
        """What a critical hit or an explosion makes of it."""
        names = [" ".join(_SUFFIX.sub("", name).split()) for name in slot.split("|")[:2]]
        name, armored = " + ".join(names), "(armored)" in slot.casefold()
        spellings = list(_without_tech_bases(_folded(names[0])))
        if known := [self._explosives[spelt] for spelt in spellings if spelt in self._explosives]:
            return Gear(name, "explosive", armored, explosive=known[0])
        if bins := tuple(self._bin(name) for name in names if _AMMUNITION.search(_folded(name))):
            return Gear(name, "ammunition", armored, bins)
        if _FILLER.search(spellings[-1]):
            return Gear(name, "filler")
        kinds = (kind for kind, pattern in _KINDS_BY_NAME.items() if pattern.fullmatch(spellings[-1]))
        return Gear(name, next(kinds, "other"), armored)

    def _bin(self, name: str) -> Bin:
        """The known kind with the longest spelling inside this name, and likewise its munition."""
        phrases = sorted(_phrases(name), key=len, reverse=True)
        if not (full := next((self._bins[phrase] for phrase in phrases if phrase in self._bins), None)):
            return Bin(name, known=False)
        named = [self._munitions[phrase] for phrase in phrases if phrase in self._munitions]
        fitting = [row for row in named if not row.kinds or full.name in row.kinds]
        munition = fitting[0] if fitting else Munition()
        standard = max(1, full.shots // 2) if _HALF_A_LOAD.search(name) else full.shots
        shots = max(1, standard * munition.shots_percent // 100)
        if stated := _SHOTS_IN_BRACKETS.search(name):
            shots = standard = int(stated[1])
        per_shot, room = full.per_shot + full.size * munition.extra_damage, max(shots, standard)
        return replace(
            full,
            name=name,
            shots=shots,
            per_shot=per_shot,
            munition=munition,
            room=room,
            special=bool(fitting) and not (munition.inferno or munition.guided_by),
        )


glossary = lru_cache(maxsize=16)(Glossary)

Aliased = TypeVar("Aliased", bound=Munition | Explosive)


def _by_spelling(table: Named[Aliased]) -> dict[str, Aliased]:
    return {fold(name): row for key, row in table.items() for name in (key, *row.aliases)}


def _without_tech_bases(folded: str) -> Iterator[str]:
    """The name, and then less each tech base in front: some programs put their own before the maker's."""
    yield folded
    while found := _TECH_BASE.match(folded):
        yield (folded := folded[found.end() :])


def _bare_names(gear: Gear) -> set[str]:
    folded = fold(gear.first_name)
    return {*_without_tech_bases(folded), folded.removeprefix("cl")}


def _folded(name: str) -> str:
    """Record sheets write `@` for ammunition."""
    return fold(name.replace("@", "ammo"))


def _spellings(key: str, row: Ammunition) -> Iterator[tuple[str, Bin]]:
    for name in (key, *row.aliases):
        pattern = re.sub(r"(?i)ammo", "", name if "#" in name else f"{name}#")
        if row.shots:
            yield fold(pattern), Bin(key, row.shots, row.damage, component=row.component)
        for size, shots in row.sizes:
            yield fold(pattern.replace("#", str(size))), Bin(key, shots, size * row.damage, size=size)


def _phrases(name: str) -> Iterator[str]:
    """Every run of words in a name, joined up, with and without a tech base in front."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", " ", name)
    words = _WORD.findall(_NOT_THE_KIND.sub(" ", spaced.casefold()))
    for start in range(len(words)):
        for end in range(start + 1, min(len(words), start + _LONGEST_SPELLING) + 1):
            yield from _without_tech_bases("".join(words[start:end]))
