from enum import StrEnum
from typing import Annotated

import pytest
from msgspec import Struct

from overpen.core.errors import InputError
from overpen.core.fields import Input
from overpen.core.form import Form
from overpen.core.rule_sets import RuleBook, RuleSet
from overpen.core.values import FrozenMap, Named
from overpen.library import Library


class Stance(StrEnum):
    UPRIGHT = "upright"
    LYING_DOWN = "lying-down"


class Wall(Struct, frozen=True, forbid_unknown_fields=True):
    rating: int


class Rules(RuleSet, frozen=True, kw_only=True):
    cap: Annotated[int, Input("", 1, 9)]
    walls: Named[Wall]


class Archer(Struct, frozen=True):
    skill: Annotated[int, Input("", -3, 10)]
    stance: Stance = Stance.UPRIGHT


class Volley(Struct, frozen=True, kw_only=True):
    archer: Archer
    wall: Annotated[str | None, Input("", table="walls")] = None
    lit: bool = False
    metres: float = 0
    damage: FrozenMap[str, Wall] = FrozenMap()
    arrows: FrozenMap[Stance, int] = FrozenMap()
    marks: tuple[int, ...] = ()
    rules: Rules


@pytest.fixture
def fill(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text('[house]\ncap = 3\nwalls.dry-stone.rating = 4\n[book]\nbase = "house"\ncap = 5\n')
    form = Form(Volley, RuleBook("archery", Rules, path), ["cap"])
    return lambda **given: form.fill({"skill": 1, **given}, Library())


def test_inputs_are_read_as_people_type_them(fill):
    volley = fill(
        skill=" \u22122",
        stance="Lying Down",
        wall="DRY stone",
        lit="Yes",
        metres="2.5",
        damage="gate.rating=2",
        marks="1, 2",
    )
    assert volley.archer == Archer(-2, Stance.LYING_DOWN)
    assert (volley.wall, volley.lit, volley.metres, volley.marks) == ("dry-stone", True, 2.5, (1, 2))
    assert volley.damage == {"gate": Wall(2)}
    assert hash(volley.damage) == hash(fill(damage={"gate": {"rating": 2}}).damage)


def test_a_switch_overrides_its_rule_set(fill):
    assert [fill().rules.cap, fill(rules="Book").rules.cap, fill(rules="book", cap=9).rules.cap] == [3, 5, 9]


def test_a_users_rule_set_adds_to_its_base(fill):
    volley = fill(rules={"archery": {"base": "Book", "walls": {"hedge": {"rating": 1}}}}, wall="hedge")
    assert (volley.rules.cap, list(volley.rules.walls)) == (5, ["dry-stone", "hedge"])


@pytest.mark.parametrize(
    ("name", "raw", "hint"),
    [
        ("skill", None, "needed"),
        ("skill", 11, "from -3 to 10"),
        ("skill", 1.5, "whole number"),
        ("skill", True, "whole number"),
        ("skill", "9" * 5000, "whole number"),
        ("metres", float("nan"), "a number"),
        ("stance", "lying", "lying-down"),
        ("wall", "drystones", "dry-stone"),
        ("lit", "maybe", "true or false"),
        ("damage", {"gate": {"ratin": 2}}, "damage.gate.ratin"),
        ("damage", "gate", "KEY=VALUE"),
        ("arrows", "lying=3", "Did you mean lying-down?"),
        ("skil", 1, "skill"),
        ("rules", "boook", "book"),
        ("rules", {"archery": {"cap": 0}}, "archery.cap"),
        (
            "rules",
            {"archery": {"walls": {"hedge": {"rating": "x"}}}},
            "hedge.rating: Expected a whole number",
        ),
    ],
)
def test_a_bad_input_is_named_with_what_would_do(fill, name, raw, hint):
    with pytest.raises(InputError) as caught:
        fill(**{name: raw})
    assert caught.value.field == name
    assert hint in caught.value.message
