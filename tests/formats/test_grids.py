"""A table as people save it reads like a clean one, and every row is accounted for."""

import io
import zipfile
from datetime import date
from functools import reduce

import pytest
from openpyxl import Workbook, load_workbook

from overpen.core import limits
from overpen.core.errors import InputError
from overpen.formats.spreadsheet import file_bytes

CLEAN = "Name,Damage,Penetration,Modes,RPM\nMüller K-9,9M,-1,SA,\nVespa,7M,2,SA/FA,1200\n"


def workbook(merged=(), **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(out := io.BytesIO())
    return out.getvalue()


def reasons(parsed):
    return {row.place.row: row.reason for row in parsed.skipped}


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";").replace("-1", "-1,0").replace("1200", "1.200"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "code page": CLEAN.replace("-", "\N{EN DASH}").encode("cp1252"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Guns, of the; Friday game\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "case": CLEAN.replace("Name,Damage", "NAME,damage").replace("9M", "9m").replace("SA", "sa"),
    "spaces": CLEAN.replace(",", " ,\u00a0 ").replace("9M", "9 M"),
    "minus sign": CLEAN.replace("-1", "\N{MINUS SIGN}1").replace(",2,", ",+2,"),
    "quotes": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
    "other headings": CLEAN.replace("Name,Damage,Penetration,Modes,RPM", "Weapon,Dmg,Pen.,Mode,RoF (rpm)"),
    "header again": CLEAN.replace("Vespa", CLEAN.splitlines()[0] + "\nVespa"),
    "workbook": workbook(
        Guns=[
            ["Our guns"],
            [],
            ["Name", "Damage", "Pen", "Modes", "RPM"],
            ["Müller K-9", "9M", -1.0, "SA"],
            [],
            ["Vespa", "7M", "2", "SA/FA", 1200],
        ],
        Empty=[],
    ),
    "JSON": '[{"Name": "Müller K-9", "Damage": "9M", "Pen": -1, "Mode": "SA"},'
    '{"name": "Vespa", "damage": "7M2", "modes": ["SA", "FA"], "rpm": 1200.0}]',
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, way):
    parsed = read(SAVED[way], "export.dat")
    assert [(gun.name, gun.damage, gun.modes, gun.rpm) for gun in parsed.things("weapon")] == [
        ("Müller K-9", "9M-1", ("single",), None),
        ("Vespa", "7M2", ("single", "auto"), 1200),
    ]
    assert parsed.skipped == []


def test_rows_have_the_numbers_that_the_user_sees(read):
    parsed = read('Guns\n\nName,Damage,Notes\nA,9M,"two\nlines"\n\nB,lots\nTotal,\n# end of list')
    assert reasons(parsed) == {
        7: "Its damage is 'lots', where one code such as 9M would do.",
        8: "It sums up the rows above it.",
        9: "It is a comment.",
    }
    assert parsed.notes == [
        "Row 1 is above the header, and taken for a title.",
        "Columns that are not used: Notes.",
    ]


@pytest.mark.parametrize(
    ("rows", "doubted"),
    [
        ('A,9M,"loud\nB,8M,x\nC,7M,barrel 4"', [2]),
        ('"A,9M,x\nB,8M,x\nC 4",7M,x', [2]),
        ('A,9M,x\nB,"8M,x\n"C" gun,7M,x', [3]),
        ('A,9M,"one\ntwo"\nB 4",8M,"a, b"\nC,7M,"say ""hi""\n\nthen, go"', []),
    ],
)
def test_a_stray_quote_swallows_no_rows(read, rows, doubted):
    parsed = read(f"Name,Damage,Notes\n{rows}\n")
    assert [gun.damage for gun in parsed.things("weapon")] == ["9M", "8M", "7M"]
    assert [int(note.split()[1]) for note in parsed.notes if "quote" in note] == doubted


def test_a_quoted_cell_that_may_hold_rows_is_pointed_out(read):
    assert "one row of 2 lines" in read('Name,Damage,Notes\nA,9M,"loud\nB,8M"\n').notes[0]


def test_a_decimal_comma_among_commas_is_reported_and_not_misread(read):
    assert "4 cells under 3 headings" in reasons(read("Name,Ballistic,Impact\nVest,1,5,2\n"))[2]


def test_a_number_that_reads_two_ways_is_reported(read):
    assert "may be 2 or 2000" in read('Name,Damage,Magazine\nGun,9M,"2,000"\n').found[0].notes[0]


def test_tables_may_stand_one_under_another(read):
    parsed = read("Name,Damage\nColt,9M\n\nArmor,Ballistic,Impact\nVest,2,1\n")
    assert [(found.kind, found.thing.name) for found in parsed.found] == [
        ("weapon", "Colt"),
        ("armor", "Vest"),
    ]


def test_each_sheet_of_a_workbook_is_read_or_reported(read):
    parsed = read(
        workbook(
            Guns=[["Name", "Calibre"], ["Colt", "10mm"]],
            Calibres=[["Name", "Damage", "Penetration"], ["10mm", "8M", 1]],
            Plans=[["Rob the bank"]],
        )
    )
    assert [(gun.name, gun.damage) for gun in parsed.things("weapon")] == [("Colt", "8M")]
    assert [str(row.place) for row in parsed.skipped] == ["Plans, row 1"]


def test_a_spreadsheets_dates_and_unsaved_formulas_are_named(read):
    parsed = read(workbook(Armor=[["Name", "Rating"], ["Jacket", date(2024, 5, 3)], ["Vest", "=1+1"]]))
    assert "made a date of it" in reasons(parsed)[2]
    assert "Formulas are not worked out" in reasons(parsed)[3]


def zipped(name, contents):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, contents)
    return out.getvalue()


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b" \r\n", "It is empty"),
        (b"Name,Damage\n", "no rows under it"),
        (b"Colt,9M\n", "no header that Overpen knows; row 1 is 'Colt, 9M'"),
        (b"Name,Damage,DAMAGE\nColt,9M,8M\n", "two columns called"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (bytes(range(256)), "not text or a workbook"),
        (b"PK\x03\x04 cut short", "damaged workbook"),
        (zipped("content.xml", ""), "no .xlsx workbook"),
        (zipped("Atlas.mtf", ""), "overpen catalogue add"),
        (b'[{"Name": "Colt",\n"Damage" "9M"}]', "broken at line 2"),
        (b'{"weather": "rain"}', "holds no gear"),
        (b"[" * 100_000, "nested deeper"),
        (b"[" * 150 + b"]" * 150, "nested deeper"),
        (b"<a>" * 150, "nested deeper"),
        (b"[shadowrun]\n" + b"a." * 100_000 + b"a = 1", "nested deeper"),
        (b"[" + b"9" * 5_000 + b"]", "thousands of digits"),
        (b'<!DOCTYPE unit [<!ENTITY a "b">]><unit>&a;</unit>', "XML entities"),
        (b"<html></html>", "no MegaMek unit list"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_will_not_do_is_refused_with_the_cause(read, contents, cause):
    with pytest.raises(InputError, match=cause):
        read(contents)


@pytest.mark.parametrize(
    ("limit", "contents"),
    [
        ("IMPORT_BYTES", CLEAN),
        ("IMPORT_ROWS", CLEAN),
        ("IMPORT_ROWS", SAVED["workbook"]),
        ("IMPORT_ROWS", '[{"Name": "A", "Damage": "9M"}, 2, 3]'),
        ("IMPORT_COLUMNS", CLEAN),
        ("IMPORT_CELLS", CLEAN),
        ("IMPORT_CELLS", SAVED["workbook"]),
        ("WORKBOOK_BYTES", SAVED["workbook"]),
        ("UNITS_IN_A_LIST", "<unit><entity/><entity/><entity/></unit>"),
    ],
    ids=lambda value: value if value.isupper() else "",
)
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit, contents):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match="the limit of 2 "):
        read(contents)


