"""Marking damage off the record sheet, and the events that a diagram of it can be drawn from."""

from math import ceil
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.dice import Dice
from overpen.core.dice.working import Source
from overpen.games.battletech.mech.locations import ARM_ON, NAMES, armor_name
from overpen.games.battletech.mech.state import State
from overpen.games.battletech.pending import Blast
from overpen.games.battletech.target import Target

Layer = Literal["structure", "armor", "rear"]
ARMOR_LAYERS: tuple[Layer, ...] = ("armor", "rear")


class Exploded(Struct, frozen=True, tag="explosion", tag_field="event"):
    """An explosion begins. `blast` counts them from 1; a bare amount of damage has no slot."""

    blast: int
    location: str
    slot: str | None
    damage: int


class Damaged(Struct, frozen=True, tag="damage", tag_field="event"):
    """Damage arrives at one layer of a location. It is `taken`, or `lost`, or `passed` on to later events.

    Shares round up, so `passed` can be a little more than was left. `points` comes off the sheet, and
    is not `taken` for composite or reinforced structure, or where a capped blast strips the armor.
    """

    blast: int
    """0 for a weapon's damage."""
    came_from: str | None
    location: str
    layer: Layer
    damage: int
    taken: int = 0
    points: int = 0
    lost: int = 0
    passed: int = 0


class SlotHit(Struct, frozen=True, tag="critical", tag_field="event"):
    slot: str
    name: str


def damage_structure(
    dice: Dice, source: Source, target: Target, state: State, location: str, damage: int
) -> tuple[State, int, int]:
    """The 'Mech afterwards, the damage that was taken, and the points of structure that it cost."""
    before, built = state.locations[location], target.mech.design.structure_in(location)
    percent = getattr(target.rules.structure_percent, built)
    points = min(before.structure, ceil(damage * percent / 100))
    taken, left = min(damage, ceil(before.structure * 100 / percent)), before.structure - points
    kind, ending = "" if percent == 100 else f"{built} ", "" if left else ", and it is destroyed"
    told = "The {} takes {}: its {}structure drops from {} to {}{}."
    dice.note(source, told, NAMES[location], damage, kind, before.structure, left, ending)
    if not left and (arm := ARM_ON.get((target.mech.design.layout, location))) and not state.wrecked(arm):
        if source is Source.BOOK:
            dice.book("The {} falls off with it.", NAMES[arm], depth=1)
        else:
            dice.assumed("The {} is detached with it, but takes any share of the blast.", NAMES[arm], depth=1)
    return state.with_points(location, replace(before, structure=left)), taken, points


def blast_armor(
    dice: Dice, source: Source, state: State, blast: Blast, layer: Layer, damage: int, most: int
) -> State:
    """Armor takes what it can of a blast, up to `most`, and passes nothing on."""
    location, points = blast.location, state.locations[blast.location]
    armor = getattr(points, layer)
    taken = min(armor, damage, most)
    told = "The {0} takes {1}: from {2} to {3}" if armor else "The {0} is already stripped"
    told += ", and {4} is lost." if taken < damage else "."
    dice.note(source, told, armor_name(location, layer), taken, armor, armor - taken, damage - taken, depth=1)
    dice.trace(Damaged(blast.number, location, location, layer, damage, taken, taken, lost=damage - taken))
    return state.with_points(location, replace(points, **{layer: armor - taken}))
