"""Exports as people keep and mangle them, and the log as Markdown."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import overpen
from overpen.core import limits
from overpen.core.errors import InputError
from overpen.table import Table, exports, tables

EXPORT = (Path(__file__).with_name("version_1") / "fight.json").read_text(encoding="utf-8")


def edited(change):
    export = json.loads(EXPORT)
    change(export)
    return json.dumps(export)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_export_reads_however_it_was_saved(encoding):
    table = Table.from_export(EXPORT.replace("\n", "\r\n").encode(encoding))
    assert json.loads(table.export())["pieces"] == json.loads(EXPORT)["pieces"]


def test_a_value_edited_in_the_file_is_taken():
    table = Table.from_export(edited(lambda export: export["pieces"]["wall"].update(rating=7)))
    assert table.piece("wall").values["rating"] == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not an exported table"),
        ("[1]", "not an exported table"),
        ('{"a":' * 100_000, "damaged"),
        ('{"a":' * 140 + "1" + "}" * 140, "nested deeper"),
        (edited(lambda export: export["log"][-1]["steps"][0].update(depth=10**12)), "too deep"),
        (EXPORT[:-200], "damaged"),
        (edited(lambda export: export.update(version=2)), "newer Overpen"),
        (edited(lambda export: export.update(version="1")), "its version is '1'"),
        (edited(lambda export: export.pop("log")), "log"),
        (edited(lambda export: export["log"].pop(1)), "gap"),
        (edited(lambda export: export["pieces"].pop("wall")), "disagree about 'wall'"),
        (edited(lambda export: export["pieces"]["wall"].update(rating=-1)), "'wall': rating must be"),
        (edited(lambda export: export["pieces"]["wall"].update(kind="dragon")), "no kind of piece"),
        (edited(lambda export: export["undone"][0]["changes"][0]["after"].update(rating="x")), "rating must"),
        (
            edited(lambda export: export["pieces"]["Ember"].update(locations="HD.armor=99")),
            "HD.armor is from",
        ),
        (edited(lambda export: export["pieces"]["Ember"].update(unit="Mars")), "stored whole"),
    ],
    ids=lambda value: value if len(value) < 30 else "text",
)
def test_a_newer_or_damaged_export_is_refused_whole(text, message):
    with pytest.raises(InputError, match=message):
        Table.from_export(text.encode())
    assert tables() == []


def test_an_export_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "TABLE_EXPORT_BYTES", 1000)
    with pytest.raises(InputError, match="at most 1,000 bytes"):
        Table.from_export(EXPORT)


def test_an_import_never_replaces_a_table():
    Table.from_export(EXPORT).remove("wall")
    with pytest.raises(InputError, match="already a table"):
        Table.from_export(EXPORT)
    assert "wall" not in Table(json.loads(EXPORT)["name"]).view().to_json()["pieces"]


def test_an_older_export_is_upgraded(monkeypatch):
    monkeypatch.setattr(exports, "UPGRADES", [lambda export: export | {"name": "upgraded"}])
    assert json.loads(Table.from_export(EXPORT).export())["version"] == 2
    assert [table.name for table in tables()] == ["upgraded"]


_scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.just("\ud800")
_values = st.recursive(
    _scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=3
)


@given(st.randoms(use_true_random=False), _values)
def test_any_one_wrong_value_is_refused_or_gives_a_table_that_works(chance, wrong):
    export = place = json.loads(EXPORT)
    while True:
        key = chance.choice(list(place) if isinstance(place, dict) else range(len(place)))
        if not (isinstance(place[key], dict | list) and place[key] and chance.random() < 0.9):
            break
        place = place[key]
    place[key] = wrong

    try:
        table = Table.from_export(json.dumps(export), "copy")
    except InputError:
        assert tables() == []
        return
    view = table.view(None)
    assert table.markdown().count("\n**") == view.entries
    with suppress(InputError):
        table.next_turn("sr3")
    table.delete()


def test_markdown_has_the_inputs_dice_and_working_and_keeps_names_as_text():
    table = Table.create("# <b>docks</b>")
    table.add("barrier", "*wall* @everyone", {"rating": 4})
    shot = {"action": "cs.attack", "table": table.name, "target": "*wall* @everyone", "seed": 1}
    overpen.run(shot | {"input": {"pool": 6, "dv": 4}, "rolls": {"attack": [6, 2]}})

    lines = table.markdown(1).splitlines()

    assert lines[0] == r"# \# \<b\>docks\</b\>"
    assert lines[2].startswith(r"**2. cs attack: at \*wall\* \@everyone. ")
    assert lines[3:5] == ["- Inputs: rating 4, pool 6, dv 4", "- Dice: attack 6, 2 (seed 1)"]
    assert "- DV 4 reaches the rating of 4. *(house)*" in lines
    assert lines[-1] == r"- Kept for \*wall\* \@everyone: rating 4 -> 3"


def test_an_export_may_hold_more_values_than_a_file_of_gear():
    export = json.loads(Table.start("duel").export())
    export["log"][0]["result"] = {"faces": [1] * (limits.IMPORT_CELLS + 1)}
    assert Table.from_export(json.dumps(export), "long").view(0).entries == 1
