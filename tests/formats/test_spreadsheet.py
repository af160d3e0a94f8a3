import csv
import io
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from overpen.core.errors import InputError
from overpen.formats.spreadsheet import csv_text, file_bytes, guarded, unguarded

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "\r=1", "\uff1d1"]


@pytest.mark.parametrize("text", FORMULAS)
def test_text_in_csv_never_starts_a_formula(text):
    assert list(csv.reader(io.StringIO(csv_text([[text, 1]]), newline=""))) == [[f"'{text}", "1"]]


def test_a_semicolon_cannot_start_a_formula_in_another_country():
    assert list(csv.reader([csv_text([["a;=1+1"]]).strip()], delimiter=";")) == [["a;=1+1"]]


def test_numbers_stay_numbers():
    assert csv_text([[-2, Fraction(1, 4), None, True]]) == "-2,0.25,,yes\n"


def test_text_in_a_workbook_is_stored_as_text():
    data = file_bytes("a.xlsx", {"one": [["name"], ["=1+1"], ["#N/A"], ["a\x00b"], [-2]]})
    cells = [(cell.value, cell.data_type) for (cell,) in load_workbook(io.BytesIO(data))["one"]]
    assert cells == [("name", "s"), ("=1+1", "s"), ("#N/A", "s"), ("a\ufffdb", "s"), (-2, "n")]


@given(st.text("'=+a \t"))
def test_the_guard_comes_off_again(text):
    assert unguarded(guarded(text)) == text


def test_a_file_that_cannot_hold_the_sheets_is_refused():
    with pytest.raises(InputError, match="holds one table"):
        file_bytes("a.csv", {"one": [], "two": []})
    with pytest.raises(InputError, match="should end in"):
        file_bytes("a.txt", {"one": []})
