"""The record-sheet diagram: where each location is drawn, and the path of a blast across them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.answer import resolve
from overpen.core.values import FrozenMap, from_json
from overpen.games.battletech.events import Blow, Burst
from overpen.games.battletech.locations import HANGS_ON, TORSOS, Slot
from overpen.games.battletech.mech import PROTECTION_NAMES
from overpen.games.battletech.state import Points, State
from overpen.games.battletech.unit import UNIT, RecordSheet
from overpen.web.views.outcome import SHELF

Point = tuple[int, int]

_WIDTH = 400
_LANE = 11  # Arrows that run both ways pass this far to each side.


class Place(Struct, frozen=True, kw_only=True):
    """Where a location is drawn, on a sheet 400 wide."""

    outline: str
    """Its corners, as SVG lists them."""
    top: Point
    """Where its figures start."""
    bang: Point
    """Where an explosion in it is marked."""
    vent: Point
    """Where the damage that it loses is written."""
    joint: tuple[Point, Point] = ((0, 0), (0, 0))
    """From inside this location to inside the one that it hangs on."""

    @property
    def corners(self) -> list[Point]:
        return [(int(x), int(y)) for x, y in (corner.split(",") for corner in self.outline.split())]

    def mirrored(self) -> "Place":
        outer, inner = self.joint
        return Place(
            outline=" ".join(f"{x},{y}" for x, y in map(_mirror, self.corners)),
            top=_mirror(self.top),
            bang=_mirror(self.bang),
            vent=_mirror(self.vent),
            joint=(_mirror(outer), _mirror(inner)),
        )


def _mirror(point: Point) -> Point:
    return _WIDTH - point[0], point[1]


_ARM = Place(
    outline="0,124 14,96 71,88 71,262 54,278 54,318 44,318 44,296 28,296 28,318 18,318 18,278 0,262",
    top=(36, 128),
    bang=(36, 92),
    vent=(36, 64),
    joint=((34, 242), (110, 242)),
)
_FRONT_LEG = replace(_ARM, outline="0,124 14,96 71,88 71,262 52,300 52,416 64,440 2,440 16,416 0,262")
_SIDE = Place(
    outline="76,72 134,72 156,100 156,266 92,266 76,244",
    top=(116, 128),
    bang=(112, 92),
    vent=(112, 62),
    joint=((126, 242), (194, 242)),
)
_LEG = Place(
    outline="98,272 156,272 158,386 150,398 152,422 160,440 70,440 76,428 94,420 90,398 80,386 84,296",
    top=(120, 326),
    bang=(120, 414),
    vent=(116, 457),
    joint=((126, 312), (126, 254)),
)
_LEFT = {"LA": _ARM, "FLL": _FRONT_LEG, "LT": _SIDE, "LL": _LEG, "RLL": _LEG}
_RIGHT = {"RA": "LA", "FRL": "FLL", "RT": "LT", "RL": "LL", "RRL": "RLL"}
# As on a paper record sheet, the 'Mech's left is on the left.
PLACES = {
    **_LEFT,
    **{right: _LEFT[left].mirrored() for right, left in _RIGHT.items()},
    "HD": Place(
        outline="180,2 220,2 236,20 236,78 226,88 174,88 164,78 164,20",
        top=(200, 17),
        bang=(142, 24),
        vent=(270, 22),
        joint=((200, 72), (200, 118)),
    ),
    "CT": Place(
        outline="162,102 170,94 230,94 238,102 238,262 224,280 176,280 162,262",
        top=(200, 128),
        bang=(200, 276),
        vent=(200, 313),
    ),
    "CL": Place(
        outline="166,318 234,318 232,420 236,440 164,440 168,420",
        top=(200, 340),
        bang=(200, 418),
        vent=(200, 457),
        joint=((174, 336), (174, 256)),
    ),
}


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
    blows = [event for event in trace if isinstance(event, Blow)]
    bursts = [event for event in trace if isinstance(event, Burst)]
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
            burst=sum(burst.damage for burst in bursts if burst.location == code),
            lost=sum(blow.lost for blow in blows if blow.location == code),
        )
        for code, full in sheet.locations.items()
    )
    return Diagram(tuple(plates), tuple(_arrows(blows)))


def diagram_of(values: Mapping[str, Any]) -> Diagram:
    """A 'Mech on a table, from its piece's values. Bins that are spent are left out."""
    sheet = resolve(UNIT, {"unit": values["unit"]}, SHELF).result
    loaded = {
        slot for slot, shots in values["shots_left"].items() if shots and slot not in values["slots_hit"]
    }
    bins = tuple(store for store in sheet.bins if Slot.at(store.location, store.slot) in loaded)
    left = from_json(values["locations"], FrozenMap[str, Points])
    state = State(locations=left, blown_off=frozenset(values["blown_off"]))
    return draw(replace(sheet, bins=bins, explosives=()), left, filter(state.gone, left))


def _arrows(blows: Iterable[Blow]) -> Iterable[Arrow]:
    crossings: Counter[tuple[str, str]] = Counter()
    for blow in blows:
        if blow.came_from and blow.came_from != blow.location:
            crossings[blow.came_from, blow.location] += blow.damage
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
