import re
import zipfile
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overpen import InputError, bt
from overpen.core import limits
from overpen.core.values import from_json, to_json
from overpen.formats.mtf import read_mtf
from overpen.formats.mtf_folders import UnitFile, UnitReader, files_in, units_in
from overpen.games.battletech.mech.design import Design
from overpen.library.catalogue import SHIPPED

MARS = (SHIPPED / "Mars.mtf").read_text(encoding="utf-8")
QUAD = (SHIPPED / "Ash Hound A.mtf").read_text(encoding="utf-8")


def read(text):
    return read_mtf(text.encode())


def test_a_file_is_read_whole_and_survives_json():
    mars = read(MARS)
    torso = mars.locations["RT"]
    assert (mars.name, mars.tons, torso.structure, torso.armor, torso.rear) == ("Mars", 65, 15, 22, 8)
    assert torso.slots[3:] == ("ISStreakSRM4", "IS Streak SRM 4 Ammo", *[""] * 7)
    assert from_json(to_json(mars), Design) == mars


@pytest.mark.parametrize(
    "data",
    [
        *(MARS.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        (MARS + "overview:Caf\xe9 \u201cMars\u201d\nMass:very great\n").encode("cp1252"),
        *(MARS.replace("\n", ending).encode() for ending in ("\r\n", "\r", "\r\r\n", " \t\n  ", "\n\n")),
        MARS.replace("\n\n", "\n").encode(),
        MARS.replace(":", " : ").replace("-Empty-", "\u2013Empty\u2013").encode(),
        MARS.replace(" ", "\xa0").encode(),
        MARS.replace("chassis:Mars\nmodel:\n", "Version:1.0\nMars\n\n").encode(),
        MARS.replace("Foot Actuator\n", "Foot Actuator\n" + "-Empty-\n" * 6).encode(),
        MARS.replace("mass:65", "mass:65.0").replace("Center Torso:", "Centre Torso:").encode(),
        (MARS + "\nCenter Leg:\nHip\n").encode(),
    ],
    ids=lambda data: "",
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    assert read_mtf(data) == read(MARS)


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_any_letter_case(case):
    for text in (MARS, QUAD):
        clean, changed = (bt.unit(unit=read(version)).result for version in (text, case(text)))
        assert (changed.locations, changed.protection) == (clean.locations, clean.protection)
        assert [bin_.damage for bin_ in changed.bins] == [bin_.damage for bin_ in clean.bins]


def test_a_quad_may_use_a_bipeds_names():
    old = QUAD
    for quad, biped in {"FLL": "LA", "FRL": "RA", "RLL": "LL", "RRL": "RL"}.items():
        old = old.replace(f"{quad} armor", f"{biped} armor")
    old = re.sub(r"Front (\w+) Leg", r"\1 Arm", old).replace("Rear ", "")
    assert read(old) == read(QUAD)


def test_patchwork_armor_sized_slots_and_the_keys_that_change_the_rules():
    text = MARS.replace("LA armor:20", "LA armor:Hardened(Inner Sphere):18").replace(
        "Small Laser\n", "Cargo:SIZE:1.0\n"
    )
    text = text.replace("structure:Standard", "structure:IS Composite\ngyro:Heavy Duty Gyro\nclanname:Ares")
    design = read(text.replace("Inner Sphere\n", "Mixed (Clan Chassis)\nclancaseoptedoutlocs:LT, RT\n"))
    assert (design.locations["LA"].armor, design.locations["LA"].armor_type) == (18, "Hardened")
    assert design.locations["HD"].slots[3:5] == ("Cargo:SIZE:1.0", "Sensors")
    assert (design.structure, design.heavy_duty_gyro, design.name) == ("composite", True, "Mars (Ares)")
    assert (design.clan, design.clan_case_left_out) == (True, ("LT", "RT"))
    assert read(MARS.replace("structure:Standard", "structure:Endo-Composite")).structure == "standard"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no `Mass:` line"),
        (MARS[: MARS.index("Right Leg:")], "no `Right Leg:` list"),
        (MARS + MARS, "left arm twice"),
        (MARS.replace("mass:65", "mass:67"), "steps of 5"),
        (MARS.replace("CT armor:32", "CT armor:-3"), "`CT Armor:` line says '-3'"),
        (MARS.replace("Biped", "Tank"), "Biped, Quad"),
        ("PK\x03\x04", "archive"),
        (" " * (limits.MTF_BYTES + 1), "over the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@given(st.integers(0, len(MARS)), st.integers(0, 40), st.binary(max_size=40) | st.text().map(str.encode))
def test_no_bytes_crash_the_reader(at, cut, junk):
    for data in (junk, MARS.encode()[:at] + junk + MARS.encode()[at + cut :]):
        try:
            design = read_mtf(data)
        except InputError:
            continue
        assert bt.unit(unit=from_json(to_json(design), Design)).result.tons == design.tons


def packed(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return str(path)


def test_a_megamek_installation_is_searched_only_where_it_keeps_units(tmp_path):
    units = tmp_path / "data" / "mekfiles"
    units.mkdir(parents=True)
    (tmp_path / "elsewhere.mtf").write_text(MARS)
    (units / "OLD.MTF").write_text(MARS)
    (units / "._twin.mtf").write_text("")
    packed(units / "meks.zip", {"a/Mars.mtf": MARS, "tank.blk": "", "__MACOSX/._Mars.mtf": ""})
    found = [file.name_under(tmp_path) for path in files_in(tmp_path) for file in units_in(path)]
    assert found == ["data/mekfiles/OLD.MTF", "data/mekfiles/meks.zip/a/Mars.mtf"]


def test_an_archive_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    path = packed(tmp_path / "big.zip", {"big.mtf": " " * (limits.MTF_BYTES + 9)})
    with closing(UnitReader()) as reader, pytest.raises(InputError, match="over the limit"):
        reader.read(UnitFile(path, "big.mtf"))
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        units_in(path)


def test_a_way_of_packing_that_cannot_be_bounded_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "odd.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("Mars.mtf", MARS)
    with closing(UnitReader()) as reader, pytest.raises(InputError, match="unpack the archive"):
        reader.read(UnitFile(str(tmp_path / "odd.zip"), "Mars.mtf"))


@given(st.integers(0, 900), st.binary(min_size=1, max_size=4))
def test_no_damage_to_an_archive_crashes_the_reader(tmp_path, at, junk):
    path = tmp_path / "damaged.zip"
    packed(path, {"Mars.mtf": MARS})
    data = path.read_bytes()
    at %= len(data)
    path.write_bytes(data[:at] + junk + data[at + len(junk) :])
    try:
        with closing(UnitReader()) as reader:
            designs = [reader.read(file) for file in units_in(str(path))]
    except InputError:
        return
    assert designs in ([], [read(MARS)])
