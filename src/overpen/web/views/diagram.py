"""The record-sheet diagram: a 'Mech's locations, and the path of a blast across them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from overpen.games.battletech.damage import Damaged, Exploded
from overpen.games.battletech.mech.locations import HANGS_ON, NAMES, TORSOS, Slot
from overpen.games.battletech.mech.parts import PROTECTION_NAMES
from overpen.games.battletech.mech.state import Points
from overpen.games.battletech.unit import RecordSheet
from overpen.web.views.places import PLACES, Place, Point, with_room_for

_LANE = 11  # Arrows that run both ways pass this far to each side.


class Bin(Struct, frozen=True):
    slot: int
    centre: Point
    shots: int | None
    """Those left, on a table."""


class Plate(Struct, frozen=True, kw_only=True):
    """One location as it is drawn."""

    code: str
    name: str
    place: Place
    full: Points
    left: Points
    has_rear: bool
    case: str
    bins: tuple[Bin, ...]
    gone: bool
    burst: int
    """The damage that exploded here."""
    lost: int


class Arrow(Struct, frozen=True):
    start: Point
    end: Point
    damage: int


class Diagram(Struct, frozen=True):
    plates: tuple[Plate, ...]
    arrows: tuple[Arrow, ...]
    height: int


def draw(
    sheet: RecordSheet,
    left: Mapping[str, Points] | None = None,
    gone: Iterable[str] = (),
    trace: Sequence[object] = (),
    *,
    case: bool = True,
    shots: Mapping[Slot, int] | None = None,
) -> Diagram:
    """The 'Mech with the points that it has `left`, and its bins or else the path of the damage in `trace`.

    On a table, the bins are those that `shots` lists. Without `case`, the rules give CASE no effect.
    """
    left = left or sheet.locations
    gone = {*gone, *(code for code, points in left.items() if not points.structure)}
    damages = [event for event in trace if isinstance(event, Damaged)]
    explosions = [event for event in trace if isinstance(event, Exploded)]
    stores = (
        {Slot.at(it.location, it.slot) for it in (*sheet.bins, *sheet.explosives)} if shots is None else shots
    )
    slots = {code: sorted(at.number for at in stores if at.location == code) for code in sheet.locations}
    slots = {code: [] if trace or code in gone else numbers for code, numbers in slots.items()}
    cases = {code: PROTECTION_NAMES[it] for code, it in sheet.protection.items() if case and it != "none"}
    places, height = with_room_for({code: len(numbers) for code, numbers in slots.items()})
    plates = (
        Plate(
            code=code,
            name=NAMES[code],
            place=places[code],
            full=full,
            left=left[code],
            has_rear=code in TORSOS,
            case="" if code in gone and not trace else cases.get(code, ""),
            bins=tuple(
                Bin(number, centre, None if shots is None else shots[Slot.at(code, number)])
                for number, centre in zip(slots[code], places[code].bins(len(slots[code])), strict=True)
            ),
            gone=code in gone,
            burst=sum(event.damage for event in explosions if event.location == code),
            lost=sum(event.lost for event in damages if event.location == code),
        )
        for code, full in sheet.locations.items()
    )
    return Diagram(tuple(plates), tuple(_arrows(damages)), height)


def _arrows(damages: Iterable[Damaged]) -> Iterable[Arrow]:
    crossings: Counter[tuple[str, str]] = Counter()
    for event in damages:
        if event.came_from and event.came_from != event.location:
            crossings[event.came_from, event.location] += event.damage
    for (source, target), damage in crossings.items():
        is_inward = HANGS_ON.get(source) == target
        outer, inner = PLACES[source if is_inward else target].joint
        start, end = (outer, inner) if is_inward else (inner, outer)
        if (target, source) in crossings:
            start, end = _in_lane(start, end, _LANE if is_inward else -_LANE)
        yield Arrow(start, end, damage)


def _in_lane(start: Point, end: Point, shift: int) -> tuple[Point, Point]:
    across, down = (0, shift) if start[1] == end[1] else (2 * shift, 0)
    return (start[0] + across, start[1] + down), (end[0] + across, end[1] + down)