def test_a_cell_merged_over_several_rows_belongs_to_each(read):
    rows = [["Name", "Class", "Damage", "Pen"], ["A", "SMG", "7M", -1], ["B", None, "6M"], ["C", None, "9M"]]
    guns = read(workbook(["B2:B3", "D2:D3"], Guns=rows), "guns.xlsx").things("weapon")
    assert [(gun.weapon_class, gun.damage) for gun in guns] == [
        ("smg", "7M-1"),
        ("smg", "6M-1"),
        (None, "9M"),
    ]


@pytest.mark.parametrize(
    "contents",
    [
        "Name,Damage,Range,,,\n,,Short,Medium,Long,Extreme\nGun,9M,5,20,40,60\n",
        workbook(
            ["A1:A2", "B1:B2", "C1:F1"],
            Guns=[
                ["Name", "Damage", "Range"],
                [None, None, "Short", "Medium", "Long", "Extreme"],
                ["Gun", "9M", 5, 20, 40, 60],
            ],
        ),
    ],
    ids=["csv", "xlsx"],
)
def test_a_header_may_take_two_rows(read, contents):
    parsed = read(contents)
    assert [(gun.damage, gun.ranges) for gun in parsed.things("weapon")] == [("9M", (5, 20, 40, 60))]
    assert not parsed.skipped


