# ruff: noqa: RUF001 - Cyrillic letters are meant
import codecs

import pytest

from overpen.formats.text import base_name, decode, same_name, tidy
from overpen.library.catalogue import SHIPPED
from tests.formats.sheets import UNIT_LIST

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
    assert decode("Name\nПистолет".encode("cp1251")) == "Name\nПистолет"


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


@pytest.mark.parametrize(
    ("names", "page"),
    [
        ("ТТ", "cp1251"),
        ("АС;ВСС-1", "cp1251"),
        ("Гюрза", "koi8-r"),
        ("Гюрза", "cp866"),
        ("Café Müller", "cp1252"),
        ("Škorpion “Größe” 4½", "cp1252"),
        ("Kalašnikov 9×19", "cp1252"),
        ("Müller", "mac-roman"),
        ("Böse", "mac-roman"),
        ("Épée", "mac-roman"),
        ("Jäger", "mac-roman"),
        ("AK\N{EN DASH}97", "mac-roman"),
        ("Müller", "cp850"),
        ("Błyskawica", "cp1250"),
    ],
)
def test_a_code_page_is_told_from_a_few_letters(names, page):
    assert decode(f"Name\n{names}\n".encode(page)) == f"Name\n{names}\n"


def test_a_stray_byte_leaves_the_rest_of_utf_8_alone():
    assert decode("Größe Гюрза ".encode() + "Zoé".encode("cp1252")) == "Größe Гюрза Zoé"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Name,Damage\nZoé,9M"),
        ("a.json", '[{"Name": "Zoé", "Damage": "9M"}]'),
        ("a.toml", 'about = "Zoé"\n[shadowrun]\nbase = "book"'),
        ("a.mul", UNIT_LIST),
        ("a.mtf", next(SHIPPED.glob("Tinderbox*")).read_text("utf-8").replace("Tinderbox", "Zoé")),
    ],
    ids=lambda value: value[:6],
)
def test_an_import_says_when_the_encoding_is_a_guess(read, name, text):
    for encoding, guessed in {"utf-8": False, "utf-16": False, "cp1252": True, "utf-16-le": True}.items():
        assert any("guessed" in note for note in read(text.encode(encoding), name).notes) == guessed
