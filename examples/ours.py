"""Two steps of the rules, changed. Play them with `--rules ours.py`."""

from overpen.kit import replaces


@replaces("sr3.full_auto_hits")
def half_as_many(dice, rounds, compensated, over_minimum):
    """An uncompensated round takes two points over the minimum target number, and not one."""
    return max(min(rounds, compensated + over_minimum // 2), 0)


@replaces("bt.shares")
def no_growth(dice, excess, destinations):
    """Shares round down, so that a blast never grows as it spreads."""
    return [excess // len(destinations)] * len(destinations)
