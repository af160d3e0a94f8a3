import pytest

from tests.games.shadowrun.firing import fire, shot


@pytest.mark.parametrize(("mode", "rounds"), [("single", 1), ("burst", 3), ("auto", 1)])
def test_only_a_burst_implies_more_than_one_round(mode, rounds):
    assert shot(mode=mode).rounds_fired == rounds


def test_full_auto_without_rounds_asks_for_them():
    assert "give its rounds" in fire(mode="auto").warnings[0]
    assert not fire(mode="auto", rounds=1).warnings
