"""The record-sheet diagram: a 'Mech's locations, and the path of a blast across them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from overpen.games.battletech.damage import Damaged, Exploded
from overpen.games.battletech.mech.locations import HANGS_ON, NAMES, TORSOS, Slot
from overpen.games.battletech.mech.parts import PROTECTION_NAMES
from overpen.games.battletech.mech.state import Points
from overpen.games.battletech.unit import RecordSheet

Point = tuple[int, int]

_WIDTH, _HEIGHT = 400, 444
_BIN = 35  # From the centre of one to the next, which leaves each large enough for a finger.
_LIFT = 30  # How far a leg's figures move up to make room for its bins.
_LANE = 11  # Arrows that run both ways pass this far to each side.
_WAIST, _KNEE = 240, 385  # The heights at which the drawing is stretched to make room for bins.


class Shape(Struct, frozen=True, kw_only=True):
    """The outline of a location and where its marks go, on a sheet 400 wide."""

    outline: str
    """Its corners, as SVG lists them."""
    top: Point
    """Where its figures start."""
    burst_at: Point
    """Where an explosion in it is marked."""
    lost_at: Point
    """Where the damage that it loses is written."""
    bins_at: Point
    """The middle of the top of its first row of bins."""
    joint: tuple[Point, Point] = ((0, 0), (0, 0))
    """From inside this location to inside the one that it hangs on."""

    @property
    def corners(self) -> list[Point]:
        return [(int(x), int(y)) for x, y in (corner.split(",") for corner in self.outline.split())]

    def bins(self, count: int) -> list[Point]:
        """Two to a row. The last of an odd number has the middle."""
        x, y = self.bins_at
        return [
            (
                x + (0 if at == count - 1 and count % 2 else (2 * (at % 2) - 1) * _BIN // 2),
                y + at // 2 * _BIN + _BIN // 2,
            )
            for at in range(count)
        ]

    def stretched(self, below: int, by: int) -> "Shape":
        def moved(point: Point) -> Point:
            return point[0], point[1] + by * (point[1] > below)

        outline = " ".join(f"{x},{y}" for x, y in map(moved, self.corners))
        return replace(self, outline=outline, top=moved(self.top), bins_at=moved(self.bins_at))

    def mirrored(self) -> "Shape":
        outer, inner = self.joint
        return Shape(
            outline=" ".join(f"{x},{y}" for x, y in map(_mirror, self.corners)),
            top=_mirror(self.top),
            burst_at=_mirror(self.burst_at),
            lost_at=_mirror(self.lost_at),
            bins_at=_mirror(self.bins_at),
            joint=(_mirror(outer), _mirror(inner)),
        )


def _mirror(point: Point) -> Point:
    return _WIDTH - point[0], point[1]


_ARM = Shape(
    outline="0,124 14,96 71,88 71,262 54,278 54,318 44,318 44,296 28,296 28,318 18,318 18,278 0,262",
    top=(36, 128),
    burst_at=(36, 92),
    lost_at=(36, 64),
    bins_at=(36, 212),
    joint=((34, 242), (110, 242)),
)
_FRONT_LEG = replace(_ARM, outline="0,124 14,96 71,88 71,262 52,300 52,416 64,440 2,440 16,416 0,262")
_SIDE = Shape(
    outline="76,72 134,72 156,100 156,266 92,266 76,244",
    top=(116, 128),
    burst_at=(112, 92),
    lost_at=(112, 62),
    bins_at=(116, 230),
    joint=((126, 242), (194, 242)),
)
_LEG = Shape(
    outline="98,272 156,272 158,386 150,398 152,422 160,440 70,440 76,428 94,420 90,398 80,386 84,296",
    top=(120, 332),
    burst_at=(120, 414),
    lost_at=(116, 459),
    bins_at=(119, 385),
    joint=((126, 312), (126, 254)),
)
_LEFT = {"LA": _ARM, "FLL": _FRONT_LEG, "LT": _SIDE, "LL": _LEG, "RLL": _LEG}
_RIGHT = {"RA": "LA", "FRL": "FLL", "RT": "LT", "RL": "LL", "RRL": "RLL"}
# As on a paper record sheet, the 'Mech's left is on the left.
SHAPES = {
    **_LEFT,
    **{right: _LEFT[left].mirrored() for right, left in _RIGHT.items()},
    "HD": Shape(
        outline="180,2 220,2 236,20 236,78 226,88 174,88 164,78 164,20",
        top=(200, 17),
        burst_at=(142, 24),
        lost_at=(276, 22),
        bins_at=(276, 0),
        joint=((200, 72), (200, 110)),
    ),
    "CT": Shape(
        outline="162,102 170,94 230,94 238,102 238,262 224,280 176,280 162,262",
        top=(200, 128),
        burst_at=(200, 276),
        lost_at=(200, 313),
        bins_at=(200, 230),
    ),
    "CL": Shape(
        outline="164,286 236,286 236,420 238,440 162,440 164,420",
        top=(200, 332),
        burst_at=(200, 418),
        lost_at=(200, 459),
        bins_at=(200, 385),
        joint=((174, 312), (174, 256)),
    ),
}


def _with_room_for(bins: Mapping[str, int]) -> tuple[dict[str, Shape], int]:
    """The shapes, with the body and the legs as long as their bins need, and the height of the whole."""

    def room(low: int, high: int) -> int:
        rows = ((SHAPES[code].bins_at[1], count) for code, count in bins.items() if count)
        return max([0, *(y + ceil(count / 2) * _BIN - high for y, count in rows if low < y <= high)])

    body, legs = room(_BIN, _WAIST), room(_WAIST, _KNEE)
    shapes = {code: SHAPES[code].stretched(_KNEE, legs).stretched(_WAIST, body) for code in bins}
    for code, shape in shapes.items():
        if legs and SHAPES[code].top[1] > _WAIST:
            shapes[code] = replace(shape, top=(shape.top[0], shape.top[1] - _LIFT))
    return shapes, _HEIGHT + body + legs


class Bin(Struct, frozen=True):
    slot: int
    centre: Point
    shots: int | None
    """Those left, on a table."""


class DrawnLocation(Struct, frozen=True, kw_only=True):
    """One location as it is drawn."""

    code: str
    name: str
    shape: Shape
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
    locations: tuple[DrawnLocation, ...]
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
    shapes, height = _with_room_for({code: len(numbers) for code, numbers in slots.items()})
    locations = (
        DrawnLocation(
            code=code,
            name=NAMES[code],
            shape=shapes[code],
            full=full,
            left=left[code],
            has_rear=code in TORSOS,
            case="" if code in gone and not trace else cases.get(code, ""),
            bins=tuple(
                Bin(number, centre, None if shots is None else shots[Slot.at(code, number)])
                for number, centre in zip(slots[code], shapes[code].bins(len(slots[code])), strict=True)
            ),
            gone=code in gone,
            burst=sum(event.damage for event in explosions if event.location == code),
            lost=sum(event.lost for event in damages if event.location == code),
        )
        for code, full in sheet.locations.items()
    )
    return Diagram(tuple(locations), tuple(_arrows(damages)), height)


def _arrows(damages: Iterable[Damaged]) -> Iterable[Arrow]:
    crossings: Counter[tuple[str, str]] = Counter()
    for event in damages:
        if event.came_from and event.came_from != event.location:
            crossings[event.came_from, event.location] += event.damage
    for (source, target), damage in crossings.items():
        is_inward = HANGS_ON.get(source) == target
        outer, inner = SHAPES[source if is_inward else target].joint
        start, end = (outer, inner) if is_inward else (inner, outer)
        if (target, source) in crossings:
            start, end = _in_lane(start, end, _LANE if is_inward else -_LANE)
        yield Arrow(start, end, damage)


def _in_lane(start: Point, end: Point, shift: int) -> tuple[Point, Point]:
    across, down = (0, shift) if start[1] == end[1] else (2 * shift, 0)
    return (start[0] + across, start[1] + down), (end[0] + across, end[1] + down)
