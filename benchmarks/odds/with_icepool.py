"""The five questions in icepool, with everything that repeats cached. As a script, it prints the sweep."""

from functools import cache

import icepool
from icepool import Die, Vector

from benchmarks.odds import scoring


@cache
def exploding(depth):
    return icepool.d6.explode(depth=depth)


@cache
def one_success(tn):
    return (exploding((tn - 1) // 6) >= tn).simplify()


@cache
def successes(pool, tn):
    return pool @ one_success(tn)


@cache
def net(pool, tn, dodge_tn):
    return icepool.map(scoring.net_successes, successes(pool, tn), successes(5, dodge_tn), star=False)


@cache
def wound(pool, tn, dodge_tn, resist_tn):
    return icepool.map(scoring.staged, net(pool, tn, dodge_tn), successes(8, resist_tn), star=False)


def single_shot():
    return [wound(12, 4, 4, 5)]


def full_auto():
    def resist(hits):
        return (
            successes(9, 2 + hits).map(lambda count: scoring.soaked(hits, count), star=False) if hits else 0
        )

    return [exploding(3).highest(10).map(scoring.rounds_on_target, star=False).map(resist, star=False)]


def breach_and_hack():
    six = icepool.coin(1, 6)
    faces = icepool.d6.map(lambda face: Vector((int(face >= 5), int(face == 6))))

    @cache
    def attack(rating):
        return (rating - (9 - rating) @ six).clip(0, None) if rating else 0

    @cache
    def test(ice):
        return icepool.map(
            lambda roll, back: scoring.after_hacking(ice, *roll, back), (9 - ice) @ faces, six, star=False
        )

    @cache
    def hack(state):
        return test(state[0]).map(lambda after: (after[0], state[1] + after[1]), star=False)

    rating, fallen, node = Die([6]), [], Die([(5, 0)])
    for _ in range(50):
        rating = rating.map(attack, star=False)
        fallen.append(rating.probability(0))
    for _ in range(20):
        node = node.map(hack, star=False)
    return [*fallen, icepool.mean_time_to_absorb(attack, Die([6]), star=False), node.marginals[1]]


def firefight():
    @cache
    def shoot(boxes):
        if boxes == 10:
            return boxes
        return wound(12, 4, scoring.dodge_tn(boxes), 5).map(
            lambda level: min(10, boxes + scoring.BOXES[level]), star=False
        )

    track, down = Die([0]), []
    for _ in range(6):
        track = track.map(shoot, star=False)
        down.append(track.probability(10))
    return down


def sweep():
    return [wound(pool, tn, 4, max(2, 9 - armor)) for pool, tn, armor in scoring.CELLS]


def weights(die):
    return dict(die.items())


if __name__ == "__main__":
    for cell, die in zip(scoring.CELLS, sweep(), strict=True):
        print(*cell, *(float(die.probability(level)) for level in range(5)), sep=",")
