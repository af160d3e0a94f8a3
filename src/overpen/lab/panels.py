"""One panel of a chart, of each kind. Each drawer gives the height at which its panel ends."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from math import ceil, floor, log10
from typing import NamedTuple

from overpen.lab.canvas import LINE, Canvas, shortened, text_width
from overpen.lab.charts import Chart, Kind, Panel, Point

# After Okabe and Ito, whose colours stay apart under colour blindness; these show on light and on dark.
_PALETTE = ("#1F7FC4", "#D55E00", "#009E73", "#CC79A7", "#C98A00", "#56B4E9", "#8A63D2", "#8A8A8A")
_VIRIDIS = ((253, 231, 37), (94, 201, 98), (33, 145, 140), (59, 82, 139), (68, 1, 84))
_MARKERS = (
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "m-3-3h6v6h-6z",
    "m0-4.5l4.5 8h-9z",
    "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
    "m0 4.5l4.5-8h-9z",
    "m-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z",
    "m4.5 0l-8 4.5v-9z",
    "m-4.5 0l8 4.5v-9z",
)
_TALLEST = 2400
_SHADES = 40
_GRID = {"stroke_opacity": "0.16"}
_GOAL = {"stroke_dasharray": "5 4", "stroke_width": 1.5}


class Frame(NamedTuple):
    left: float
    top: float
    width: float

    @property
    def right(self) -> float:
        return self.left + self.width


class Ruler(NamedTuple):
    """Round numbers that span some values, laid between two positions."""

    ticks: Sequence[float]
    start: float
    end: float

    def at(self, value: float) -> float:
        first, last = self.ticks[0], self.ticks[-1]
        return self.start + (self.end - self.start) * (value - first) / (last - first)


def ticks(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    """Multiples of 1, 2 or 5 of some power of ten, from `low` or below to `high` or above."""
    span = (high - low) or 1
    rough = span / max(most, 1)
    power = 10.0 ** floor(log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough * 0.999)
    step = max(step, 1) if whole else step
    return [n * step for n in range(floor(low / step + 1e-9), ceil((low + span) / step - 1e-9) + 1)]


def colour(chart: Chart, number: int) -> str:
    if chart.kind == "stacked":
        return shade(number / max(len(chart.panels[0].series) - 1, 1))
    return _PALETTE[number % len(_PALETTE)]


def shade(share: float) -> str:
    """From light at 0 to dark at 1."""
    place = share * (len(_VIRIDIS) - 1)
    index = min(int(place), len(_VIRIDIS) - 2)
    pairs = zip(_VIRIDIS[index], _VIRIDIS[index + 1], strict=True)
    return "#" + "".join(f"{round(a + (b - a) * (place - index)):02x}" for a, b in pairs)


def marker(canvas: Canvas, chart: Chart, number: int, x: float, y: float) -> None:
    canvas.add("path", d=f"M{x:.1f} {y:.1f}{_MARKERS[number % len(_MARKERS)]}", fill=colour(chart, number))


def extent(chart: Chart) -> tuple[float, float]:
    """The least and the most that any panel shows."""
    points = (p for panel in chart.panels for series in panel.series for p in series.points if p)
    values = [v for p in points for v in (p.value, p.low, p.high) if v is not None]
    values += [] if chart.goal is None else [chart.goal]
    return min(values, default=0), max(values, default=1)


def _scale_ticks(chart: Chart, most: int) -> list[float]:
    if chart.scale.names:
        return ticks(0, len(chart.scale.names) - 1, most * 2 if chart.kind == "lines" else most, whole=True)
    low, high = extent(chart)
    return ticks(min(low, 0), max(high, 0), most)


def _tick_text(chart: Chart, tick: float) -> str:
    return "" if 0 < len(chart.scale.names) <= tick else shortened(chart.scale.text(tick), 90)


def _place_text(place: str | float) -> str:
    return place if isinstance(place, str) else f"{place:g}"


def _ink_on(share: float) -> str:
    return "#000" if share < 0.55 else "#fff"


def _lines(canvas: Canvas, chart: Chart, panel: Panel, frame: Frame) -> float:
    top = canvas.paragraph(frame.left, frame.top, chart.scale.label, frame.width) + 12
    bottom = top + min(frame.width * 0.6, 280)
    up = Ruler(_scale_ticks(chart, 5), bottom, top)
    left = frame.left + max(text_width(_tick_text(chart, tick)) for tick in up.ticks) + 8
    places = [float(place) for place in chart.places]
    first, last = min(places), max(places)
    across = Ruler((first, last if last > first else first + 1), left + 6, frame.right - 14)
    for tick in up.ticks:
        canvas.stroke(f"M{left:.1f} {up.at(tick):.1f}H{frame.right:.1f}", **_GRID)
        canvas.text(left - 6, up.at(tick), _tick_text(chart, tick), "end")
    room = int((frame.right - left) / (text_width(_place_text(last)) + 22))
    for tick in ticks(first, last, room, whole=all(place.is_integer() for place in places)):
        if first <= tick <= last:
            canvas.stroke(f"M{across.at(tick):.1f} {bottom:.1f}v4")
            canvas.text(across.at(tick), bottom + 13, _place_text(tick), "middle")
    canvas.text((left + frame.right) / 2, bottom + 31, shortened(chart.along, frame.width), "middle")
    if chart.goal is not None:
        canvas.stroke(f"M{left:.1f} {up.at(chart.goal):.1f}H{frame.right:.1f}", **_GOAL)
    for number, series in enumerate(panel.series):
        points = sorted(zip(map(across.at, places), series.points, strict=True), key=lambda pair: pair[0])
        for run in _unbroken(points):
            _line(canvas, chart, number, run, up, every=ceil(len(points) * 12 / frame.width))
    return bottom + 40


def _unbroken(points: Sequence[tuple[float, Point | None]]) -> Iterator[list[tuple[float, Point]]]:
    """A line breaks where there is no figure."""
    for _, group in groupby(points, lambda pair: pair[1] is None):
        if run := [(x, point) for x, point in group if point]:
            yield run


def _line(
    canvas: Canvas, chart: Chart, number: int, run: Sequence[tuple[float, Point]], up: Ruler, every: int
) -> None:
    def path(corners: Sequence[tuple[float, float | None]]) -> str:
        return "L".join(f"{x:.1f} {up.at(value):.1f}" for x, value in corners if value is not None)

    ink = colour(chart, number)
    if band := path([(x, p.high) for x, p in run] + [(x, p.low) for x, p in reversed(run)]):
        canvas.add("path", d=f"M{band}z", fill=ink, stroke=ink, opacity="0.22")
    canvas.stroke(f"M{path([(x, p.value) for x, p in run])}", ink, stroke_width=2, stroke_linejoin="round")
    for x, point in run[::every]:
        marker(canvas, chart, number, x, up.at(point.value))


def _rows(
    canvas: Canvas, chart: Chart, frame: Frame, height: float, gap: float
) -> tuple[float, list[float], float]:
    """Name a row for each place: beside it, or above it if the names are long.

    Gives where the rows start across, their tops, and the part of `height` that each is left with.
    """
    names = list(map(_place_text, chart.places))
    widest = max(map(text_width, names))
    squeeze = min(1, _TALLEST / (len(names) * (height + gap)))
    above = widest > frame.width * 0.36 and squeeze == 1 and chart.kind != "heat"
    room = frame.width if above else min(widest, frame.width * 0.4)
    pitch = (height + gap) * squeeze + above * LINE
    tops = [frame.top + above * LINE + row * pitch for row in range(len(names))]
    for name, top in list(zip(names, tops, strict=True))[:: ceil(14 / pitch)]:
        if above:
            canvas.text(frame.left + 4, top - LINE / 2 - 1, shortened(name, room - 4))
        else:
            canvas.text(frame.left + room, top + height * squeeze / 2, shortened(name, room), "end")
    return frame.left + (0 if above else room + 8), tops, squeeze


def _under(canvas: Canvas, chart: Chart, frame: Frame, across: Ruler, bottom: float) -> float:
    """The scale, below rows of bars."""
    for tick in across.ticks:
        text, x = _tick_text(chart, tick), across.at(tick)
        half = text_width(text) / 2
        canvas.stroke(f"M{x:.1f} {frame.top:.1f}V{bottom + 4:.1f}", **_GRID)
        canvas.text(min(max(x, frame.left + half), frame.right - half), bottom + 13, text, "middle")
    if chart.goal is not None:
        canvas.stroke(f"M{across.at(chart.goal):.1f} {frame.top:.1f}V{bottom + 4:.1f}", **_GOAL)
    return canvas.paragraph(across.start, bottom + 23, chart.scale.label, frame.right - across.start)


def _headed(canvas: Canvas, chart: Chart, frame: Frame) -> Frame:
    return frame._replace(top=canvas.paragraph(frame.left, frame.top, chart.along, frame.width) + 4)


def _bars(canvas: Canvas, chart: Chart, panel: Panel, frame: Frame) -> float:
    frame = _headed(canvas, chart, frame)
    left, tops, squeeze = _rows(canvas, chart, frame, 15 * len(panel.series), 8)
    thick = 15 * squeeze
    points = (p for each in chart.panels for series in each.series for p in series.points if p)
    written = max((text_width(p.text or chart.scale.text(p.value)) for p in points), default=0)
    right = frame.right - min(written + 6, frame.width / 3)
    across = Ruler(_scale_ticks(chart, int((right - left) / 60)), left, right)
    for number, series in enumerate(panel.series):
        for top, point in zip(tops, series.points, strict=True):
            y, zero = top + number * thick, across.at(0)
            end, text = zero, "-"
            if point:
                start, end = sorted((zero, across.at(point.value)))
                canvas.box(start, y, max(end - start, 1), thick * 0.87, colour(chart, number))
                text = point.text or chart.scale.text(point.value)
            if point and point.low is not None and point.high is not None:
                low, high = across.at(point.low), across.at(point.high)
                canvas.stroke(f"M{low:.1f} {y + thick * 0.43 - 3:.1f}v6m0-3H{high:.1f}m0-3v6")
                end = max(end, high)
            if thick >= 12:
                canvas.text(end + 4, y + thick * 0.43, shortened(text, frame.right - end))
    return _under(canvas, chart, frame, across, tops[-1] + thick * len(panel.series) + 2)


def _stacked(canvas: Canvas, chart: Chart, panel: Panel, frame: Frame) -> float:
    frame = _headed(canvas, chart, frame)
    left, tops, squeeze = _rows(canvas, chart, frame, 20, 4)
    thick, across = 20 * squeeze, Ruler(ticks(0, 1, int(frame.width / 90)), left, frame.right)
    for row, top in enumerate(tops):
        x = left
        for number, series in enumerate(panel.series):
            if point := series.points[row]:
                width, text = across.at(point.value) - left, f"{point.value:.0%}"
                canvas.box(x, top, width, thick, colour(chart, number))
                if thick >= 12 and width >= text_width(text):
                    ink = _ink_on(number / max(len(panel.series) - 1, 1))
                    canvas.text(x + width / 2, top + thick / 2, text, "middle", fill=ink)
                x += width
    return _under(canvas, chart, frame, across, tops[-1] + thick + 2)


def _heat(canvas: Canvas, chart: Chart, panel: Panel, frame: Frame) -> float:
    """A row for each place and a column for each series."""
    frame = _headed(canvas, chart, frame)
    left, tops, squeeze = _rows(canvas, chart, frame, 20, 0)
    wide, tall = (frame.right - left) / len(panel.series), 20 * squeeze
    low, high = extent(chart)
    cells, figures = defaultdict(list), []
    for column, series in enumerate(panel.series):
        for top, point in zip(tops, series.points, strict=True):
            if point:
                x, share = left + column * wide, (point.value - low) / ((high - low) or 1)
                cells[round(share * _SHADES)].append(f"M{x:.2f} {top:.2f}h{wide:.2f}v{tall:.2f}h{-wide:.2f}z")
                rounded = round(point.value, 2 if chart.scale.percent else 1)
                figures.append((x + wide / 2, top + tall / 2, chart.scale.text(rounded), _ink_on(share)))
    for step, squares in sorted(cells.items()):
        canvas.add("path", d="".join(squares), fill=shade(step / _SHADES), shape_rendering="crispEdges")
    if tall >= 14 and all(text_width(text) <= wide for _, _, text, _ in figures):
        for x, y, text, ink in figures:
            canvas.text(x, y, text, "middle", fill=ink)
    bottom = _columns(canvas, [series.name for series in panel.series], left, tops[-1] + tall + 4, wide)
    canvas.text((left + frame.right) / 2, bottom + 10, shortened(chart.key, frame.right - left), "middle")
    return bottom + 18


def _columns(canvas: Canvas, names: Sequence[str], left: float, top: float, wide: float) -> float:
    """Short names stand level, and long ones on end."""
    widest = min(max(map(text_width, names)), 130)
    level = widest <= max(wide, 30)
    for column in range(0, len(names), ceil((widest + 6 if level else 14) / wide)):
        x = left + (column + 0.5) * wide
        if level:
            canvas.text(x, top + LINE / 2, shortened(names[column], widest), "middle")
        else:
            turned = f"rotate(-90 {x:.1f} {top:.1f})"
            canvas.text(x, top, shortened(names[column], widest), "end", transform=turned)
    return top + (LINE if level else widest)


DRAWERS: dict[Kind, Callable[[Canvas, Chart, Panel, Frame], float]] = {
    "lines": _lines,
    "bars": _bars,
    "stacked": _stacked,
    "heat": _heat,
}
