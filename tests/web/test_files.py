"""Any file, brought to the one place."""

import html
import io
import re
import zipfile

import pytest

from overpen.formats.rule_template import rule_template
from overpen.library import Library, catalogue
from overpen.library.catalogue import SHIPPED, unit_names
from overpen.table import Table, backup, forces, tables

GUNS = b"name;damage\nZephyr Holdout;4L\nZephyr Magnum;9M\nBroken;\n"
DESIGN = (SHIPPED / "Tinderbox TBX-2.mtf").read_bytes()


def zipped(*chassis, **others):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packing:
        for name in chassis:
            packing.writestr(f"meks/{name}.mtf", DESIGN.replace(b"Tinderbox", name.encode()))
        for name, content in others.items():
            packing.writestr(name.replace("_", "."), content)
    return archive.getvalue()


@pytest.fixture
def bring(client):
    def said(name, content, **controls):
        query = {f"_{key}": value for key, value in {"file": name, **controls}.items()}
        reply = client.post("/import", params=query, content=content)
        return (
            html.unescape(reply.text) if reply.is_success else "Refused: " + reply.json()["error"]["message"]
        )

    return said


def test_gear_dropped_on_a_table_goes_to_the_library_and_is_suggested(client, bring):
    before = Table.start("cs").export()
    assert "Read 2 weapons from guns.csv and skipped 1 row." in bring("guns.csv", GUNS, table="heist")
    assert Table("heist").export() == before
    assert client.get("/names/weapon", params={"_like": "zephyr h"}).json()[0] == "Zephyr Holdout"


def test_a_zip_is_confirmed_with_what_could_not_be_read_and_replaces_its_namesake(bring, home):
    own = set(unit_names())
    said = bring("units.ZIP", zipped("Ash", "Birch", broken_mtf="shopping list", tank_blk="a tank"))
    assert "Added 2 'Mechs from units.ZIP to the catalogue. 1 file could not be read." in said
    assert "broken.mtf" in said
    assert "1 file of other kinds" in said
    for bad in (b"no zip", zipped(broken_mtf="shopping list"), zipped(guns_csv=GUNS)):
        assert re.match(r"Refused: (?!.*(folder|overpen ))", said := bring("units.ZIP", bad)), said
        assert home.name not in said
    assert set(unit_names()) - own == {"Ash TBX-2", "Birch TBX-2"}
    bring("units.ZIP", zipped("Cedar"))
    assert set(unit_names()) - own == {"Cedar TBX-2"}


def test_a_unit_list_makes_a_table_and_a_design_joins_the_one_that_it_is_dropped_on(bring):
    lance = Table.create("old")
    lance.add("mech", "Mars", {"unit": "Mars", "pilot_hits": 2})
    text, _ = forces.unit_list(lance.fight(), None)
    assert "table?_table=lance" in bring("lance.mul", text.encode())
    assert [piece.condition.pilot_hits for piece in Table("lance").fight().pieces.values()] == [2]
    assert "mech?unit=Ash" in bring("ash.mtf", DESIGN.replace(b"Tinderbox", b"Ash"))
    bring("elm.mtf", DESIGN.replace(b"Tinderbox", b"Elm"), table="lance")
    assert "Elm TBX-2" in Table("lance").fight().pieces


def test_saved_tables_and_backups_are_known_whatever_they_are_called(bring):
    table = Table.start("cs")
    export, everything = table.export(), backup.write()
    table.delete()
    bring("download.zip", everything)
    assert "You have a table called heist" in bring("notes.txt", export.encode("utf-16"), table="heist")
    assert [it.name for it in tables()] == ["heist", "heist-2"]


def test_what_was_brought_is_listed_and_removed(client, bring, home):
    own = set(unit_names())
    bring("guns.csv", GUNS)
    bring("mine.toml", rule_template().encode())
    bring("ash.mtf", DESIGN.replace(b"Tinderbox", b"Ash"))
    bring("units.zip", zipped("Birch", "Cedar"))
    page = client.get("/files").text
    assert all(
        text in page for text in ("Zephyr Magnum", "2 weapons", "1 rule set", "Ash TBX-2", "Birch TBX-2 to")
    )
    assert "Zephyr Holdout" not in client.get("/files?_like=magnum").text

    def remove(**what):
        return client.post("/files/remove", data={f"_{key}": value for key, value in what.items()})

    assert remove(kind="weapon", name="Zephyr Magnum").text == "Removed Zephyr Magnum."
    assert "Zephyr Holdout" in Library().names("weapon")
    assert remove(source="guns.csv").text == "Removed 1 weapon."
    for key in re.findall(r'name="_holding" value="(\w+)"', page):
        assert (remove(holding=key).status_code, remove(holding=key).status_code) == (200, 400)
    assert set(unit_names()) == own
    assert not [*home.glob("mechs/*.mtf"), *home.glob("archives/*.zip")]


def test_removing_a_folder_from_the_catalogue_leaves_its_files(client, tmp_path):
    (design := tmp_path / "mine/ash.mtf").parent.mkdir()
    design.write_bytes(DESIGN.replace(b"Tinderbox", b"Ash"))
    catalogue.add_source(design.parent)
    client.post("/files/remove", data={"_holding": catalogue.holdings()[0].key})
    assert "Ash TBX-2" not in unit_names()
    assert design.is_file()


def test_every_template_can_be_brought_back(client, bring):
    for link, name in re.findall(r'href="(files/template/\w+)" download>(.*?)<', client.get("/files").text):
        assert "<h3>Read " in bring(name, client.get(f"/{link}").content)
    assert Library().names("rules")


def test_the_search_for_a_mech_says_how_many_more_there_are(client, bring):
    bring("units.zip", zipped(*(f"Oak {number}" for number in range(70))))
    for query, listed, more in (
        ("", 6, "64 more"),
        ("&_after=6", 56, "14 more"),
        ("&_after=56", 70, "</ul>\n</nav>"),
    ):
        found = client.get(f"/mech/search?_like=oak{query}").text
        assert (found.count("<li>"), more in found) == (listed, True)
