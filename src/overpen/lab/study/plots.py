"""A study's charts. Importing this imports Matplotlib."""

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from overpen.lab.charts import PALETTE, Format, new_figure, render
from overpen.lab.study.findings import HEADINGS, Split
from overpen.lab.study.results import Study

_PANELS = ("destroyed", "pilot_dead", "salvage")
_GROUPED_BY = {
    "load": "Load",
    "protection": "CASE",
    "weight_class": "Weight class",
    "location": "Bin's location",
}
_INCHES_A_BAR = 0.19


def chart(split: Split, study: Study, file_format: Format) -> bytes:
    """Three panels of bars: a row for each group, and a bar in it for each rule set."""
    names = [rules.name for rules in study.plan.rule_sets]
    title = split.title + (" (estimates)" if study.plan.estimated else "")
    height = 1.6 + _INCHES_A_BAR * len(split.groups) * (len(names) + 1)
    with new_figure(title, 9, height) as figure:
        # Fixed margins: working out a layout would take longer than the drawing.
        figure.set_layout_engine(None)
        margins = {"left": 0.15, "right": 0.98, "top": 1 - 0.5 / height, "bottom": 0.95 / height}
        panels = figure.subplots(1, len(_PANELS), sharey=True, gridspec_kw=margins)
        for axes, measure in zip(panels, _PANELS, strict=True):
            _draw(axes, split, measure, len(names))
        labels = [f"{name}\n{group[0].bins:,} bins" for name, group in split.groups.items()]
        panels[0].set_yticks(range(len(labels)), labels)
        panels[0].set_ylabel(_GROUPED_BY[split.by])
        panels[0].set_ylim(len(labels) - 0.5, -0.5)
        figure.legend(panels[0].containers, names, loc="lower center", ncols=min(len(names), 6))
        return render(figure, file_format)


def _draw(axes: Axes, split: Split, measure: str, count: int) -> None:
    thickness = 1 / (count + 1)
    for index in range(count):
        rates = [getattr(group[index], measure) for group in split.groups.values()]
        places = [row + (index - (count - 1) / 2) * thickness for row in range(len(rates))]
        axes.barh(places, rates, thickness * 0.9, color=PALETTE[index % len(PALETTE)])
        for place, rate in zip(places, rates, strict=True):
            axes.text(rate + 0.015, place, f"{rate:.0%}", va="center", size=8)
    axes.set_xlim(0, 1.15)
    axes.set_xticks([0, 0.5, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(HEADINGS[measure])
    axes.tick_params(axis="y", length=0)
