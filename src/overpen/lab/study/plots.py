"""A study's charts."""

from overpen.lab.charts import Chart, Panel, Point, Scale, Series
from overpen.lab.study.findings import HEADINGS, Split
from overpen.lab.study.results import Study

_PANELS = ("destroyed", "pilot_dead", "salvage")
_GROUPED_BY = {
    "load": "Load",
    "protection": "CASE",
    "weight_class": "Weight class",
    "location": "Bin's location",
}


def chart(split: Split, study: Study) -> Chart:
    """Three panels of bars: a row for each group, and a bar in it for each rule set."""

    def bars(measure: str, index: int) -> list[Point]:
        rates = [getattr(group[index], measure) for group in split.groups.values()]
        return [Point(rate, text=f"{rate:.0%}") for rate in rates]

    names = [rules.name for rules in study.plan.rule_sets]
    return Chart(
        title=split.title + (" (estimates)" if study.plan.estimated else ""),
        kind="bars",
        along=_GROUPED_BY[split.by],
        places=[f"{name} ({group[0].bins:,} bins)" for name, group in split.groups.items()],
        scale=Scale("", percent=True),
        panels=[
            Panel([Series(name, bars(measure, index)) for index, name in enumerate(names)], HEADINGS[measure])
            for measure in _PANELS
        ],
        key="Rules",
    )