def test_rows_whose_words_are_also_headings_are_not_taken_for_a_header(read):
    parsed = read("Name,Type,Damage,Range\nColt,Heavy,9M,Short\n,Heavy,8M,Short\n")
    assert ([gun.name for gun in parsed.things("weapon")], list(reasons(parsed))) == (["Colt"], [3])


def test_a_heading_among_the_rows_gives_its_class_to_those_that_state_none(read):
    parsed = read("Name,Type,Damage\nSMGs,,\nA,,7M\nB,rifle,9S\nC (HPist),,9M\nOthers,,\nD,,4L\n")
    assert [gun.weapon_class for gun in parsed.things("weapon")] == ["smg", None, "heavy-pistol", None]
    assert list(reasons(parsed)) == [2, 6]


def test_the_heading_over_the_names_may_be_a_class_or_nothing(read):
    parsed = read("Heavy Pistols,Ammo,Damage\nA,15,9M\nShotguns,Ammo,Damage\nB,8,10S\n,Ammo,Damage\nC,1,4L\n")
    guns = [(gun.name, gun.weapon_class) for gun in parsed.things("weapon")]
    assert guns == [("A", "heavy-pistol"), ("B", "shotgun"), ("C", None)]


def test_weapons_and_armor_may_share_one_list(read):
    parsed = read("Item,Damage,Ballistic,Impact\nGun,9M,,\nVest,-,3,2\nRope,,,\n")
    assert [(found.kind, found.thing.name) for found in parsed.found] == [
        ("weapon", "Gun"),
        ("armor", "Vest"),
    ]
    assert list(reasons(parsed)) == [4]


def names(parsed):
    return {found.thing.name: found.kind for found in parsed.found}


@pytest.mark.parametrize(
    "contents",
    [
        "Gun,Damage,,Armor,Ballistic\nA,9M,,V,4\nB,8M,,,\n",
        "Name,Damage,Name,Ballistic\nA,9M,V,4\nB,8M\n",
        "Armor,B/I,Cost,,Heavy Pistols,Ammo,Damage\nV,4/2,5,,A,9,9M\n,,,,B,9,8M\n",
        "Name,Damage,,Name,Damage,,Name,Ballistic\nA,9M,,B,8M,,V,4\n",
        "Name,Damage,,,\nA,9M,,Armor,Ballistic\nB,8M,,V,4\n",
        ",,,Armor,Ballistic\nName,Damage,,V,4\nA,9M,,,\nB,8M,,,\n",
        "Name,Damage,,Armor,Ballistic\nA,9M,,V,4\n\nName,Mode,Ammo,Cost,Damage\nB,SA,9,100,8M\n",
    ],
)
def test_tables_may_stand_side_by_side(read, contents):
    parsed = read(contents)
    assert (names(parsed), parsed.skipped) == ({"A": "weapon", "B": "weapon", "V": "armor"}, [])
    assert any("read apart" in note for note in parsed.notes)


