"""The record-sheet diagram: a 'Mech's locations, and the path of a blast across them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.answer import resolve
from overpen.core.values import FrozenMap, from_json
from overpen.games.battletech.damage import Damaged, Exploded
from overpen.games.battletech.mech.locations import HANGS_ON, TORSOS, Slot
from overpen.games.battletech.mech.parts import PROTECTION_NAMES
from overpen.games.battletech.mech.state import Points, State
from overpen.games.battletech.unit import UNIT, RecordSheet
from overpen.web.library import LIBRARY
from overpen.web.views.places import PLACES, Place, Point

_LANE = 11  # Arrows that run both ways pass this far to each side.


class Plate(Struct, frozen=True, kw_only=True):
    """One location as it is drawn."""

    code: str
    place: Place
    full: Points
    left: Points
    has_rear: bool
    case: str
    bins: tuple[int, ...]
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


def draw(
    sheet: RecordSheet,
    left: Mapping[str, Points] | None = None,
    gone: Iterable[str] = (),
    trace: Sequence[object] = (),
) -> Diagram:
    """The 'Mech with the points that it has `left`, and the way that damage went in `trace`."""
    left, gone = left or sheet.locations, set(gone)
    damages = [event for event in trace if isinstance(event, Damaged)]
    explosions = [event for event in trace if isinstance(event, Exploded)]
    stores = (*sheet.bins, *sheet.explosives)
    plates = (
        Plate(
            code=code,
            place=PLACES[code],
            full=full,
            left=left[code],
            has_rear=code in TORSOS,
            case="" if sheet.protection[code] == "none" else PROTECTION_NAMES[sheet.protection[code]],
            bins=tuple(sorted({store.slot for store in stores if store.location == code})),
            gone=code in gone or not left[code].structure,
            burst=sum(event.damage for event in explosions if event.location == code),
            lost=sum(event.lost for event in damages if event.location == code),
        )
        for code, full in sheet.locations.items()
    )
    return Diagram(tuple(plates), tuple(_arrows(damages)))


def diagram_of(values: Mapping[str, Any]) -> Diagram:
    """A 'Mech on a table, from its piece's values. Bins that are spent are left out."""
    sheet = resolve(UNIT, {"unit": values["unit"]}, LIBRARY).result
    loaded = {
        slot for slot, shots in values["shots_left"].items() if shots and slot not in values["slots_hit"]
    }
    bins = tuple(store for store in sheet.bins if Slot.at(store.location, store.slot) in loaded)
    left = from_json(values["locations"], FrozenMap[str, Points])
    state = State(locations=left, blown_off=frozenset(values["blown_off"]))
    return draw(replace(sheet, bins=bins, explosives=()), left, filter(state.gone, left))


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
