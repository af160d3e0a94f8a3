"""A comparison as a chart: bars, lines or a heat map, as its shape suits."""

import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import ceil, isnan, nan, prod
from typing import Any, Protocol

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Ruler
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.report import label, shown
from overpen.lab.axes import Axis
from overpen.lab.charts import MARKERS, PALETTE, RAMP, Format, new_figure, render
from overpen.lab.measure import Measure

_MOST_TICKS = 24
_MOST_BARS_NAMED = 80
_MOST_CELLS_WRITTEN = 130
_PANELS_ACROSS = 3

Scores = list[list[float]]
"""For each value of the second axis, the score at each value of the first."""


class Compared(Protocol):
    """What is read of a `Comparison`. That saves itself through this module, so it is not imported here."""

    @property
    def title(self) -> str: ...
    @property
    def of(self) -> str: ...
    @property
    def input(self) -> Mapping[str, object]: ...
    @property
    def axes(self) -> Sequence[Axis]: ...
    @property
    def cells(self) -> Sequence[Any]: ...
    @property
    def aim(self) -> Any: ...
    @property
    def values(self) -> Sequence[object]: ...
    @property
    def measure(self) -> Measure: ...
    @property
    def scores(self) -> Sequence[Fraction | None]: ...
    def rows(self) -> Iterable[Sequence[object]]: ...


def chart(comparison: Compared, file_format: Format) -> bytes:
    """The longest axis runs along the chart, the next makes the series, and any others make panels."""
    along, *others = sorted(
        comparison.axes, key=lambda axis: (len(axis.values), _is_numeric(axis)), reverse=True
    )
    others = [axis for axis in others if len(axis.values) > 1]
    if not others and _shows_every_value(comparison):
        return _stacked(comparison, along, file_format)
    series, panelled = (others[0] if others else Axis("", ("",))), others[1:]
    count = prod(len(axis.values) for axis in panelled)
    if count > limits.CHART_PANELS:
        raise InputError(
            f"That chart would have {count:,} panels; it may have {limits.CHART_PANELS}.", "chart"
        )
    draw, height = _style(along, series)
    across = min(count, _PANELS_ACROSS)
    down = ceil(count / across)
    with new_figure(comparison.title, 3.5 + 4.5 * across, 1 + height * down) as figure:
        plots = list(figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).flat)
        for place in product(*(range(len(axis.values)) for axis in panelled)):
            plot = plots.pop(0)
            fixed = {axis.name: index for axis, index in zip(panelled, place, strict=True)}
            plot.set_title(", ".join(f"{a.name} {_name(a.values[fixed[a.name]])}" for a in panelled))
            draw(plot, along, series, _scores(comparison, along, series, fixed), comparison)
        for spare in plots:
            spare.remove()
        _explain(figure, series, comparison)
        return render(figure, file_format)


def _style(along: Axis, series: Axis) -> tuple[Callable[[Axes, Axis, Axis, Scores, Compared], None], float]:
    """How to draw a panel, and its height in inches."""
    if len(series.values) > len(PALETTE):
        return _heat_map, 4.2
    if _is_numeric(along) and len(along.values) > 2:
        return _lines, 3.8
    return _bars, _height_for_bars(len(along.values) * len(series.values))


def _height_for_bars(bars: int) -> float:
    return 1.4 + 0.22 * min(bars, _MOST_BARS_NAMED)


def _scores(comparison: Compared, along: Axis, series: Axis, fixed: dict[str, int]) -> Scores:
    def score(place: dict[str, int]) -> float:
        index = 0
        for axis in comparison.axes:
            index = index * len(axis.values) + place.get(axis.name, 0)
        return nan if (found := comparison.scores[index]) is None else float(found)

    return [
        [score({**fixed, series.name: row, along.name: column}) for column in range(len(along.values))]
        for row in range(len(series.values))
    ]


def _lines(plot: Axes, along: Axis, series: Axis, scores: Scores, comparison: Compared) -> None:
    for value, row, marker in zip(series.values, scores, MARKERS, strict=False):
        points = sorted(zip(along.values, row, strict=True))
        every = ceil(len(points) / _MOST_TICKS)
        plot.plot(
            *zip(*points, strict=True), marker=marker, markersize=4, markevery=every, label=_name(value)
        )
    plot.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    plot.set_xlabel(label(along.name))
    plot.grid(True)
    _mark_scores(plot.yaxis, comparison.measure)


def _bars(plot: Axes, along: Axis, series: Axis, scores: Scores, comparison: Compared) -> None:
    order = list(range(len(along.values)))
    if len(comparison.axes) == 1 and len(order) > len(PALETTE):  # A long list of names reads best ranked.
        order.sort(key=lambda index: (isnan(scores[0][index]), -scores[0][index]))
    thickness = 0.8 / len(scores)
    for number, (value, row) in enumerate(zip(series.values, scores, strict=True)):
        places = [place - 0.4 + thickness * (number + 0.5) for place in range(len(order))]
        lengths = [row[index] for index in order]
        bars = plot.barh(places, [0 if isnan(n) else n for n in lengths], thickness, label=_name(value))
        if len(order) * len(scores) <= _MOST_BARS_NAMED:
            plot.bar_label(bars, [_text(comparison.measure, n) for n in lengths], padding=3, fontsize=8)
    _mark_values(plot.yaxis, along.name, [along.values[index] for index in order], _MOST_BARS_NAMED)
    plot.set_ylim(len(order) - 0.5, -0.5)
    plot.margins(x=0.1)
    plot.grid(True, axis="x")
    _mark_scores(plot.xaxis, comparison.measure)


