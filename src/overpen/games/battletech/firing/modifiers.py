"""What goes into a target number, item by item."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import lru_cache
from typing import Annotated

from msgspec import Struct

from overpen.core.fields import Input
from overpen.games.battletech.firing.rules import on_scale
from overpen.games.battletech.mech.fittings import Fitting
from overpen.games.battletech.mech.mounts import Mount
from overpen.games.battletech.mech.weapons import Range, Weapon
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.target import REMEMBERED, Target

_SHIELDS: tuple[Fitting, ...] = ("small_shield", "medium_shield", "large_shield")


class Moved(StrEnum):
    NONE = "none"
    WALKED = "walked"
    RAN = "ran"
    JUMPED = "jumped"


class TargetMovement(Struct, frozen=True, kw_only=True):
    target_hexes: Annotated[int, Input("Hexes that the target moved.", 0, 1000, usual=True)] = 0
    target_jumped: Annotated[bool, Input("The target jumped.")] = False
    target_immobile: Annotated[bool | None, Input("It is shut down, or its pilot is unconscious.")] = None


class Modifier(Struct, frozen=True):
    reason: str
    value: int


def in_words(modifiers: Iterable[Modifier]) -> str:
    """`gunnery 4, walked +1`: the first is the skill."""
    skill, *others = modifiers
    return ", ".join([f"{skill.reason} {skill.value}", *(f"{m.reason} {m.value:+}" for m in others)])


def those_that_count(items: Iterable[tuple[str, int]]) -> list[Modifier]:
    return [Modifier(reason, value) for reason, value in items if value]


def of_movement(
    rules: Rules, moved: Moved, movement: TargetMovement, target_prone: bool, distance: int
) -> list[Modifier]:
    """How both 'Mechs moved, and how the target stands. Physical attacks have these too."""
    fire, hexes = rules.fire, movement.target_hexes
    prone = fire.target_prone_adjacent if distance <= 1 else fire.target_prone
    items = (
        (moved.value, getattr(fire.moved, moved, 0)),
        (f"target moved {hexes} hexes", on_scale(fire.target_hexes, hexes)),
        ("target jumped", fire.target_jumped * movement.target_jumped),
        ("target prone and adjacent" if distance <= 1 else "target prone", prone * target_prone),
        ("target immobile", fire.target_immobile * bool(movement.target_immobile)),
    )
    return those_that_count(items)


@lru_cache(maxsize=4 * REMEMBERED)
def of_range(rules: Rules, weapon: Weapon, at: Range, distance: int, stealth: bool) -> list[Modifier]:
    items = (
        (f"{at} range", at.of(rules.fire.range)),
        ("minimum range", max(weapon.minimum - distance + 1, 0) if weapon.minimum else 0),
        ("stealth armor", at.of(rules.fire.stealth) * stealth),
        ("weapon", at.of(weapon.to_hit)),
    )
    return those_that_count(items)


@lru_cache(maxsize=4 * REMEMBERED)
def of_mount(attacker: Target, mount: Mount, weapon: Weapon) -> list[Modifier]:
    """The arm that holds it, and the equipment that helps it."""
    fire = attacker.rules.fire
    items = (
        *_of_arm(attacker, mount.arm),
        (
            "targeting computer",
            fire.targeting_computer * (weapon.direct and attacker.has("targeting_computer")),
        ),
        ("pulse module", fire.pulse_module * has_pulse_module(attacker, mount)),
    )
    return those_that_count(items)


def has_pulse_module(attacker: Target, mount: Mount) -> bool:
    modules = attacker.mech.laser_of.items()
    return bool(modules) and any(
        laser in mount.slots and attacker.start.works(module) for module, laser in modules
    )


def _of_arm(attacker: Target, arm: str | None) -> Iterator[tuple[str, int]]:
    if arm is None:
        return
    fire = attacker.rules.fire
    if attacker.hits_on("shoulder", arm):
        yield "shoulder hit", fire.shoulder_hit
    else:
        yield "upper arm hit", fire.upper_arm_hit * attacker.hits_on("upper_arm", arm)
        yield "lower arm hit", fire.lower_arm_hit * attacker.hits_on("lower_arm", arm)
    yield "AES", fire.aes * attacker.has("aes", arm)
    yield "shield", fire.shield * any(attacker.mech.fitted(shield, arm) for shield in _SHIELDS)
