"""Catalogues list some things twice, and give some different things one name."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from msgspec.structs import replace

from overpen.core.report import shown
from overpen.formats.haul import Found, Haul
from overpen.formats.text import same_name

# What tells two things of one name apart, the most telling first, and how it reads after the name.
_DIFFERENCES = {
    "damage": "{}",
    "weapon_class": "{}",
    "ballistic": "ballistic {}",
    "essence": "{} Essence",
    "nuyen": "{} nuyen",
}


def settle_namesakes(haul: Haul) -> None:
    """Skip each repeat, and give each of the rest a name of its own, so that none hides another."""
    groups: dict[tuple[str, str], dict[object, Found]] = defaultdict(dict)
    for found in haul.found:
        group = groups[found.kind, same_name(found.thing.name)]
        first = group.setdefault(replace(found.thing, name=""), found)
        if first is not found:
            haul.skip(found.places, found.thing.name, f"It repeats {first.places[0]}.")
    taken = set(groups)
    haul.found = []
    for group in groups.values():
        namesakes = list(group.values())
        haul.found += _renamed(namesakes, taken) if len(namesakes) > 1 else namesakes


def _renamed(namesakes: Sequence[Found], taken: set[tuple[str, str]]) -> list[Found]:
    renamed = []
    for found, mark in zip(namesakes, _marks(namesakes), strict=True):
        names = (f"{found.thing.name} ({mark}){'+' * more}" for more in count())
        name = next(name for name in names if (found.kind, same_name(name)) not in taken)
        taken.add((found.kind, same_name(name)))
        note = f"Another row is also called {found.thing.name}, so this one is {name}."
        renamed.append(replace(found, thing=replace(found.thing, name=name), notes=(*found.notes, note)))
    return renamed


def _marks(namesakes: Sequence[Found]) -> list[str]:
    for attribute, wording in _DIFFERENCES.items():
        values = [getattr(found.thing, attribute, None) for found in namesakes]
        if None not in values and len(set(values)) == len(values):
            return [wording.format(shown(value)) for value in values]
    return [str(number) for number in range(1, len(namesakes) + 1)]
