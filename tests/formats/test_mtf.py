import re
import zipfile
from contextlib import closing, suppress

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
        (MARS + "\nCenter Leg:\n-Empty-\n").encode(),
        re.sub(r"(-Empty-\n)+(?=\n|\Z)", "", MARS).encode(),
        (MARS + "\nA stray remark.\n").encode(),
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
    "header",
    [
        "Version:1.1\nGenerator:A Designer 2\nPillbox\nPLB-3\n",
        "Version:1.1\nPillbox\nmul id:7\n# a remark\nPLB-3\n",
        "Generator:A Designer 2\nVersion:1.1\n\nPillbox\n\nPLB-3\n",
        "From our archive\nVersion:1.0\nPillbox\nPLB-3\n",
        "Pillbox\nPLB-3\n",
        "Version:1.3\nPillbox\nmodel:PLB-3\n",
    ],
)
def test_a_bare_name_is_found_among_keyed_lines(header):
    design = read(MARS.replace("chassis:Mars\nmodel:\n", header))
    assert (design.chassis, design.model, design.notes) == ("Pillbox", "PLB-3", ())


def test_a_frankenmeks_locations_have_their_donors_structure():
    own = "structure:Hybrid\nLT structure:30\nLA structure:IS Composite:100\nRA Structure:IS Endo Steel:70"
    text = MARS.replace("structure:Standard", own).replace("Left Arm:", "Left Arm:\ndonor: Ox\ndonor type: X")
    design = read(text)
    assert [design.locations[at].structure for at in ("LT", "LA", "RA", "RT")] == [7, 17, 11, 15]
    assert (design.locations["LA"].slots, design.notes) == (read(MARS).locations["LA"].slots, ())
    blasts = (bt.explode(unit=design, location=at, damage=4, crits=False).result for at in ("LA", "RA"))
    assert [blast.locations[at].structure for blast, at in zip(blasts, ("LA", "RA"), strict=True)] == [9, 7]
    assert (
        read(QUAD.replace("mass:", "LA structure:20\nRRL structure:100\nmass:")).locations["FLL"].structure
        == 4
    )


@pytest.mark.parametrize(
    ("line", "sinks"),
    [
        ("10 Laser", "laser"),
        ("11 Clan Laser", "laser"),
        ("12 Double (Clan)", "double"),
        ("9 Compact", "compact"),
    ],
)
def test_the_kind_of_heat_sink(line, sinks):
    assert read(MARS.replace("12 Double", line)).sinks == sinks


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("chassis:Mars", "", "called Unnamed"),
        ("chassis:Mars\nmodel:", "Mars\nM-1\nand more", "'and more', after the chassis and model"),
        ("techbase:Inner Sphere", "techbase:Periphery", "'Periphery' is not known, so Inner Sphere"),
        ("techbase:Inner Sphere", "", "no `TechBase:`"),
        ("structure:Standard", "structure:Balsa", "'Balsa' is not known, so standard"),
        ("12 Double", "12 Triple", "'12 Triple' is not known, so single"),
        ("HD armor:9", "HD armor:9\nHD armor:3", "`HD Armor:` lines disagree, and '9'"),
        ("260 Fusion", "260 XL", "no side torso slots"),
        ("Cockpit\n", "Seat\n", "No slot holds its cockpit"),
        ("Head:\n", "Head:\nIS Ammo AC/2\n", "only 6 slots"),
        ("Left Arm:", "Center Leg:\nHip\nLeft Arm:", "has no center leg"),
        ("mass:", "clancaseoptedoutlocs:Tail\nmass:", "'Tail'"),
    ],
)
def test_a_guess_is_noted_and_every_action_warns_of_it(old, new, note):
    design = read(MARS.replace(old, new))
    assert [note in said for said in design.notes] == [True]
    assert note in bt.hit(unit=design, damage=1).warnings[0]


def test_a_guessed_encoding_is_noted_if_the_name_depends_on_it():
    design = read_mtf(MARS.replace("chassis:Mars", "chassis:J\xe4ger").encode("cp1252"))
    assert (design.chassis, "encoding is guessed" in design.notes[0]) == ("J\xe4ger", True)


def test_a_last_list_that_lacks_the_empty_slots_of_the_others_may_be_cut_short():
    text = re.sub(r"(?s)Left Leg:.*", "Left Leg:\nHip\n" + "-Empty-\n" * 5 + "Right Leg:\nHip\n", MARS)
    assert ["1 of 6 slots, as if it were cut short" in note for note in read(text).notes] == [True]


def test_every_line_is_used_or_reported():
    """Changing a line changes the design, its notes or its list of what is not played, or is refused."""
    text = MARS.replace("mass:", "quirk:cowl\nejection:Full Head\nwarp drive:1\nmass:")
    lines, clean, idle = text.splitlines(), read(text), []
    for at, line in enumerate(lines):
        if line and not line.startswith("#"):
            key, colon, _ = line.partition(":")
            with suppress(InputError):
                if read("\n".join([*lines[:at], f"{key}{colon}15", *lines[at + 1 :]])) == clean:
                    idle.append(line)
    repeats_the_slots = lines[lines.index("Left Arm:") - 1 : 0 : -1]
    weapons = [
        line for line in repeats_the_slots if re.search(r"(?i)^weapons:|, (left|right|center|head)", line)
    ]
    assert set(idle) == {"era:3075", "rules level:2", *weapons}
    assert {"quirk: cowl", "ejection: Full Head", "warp drive: 1"} == set(clean.not_played)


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
        ('<?xml version="1.0"?>\n<mech name="Ox" tons="50"/>', "Skunk Werks.*export it to MegaMek as .mtf"),
        (MARS.replace("mass:65", "mass:65\nRT structure:12"), "`RT Structure:` line says 12 tons"),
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


def test_movement_the_engine_and_ejection():
    text = MARS.replace("walk mp:4", "Walk MP: 5\nquirk:no_eject").replace("260 Fusion", "260 XXL")
    design = read(text.replace("jump mp:0", "jump mp:some"))
    assert (design.walk, design.jump, design.sink_count) == (5, None, 12)
    assert (design.engine, design.no_eject, design.not_played) == ("xxl", True, ())
    assert "Its `Jump MP:` of 'some' does not begin with a number." in design.notes
    assert read(MARS.replace("260 Fusion", "260 I.C.E.")).engine == "other"
