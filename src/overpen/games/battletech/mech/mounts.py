"""A 'Mech's weapons, each with the slots that it fills and the fire control that is fitted to it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from overpen.games.battletech.mech.equipment import Gear, Glossary
from overpen.games.battletech.mech.locations import HANGS_ON, Slot
from overpen.games.battletech.mech.weapons import FireControl, Weapon

T = TypeVar("T", bound=Hashable)

_CONTROL_NAMES = {"artemis_iv": "Artemis IV", "artemis_v": "Artemis V", "apollo": "Apollo"}
_CONTROL_SLOTS: dict[FireControl, int] = {"artemis_iv": 1, "artemis_v": 2, "apollo": 1}


class Mount(Struct, frozen=True, cache_hash=True, dict=True):
    weapon: Weapon
    slots: tuple[Slot, ...]
    """A split weapon's begin in the location that is nearer the center torso."""
    rear: bool = False
    control: FireControl | None = None
    control_slots: tuple[Slot, ...] = ()

    @cached_property
    def slot(self) -> Slot:
        return self.slots[0]

    @cached_property
    def location(self) -> str:
        return self.slot.location

    @cached_property
    def locations(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(slot.location for slot in self.slots))

    @cached_property
    def arm(self) -> str | None:
        """The arm that holds it, or some of it."""
        return outer if (outer := self.slots[-1].location) in ("RA", "LA") else None

    @property
    def control_name(self) -> str:
        return _CONTROL_NAMES.get(self.control or "", "")

    def __str__(self) -> str:
        return f"{self.weapon.name} in {self.slot}"


def mounts_in(
    gear_at: Mapping[Slot, Gear], glossary: Glossary, as_built: Callable[[int], int]
) -> list[Mount]:
    """`as_built` gives the slots that something takes in this 'Mech, from those that it usually does."""
    filled = ((weapon, slot) for slot, gear in gear_at.items() if (weapon := glossary.weapon(gear)))
    items = cut_into_items(filled, lambda weapon: as_built(weapon.slots))
    mounts = [Mount(weapon, slots, any(gear_at[at].rear for at in slots)) for weapon, slots in items]
    mounts.sort(key=lambda mount: mount.slot.rank)
    controls = ((kind, at) for at, gear in gear_at.items() for kind in _CONTROL_SLOTS if kind == gear.fitting)
    for control, slots in cut_into_items(controls, lambda kind: as_built(_CONTROL_SLOTS[kind])):
        # It serves the first launcher in its location that can use it and has none.
        for index, mount in enumerate(mounts):
            if (
                slots[0].location in mount.locations
                and control in mount.weapon.guided_by
                and not mount.control
            ):
                mounts[index] = replace(mount, control=control, control_slots=slots)
                break
    return mounts


def cut_into_items(
    filled: Iterable[tuple[T, Slot]], size_of: Callable[[T], int]
) -> Iterator[tuple[T, tuple[Slot, ...]]]:
    """Cut each location's slots of each thing into items. Pieces left over are halves of a split one.

    A thing of size 0 is as large as it is built.
    """
    runs: dict[tuple[T, str], list[Slot]] = {}
    for thing, slot in filled:
        runs.setdefault((thing, slot.location), []).append(slot)
    pieces: dict[tuple[T, str], tuple[Slot, ...]] = {}
    for (thing, location), slots in runs.items():
        size = size_of(thing) or len(slots)
        while len(slots) >= size:
            yield thing, tuple(slots[:size])
            del slots[:size]
        if slots:
            pieces[thing, location] = tuple(slots)
    # Outermost first, so that a piece in an arm finds its torso before the center torso does.
    for thing, location in reversed(list(pieces)):
        if piece := pieces.pop((thing, location), ()):
            item = pieces.pop((thing, inner := HANGS_ON.get(location, "")), ()) + piece
            if inner == "CT" and len(item) < size_of(thing):  # Artillery can reach across all three torsos.
                item += pieces.pop((thing, "RT"), ())
            yield thing, item
