"""Each step, replaced. Expected odds are worked out beside each case, or are icepool's."""

from collections import Counter
from fractions import Fraction

import icepool
import pytest

from overpen import sr2, sr3
from overpen.core.dice.budget import Budget
from overpen.core.errors import RuleError
from overpen.core.odds.query import Calculator, Query
from overpen.core.shelf import NO_SHELF
from overpen.games import every_step
from overpen.games.shadowrun.actions.fire import FIRE
from overpen.games.shadowrun.rules import RULEBOOK
from tests.games.shadowrun import oracle
from tests.games.shadowrun.firing import shot

AUTO = {"damage": "5L", "dice": 3, "rounds": 9, "recoil_comp": 1, "body": 3, "dodge": 1}
SINGLE = {"damage": "8M-1", "dice": 4, "armor": 4, "body": 4, "range": "medium", "dodge": 2}
COVERING = {"damage": "6L", "dice": 2, "rounds": 25, "squares": 2, "body": 3, "dodge": 3}
WALL = {"rating": 6, "damage": "9M", "rounds": 2, "method": "per-round"}
COIN = "dice.total('coin', 1, 2)"

# A step, a replacement that does not roll and one that does, and a question that either changes.
CASES = {
    "sr3.full_auto_hits": (
        "rounds, compensated, over_minimum",
        ["min(rounds, compensated + over_minimum // 2)", f"min(rounds, over_minimum * {COIN})"],
        (sr3.fire, AUTO, "hits"),
    ),
    "sr3.staging": (
        "level, attack, resist",
        ["min(level + attack // 2, 4) - resist", f"level + attack - resist * {COIN}"],
        (sr3.fire, SINGLE, "wound"),
    ),
    "sr3.armor_faced": (
        "armor, penetration",
        ["armor / 2", f"armor + penetration + {COIN}"],
        (sr3.fire, SINGLE, "resist_tn"),
    ),
    "sr3.range_falloff": (
        "power, penetration, bands",
        ["power - 3 * bands, penetration", f"[power - 2 * {COIN}, 0]"],
        (sr3.fire, SINGLE, "resist_tn"),
    ),
    "sr3.suppression_dodge": (
        "potential_hits, successes",
        ["potential_hits / (2 + successes)", f"potential_hits - 7 * {COIN}"],
        (sr3.suppress, COVERING, "potential_hits"),
    ),
    "sr3.suppression_burst": (
        "potential_hits",
        ["potential_hits // 2", f"{COIN} - 1"],
        (sr3.suppress, COVERING, "hits"),
    ),
    "sr2.barrier_damage": (
        "rating, power, damage_rating",
        ["2, power / damage_rating", f"{COIN} + 1, 0"],
        (sr2.barrier, WALL, "rating"),
    ),
}


@pytest.fixture
def replacing(with_steps):
    def rules(step, body):
        source = f"""
            from overpen.kit import replaces
            @replaces("{step}")
            def ours(dice, {CASES[step][0]}):
                return {body}
        """
        return with_steps(RULEBOOK.built_in(), source)

    return rules


def fractions(odds):
    assert odds.exact
    return {value: Fraction(weight, odds.total) for value, weight in odds.weights.items()}


def test_every_step_has_a_case():
    assert {name for name in every_step() if name.startswith("sr")} == CASES.keys()


@pytest.mark.parametrize("rolls", [False, True])
@pytest.mark.parametrize("step", CASES)
def test_exact_odds_agree_with_rolled_dice(replacing, step, rolls):
    _, bodies, (rule, inputs, field) = CASES[step]
    rules = replacing(step, bodies[rolls])
    exact = fractions(rule.odds(field, rules=rules, **inputs))
    seen = Counter(getattr(rule(seed=seed, rules=rules, **inputs).result, field) for seed in range(300))
    assert exact != fractions(rule.odds(field, **inputs))
    assert seen.keys() <= exact.keys()
    assert all(abs(seen[value] / 300 - chance) < 0.08 for value, chance in exact.items())


