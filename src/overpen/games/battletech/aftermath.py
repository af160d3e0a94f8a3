"""What is left: whether the 'Mech is destroyed, and what can be salvaged."""

from overpen.core.values import FrozenMap
from overpen.games.battletech.mech.equipment import Kind
from overpen.games.battletech.mech.locations import Slot, in_slot_order
from overpen.games.battletech.mech.parts import Mech
from overpen.games.battletech.mech.state import Outcome, Salvage, State
from overpen.games.battletech.pilot import cockpit_lost
from overpen.games.battletech.target import Target


def hits_on(kind: Kind, target: Target, state: State) -> int:
    """Slots in a destroyed location count as hit."""
    hits = 0
    for location, slots in target.mech.systems[kind].items():
        hits += len(slots) if state.wrecked(location) else len(slots & state.slots_hit)
    return hits


def cause_of_destruction(target: Target, state: State) -> str | None:
    if state.wrecked("CT"):
        return "its center torso is gone"
    if cockpit_lost(target, state):
        return "its cockpit is gone"
    if engine_wrecked(target, state):
        return "its engine is wrecked"
    return "its pilot is dead" if state.pilot_dead else None


def engine_wrecked(target: Target, state: State) -> bool:
    """A superheavy's compact engine has only two slots."""
    slots, hits = len(target.mech.of_kind["engine"]), hits_on("engine", target, state)
    return hits >= max(min(slots, target.rules.engine_hits_to_destroy), 1)


def has_come_about(fate: str, target: Target, state: State) -> bool:
    """The value of one of the result fields that cannot turn false again."""
    match fate:
        case "destroyed":
            return cause_of_destruction(target, state) is not None
        case "center_torso_lost":
            return state.wrecked("CT")
        case "head_lost":
            return state.wrecked("HD")
    return bool(getattr(state, fate))


def lost_locations(target: Target, state: State) -> tuple[str, ...]:
    if leaves_nothing(target, state):
        return tuple(state.locations)
    return tuple([name for name, points in state.locations.items() if not points.structure])


def leaves_nothing(target: Target, state: State) -> bool:
    """By the book, a blast that destroys the center torso spoils the rest of the 'Mech too."""
    return "CT" in state.blasted and not target.rules.salvage_by_location


def unharmed_percent(mech: Mech, state: State) -> int:
    """Of the slots that can be hit, the share that has not been, in locations that are not destroyed."""
    standing = [name for name, points in state.locations.items() if points.structure]
    slots = sum([len(mech.parts[name]) for name in standing])
    hit = [mech.part_at[slot] for slot in state.slots_hit if slot in mech.part_at]
    harmed = sum([part.location in standing for part in hit])
    return round(100 * (slots - harmed) / (len(mech.part_at) or 1))


def outcome(target: Target, state: State) -> Outcome:
    lost = lost_locations(target, state)
    grade = Salvage.PARTS if len(lost) < len(state.locations) else Salvage.NOTHING
    return Outcome(
        damage=state.damage,
        destroyed=has_come_about("destroyed", target, state),
        pilot_dead=state.pilot_dead,
        center_torso_lost=state.wrecked("CT"),
        head_lost=state.wrecked("HD"),
        explosions=state.explosions,
        engine_hits=hits_on("engine", target, state),
        gyro_hits=hits_on("gyro", target, state),
        pilot_hits=state.pilot_hits,
        conscious=state.conscious and not state.pilot_dead,
        ejected=state.ejected,
        salvage=grade if "CT" in lost else Salvage.REPAIRABLE,
        salvage_percent=0 if leaves_nothing(target, state) else unharmed_percent(target.mech, state),
        lost=lost,
        detached=tuple([name for name, at in state.locations.items() if at.structure and state.gone(name)]),
        checks_due=state.checks_due,
        locations=state.locations,
        shots_left=shots_left(target, state),
        slots_hit=in_slot_order(state.slots_hit),
        plates_hit=in_slot_order(state.plates_hit),
        half_points=tuple(sorted(state.half_points)),
        blown_off=tuple([name for name in state.locations if name in state.blown_off]),
        blasted=tuple([name for name in state.locations if name in state.blasted]),
    )


def shots_left(target: Target, state: State) -> FrozenMap[Slot, int]:
    """Every bin's shots, and the equipment that was given as fired."""
    part_at = target.mech.part_at
    return FrozenMap(
        {
            slot: 0 if slot in state.slots_hit else shots
            for slot, shots in target.shots.items()
            if part_at[slot].gear.bins or not shots
        }
    )
