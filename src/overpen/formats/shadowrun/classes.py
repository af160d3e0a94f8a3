"""A weapon's class, from its own column or from the tag that ends its name in a catalogue."""

import re

from overpen.core.names import fold
from overpen.games.shadowrun.gear import Mode, WeaponClass

Ranges = tuple[int, int, int, int]

# Each class's tag, and the other names that people give it.
_SPELLINGS = {
    WeaponClass.HOLD_OUT_PISTOL: "hopist holdout ho",
    WeaponClass.LIGHT_PISTOL: "lpist lp ltpistol",
    WeaponClass.MACHINE_PISTOL: "mapist",
    WeaponClass.HEAVY_PISTOL: "hpist hp hvypistol",
    WeaponClass.TASER: "tasr",
    WeaponClass.SMG: "submachinegun",
    WeaponClass.SHOTGUN: "shtg",
    WeaponClass.SPORTING_RIFLE: "sptr sportrifle huntingrifle",
    WeaponClass.SNIPER_RIFLE: "snip hsnip sniper",
    WeaponClass.ASSAULT_RIFLE: "asrf ar",
    WeaponClass.LMG: "lightmachinegun",
    WeaponClass.MMG: "mediummachinegun",
    WeaponClass.HMG: "heavymachinegun",
    WeaponClass.MINIGUN: "ming",
    WeaponClass.ASSAULT_CANNON: "acan",
    WeaponClass.GRENADE_LAUNCHER: "grln",
    WeaponClass.MISSILE_LAUNCHER: "misln",
}
_CLASSES = {name: kind for kind, names in _SPELLINGS.items() for name in (fold(kind), *names.split())}

# Tags that are no class of the book's: the nearest class, and the ranges of their own.
_OTHER_TAGS: dict[str, tuple[WeaponClass | None, Ranges | None]] = {
    "lhop": (WeaponClass.HOLD_OUT_PISTOL, (3, 8, 15, 25)),
    "mpist": (WeaponClass.HEAVY_PISTOL, None),
    "vhp": (WeaponClass.HEAVY_PISTOL, (10, 20, 50, 100)),
    "gjpist": (WeaponClass.HEAVY_PISTOL, (10, 20, 50, 100)),
    "lcarb": (WeaponClass.SPORTING_RIFLE, (20, 50, 100, 200)),
    "carb": (WeaponClass.ASSAULT_RIFLE, (40, 150, 250, 350)),
    "hsr": (WeaponClass.SNIPER_RIFLE, (150, 350, 900, 1800)),
    "amrf": (WeaponClass.SNIPER_RIFLE, (100, 300, 900, 2400)),
    "spgn": (None, (10, 40, 80, 150)),
    "flthr": (None, (10, 20, 50, 100)),
    **dict.fromkeys(["las", "mulwea", "net", "ntgn", "bg", "mrtr", "blsta", "gatgm", "vjmp"], (None, None)),
}
_BORROWED_RANGES: dict[WeaponClass, Ranges] = {
    WeaponClass.SMG: (10, 40, 80, 150),
    WeaponClass.LMG: (75, 200, 400, 800),
    WeaponClass.MMG: (80, 250, 750, 1200),
    WeaponClass.HMG: (80, 250, 800, 1500),
}
_LARGEST_RIFLE_MAGAZINE = 20
# Where a long name ran into the next column, a digit or two of that column follow the tag.
_TAG = re.compile(r"\(([A-Za-z]{2,6})\)(?: ?[0-9]{1,2})?\Z")


def split_tag(name: str) -> tuple[str, str]:
    """`Ares Predator (HPist)` as its name and its tag; the tag is blank if it has none that is known."""
    found = _TAG.search(name)
    if found and found.start() and (fold(found[1]) in _CLASSES or fold(found[1]) in _OTHER_TAGS):
        return name[: found.start()].strip(), found[1]
    return name, ""


def class_named(text: str) -> tuple[WeaponClass | None, Ranges | None]:
    """The class for a name or a tag, and its ranges if they are not that class's."""
    key = fold(text)
    return _OTHER_TAGS.get(key, (_CLASSES.get(key) or _CLASSES.get(key.removesuffix("s")), None))


def class_tagged(
    tag: str, modes: tuple[Mode, ...], magazine: int | None
) -> tuple[WeaponClass | None, Ranges | None]:
    """Catalogues tag a revolver `(SMG)` or a rifle `(MMG)` only to give it those ranges."""
    kind, ranges = class_named(tag)
    if kind is None or kind not in _BORROWED_RANGES:
        return kind, ranges
    if modes == (Mode.SINGLE,):
        actual = WeaponClass.HEAVY_PISTOL if kind is WeaponClass.SMG else WeaponClass.SPORTING_RIFLE
        return actual, _BORROWED_RANGES[kind]
    if kind is not WeaponClass.SMG and magazine and magazine <= _LARGEST_RIFLE_MAGAZINE:
        return WeaponClass.ASSAULT_RIFLE, _BORROWED_RANGES[kind]
    return kind, None
