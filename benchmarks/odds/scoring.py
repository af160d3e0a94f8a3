"""The arithmetic of the five questions, which both dice libraries use. Wounds run from 0 (none) to 4."""

from itertools import product

MISSED = -1
BOXES = (0, 1, 3, 6, 10)
CELLS = list(product(range(1, 21), range(2, 14), range(10)))  # pool, target number, armor


def net_successes(attack, dodge):
    return attack - dodge if attack and attack >= dodge else MISSED


def staged(net, resisted):
    return 0 if net == MISSED else max(0, min(4, 2 + int((net - resisted) / 2)))


def rounds_on_target(best):
    return min(15, best - 6) if best >= 9 else 0


def soaked(hits, resisted):
    return max(0, min(4, 2 + hits // 3 - resisted // 2))


def dodge_tn(boxes):
    return 4 + sum(boxes >= least for least in (1, 3, 6))


def after_hacking(ice, hits, sixes, respawned):
    return min(5, max(ice - sixes, 0) + respawned), 0 if hits else ice
