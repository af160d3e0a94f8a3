"""A comparison as a chart: bars, lines or a heat map, as its shape suits."""

import textwrap
from collections.abc import Mapping
from itertools import product
from math import prod

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.core.report import label, shown
from overpen.games.words import input_title
from overpen.lab.axes import Axis
from overpen.lab.charts import MOST_SERIES, Chart, Kind, Panel, Point, Scale, Series
from overpen.lab.comparison import Comparison


def chart(comparison: Comparison) -> Chart:
    """The longest axis runs along the chart, the next makes the series, and any others make panels."""
    along, *others = sorted(
        comparison.axes, key=lambda axis: (len(axis.values), _is_numeric(axis)), reverse=True
    )
    others = [axis for axis in others if len(axis.values) > 1]
    order = list(range(len(along.values)))
    measure = comparison.measure
    if not others and _shows_every_value(comparison):
        kind: Kind = "stacked"
        key, scale, panels = input_title(comparison.of), Scale("Chance", percent=True), [_shares(comparison)]
    else:
        series = others[0] if others else Axis("", ("",))
        kind = _kind(along, series)
        if kind == "bars" and len(comparison.axes) == 1 and len(order) > MOST_SERIES:
            # A long list of names reads best ranked.
            order.sort(key=lambda at: ((score := comparison.scores[at]) is None, -(score or 0)))
        key, panels = series.name, _panels(comparison, along, order, series, others[1:])
        scale = Scale(measure.label, measure.kind == "chance", tuple(map(shown, measure.scale)))
    fixed = ", ".join(f"{name} {shown(value)}" for name, value in comparison.input.items())
    return Chart(
        title=comparison.title,
        kind=kind,
        along=label(along.name),
        places=along.values if kind == "lines" else [shown(along.values[at]) for at in order],
        scale=scale,
        panels=panels,
        key=label(key),
        caption=textwrap.shorten(fixed.replace("_", " "), 300),
    )


def _kind(along: Axis, series: Axis) -> Kind:
    if len(series.values) > MOST_SERIES:
        return "heat"
    return "lines" if _is_numeric(along) and len(along.values) > 2 else "bars"


def _panels(
    comparison: Comparison, along: Axis, order: list[int], series: Axis, panelled: list[Axis]
) -> list[Panel]:
    if (count := prod(len(axis.values) for axis in panelled)) > limits.CHART_PANELS:
        raise InputError(
            f"That chart would have {count:,} panels; it may have {limits.CHART_PANELS}.", "chart"
        )
    panels = []
    for place in product(*(range(len(axis.values)) for axis in panelled)):
        fixed = {axis.name: index for axis, index in zip(panelled, place, strict=True)}
        lines = [
            Series(
                shown(value),
                [_point(comparison, {**fixed, series.name: row, along.name: at}) for at in order],
            )
            for row, value in enumerate(series.values)
        ]
        title = ", ".join(f"{axis.name} {shown(axis.values[fixed[axis.name]])}" for axis in panelled)
        panels.append(Panel(lines, title.replace("_", " ")))
    return panels


def _point(comparison: Comparison, place: Mapping[str, int]) -> Point | None:
    index = 0
    for axis in comparison.axes:
        index = index * len(axis.values) + place.get(axis.name, 0)
    score = comparison.scores[index]
    return None if score is None else Point(float(score), text=comparison.measure.text(float(score)))


def _shares(comparison: Comparison) -> Panel:
    """Every value's share of each cell."""
    all_odds = [cell.odds for cell in comparison.cells]
    return Panel(
        [
            Series(
                comparison.value_text(value),
                [Point(o.weights.get(value, 0) / o.total) if o else None for o in all_odds],
            )
            for value in comparison.values
        ]
    )


def _shows_every_value(comparison: Comparison) -> bool:
    has_goal = comparison.aim is not None and comparison.aim.goal is not None
    return comparison.measure.kind == "chance" and not has_goal and 2 < len(comparison.values) <= MOST_SERIES


def _is_numeric(axis: Axis) -> bool:
    return all(type(value) in (int, float) for value in axis.values)
