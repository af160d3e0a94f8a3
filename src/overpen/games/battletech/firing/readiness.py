"""Which of a 'Mech's weapons can fire, and from which bins."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from overpen.games.battletech.mech.locations import NAMES, Slot
from overpen.games.battletech.mech.mounts import Mount
from overpen.games.battletech.target import REMEMBERED, Target


def why_not(
    target: Target, mount: Mount, jammed: Collection[Slot] = (), shots: Mapping[Slot, int] | None = None
) -> str | None:
    """What stops a weapon from firing at anything, as the end of a sentence. `shots` are those still left."""
    state, weapon = target.start, mount.weapon
    shots = target.shots if shots is None else shots
    if hits := len(target.broken.intersection(mount.slots)):
        if lost := next(filter(state.gone, mount.locations), None):
            return f"was lost with the {NAMES[lost]}"
        hits_to_stop = target.rules.fire.hits_to_stop_an_autocannon if weapon.family == "autocannon" else 1
        if hits >= min(hits_to_stop, len(mount.slots)):
            return "has been destroyed by a critical hit"
    if mount.slot in jammed:
        return "is jammed"
    if weapon.one_shot and shots.get(mount.slot) == 0:
        return "has fired its one shot"
    if weapon.ammo and not any(bins_with_shots(target, mount, shots)):
        return "has no ammunition"
    return None


def bins_with_shots(target: Target, mount: Mount, shots: Mapping[Slot, int]) -> Iterator[Slot]:
    """Those that it can fire from, in the order of the sheet."""
    return (slot for slot in target.mech.loads(mount) if shots[slot] and slot not in target.broken)


def usable(target: Target, jammed: Collection[Slot] = ()) -> tuple[Mount, ...]:
    """The weapons that can still do harm."""
    return _usable(target.capability, tuple(jammed))


@lru_cache(maxsize=REMEMBERED)
def _usable(target: Target, jammed: tuple[Slot, ...]) -> tuple[Mount, ...]:
    return tuple(
        mount
        for mount in target.mech.mounts.values()
        if mount.weapon.use == "attack" and mount.weapon.ranges and not why_not(target, mount, jammed)
    )


def is_blind(target: Target) -> bool:
    return target.hits_on("sensors") >= target.rules.fire.sensor_hits_to_blind
