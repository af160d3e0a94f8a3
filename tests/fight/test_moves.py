"""A fight in memory: its legal moves, playing one, and its exact outcomes."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from msgspec.structs import replace

import overpen
from overpen.core.dice.budget import Budget
from overpen.core.dice.rolled import RolledDice
from overpen.core.errors import InputError, RuleError
from overpen.fight import Fight, Roles, apply, declare, edits, moves, next_turn, outcomes
from overpen.fight.edits import NewPiece
from overpen.fight.turns import RolledTurnDice
from overpen.games import find_action
from overpen.library import Library
from overpen.requests import CompareRequest, compare
from overpen.table import Table, fights

FIRE, ATTACK = find_action("sr3.fire"), find_action("cs.attack")


@pytest.fixture
def ambush():
    table = Table.start("ambush")
    table.use()
    return table


@pytest.fixture
def yard():
    pieces = [
        NewPiece("fighter", "Brick", {"pool": 7, "dv": 3}),
        NewPiece("barrier", "door", {"rating": 1}),
        NewPiece("vehicle", "car", {"body": 2, "pool": 4, "dv": 1}),
    ]
    return edits.add(Fight(), pieces)[0]


def compared(vary, **request):
    return compare(CompareRequest(action="sr3.fire", vary=vary, **request), Library(), Budget())


def test_a_move_leaves_the_fight_that_it_was_made_in(yard):
    move = declare(yard, ATTACK, Roles("brick", ("CAR",)), {})
    after, result = apply(yard, move, RolledDice(0, {"attack": [[6, 6, 1, 1]]}))
    assert (result.rolled, after.pieces["car"].rating, yard.pieces["car"].rating) == (4, 1, None)


def test_outcomes_are_those_of_every_throw_of_the_dice(yard):
    move = declare(yard, ATTACK, Roles("Brick", ("car",), "door"), {})
    throws = [list(faces) for faces in product(range(1, 7), repeat=3)]  # 7 dice, less 1 and less 3
    counts = Counter(apply(yard, move, RolledDice(0, {"attack": [faces]}))[0] for faces in throws)
    assert outcomes(yard, move) == {after: Fraction(count, 216) for after, count in counts.items()}
    assert {(after.pieces["door"].rating, after.pieces["car"].rating) for after in counts} == {
        (1, 3),
        (0, 2),
        (0, 1),
        (0, 0),
    }


def test_a_vehicle_can_attack(yard):
    assert [(move.roles.target, move.inputs.pool) for move in moves(yard, "car")] == [("door", 4)]


def test_the_moves_are_those_of_whoever_acts_and_fit_the_magazine(ambush):
    ambush.set("Razor", {"loaded": 4})
    dice = RolledTurnDice(0, {"Razor": [[6, 6]]})
    fight = next_turn(ambush.fight(), dice)
    listed = list(moves(fight))
    assert {move.roles.actor for move in listed} == {"Razor"}
    assert {move.given["rounds"] for move in listed if move.action is FIRE} == {1, 3, 4}


def test_someone_who_is_down_has_no_moves(ambush):
    ambush.set("Guard", {"boxes": 10})
    assert list(moves(ambush.fight(), "Guard")) == []


@pytest.mark.parametrize("name", [fight.name for fight in fights()])
def test_the_table_plays_a_listed_move_just_as_it_goes_in_memory(name):
    table = Table.start(name)
    fight = table.fight()
    for seed, move in enumerate(
        {(move.action.name, move.roles.actor): move for move in moves(fight)}.values()
    ):
        table.play(move.action, move.roles, move.given, seed=seed)
        assert table.fight().pieces == apply(fight, move, RolledDice(seed, {}))[0].pieces
        table.undo()
    assert table.fight().pieces == fight.pieces


def test_a_misspelt_input_in_a_play_is_an_error(yard):
    slipped = replace(ATTACK, play=replace(ATTACK.play, draw=lambda *_: {"ratng": 3}))
    with pytest.raises(RuleError, match="ratng"):
        declare(yard, slipped, Roles("Brick", ("car",)), {})


def test_an_action_for_one_target_refuses_two(yard):
    with pytest.raises(InputError, match="takes one target, not 2"):
        declare(yard, ATTACK, Roles("Brick", ("car", "door")), {})


def test_odds_are_refused_where_the_move_would_be(ambush):
    ambush.set("Razor", {"loaded": 4})
    with pytest.raises(InputError, match="4 rounds left, not 9"):
        overpen.run(
            {
                "action": "sr3.fire",
                "shooter": "Razor",
                "target": "Guard",
                "input": {"rounds": 9},
                "odds": "wound",
            }
        )


def test_a_comparison_recommends_only_what_is_legal_and_says_why_not(ambush):
    ambush.set("Razor", {"loaded": 4})
    comparison = compared({"rounds": "3,6,9"}, shooter="Razor", target="Guard", most="wound=D")
    assert [cell.input for cell in comparison.best] == [{"rounds": 3}]
    assert "4 rounds left, not 6" in comparison.to_json()["cells"][1]["error"]["message"]
    assert any("refuse rounds 9: Razor's" in warning for warning in comparison.warnings)


def test_dodge_and_resistance_share_one_pool(ambush):
    ambush.set("Guard", {"combat_pool": 8})
    comparison = compared({"dodge": "0,4,8", "resist_pool": "0,4,8"}, shooter="Razor", target="Guard")
    assert [cell.odds is not None for cell in comparison.cells] == [
        dodge + resist <= 8 for dodge in (0, 4, 8) for resist in (0, 4, 8)
    ]


@pytest.mark.parametrize(
    ("vary", "roles"),
    [
        ({"target": "guard,Gunner"}, {"shooter": "Razor"}),
        ({"shooter": ["Razor", "Tank"]}, {"target": "Guard"}),
        ({"cover": "wall,window"}, {"shooter": "Razor", "target": "Guard"}),
        ({"cover": "all"}, {"shooter": "Razor", "target": "Guard"}),
    ],
)
def test_a_role_can_be_varied(ambush, vary, roles):
    cells = compared(vary, **roles).to_json()["cells"]
    alone = [overpen.run({"action": "sr3.fire", "odds": "wound", **roles, **cell["input"]}) for cell in cells]
    assert [cell["odds"] for cell in cells] == [answer["odds"] for answer in alone]
    assert cells[0]["odds"] != cells[1]["odds"]


def test_cover_in_per_cent_is_still_an_input(ambush):
    cells = compared({"cover": "0,50"}, shooter="Razor", target="Guard", odds="min_tn").cells
    assert [cell.odds.values() for cell in cells] == [[4], [8]]


@pytest.mark.parametrize(
    "look",
    [
        {"action": "sr3.posture", "shooter": "Gunner"},
        {"action": "sr2.attacks", "target": "wall"},
        {"action": "sr3.rate", "shooter": "Razor", "input": {"initiative": 20}},
    ],
)
def test_a_look_is_no_move(ambush, look):
    ambush.add("barrier", "door", {"rating": 3})
    ambush.undo()
    before = ambush.export()
    assert overpen.run(look)["changes"] == []
    assert ambush.export() == before


def test_posture_is_drawn_from_the_piece(ambush):
    assert overpen.run({"action": "sr3.posture", "shooter": "Gunner"})["result"]["speed"] == 3 / 4
