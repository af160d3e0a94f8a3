"""Each row, item and field of a file is used, or is reported as skipped."""

import copy
import json
from itertools import zip_longest

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overpen.core.errors import InputError
from overpen.formats.spreadsheet import csv_text, file_bytes
from overpen.library.importing import read_import
from tests.formats.sheets import ACTOR, SAVED_CHARACTER

# Two values for each column, either of which would do.
WEAPONS = {"Damage": ("9M", "7S"), "Pen": ("1", "2"), "Mode": ("SA", "FA"), "Ammo": ("9", "30")}
WEAPONS |= {"RPM": ("600", "900"), "RoF": ("20", "40"), "Power": ("3", "4"), "Choke": ("2", "3")}
ARMOR = {"Ballistic": ("4", "5"), "Impact": ("2", "3"), "Rating": ("1/1", "2/2"), "Bulk": ("1", "2")}
WRITERS = {
    "csv": lambda rows: csv_text(rows).encode(),
    "tsv": lambda rows: csv_text(rows, "\t").encode("utf-16"),
    "xlsx": lambda rows: file_bytes("a.xlsx", {"Gear": rows}),
}


@st.composite
def table(draw, prefix):
    columns = draw(st.sampled_from([WEAPONS, ARMOR]))
    needed, *others = columns
    chosen = draw(st.lists(st.sampled_from(others), unique=True))
    headings = draw(st.permutations(["Name", needed, *chosen]))
    rows = [
        [f"{prefix}{row}" if heading == "Name" else columns[heading][0] for heading in headings]
        for row in range(draw(st.integers(1, 3)))
    ]
    return [headings, *rows]


def on_a_sheet(left, right, lower_by):
    """Two tables side by side, or with the second under the first."""
    if lower_by is None:
        return left + right
    width = len(left[0]) + 1
    return [
        [*a, *[""] * (width - len(a)), *b]
        for a, b in zip_longest(left, [[]] * lower_by + right, fillvalue=[])
    ]


@pytest.mark.parametrize("suffix", [*WRITERS, "json"])
@given(table("a"), table("b"), st.sampled_from([None, 0, 1, 2]), st.data())
def test_every_row_is_read_and_every_cell_counts_or_is_reported(suffix, first, second, lower_by, data):
    def read():
        if suffix == "json":
            lists = [[dict(zip(top, row, strict=True)) for row in rows] for top, *rows in (first, second)]
            return read_import("a.json", json.dumps(dict(enumerate(lists))).encode())
        return read_import(f"a.{suffix}", WRITERS[suffix](on_a_sheet(first, second, lower_by)))

    before = read()
    listed = {row[top.index("Name")] for top, *rows in (first, second) for row in rows}
    assert ({found.thing.name for found in before.found}, before.skipped) == (listed, [])
    headings, row = data.draw(st.sampled_from([first[:2], second[:2]]))
    heading = data.draw(st.sampled_from([heading for heading in headings if heading != "Name"]))
    row[headings.index(heading)] = (WEAPONS | ARMOR)[heading][1]
    assert read() != before or any(heading in note for note in before.notes)


def objects(value, entry=None):
    """Every object in a document, with the name of the entry of a list that it is in."""
    if isinstance(value, dict):
        yield value, entry
        for inner in value.values():
            yield from objects(inner, entry)
    elif isinstance(value, list):
        for inner in value:
            yield from objects(inner, entry or inner.get("name") or inner.get("Name"))


def outcome(sheet):
    try:
        return read_import("a.json", json.dumps(sheet).encode())
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("sheet", [ACTOR, SAVED_CHARACTER], ids=["actor", "saved"])
@pytest.mark.parametrize("value", [3, "much", True, {"by": 1}, [2], [{"name": "Boost"}]], ids=str)
def test_a_field_that_is_not_known_is_reported_wherever_it_is(sheet, value):
    sheet = copy.deepcopy(sheet)
    for holder, entry in list(objects(sheet)):
        holder["newBonus"] = value
        parsed = outcome(sheet)
        assert "newBonus" in repr(parsed) or entry in [row.name for row in parsed.skipped]
        del holder["newBonus"]


@pytest.mark.parametrize("sheet", [ACTOR, SAVED_CHARACTER], ids=["actor", "saved"])
def test_every_figure_of_a_character_counts_or_is_reported(sheet):
    sheet = copy.deepcopy(sheet)
    before, idle = outcome(sheet), set()
    for holder, entry in objects(sheet):
        for key, value in holder.items():
            if type(value) is int and entry not in [row.name for row in before.skipped]:
                holder[key] = value + 2
                idle |= {key} if outcome(sheet) == before else set()
                holder[key] = value
    # Foundry works out each attribute's value again from its base.
    assert idle == ({"value"} if "system" in sheet else set())
