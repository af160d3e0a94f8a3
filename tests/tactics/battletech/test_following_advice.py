from overpen import run
from overpen.playtests import ranked_moves
from overpen.table import Table


def test_each_mech_is_advised_in_turn_and_none_to_fire_what_it_held_back():
    table = Table.start("duel")
    table.next_turn(seed=8)
    table.next_turn(seed=8)
    shooters = []
    while moves := ranked_moves(table, None):
        assert "Holding fire" not in moves[0].reason
        run(moves[0].request | {"seed": 1})
        shooters.append(moves[0].request["shooter"])
    assert set(shooters) == {"Bastion", "Billhook", "Ember", "Hound"}


def test_a_mech_that_does_best_to_stay_down_is_not_then_told_to_stand():
    table = Table.start("duel")
    table.set("Ember", {"prone": True, "piloting": 11})
    table.next_turn(seed=8)
    stay, stand = ranked_moves(table, "Ember")
    assert stand.reason.endswith("Staying down is better.")
    run(stay.request)
    assert ranked_moves(table, "Ember") == []
