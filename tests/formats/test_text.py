import codecs

import pytest

from overpen.formats.text import base_name, decode, same_name, tidy

TEXT = "Name;Größe\r\nZoé \N{EN DASH} 5"


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(name) for name in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
        TEXT.encode("cp1252"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        codecs.BOM_UTF8 * 2 + TEXT.encode(),
    ],
)
def test_each_way_of_saving_gives_the_same_text(data):
    assert decode(data) == TEXT


def test_the_cyrillic_code_page_is_told_from_the_western_one():
    assert decode("Name\nПистолет".encode("cp1251")) == "Name\nПистолет"  # noqa: RUF001


def test_utf_16_that_was_cut_short_loses_only_its_last_letter():
    assert decode("Name".encode("utf-16")[:-1]).startswith("Nam")


def test_tidy_text_has_nothing_unseen_or_for_a_terminal():
    assert tidy(" \x1b[31mAK\u201197\x1b[0m\u00a0 \u202e\uff19M\r\n\ud800") == "AK-97 9M"


def test_names_are_the_same_whatever_their_case_and_accents_encoding():
    assert same_name("ZOE\u0301  coat") == same_name("Zoé Coat")
    assert same_name('586 4"') != same_name('586 4"+')


@pytest.mark.parametrize("name", ["guns.csv", "../../guns.csv", r"C:\fakepath\guns.csv"])
def test_a_files_name_loses_its_folders(name):
    assert base_name(name) == "guns.csv"
