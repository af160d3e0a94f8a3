"""Catalogues list some things twice, and give some different things one name."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from msgspec.structs import replace

from overpen.core.report import shown
from overpen.formats.parsed import Found, Parsed
from overpen.formats.text import same_name

# What tells two things of one name apart, the most telling first, and how it reads after the name.
_DIFFERENCES = {
    "damage": "{}",
    "weapon_class": "{}",
    "ballistic": "ballistic {}",
    "essence": "{} Essence",
    "nuyen": "{} nuyen",
}


def settle_duplicates(parsed: Parsed) -> None:
    """Skip each repeat, and give each of the rest a name of its own, so that none hides another."""
    groups: dict[tuple[str, str], dict[object, Found]] = defaultdict(dict)
    for found in parsed.found:
        group = groups[found.kind, same_name(found.thing.name)]
        first = group.setdefault(replace(found.thing, name=""), found)
        if first is not found:
            parsed.skip(found.places, found.thing.name, f"It repeats {first.places[0]}.")
    taken = set(groups)
    parsed.found = []
    for group in groups.values():
        duplicates = list(group.values())
        parsed.found += _renamed(duplicates, taken) if len(duplicates) > 1 else duplicates


def _renamed(duplicates: Sequence[Found], taken: set[tuple[str, str]]) -> list[Found]:
    renamed = []
    for found, mark in zip(duplicates, _marks(duplicates), strict=True):
        names = (f"{found.thing.name} ({mark}){'+' * more}" for more in count())
        name = next(name for name in names if (found.kind, same_name(name)) not in taken)
        taken.add((found.kind, same_name(name)))
        note = f"Another row is also called {found.thing.name}, so this one is {name}."
        renamed.append(replace(found, thing=replace(found.thing, name=name), notes=(*found.notes, note)))
    return renamed


def _marks(duplicates: Sequence[Found]) -> list[str]:
    for attribute, wording in _DIFFERENCES.items():
        values = [getattr(found.thing, attribute, None) for found in duplicates]
        if None not in values and len(set(values)) == len(values):
            return [wording.format(shown(value)) for value in values]
    return [str(number) for number in range(1, len(duplicates) + 1)]
