"""What a chart shows, apart from how it is drawn. `drawing` draws one."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

Kind = Literal["lines", "bars", "stacked", "heat"]
MOST_SERIES = 8
"""As many as can be told apart by colour. A heat map takes any number."""


class Point(Struct, frozen=True):
    """One figure. With `low` and `high`, its interval is drawn as a band or as whiskers."""

    value: float
    low: float | None = None
    high: float | None = None
    text: str = ""
    """How to write the figure, if not as its scale would."""


class Series(Struct, frozen=True):
    name: str
    points: Sequence[Point | None]
    """One for each of the chart's places; None where there is no figure."""


class Panel(Struct, frozen=True):
    series: Sequence[Series]
    title: str = ""


class Scale(Struct, frozen=True):
    """What the figures measure: numbers, chances from 0 to 1, or positions in a list of `names`."""

    label: str
    percent: bool = False
    names: Sequence[str] = ()

    def text(self, value: float) -> str:
        if self.names:
            return self.names[round(value)]
        number = value * 100 if self.percent else value
        digits = f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.3g}"
        return f"{digits}%" if self.percent else digits


class Chart(Struct, frozen=True, kw_only=True):
    """Every panel has the same places, the same scale, and series of the same names."""

    title: str
    kind: Kind
    along: str
    """What the places are, such as `Rounds`."""
    places: Sequence[str] | Sequence[float]
    """Numbers, if the chart is of lines."""
    scale: Scale
    panels: Sequence[Panel]
    key: str = ""
    """What the series are, such as `Rules`."""
    goal: float | None = None
    caption: str = ""
