import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
import resvg_py

import overpen.web
from overpen.lab import drawing
from overpen.lab.canvas import text_width
from overpen.lab.charts import Chart, Panel, Point, Scale, Series
from overpen.lab.panels import ticks

KINDS = ("lines", "bars", "stacked", "heat")


def chart(kind, points, name="house", **more):
    places = list(range(len(points))) if kind == "lines" else [f"{name} {n}" for n in range(len(points))]
    panels = [Panel([Series(name, points)])]
    return Chart(
        title=name, kind=kind, along="Guards", places=places, scale=Scale("Wins", True), panels=panels, **more
    )


def elements(drawn, tag):
    return list(ElementTree.fromstring(drawn).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def numbers(path):
    return [float(n) for n in re.findall(r"-?[\d.]+", path.get("d"))]


@pytest.mark.parametrize(
    ("span", "expected"),
    [((0, 1, 5), [0, 0.2, 0.4, 0.6, 0.8, 1]), ((0, 32, 4), [0, 10, 20, 30, 40]), ((-3, 4, 2), [-5, 0, 5])],
)
def test_ticks_are_round_and_span_the_values(span, expected):
    assert ticks(*span) == pytest.approx(expected)


def test_bars_whiskers_and_the_goal_share_one_scale():
    drawn = drawing.svg(chart("bars", [Point(0.8), Point(0.4, 0.2, 0.6)], goal=0.5))
    long, short = elements(drawn, "rect")[-2:]
    zero, whole = float(long.get("x")), float(long.get("width")) / 0.8
    assert float(short.get("width")) == pytest.approx(0.4 * whole, abs=0.2)
    paths = elements(drawn, "path")
    whisker = numbers(next(path for path in paths if "v6m0-3H" in path.get("d")))
    goal = numbers([path for path in paths if path.get("stroke-dasharray")][-1])
    shares = [(x - zero) / whole for x in (whisker[0], whisker[5], goal[0])]
    assert shares == pytest.approx([0.2, 0.6, 0.5], abs=0.002)


def test_a_line_and_its_band_break_where_there_is_no_figure():
    known = [Point(0.5, 0.4, 0.6), Point(0.7, 0.6, 0.8)]
    drawn = drawing.svg(chart("lines", [*known, None, *known]))
    bands = [numbers(path) for path in elements(drawn, "path") if path.get("opacity")]
    assert [len(band) for band in bands] == [8, 8]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("points", [[None], [Point(0)], [Point(1), None, Point(0.25)], [Point(0.5)] * 500])
def test_any_name_stays_text_and_stays_on_the_sheet(kind, points):
    name = '<script>&"\x00 ' + "Hunchback" * 9
    drawn = drawing.svg(chart(kind, points, name, caption=name), 300)
    assert not elements(drawn, "script")
    for text in elements(drawn, "text"):
        if not text.get("transform"):
            width = text_width(text.text)
            left = (
                float(text.get("x")) - width * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
            )
            assert 0 <= left <= 300 - width, text.text


def test_a_png_has_its_text_on_a_machine_with_no_fonts(monkeypatch):
    draw = resvg_py.svg_to_bytes
    monkeypatch.setattr(resvg_py, "svg_to_bytes", lambda **given: draw(**given, skip_system_fonts=True))
    first, second = (drawing.picture(chart("lines", [Point(1)], name), "png") for name in ("abc", "xyz"))
    assert first != second


def test_the_web_app_has_the_style_that_figures_need():
    assert drawing.STYLE in (Path(overpen.web.__file__).parent / "static/results.css").read_text()
