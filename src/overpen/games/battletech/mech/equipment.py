"""What a slot's name means: ammunition, explosive equipment, a system, or something that cannot be hit."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Struct

from overpen.core import limits
from overpen.core.names import fold
from overpen.core.values import Named

Count = Annotated[int, Meta(ge=0, le=limits.MECH_POINTS)]
Kind = Literal["ammunition", "explosive", "engine", "gyro", "cockpit", "case", "case2", "filler", "other"]

_SUFFIX = re.compile(r"\(\s*(omnipod|r|t|split|armored)\s*\)|:\s*size\s*:\s*[\d.]+", re.IGNORECASE)
_AMMUNITION = re.compile(r"ammo|ammunition|pods|coolantpod|c3sensors")
_FILLER = re.compile(
    r"endo(steel|composite)|ferro(fibrous|lamellor)|stealth|^(is|industrial)?tsm$|triplestrength|reflective"
    r"|reactive|^(is|clan|ballistic|isballistic)?reinforced|impactresistant|antipenetrative|heatdissipating"
)
_SYSTEMS: dict[str, Kind] = {
    "engine": "engine",
    "fusionengine": "engine",
    "gyro": "gyro",
    "cockpit": "cockpit",
    "case": "case",
    "caseprototype": "case",
    "prototypecase": "case",
    "casep": "case",
    "caseii": "case2",
}
_TECH_BASE = re.compile(r"^(is|clan|cl)")
_WORD = re.compile(r"[a-z]+|[0-9]+")
_NOT_THE_KIND = re.compile(r"ammo|ammunition|narc\W*capable")
_HALF_A_LOAD = re.compile(r"half|\b1/2\b|precision|armor[\W_]*piercing", re.IGNORECASE)
_SHOTS_IN_BRACKETS = re.compile(r"\(\s*([0-9]{1,3})\s*\)")
_LONGEST_SPELLING = 7


class Ammunition(Struct, frozen=True, forbid_unknown_fields=True):
    """A kind of ammunition: the shots in a full bin, and the damage of each in an explosion.

    A launcher or gun that comes in sizes gives `sizes`, as pairs of size and shots; `damage` is then for each
    point of size. In its names, `#` stands for the size where that does not come last.
    """

    damage: Count
    shots: Count = 0
    sizes: tuple[tuple[Count, Count], ...] = ()
    aliases: tuple[str, ...] = ()
    component: bool = False

    def __post_init__(self) -> None:
        if bool(self.shots) == bool(self.sizes):
            raise ValueError("Give either shots, the number in a full bin, or sizes.")


class Explosive(Struct, frozen=True, forbid_unknown_fields=True):
    """Equipment that explodes on its first critical hit. Without `slots`, it is as large as it is built."""

    damage: Count
    slots: Count = 0
    aliases: tuple[str, ...] = ()
    pod: bool = False


class Bin(Struct, frozen=True):
    """A full bin. A component, such as a coolant pod, is never set off by heat."""

    name: str
    shots: int = 0
    per_shot: int = 0
    known: bool = True
    component: bool = False


class Gear(Struct, frozen=True):
    """What fills a slot. A superheavy's slot can hold two bins."""

    name: str
    kind: Kind
    armored: bool = False
    bins: tuple[Bin, ...] = ()
    explosive: Explosive | None = None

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
    """Reads slot names by one rule set's tables, and remembers what it has read."""

    def __init__(self, ammunition: Named[Ammunition], explosives: Named[Explosive]) -> None:
        self._bins = dict(spelt for row in ammunition.items() for spelt in _spellings(*row))
        self._explosives = {
            fold(name): row for key, row in explosives.items() for name in (key, *row.aliases)
        }
        self.gear = lru_cache(maxsize=8192)(self._read)

    def _read(self, slot: str) -> Gear:
        names = [" ".join(_SUFFIX.sub("", name).split()) for name in slot.split("|")[:2]]
        name, armored = " + ".join(names), "(armored)" in slot.casefold()
        folded = _folded(names[0])
        bare = _TECH_BASE.sub("", folded)
        if explosive := self._explosives.get(folded) or self._explosives.get(bare):
            return Gear(name, "explosive", armored, explosive=explosive)
        if bins := tuple(self._bin(name) for name in names if _AMMUNITION.search(_folded(name))):
            return Gear(name, "ammunition", armored, bins)
        if not folded or _FILLER.search(folded):
            return Gear(name, "filler")
        return Gear(name, _SYSTEMS.get(bare, "other"), armored)

    def _bin(self, name: str) -> Bin:
        """The known kind with the longest spelling inside this name."""
        spellings = [phrase for phrase in _phrases(name) if phrase in self._bins]
        if not spellings:
            return Bin(name, known=False)
        full = self._bins[max(spellings, key=len)]
        shots = max(1, full.shots // 2) if _HALF_A_LOAD.search(name) else full.shots
        if stated := _SHOTS_IN_BRACKETS.search(name):
            shots = int(stated[1])
        return Bin(name, shots, full.per_shot, component=full.component)


@lru_cache(maxsize=16)
def glossary(ammunition: Named[Ammunition], explosives: Named[Explosive]) -> Glossary:
    return Glossary(ammunition, explosives)


def _folded(name: str) -> str:
    """Record sheets write `@` for ammunition."""
    return fold(name.replace("@", "ammo"))


def _spellings(key: str, row: Ammunition) -> Iterator[tuple[str, Bin]]:
    for name in (key, *row.aliases):
        pattern = re.sub(r"(?i)ammo", "", name if "#" in name else f"{name}#")
        if row.shots:
            yield fold(pattern), Bin(key, row.shots, row.damage, component=row.component)
        for size, shots in row.sizes:
            yield fold(pattern.replace("#", str(size))), Bin(key, shots, size * row.damage)


def _phrases(name: str) -> Iterator[str]:
    """Every run of words in a name, joined up, with and without a tech base in front."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", " ", name)
    words = _WORD.findall(_NOT_THE_KIND.sub(" ", spaced.casefold()))
    for start in range(len(words)):
        for end in range(start + 1, min(len(words), start + _LONGEST_SPELLING) + 1):
            phrase = "".join(words[start:end])
            yield phrase
            yield _TECH_BASE.sub("", phrase)
