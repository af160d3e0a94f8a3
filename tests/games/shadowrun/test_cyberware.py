import pytest

from overpen import sr3
from overpen.core.errors import InputError


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ({"kind": "bone-lacing", "essence": 2.25, "nuyen": 75000}, (1.8, 75000, 0)),
        ({"kind": "obvious-limb", "essence": 1, "nuyen": 75000}, (0.5, 37500, 2)),
        ({"kind": "synthetic-limb", "essence": 1, "nuyen": 100000}, (0.75, 50000, 0)),
        ({"item": "synthskin arm"}, (0.6, 50000, 2)),
        ({"item": "synthskin arm", "compound_synthskin": True}, (0.6375, 50000, 2)),
        ({"item": "obvious arm", "nuyen": 1000}, (0.5, 500, 2)),
        ({"item": "obvious arm", "rules": "book"}, (1, 75000, 0)),
        ({"item": "obvious skull"}, (0.75, 35000, 0)),
        ({"kind": "memory", "mp": 300}, (0.6, 45000, 0)),
        ({"mp": 150, "rules": "book"}, (0.5, 22500, 0)),
    ],
)
def test_one_item(inputs, expected):
    bill = sr3.cyberware(**inputs).result
    assert (float(bill.essence), bill.nuyen, bill.touch_modifier) == expected


@pytest.mark.parametrize(
    "items", ["Obvious hand, memory 300", ["obvious hand", {"kind": "memory", "mp": 300}]]
)
def test_a_list_is_totalled_beside_the_book(items):
    bill = sr3.cyberware(items=items).to_json()["result"]
    assert (bill["essence"], bill["nuyen"], bill["book_essence"], bill["book_nuyen"]) == (
        0.775,
        55000,
        1.35,
        65000,
    )
    assert [line["essence"] for line in bill["items"]] == [0.175, 0.6]


@pytest.mark.parametrize(
    ("inputs", "field"),
    [
        ({}, "kind"),
        ({"kind": "memory"}, "mp"),
        ({"kind": "bone-lacing", "nuyen": 1}, "essence"),
        ({"items": "wings"}, "items"),
        ({"items": 3}, "items"),
    ],
)
def test_what_is_missing_is_named(inputs, field):
    with pytest.raises(InputError) as error:
        sr3.cyberware(**inputs)
    assert error.value.field == field


def test_half_of_an_odd_price_is_not_rounded():
    assert sr3.cyberware(kind="obvious-limb", essence=1, nuyen=1001).result.nuyen == 500.5


def test_a_whole_price_has_no_decimal_point():
    assert "37,500 nuyen." in sr3.cyberware(item="obvious arm").report.headline
    assert type(sr3.cyberware(item="obvious arm").result.nuyen) is int
