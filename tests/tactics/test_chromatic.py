from functools import cache
from math import comb

from overpen import run
from overpen.fight import edits
from overpen.fight.turns import why_over
from overpen.games import find_kind
from overpen.games.chromatic.table import ROUNDS
from overpen.playtests import ranked_moves
from overpen.table import Table
from overpen.tactics import advise
from tests.tactics.fights import agrees, fight_of, figures

HACKER = "hacker", "Wire", {"team": "crew", "pool": 6, "hardening": 1, "tactic": "steady"}


def test_a_door_takes_as_long_as_its_sixes_say():
    @cache
    def rounds(rating):
        dice = 9 - rating
        sixes = [comb(dice, count) * 5 ** (dice - count) / 6**dice for count in range(dice + 1)]
        later = sum(
            chance * rounds(rating - count) for count, chance in enumerate(sixes) if 0 < count < rating
        )
        return (1 + later) / (1 - sixes[0])

    brick = "fighter", "Brick", {"team": "crew", "pool": 9, "dv": 5}
    found = figures(fight_of(brick, ("barrier", "door", {"team": "bank", "rating": 4})), 2000, turns=100)
    assert agrees(found["turns"], rounds(4))


def test_a_node_is_down_once_a_hack_succeeds():
    # A test that fails has no six, so the ICE stays at 4, and each failure is 3 stun.
    success = 1 - (4 / 6) ** 2
    found = figures(fight_of(HACKER, ("node", "vault", {"team": "bank", "ice": 4})), 2000)
    assert agrees(found["turns"], 1 / success)
    assert agrees(found["pieces.Wire.stun"], 3 * (1 / success - 1))


def test_advice_puts_the_easier_node_first():
    nodes = ("node", "a", {"ice": 5}), ("node", "b", {"ice": 4})
    first, second = advise(fight_of(HACKER, *nodes), "Wire")
    assert (first.move.roles.target, second.move.roles.target) == ("b", "a")
    assert first.reason == "The chance to hack b is 56%, for 1.3 stun on average."


def test_a_vehicle_that_is_worn_to_nothing_is_down_on_its_card_too():
    fight = fight_of(("vehicle", "van", {"body": 3, "rating": 0}))
    assert find_kind("vehicle").card(fight.pieces["van"], fight).down


def test_following_the_advice_gives_each_piece_one_move_in_a_round_and_finishes_the_heist():
    table, rounds = Table.start("heist"), [[]]
    while not why_over(table.fight()):
        if moves := ranked_moves(table, None):
            assert not table.piece(moves[0].request["target"]).card.down
            rounds[-1].append(run(moves[0].request | {"seed": table.view().revision})["action"])
        else:
            table.next_turn(seed=1)
            rounds.append([])
    assert rounds[0] == ["cs.attack", "cs.hack", "cs.hack"]
    assert rounds[-1] == ["cs.attack"]


def test_a_playtest_gives_no_second_move_to_one_who_has_acted_in_this_round():
    sure = "hacker", "Wire", {"team": "crew", "pool": 90}
    fight = fight_of(sure, ("node", "vault", {"team": "bank", "ice": 1}))
    assert figures(fight, 1)["turns"] == (1,)
    assert figures(edits.change_turn(fight, ROUNDS, {"acted": ["Wire"]}), 1)["turns"] == (2,)