def _heat_map(plot: Axes, along: Axis, series: Axis, scores: Scores, comparison: Compared) -> None:
    known = [float(score) for score in comparison.scores if score is not None] or [0.0]
    scale = Normalize(min(known), max(known))
    plot.imshow(scores, cmap=RAMP, norm=scale, origin="lower", aspect="auto")
    _mark_values(plot.xaxis, along.name, along.values, _MOST_TICKS)
    _mark_values(plot.yaxis, series.name, series.values, _MOST_TICKS)
    if not _is_numeric(along):
        plot.tick_params(axis="x", labelrotation=90)
    if len(comparison.cells) <= _MOST_CELLS_WRITTEN:
        for row, column in product(range(len(series.values)), range(len(along.values))):
            score = scores[row][column]
            text = (
                f"{score:.0%}"
                if comparison.measure.kind == "chance" and not isnan(score)
                else _text(comparison.measure, round(score, 1))
            )
            ink = "white" if scale(score) < 0.55 else "black"
            plot.text(column, row, text, ha="center", va="center", fontsize=7, color=ink)


def _stacked(comparison: Compared, along: Axis, file_format: Format) -> bytes:
    """Every value's share of each cell, from light for the least to dark for the most."""
    shades = matplotlib.colormaps[RAMP].reversed().resampled(len(comparison.values))
    with new_figure(comparison.title, 8, 1 + _height_for_bars(len(along.values))) as figure:
        plot = figure.subplots()
        starts = [0.0] * len(comparison.cells)
        for number, value in enumerate(comparison.values):
            shares = [c.odds.weights.get(value, 0) / c.odds.total if c.odds else 0 for c in comparison.cells]
            bars = plot.barh(
                range(len(shares)), shares, left=starts, color=shades(number), label=_name(value)
            )
            if len(shares) <= _MOST_BARS_NAMED:
                ink = "black" if number < len(comparison.values) // 2 else "white"
                texts = [f"{share:.0%}" if share >= 0.05 else "" for share in shares]
                plot.bar_label(bars, texts, label_type="center", fontsize=8, color=ink)
            starts = [start + share for start, share in zip(starts, shares, strict=True)]
        _mark_values(plot.yaxis, along.name, along.values, _MOST_BARS_NAMED)
        plot.set(xlim=(0, 1), ylim=(len(starts) - 0.5, -0.5), xlabel="Chance")
        plot.xaxis.set_major_formatter(PercentFormatter(1))
        _explain(figure, Axis(comparison.of, ()), comparison)
        return render(figure, file_format)


def _shows_every_value(comparison: Compared) -> bool:
    has_goal = comparison.aim is not None and comparison.aim.goal is not None
    return comparison.measure.kind == "chance" and not has_goal and 2 < len(comparison.values) <= len(PALETTE)


def _explain(figure: Figure, series: Axis, comparison: Compared) -> None:
    """The key, and the fixed inputs as a caption."""
    first = figure.axes[0]
    if first.images:
        _mark_scores(figure.colorbar(first.images[0], ax=figure.axes).ax.yaxis, comparison.measure)
    elif series.name:
        figure.legend(
            *first.get_legend_handles_labels(), title=label(series.name), loc="outside right center"
        )
    fixed = ", ".join(f"{name} {_name(value)}" for name, value in comparison.input.items())
    figure.supxlabel(textwrap.fill(fixed.replace("_", " "), 120, max_lines=3), fontsize=8, color="#555555")


def _mark_scores(ruler: Ruler, measure: Measure) -> None:
    ruler.set_label_text(measure.label)
    if measure.kind == "chance":
        ruler.set_major_formatter(PercentFormatter(1))
    elif measure.kind == "place":
        places = range(len(measure.scale))
        ruler.set_major_locator(MaxNLocator(12, integer=True))
        ruler.set_major_formatter(FuncFormatter(lambda at, _: measure.text(at) if at in places else ""))


def _mark_values(ruler: Ruler, name: str, values: Sequence[Any], most: int) -> None:
    places = range(0, len(values), ceil(len(values) / most))
    ruler.set_ticks(places, [_name(values[place]) for place in places])
    ruler.set_label_text(label(name))


def _text(measure: Measure, score: float) -> str:
    return measure.text(None if isnan(score) else score)


def _name(value: object) -> str:
    text = "".join(filter(str.isprintable, shown(value)))
    return text if len(text) <= 40 else f"...{text[-37:]}"


def _is_numeric(axis: Axis) -> bool:
    return all(type(value) in (int, float) for value in axis.values)
