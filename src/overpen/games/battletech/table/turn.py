"""Where the turn stands: its phase, what each 'Mech has done and suffered in it, and who is still to act."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from operator import attrgetter
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.fight import Fight
from overpen.core.pieces import name_key, name_order
from overpen.core.values import FrozenMap
from overpen.games.battletech.firing.modifiers import Moved
from overpen.games.battletech.firing.readiness import is_blind, usable
from overpen.games.battletech.mech.design import Amount
from overpen.games.battletech.mech.locations import Location, Slot
from overpen.games.battletech.mech.state import CARRIES, Condition, Outcome, Points, PointsGiven, State
from overpen.games.battletech.rules import Rules
from overpen.games.battletech.table.piece import (
    GAME,
    MOST_HEAT,
    MechPiece,
    distance_between,
    rules_of,
    side_of,
)
from overpen.games.battletech.target import REMEMBERED, Target
from overpen.games.battletech.turn.piloting import Due


class Phase(StrEnum):
    MOVEMENT = "movement"
    WEAPONS = "weapons"
    PHYSICAL = "physical"
    END = "end"


class Done(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a 'Mech has used up in this turn."""

    began_at: float | None = None
    """Its place before it moved."""
    spent: Amount = 0
    """MP, on trying to stand."""
    stood: Moved = Moved.NONE
    """What that counts as, until it declares a move."""
    fired: tuple[Slot, ...] = ()
    fired_from: tuple[Location, ...] = ()
    fired_at: str | None = None
    """Its primary target."""
    struck: str | None = None
    struck_with: tuple[Location, ...] = ()
    ams_used: tuple[Slot, ...] = ()
    heat_taken: Amount = 0
    """From flamers and the like, which is capped."""


