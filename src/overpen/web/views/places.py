"""Where each location of a 'Mech stands on the record-sheet diagram."""

from collections.abc import Mapping
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

Point = tuple[int, int]

_WIDTH, _HEIGHT = 400, 444
_BIN = 35  # From the centre of one to the next, which leaves each large enough for a finger.
_LIFT = 30
_WAIST, _KNEE = 240, 385  # The heights at which the drawing is stretched to make room for bins.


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
    rack: Point
    """The middle of the top of its first row of bins."""
    joint: tuple[Point, Point] = ((0, 0), (0, 0))
    """From inside this location to inside the one that it hangs on."""

    @property
    def corners(self) -> list[Point]:
        return [(int(x), int(y)) for x, y in (corner.split(",") for corner in self.outline.split())]

    def bins(self, count: int) -> list[Point]:
        """Two to a row. The last of an odd number has the middle."""
        x, y = self.rack
        return [
            (
                x + (0 if at == count - 1 and count % 2 else (2 * (at % 2) - 1) * _BIN // 2),
                y + at // 2 * _BIN + _BIN // 2,
            )
            for at in range(count)
        ]

    def stretched(self, below: int, by: int) -> "Place":
        def moved(point: Point) -> Point:
            return point[0], point[1] + by * (point[1] > below)

        outline = " ".join(f"{x},{y}" for x, y in map(moved, self.corners))
        return replace(self, outline=outline, top=moved(self.top), rack=moved(self.rack))

    def mirrored(self) -> "Place":
        outer, inner = self.joint
        return Place(
            outline=" ".join(f"{x},{y}" for x, y in map(_mirror, self.corners)),
            top=_mirror(self.top),
            bang=_mirror(self.bang),
            vent=_mirror(self.vent),
            rack=_mirror(self.rack),
            joint=(_mirror(outer), _mirror(inner)),
        )


def _mirror(point: Point) -> Point:
    return _WIDTH - point[0], point[1]


_ARM = Place(
    outline="0,124 14,96 71,88 71,262 54,278 54,318 44,318 44,296 28,296 28,318 18,318 18,278 0,262",
    top=(36, 128),
    bang=(36, 92),
    vent=(36, 64),
    rack=(36, 212),
    joint=((34, 242), (110, 242)),
)
_FRONT_LEG = replace(_ARM, outline="0,124 14,96 71,88 71,262 52,300 52,416 64,440 2,440 16,416 0,262")
_SIDE = Place(
    outline="76,72 134,72 156,100 156,266 92,266 76,244",
    top=(116, 128),
    bang=(112, 92),
    vent=(112, 62),
    rack=(116, 230),
    joint=((126, 242), (194, 242)),
)
_LEG = Place(
    outline="98,272 156,272 158,386 150,398 152,422 160,440 70,440 76,428 94,420 90,398 80,386 84,296",
    top=(120, 332),
    bang=(120, 414),
    vent=(116, 459),
    rack=(119, 385),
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
        vent=(276, 22),
        rack=(276, 0),
        joint=((200, 72), (200, 110)),
    ),
    "CT": Place(
        outline="162,102 170,94 230,94 238,102 238,262 224,280 176,280 162,262",
        top=(200, 128),
        bang=(200, 276),
        vent=(200, 313),
        rack=(200, 230),
    ),
    "CL": Place(
        outline="164,286 236,286 236,420 238,440 162,440 164,420",
        top=(200, 332),
        bang=(200, 418),
        vent=(200, 459),
        rack=(200, 385),
        joint=((174, 312), (174, 256)),
    ),
}


def with_room_for(bins: Mapping[str, int]) -> tuple[dict[str, Place], int]:
    """The places, with the body and the legs as long as their bins need, and the height of the whole."""

    def room(low: int, high: int) -> int:
        racks = ((PLACES[code].rack[1], count) for code, count in bins.items() if count)
        return max([0, *(y + ceil(count / 2) * _BIN - high for y, count in racks if low < y <= high)])

    body, legs = room(_BIN, _WAIST), room(_WAIST, _KNEE)
    places = {code: PLACES[code].stretched(_KNEE, legs).stretched(_WAIST, body) for code in bins}
    for code, place in places.items():
        # A leg's figures stand clear of the arrows above them, unless it needs the room for bins.
        if legs and PLACES[code].top[1] > _WAIST:
            places[code] = replace(place, top=(place.top[0], place.top[1] - _LIFT))
    return places, _HEIGHT + body + legs