@pytest.mark.parametrize("header", ["Name,Damage,,Pen,Calibre", "Name,Damage,Calibre,Pen,"])
def test_more_columns_of_one_table_are_not_taken_for_a_second(read, header):
    cells = {"Name": "A", "Damage": "9M", "Pen": "2", "Calibre": "9mm", "": ""}
    (found,) = read(f"{header}\n{','.join(map(cells.get, header.split(',')))}\n").found
    assert (found.thing.damage, found.thing.calibre.name) == ("9M2", "9mm")


def test_a_row_that_starts_with_a_class_or_nothing_is_no_header(read):
    parsed = read("Type,Name,Damage,Load\nSMG,A,7M,AP\n,B,6M,AP\nShotgun,C,varies,AP\nTaser,Gun,9S,Power\n")
    assert (list(names(parsed)), list(reasons(parsed))) == (["A", "B", "Gun"], [4])


def test_a_value_merged_across_columns_is_in_each(read):
    rows = [["Armor"], ["Name", "Ballistic", "Impact"], ["Vest", 3], ["Coat"], ["Hat", "2/1"]]
    parsed = read(workbook(["A1:C1", "B3:C4", "B5:C5"], Armor=rows))
    assert [(armor.ballistic, armor.impact) for armor in parsed.things("armor")] == [(3, 3), (3, 3), (2, 1)]
    assert "merged across its impact" in parsed.found[0].notes[0]


def respelt(data, *changes):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(
                name, reduce(lambda text, pair: text.replace(*pair), changes, old.read(name).decode())
            )
    return out.getvalue()


def test_excels_escapes_are_undone_once(read):
    parsed = read(
        workbook(G=[["Name", "Damage_x000d_"], ["A_x000D_\nB", "9M_x0009_"], ["_x005F_x0041_", "8M"]])
    )
    assert list(names(parsed)) == ["A B", "_x0041_"]
    assert list(names(read(file_bytes("a.xlsx", {"G": [["Name", "Damage"], ["_x0041_", "8M"]]})))) == [
        "_x0041_"
    ]


def test_a_strict_workbook_reads_like_any_other(read):
    strict = respelt(
        SAVED["workbook"],
        ("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"),
        ("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"),
        ("<workbook ", '<workbook conformance="strict" '),
    )
    assert list(names(read(strict))) == ["Müller K-9", "Vespa"]


def test_what_a_workbook_hides_is_skipped_and_reported(read):
    rows = [["Name", "Damage", "Pen", "Damage"], ["A", "1L", 3, "9M"], ["B", "1L", 3, "8M"]]
    book = load_workbook(io.BytesIO(workbook(New=rows, Old=[["Name", "Damage"], ["C", "7M"]])))
    book["Old"].sheet_state = "veryHidden"
    book["New"].row_dimensions[3].hidden = True
    book["New"].column_dimensions.group("B", "C", hidden=True)
    book.save(out := io.BytesIO())
    parsed = read(out.getvalue())
    assert [(gun.name, gun.damage) for gun in parsed.things("weapon")] == [("A", "9M")]
    assert [row.name for row in parsed.skipped if "hidden" in row.reason] == ["B", "Name", "C"]
    hidden = [note.partition(" is hidden")[0] for note in parsed.notes]
    assert hidden == ["Column B of New", "Column C of New", "The sheet Old"]


def test_a_solaris_skunk_werks_design_is_refused_with_advice(read):
    with pytest.raises(InputError, match=r"as \.mtf"):
        read('<?xml version="1.0"?><mech name="Postbox" tons="50"/>', "Postbox.SSW")