@pytest.mark.parametrize("points", [2, 7, 40])
def test_a_replacement_may_count_on_a_best_die_past_the_maximum(replacing, points):
    rules = replacing("sr3.full_auto_hits", f"min(rounds, compensated + over_minimum // {points})")
    inputs = {"dice": 2, "rounds": 6, "recoil_comp": 1, "rules": rules}
    die = oracle.die(4 + 4 * points)
    hits = icepool.highest(die, die).map(lambda best: 2 + (best - 4) // points if best >= 4 else 0)
    odds = sr3.fire.odds("hits", damage="9M", body=0, **inputs)
    assert fractions(odds) == {value: hits.probability(value) for value in hits}
    assert shot([1, 4 + 3 * points + 1], **inputs).hits == 5


@pytest.mark.parametrize("body", ["over_minimum % 3", "min(rounds, dice.successes('more', over_minimum, 5))"])
def test_a_replacement_that_never_levels_off_is_estimated(replacing, body):
    inputs = FIRE.form.fill(AUTO | {"rules": replacing("sr3.full_auto_hits", body)}, NO_SHELF)
    assert not Calculator(FIRE, Query(of="hits", budget=Budget(trials=20))).odds(inputs).exact


def test_a_replacement_is_given_rounds_that_are_compensated_and_points_that_are_left(replacing):
    compensated, over = (replacing("sr3.full_auto_hits", name) for name in ("compensated", "over_minimum"))
    assert shot([4], rounds=5, recoil_comp=9, rules=compensated).hits == 5
    assert shot([9], rounds=5, fired=3, rules=over).hits == 5 - (3 - 1)
    assert shot([9], rounds=5, heavy=True, double_heavy_recoil=True, rules=over).hits == 2
    assert shot([5], rounds=5, fired=3, rules=replacing("sr3.full_auto_hits", "rounds")).hits == 0


def test_staging_is_given_each_sides_successes_after_the_dodge(replacing):
    attack, resist = (replacing("sr3.staging", name) for name in ("attack", "resist"))
    rolls = {"dodge": [9], "resist": [9, 9, 1]}
    assert shot([5] * 4, rolls, dodge=1, body=3, rules=attack).wound == "S"
    assert shot([5] * 4, rolls, dodge=1, body=3, rules=resist).wound == "M"
    rolls = {"dodge": [9], "resist": [99, 99, 1]}
    assert shot([5] * 4, rolls, dodge=1, body=3, rounds=4, rules=resist).wound == "S"


def test_rule_sets_in_one_comparison_do_not_share_an_answer(replacing):
    sets = [replacing("sr3.armor_faced", rating) for rating in "12"]
    cells = sr3.fire.compare({"rules": [*sets, "house"]}, of="armor_faced", **SINGLE).cells
    assert [set(cell.odds.weights) - {None} for cell in cells] == [{1}, {2}, {4}]


def test_the_books_column_keeps_the_books_step(replacing):
    result = sr2.barrier(rating=4, damage="9M", rules=replacing("sr2.barrier_damage", "9, 0")).result
    assert (result.rating, result.holes, result.book.rating) == (0, (), 3)


@pytest.mark.parametrize(
    ("step", "body", "objection"),
    [
        ("sr3.full_auto_hits", "rounds + 1", "9 rounds fired"),
        ("sr3.full_auto_hits", "-1", "from 0"),
        ("sr3.staging", "2.5", "int"),
        ("sr3.armor_faced", "-1", "from 0"),
        ("sr3.range_falloff", "power", "array"),
        ("sr3.range_falloff", "0, -10**10", "go up to"),
        ("sr3.suppression_dodge", "potential_hits + 1", "cannot add"),
        ("sr3.suppression_dodge", "float('nan')", "cannot add"),
        ("sr3.suppression_burst", "1001", "1,000 rounds"),
        ("sr3.suppression_burst", "-1", "from 0"),
        ("sr2.barrier_damage", "-1, 0", "from 0"),
        ("sr2.barrier_damage", "1, float('inf')", "from 0"),
    ],
)
def test_an_impossible_result_is_refused(replacing, step, body, objection):
    rule, inputs, field = CASES[step][2]
    with pytest.raises(RuleError, match=f"{step} gave .*{objection}"):
        rule.odds(field, rules=replacing(step, body), **inputs)