class Suffered(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What has befallen a 'Mech in this phase. It is marked at once, and counts from the next phase."""

    damage: int = 0
    points_before: int = 0
    """Of armor and structure, so that damage which is put back by hand stops counting."""
    slots: FrozenMap[Slot, int] = FrozenMap()
    """Each slot that was hit, with the shots that it held."""
    lost: tuple[Location, ...] = ()
    pilot_was: Literal["awake", "unconscious"] | None = None
    """If the pilot has since been knocked out, been killed or ejected."""
    rolls: tuple[Due, ...] = ()
    """Piloting rolls that are due for something other than damage."""


class Turn(Struct, frozen=True, kw_only=True):
    turn: Annotated[int, Input("The turn; 0 before initiative is rolled.", 0, usual=True)] = 0
    phase: Annotated[Phase, Input("The phase. At the end, heat has been dealt with.", usual=True)] = (
        Phase.MOVEMENT
    )
    initiative: Annotated[tuple[str, ...], Input("The teams, from the loser to the winner.", usual=True)] = ()
    asleep: Annotated[tuple[str, ...], Input("'Mechs whose pilots began the turn unconscious.")] = ()
    done: Annotated[FrozenMap[str, Done], Input("What each 'Mech has used up in this turn.")] = FrozenMap()
    suffered: Annotated[FrozenMap[str, Suffered], Input("What has befallen each in this phase.")] = (
        FrozenMap()
    )

    @property
    def now(self) -> Phase | None:
        return self.phase if self.turn else None


_NO_TURN, _NOTHING_DONE, _NOTHING_SUFFERED = Turn(), Done(), Suffered()
_CARRIED = [carry.input for carry in CARRIES]
_carried = attrgetter(*(carry.result for carry in CARRIES))


def turn_of(fight: Fight) -> Turn:
    return turn if isinstance(turn := fight.turns.get(GAME), Turn) else _NO_TURN


def with_turn(fight: Fight, **values: object) -> Fight:
    """Until somebody passes the turn, none is kept."""
    turn = replace(turn_of(fight), **values)
    return replace(fight, turns=FrozenMap(fight.turns | {GAME: turn})) if turn.turn else fight


def done_by(fight: Fight, name: str) -> Done:
    return turn_of(fight).done.get(name, _NOTHING_DONE)


def with_done(fight: Fight, name: str, **values: object) -> Fight:
    return with_turn(
        fight, done=FrozenMap(turn_of(fight).done | {name: replace(done_by(fight, name), **values)})
    )


def suffered_by(fight: Fight, name: str) -> Suffered:
    return turn_of(fight).suffered.get(name, _NOTHING_SUFFERED)


def with_suffered(fight: Fight, name: str, suffered: Suffered) -> Fight:
    return with_turn(fight, suffered=FrozenMap(turn_of(fight).suffered | {name: suffered}))


def with_roll_due(fight: Fight, name: str, due: Due) -> Fight:
    so_far = suffered_by(fight, name)
    return with_suffered(fight, name, replace(so_far, rolls=(*so_far.rolls, due)))


def with_clean_slate(fight: Fight, name: str) -> Fight:
    """A new piece inherits nothing from one that had its name."""
    turn = turn_of(fight)
    done, suffered = (
        {key: row for key, row in rows.items() if key != name} for rows in (turn.done, turn.suffered)
    )
    return with_turn(fight, done=FrozenMap(done), suffered=FrozenMap(suffered))


def with_heat_made(fight: Fight, name: str, heat: int) -> Fight:
    """Where no turn is kept, each attack stands for a turn of its own."""
    so_far = mech_in(fight, name).heat_made if turn_of(fight).now else 0
    return fight.change(name, heat_made=min(so_far + heat, MOST_HEAT)) if heat else fight


def without_stray_heat(fight: Fight) -> Fight:
    """An attack that was made while no turn was kept is no part of whatever comes next."""
    if not turn_of(fight).now:
        for name, mech in fight.every(MechPiece).items():
            fight = fight.change(name, heat_made=0) if mech.heat_made else fight
    return fight


def mech_in(fight: Fight, name: str) -> MechPiece:
    if not isinstance(mech := fight.pieces.get(name), MechPiece):
        raise InputError(f"{name} is not a 'Mech.", "piece")
    return mech


def moved_by(fight: Fight, name: str) -> Moved:
    return mech_in(fight, name).moved or done_by(fight, name).stood


def marked(fight: Fight, name: str, outcome: Outcome) -> Fight:
    """The fight with an outcome written on a 'Mech's sheet."""
    mech = mech_in(fight, name)
    if (condition := _condition_after(outcome, mech.condition.load)) == mech.condition:
        return fight
    after = replace(mech, condition=condition)
    if not turn_of(fight).now:
        return fight.put(name, after)
    rules = rules_of(fight)
    was, now = mech.target(rules), after.target(rules).start
    if now.slots_hit != was.start.slots_hit:
        after = replace(after, heat=min(mech.heat + sum(_burning_infernos(was, now)), MOST_HEAT))
    return with_suffered(fight.put(name, after), name, _added_to(suffered_by(fight, name), was, now))


def _condition_after(outcome: Outcome, load: int) -> Condition:
    carried = dict(zip(_CARRIED, _carried(outcome), strict=True))
    carried["locations"] = FrozenMap(map(_as_given, outcome.locations.items()))
    for field in ("blown_off", "blasted"):
        carried[field] = tuple(map(Location, carried[field]))
    return Condition(**carried, load=load)


@lru_cache(maxsize=4 * REMEMBERED)
def _as_given(row: tuple[str, Points]) -> tuple[Location, PointsGiven]:
    return Location(row[0]), PointsGiven(**asdict(row[1]))


def _burning_infernos(before: Target, now: State) -> Iterator[int]:
    for part in before.mech.stores:
        if part.slot in now.slots_hit and any(bin_.munition.inferno for bin_ in part.gear.bins):
            yield min(before.charge(before.start, part), before.rules.heat.most_from_infernos)


def _added_to(so_far: Suffered, before: Target, now: State) -> Suffered:
    was, points = before.start, before.start.points
    if not so_far.pilot_was and was.pilot_aboard and (was.conscious > now.conscious or not now.pilot_aboard):
        so_far = replace(so_far, pilot_was="awake" if was.conscious else "unconscious")
    if hit := now.slots_hit - was.slots_hit:
        slots = {slot: before.shots.get(slot, 0) for slot in sorted(hit)}
        so_far = replace(so_far, slots=FrozenMap(so_far.slots | slots))
    lost = [Location(at) for at in filter(now.wrecked, now.locations) if not was.wrecked(at)]
    return replace(
        so_far,
        damage=so_far.damage + max(points - now.points, 0),
        points_before=max(so_far.points_before, points),
        lost=(*so_far.lost, *lost),
    )


def damage_in_phase(fight: Fight, name: str) -> int:
    suffered, now = suffered_by(fight, name), mech_in(fight, name).target(rules_of(fight)).start
    return max(min(suffered.damage, suffered.points_before - now.points), 0)


def as_it_stood(fight: Fight, name: str) -> MechPiece:
    """A 'Mech with all that it could use when the phase began, since a phase's attacks are simultaneous."""
    mech, suffered = mech_in(fight, name), turn_of(fight).suffered.get(name)
    if not (suffered and (suffered.slots or suffered.lost or suffered.pilot_was)):
        return mech
    return replace(mech, condition=_condition_before(mech.condition, suffered))


@lru_cache(maxsize=REMEMBERED)
def _condition_before(now: Condition, suffered: Suffered) -> Condition:
    held = {
        slot: shots
        for slot, shots in suffered.slots.items()
        if slot in now.slots_hit and slot in now.shots_left
    }
    standing = {at: replace(now.locations[at], structure=None) for at in suffered.lost if at in now.locations}
    then = replace(
        now,
        locations=FrozenMap(now.locations | standing),
        shots_left=FrozenMap(now.shots_left | held),
        slots_hit=tuple(slot for slot in now.slots_hit if slot not in suffered.slots),
        blown_off=tuple(at for at in now.blown_off if at not in suffered.lost),
    )
    if suffered.pilot_was:
        awake = suffered.pilot_was == "awake"
        then = replace(then, pilot_hits=0, conscious=awake, ejected=False, pilot_dead=False)
    return then


def is_an_enemy(fight: Fight, name: str, other: str) -> bool:
    """A 'Mech of another side that was in the fight when the phase began."""
    if side_of(fight, other) == side_of(fight, name) or not fight.piece(other, MechPiece):
        return False
    return not as_it_stood(fight, other).why_out(rules_of(fight))


def enemies_of(fight: Fight, name: str) -> list[str]:
    return [other for other in fight.pieces if is_an_enemy(fight, name, other)]


def still_to_act(fight: Fight) -> tuple[str, ...]:
    """The sides take it in turns, the loser first. Which of its 'Mechs a side picks is its own affair."""
    turn = turn_of(fight)
    if turn.now in (None, Phase.END):
        return ()
    waiting: dict[str, list[str]] = {name_key(side): [] for side in turn.initiative}
    acted: Counter[str] = Counter()
    mechs, rules = fight.every(MechPiece), rules_of(fight)
    for name in sorted(mechs, key=name_order):
        own = waiting.setdefault(side := name_key(mechs[name].team or name), [])
        if _has_acted(mechs[name], turn.done.get(name, _NOTHING_DONE), turn.phase):
            acted[side] += 1
        elif _can_act(fight, name, turn.phase, rules):
            own.append(name)
    order = []
    for side in _alternating({side: len(names) + acted[side] for side, names in waiting.items()}):
        acted[side] -= 1
        if acted[side] < 0:
            order.append(waiting[side].pop(0))
    return tuple(order)


def _alternating(left: dict[str, int]) -> Iterator[str]:
    """A side with twice as many left as another takes two at a time, and so on."""
    while left := {side: count for side, count in left.items() if count}:
        fewest = min(left.values())
        for side, count in left.items():
            left[side] -= count // fewest
            yield from [side] * (count // fewest)


def _has_acted(mech: MechPiece, done: Done, phase: Phase) -> bool:
    if phase is Phase.MOVEMENT:
        return mech.moved is not None
    return bool(done.fired_at if phase is Phase.WEAPONS else done.struck)


def _can_act(fight: Fight, name: str, phase: Phase, rules: Rules) -> bool:
    mech = mech_in(fight, name) if phase is Phase.MOVEMENT else as_it_stood(fight, name)
    if mech.why_idle(rules):
        return False
    if phase is Phase.WEAPONS:
        return bool(usable(target := mech.target(rules), mech.jammed)) and not is_blind(target)
    if phase is Phase.PHYSICAL:
        near = (other for other, it in fight.pieces.items() if distance_between(mech, it) in (None, 1))
        return not mech.prone and any(is_an_enemy(fight, name, other) for other in near)
    return True


def require_able(name: str, mech: MechPiece, fight: Fight, to: str) -> None:
    if why := mech.why_idle(rules_of(fight)):
        raise InputError(f"{name} cannot {to}: {why}.", "shooter")


def out_of_phase(fight: Fight, phase: Phase) -> Iterator[str]:
    if (now := turn_of(fight).now) not in (None, phase):
        yield f"That belongs in the {phase} phase, and this is the {now} phase."
