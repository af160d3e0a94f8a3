import csv
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from overpen import InputError, cs


def varied(comparison, name):
    return [cell.input[name] for cell in comparison.cells]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1..3", [1, 2, 3]),
        ("1-3, 7", [1, 2, 3, 7]),
        ("0..10:5", [0, 5, 10]),
        ("3..1", [3, 2, 1]),
        (range(2), [0, 1]),
    ],
)
def test_lists_and_ranges(text, values):
    assert varied(cs.hack.compare({"pool": text}, ice=1), "pool") == values


def test_each_cell_has_its_own_odds_and_the_aim_names_the_best():
    comparison = cs.attack.compare({"pool": "4..6", "hit_on": [5, 6]}, dv=3, rating=3, most="success")
    for cell in comparison.cells:
        miss = Fraction(cell.input["hit_on"] - 1, 6)
        assert cell.odds.chance(False) == miss ** (cell.input["pool"] - 3)
    assert [cell.input for cell in comparison.best] == [{"pool": 6, "hit_on": 5}]
    assert "70.37%" in comparison.verdict


def test_an_aim_may_be_a_goal_or_the_fewest_attempts():
    walls = {"material": "light-wood..wooden-door"}
    assert cs.attack.compare(walls, pool=6, dv=6, most="rating>=3").best[0].input == {
        "material": "wooden-door"
    }
    fewest = cs.attack.compare({"rating": [1, 6]}, pool=2, dv=6, until="rating=0", least="attempts")
    assert fewest.scores == [6, None]
    assert varied(fewest, "rating")[0] == fewest.best[0].input["rating"]


def test_a_refused_cell_does_not_stop_the_rest():
    comparison = cs.hack.compare({"max_ice": [1, 4]}, pool=5, ice=3)
    assert [cell.get("error", {}).get("field") for cell in comparison.to_json()["cells"]] == ["max_ice", None]
    assert "refuse max_ice 1: max_ice is" in comparison.warnings[0]


@pytest.mark.parametrize(
    ("vary", "hint"),
    [
        ({}, "Name an input"),
        ({"pol": "1"}, "pool"),
        ({"pool": "1..x"}, "whole number"),
        ({"pool": "all"}, "no list"),
        ({"pool": "1..999999999999"}, "cells"),
        ({"pool": "1..500", "stun": "1..1000"}, "cells"),
        ({"rules": "house,hose"}, "house"),
        ({"max_ice": "0,1"}, "first rating"),
    ],
)
def test_a_bad_comparison_says_what_would_do(vary, hint):
    with pytest.raises(InputError, match=hint):
        cs.hack.compare(vary, pool=5, ice=3)


def test_the_csv_holds_numbers(tmp_path):
    cs.attack.compare({"pool": [2, 3]}, dv=1, rating=1).save(tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["P(rating=1)"]) for row in rows] == [5 / 6, 25 / 36]


@pytest.mark.parametrize(
    ("vary", "labels"),
    [
        ({"pool": "1..9", "jammer": "all"}, {"Pool", "Jammer", "Mean stun"}),
        ({"pool": "1..9", "hardening": "0..9"}, {"Pool", "Hardening", "Mean stun"}),
        ({"stun": "0..3"}, {"Stun", "Mean final stun"}),
        ({"jammer": "all"}, {"Jammer", "Mean stun"}),
        ({"pool": "1..4", "breakers": "0..2", "hardening": "0,1"}, {"Pool", "Breakers", "hardening 1"}),
    ],
)
def test_a_chart_has_a_title_and_labelled_axes(vary, labels, tmp_path):
    comparison = cs.hack.compare(vary, pool=5, ice=3)
    comparison.save(tmp_path / "chart.svg")
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()}
    assert labels | {comparison.title} <= texts


def test_a_chart_can_be_a_png(tmp_path):
    cs.hack.compare({"pool": "1..3"}, ice=1).save(tmp_path / "chart.PNG")
    assert (tmp_path / "chart.PNG").read_bytes().startswith(b"\x89PNG")
