"""The five questions in dyce, cached like icepool's, on its fast paths: `apply` and `aggregate_weighted`."""

from fractions import Fraction
from functools import cache

from dyce import H
from dyce.h import aggregate_weighted

from benchmarks.odds import scoring


def then(histogram, step):
    return aggregate_weighted((step(outcome), count) for outcome, count in histogram.items())


@cache
def exploding(depth):
    return then(H(6), lambda face: exploding(depth - 1) + 6 if face == 6 else face) if depth else H(6)


@cache
def one_success(tn):
    return exploding((tn - 1) // 6).apply(lambda face: int(face >= tn)).lowest_terms()


@cache
def successes(pool, tn):
    return pool @ one_success(tn)


@cache
def net(pool, tn, dodge_tn):
    return successes(pool, tn).apply(scoring.net_successes, successes(5, dodge_tn))


@cache
def wound(pool, tn, dodge_tn, resist_tn):
    return net(pool, tn, dodge_tn).apply(scoring.staged, successes(8, resist_tn))


def single_shot():
    return [wound(12, 4, 4, 5)]


def full_auto():
    def resist(hits):
        return successes(9, 2 + hits).apply(lambda count: scoring.soaked(hits, count)) if hits else 0

    return [then(exploding(3).order_stat_for_n_at_pos(10, 9).apply(scoring.rounds_on_target), resist)]


def breach_and_hack():
    six = H({0: 5, 1: 1})
    faces = H({0: 4, 10: 1, 11: 1})  # Hits in the tens and sixes in the units, so that they add as numbers.

    @cache
    def attack(rating):
        return ((9 - rating) @ six).apply(lambda sixes: max(rating - sixes, 0)) if rating else 0

    @cache
    def mean_attacks(rating):  # dyce has no solver, but this chain only goes down.
        odds = attack(rating)
        onward = sum(count * mean_attacks(left) for left, count in odds.items() if 0 < left < rating)
        return Fraction(odds.total + onward, odds.total - odds[rating])

    @cache
    def test(ice):
        return ((9 - ice) @ faces).apply(
            lambda roll, back: scoring.after_hacking(ice, *divmod(roll, 10), back), six
        )

    @cache
    def hack(state):
        return test(state[0]).apply(lambda after: (after[0], state[1] + after[1]))

    rating, fallen, node = H([6]), [], H({(5, 0): 1})
    for _ in range(50):
        rating = then(rating, attack)
        fallen.append(Fraction(rating.get(0, 0), rating.total))
    for _ in range(20):
        node = then(node, hack)
    return [*fallen, mean_attacks(6), node.apply(lambda state: state[1])]


def firefight():
    @cache
    def shoot(boxes):
        if boxes == 10:
            return boxes
        return wound(12, 4, scoring.dodge_tn(boxes), 5).apply(
            lambda level: min(10, boxes + scoring.BOXES[level])
        )

    track, down = H([0]), []
    for _ in range(6):
        track = then(track, shoot)
        down.append(Fraction(track.get(10, 0), track.total))
    return down


def sweep():
    return [wound(pool, tn, 4, max(2, 9 - armor)) for pool, tn, armor in scoring.CELLS]


def weights(histogram):
    return dict(histogram.items())
