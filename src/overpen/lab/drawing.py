"""A chart as SVG with real text, and from that as a PNG or a part of a page."""

from html import escape
from math import ceil
from typing import Literal

from overpen.lab.canvas import FONT_SIZE, LINE, Canvas, printable, shortened, text_width
from overpen.lab.charts import Chart
from overpen.lab.panels import DRAWERS, Frame, colour, extent, marker, shade

Format = Literal["svg", "png"]

_FONTS = "'Open Sans', 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"
_WIDTHS = (300, 440, 600, 780)
_BETWEEN_PANELS = 18
_MARGIN = 16

STYLE = (
    ".chart { container-type: inline-size; margin: 0 0 0.75rem; }\n"
    ".chart svg { display: none; width: 100%; max-width: 62rem; height: auto; font-family: inherit; }\n"
    + "".join(
        f"@container ({width * (number > 1)}px <= width < {wider}px) "
        f"{{ .chart svg:nth-child({number}) {{ display: block; }} }}\n"
        for number, (width, wider) in enumerate(zip(_WIDTHS, (*_WIDTHS[1:], 99_999), strict=True), 1)
    )
)
"""The CSS that `figure` needs."""


def figure(chart: Chart) -> str:
    """HTML with the chart at several widths. `STYLE` shows the widest that fits, so text never shrinks."""
    return f'<figure class="chart">{"".join(_svg(chart, width) for width in _WIDTHS)}</figure>'


def svg(chart: Chart, width: int = 720) -> str:
    """A file of its own, in dark ink on white."""
    return _svg(chart, width, paper=True)


def picture(chart: Chart, file_format: Format) -> bytes:
    drawn = svg(chart, 960 if len(chart.panels) > 2 else 720)
    if file_format == "svg":
        return drawn.encode()
    from resvg_py import svg_to_bytes
    from ttf_opensans import opensans

    # A machine may have no fonts of its own.
    fonts = [str(opensans(weight).path) for weight in (400, 700)]
    return svg_to_bytes(svg_string=drawn, zoom=2, font_files=fonts)


def _svg(chart: Chart, width: int, paper: bool = False) -> str:
    canvas, margin = Canvas(), _MARGIN if paper else 1
    room = width - 2 * margin
    top = canvas.paragraph(margin, margin, chart.title, room * 0.86, font_size=13, font_weight="bold")
    top = (_ramp if chart.kind == "heat" else _key)(canvas, chart, Frame(margin, top + 6, room))
    top = _panels(canvas, chart, Frame(margin, top + 6, room))
    height = ceil(canvas.paragraph(margin, top, chart.caption, room, opacity="0.75") + margin + 2)
    title = escape(printable(chart.title))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-size="{FONT_SIZE}" font-family="{_FONTS}" role="img" aria-label="{title}"'
    )
    sheet = f' color="#1b1f25"><title>{title}</title><rect width="100%" height="100%" fill="#fff"/>'
    return f"{opening}{sheet if paper else '>'}{''.join(canvas.parts)}</svg>"


def _panels(canvas: Canvas, chart: Chart, frame: Frame) -> float:
    narrowest = 235 if chart.kind == "bars" else 280
    most = max(1, min(3, int((frame.width + _BETWEEN_PANELS) // (narrowest + _BETWEEN_PANELS))))
    across = ceil(len(chart.panels) / ceil(len(chart.panels) / most))
    width = (frame.width - _BETWEEN_PANELS * (across - 1)) / across
    top = frame.top
    for first in range(0, len(chart.panels), across):
        ends = []
        for column, panel in enumerate(chart.panels[first : first + across]):
            left = frame.left + column * (width + _BETWEEN_PANELS)
            below = canvas.paragraph(left, top, panel.title, width * 0.92, font_weight="bold")
            ends.append(DRAWERS[chart.kind](canvas, chart, panel, Frame(left, below, width)))
        top = max(ends) + 10
    return top


def _key(canvas: Canvas, chart: Chart, frame: Frame) -> float:
    """The series by name, and the goal, in as many lines as they need."""
    series = chart.panels[0].series
    entries: list[tuple[int | None, str]] = [(n, each.name) for n, each in enumerate(series) if each.name]
    if chart.goal is not None:
        entries.append((None, f"goal {chart.scale.text(chart.goal)}"))
    if not entries:
        return frame.top
    x, y = frame.left, frame.top + LINE / 2
    if chart.key:
        canvas.text(x, y, shortened(chart.key, frame.width), opacity="0.75")
        x += text_width(chart.key) + 10
    for number, name in entries:
        name = shortened(name, frame.width - 22)
        if x + 22 + text_width(name) > frame.right:
            x, y = frame.left, y + LINE + 2
        if number is None:
            canvas.stroke(f"M{x:.1f} {y:.1f}h16", stroke_dasharray="6 4", stroke_width=1.5)
        elif chart.kind == "lines":
            canvas.stroke(f"M{x:.1f} {y:.1f}h16", colour(chart, number), stroke_width=2)
            marker(canvas, chart, number, x + 8, y)
        else:
            canvas.box(x + 4, y - 6, 12, 12, colour(chart, number))
        canvas.text(x + 21, y, name)
        x += 30 + text_width(name)
    return y + LINE / 2


def _ramp(canvas: Canvas, chart: Chart, frame: Frame) -> float:
    """What a heat map's shades stand for."""
    top = canvas.paragraph(frame.left, frame.top, chart.scale.label, frame.width)
    least, most = (shortened(chart.scale.text(value), 70) for value in extent(chart))
    left, steps = frame.left + text_width(least) + 6, 20
    canvas.text(frame.left, top + 9, least)
    for step in range(steps):
        canvas.box(left + step * 7, top + 3, 7.5, 12, shade(step / (steps - 1)))
    canvas.text(left + steps * 7 + 6, top + 9, most)
    return top + 20
