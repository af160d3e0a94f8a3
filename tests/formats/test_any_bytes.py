"""Whatever a file holds, an import gives an account of it or an InputError. Nothing else gets out."""

import copy
import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overpen.core.errors import InputError
from overpen.formats.nodes import Node
from overpen.formats.shadowrun.foundry import read_actor
from overpen.formats.shadowrun.layouts import LAYOUTS
from overpen.formats.shadowrun.runner import write_runner
from overpen.formats.spreadsheet import csv_text
from overpen.library import Library, browsing
from overpen.library.kinds import KINDS
from overpen.table.importing import import_file
from tests.formats.sheets import ACTOR, SAVED_CHARACTER, UNIT_LIST

RULES = (Path(__file__).parents[2] / "examples" / "thursday.toml").read_bytes()
WORKBOOK = browsing.template(None, "gear.xlsx")
EXPORTED = json.loads(write_runner(read_actor(Node(ACTOR), "").found[0].thing))
SAMPLES = {
    **{f"{kind}.csv": browsing.template(kind, "gear.csv") for kind in LAYOUTS},
    "gear.xlsx": WORKBOOK,
    "actor.json": json.dumps(ACTOR).encode(),
    "lance.mul": UNIT_LIST.encode(),
    "rules.toml": RULES,
}
AWKWARD = [
    "",
    "-",
    "0",
    "-1",
    "1,5",
    "1.000",
    "9" * 30,
    "1e99",
    "nan",
    "9M",
    "7M-2",
    "2-12",
    "5/3",
    "yes",
    "=",
]
AWKWARD += ["\x00", '"', "\n", "²", "\ud800", "(HPist)", "{}", "x" * 300, "1/2/3/4", "hard", "Dead", "00"]
TEXTS = st.sampled_from(AWKWARD) | st.text(max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=4,
)


def account_for(file_name, data, **options):
    with suppress(InputError):
        account = import_file(file_name, data, **options)
        json.dumps(account.to_json(), allow_nan=False)
        account.report(in_full=True)
        return account


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        patch = draw(st.binary(max_size=3) | TEXTS.map(lambda text: text.encode(errors="replace")))
        data = data[:start] + patch + data[start + draw(st.integers(0, 6)) :]
    return data


@given(st.sampled_from([b"", b"{", b"[", b"<", b"PK\x03\x04", b"\xff\xfe", b"Name,Damage\n"]), st.binary())
def test_any_bytes(start, rest):
    for name in ("a", "a.toml", "a.mtf"):
        account_for(name, start + rest, dry_run=True)


@pytest.mark.parametrize("name", SAMPLES)
@given(st.data())
def test_a_damaged_file(name, data):
    account_for(name, data.draw(damaged(SAMPLES[name])), dry_run=True)


@given(st.data())
def test_a_workbook_damaged_inside(data):
    with zipfile.ZipFile(io.BytesIO(WORKBOOK)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        victim = data.draw(st.sampled_from([name for name in old.namelist() if "theme" not in name]))
        for name in old.namelist():
            new.writestr(name, data.draw(damaged(old.read(name))) if name == victim else old.read(name))
    account_for("gear.xlsx", out.getvalue(), dry_run=True)


@pytest.mark.parametrize("kind", LAYOUTS)
@given(st.data())
def test_any_cells_are_accounted_for_and_what_is_kept_reads_back(kind, data):
    header, *rows = (list(row) for row in LAYOUTS[kind].rows(browsing.shipped(kind)[:3]))
    for _ in range(3):
        data.draw(st.sampled_from(rows))[data.draw(st.integers(0, len(header) - 1))] = data.draw(TEXTS)
    account = account_for("gear.csv", csv_text([header, *rows]).encode(errors="replace"))
    assert account is None or account.rows == len(rows)
    kept = {entry.thing.name: entry.thing for entry in browsing.search([kind])}
    assert all(kept[thing.name] == thing for thing in (account.parsed.things(kind) if account else ()))


def spots(value):
    """Every (holder, key) in a JSON document."""
    keys = range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    for key in keys:
        yield value, key
        yield from spots(value[key])


@pytest.mark.parametrize("sheet", [ACTOR, SAVED_CHARACTER, EXPORTED], ids=["actor", "saved", "exported"])
@given(st.data())
def test_a_character_with_any_value_anywhere(sheet, data):
    sheet = copy.deepcopy(sheet)
    holder, key = data.draw(st.sampled_from(list(spots(sheet))))
    holder[key] = data.draw(VALUES)
    browsing.forget(list(KINDS))
    if (account := account_for("sheet.json", json.dumps(sheet).encode())) and account.parsed.things(
        "character"
    ):
        assert Library().find("character", account.parsed.found[0].thing.name).body <= 100
