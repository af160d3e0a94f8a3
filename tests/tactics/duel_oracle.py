"""The exact result of a steady Shadowrun duel under the house rules, worked out from the rules alone."""

from collections import defaultdict
from functools import cache
from itertools import product
from math import comb
from typing import NamedTuple

BOXES = (0, 1, 3, 6, 10)
PENALTY = (0, 1, 1, 2, 2, 2, 3, 3, 3, 3)


class Duellist(NamedTuple):
    reaction: int
    initiative_dice: int
    skill: int
    power: int
    armor: int
    body: int
    rounds: int = 1
    combat_pool: int = 0
    pool: int = 0
    dodge: int = 0
    resist_pool: int = 0


def successes(dice, tn):
    sixes, rest = divmod(max(tn, 2) - 1, 6)
    each = (6 - rest) / 6 ** (sixes + 1)
    return [
        (count, comb(dice, count) * each**count * (1 - each) ** (dice - count)) for count in range(dice + 1)
    ]


@cache
def shot(me, foe, modifier, foe_boxes, my_pool, foe_pool):
    """The chance of each: the boxes dealt, and the pool that each side has left."""
    added, dodge, burst = min(me.pool, my_pool, me.skill), min(foe.dodge, foe_pool), me.rounds == 3
    resist, results = min(foe.resist_pool, foe_pool - dodge), defaultdict(float)
    for hits, p_hits in successes(me.skill + added, 4 + modifier):
        if not hits:
            results[0, my_pool - added, foe_pool] += p_hits
            continue
        for dodged, p_dodged in successes(dodge, 4 + burst + PENALTY[foe_boxes]):
            if dodged > hits:
                results[0, my_pool - added, foe_pool - dodge] += p_hits * p_dodged
                continue
            for resisted, p in successes(foe.body + resist, me.power + 3 * burst - foe.armor):
                level = max(0, min(4, 2 + burst + int((hits - dodged - resisted) / 2)))
                results[BOXES[level], my_pool - added, foe_pool - dodge - resist] += p_hits * p_dodged * p
    return results


def scores(me, boxes):
    rolls = list(product(range(1, 7), repeat=me.initiative_dice))
    chances = defaultdict(float)
    for roll in rolls:
        chances[me.reaction + sum(roll) - PENALTY[boxes]] += 1 / len(rolls)
    return chances.items()


def orders_of_play(pair, boxes):
    orders = defaultdict(float)
    for (first, p), (second, q) in product(scores(pair[0], boxes[0]), scores(pair[1], boxes[1])):
        ranks = (first, pair[0].reaction), (second, pair[1].reaction)
        ways = [(0, 1), (1, 0)] if ranks[0] == ranks[1] else [(0, 1) if ranks[0] > ranks[1] else (1, 0)]
        for way in ways:
            order = tuple(who for spent in range(0, 40, 10) for who in way if (first, second)[who] > spent)
            orders[order] += p * q / len(ways)
    return orders.items()


@cache
def turn(pair, boxes):
    """The chance of each pair of tracks after one turn."""
    after = defaultdict(float)
    for order, chance in orders_of_play(pair, boxes):
        states = {(boxes, (pair[0].combat_pool, pair[1].combat_pool)): chance}
        for who, fired in product(order, (0, 1)):
            me, following = pair[who], defaultdict(float)
            recoil = max(fired * me.rounds + 3 * (me.rounds == 3) - 1, 0)
            for (hurt, pools), p in states.items():
                if max(hurt) == 10:
                    following[hurt, pools] += p
                    continue
                shots = shot(
                    me, pair[1 - who], PENALTY[hurt[who]] + recoil, hurt[1 - who], pools[who], pools[1 - who]
                )
                for (dealt, mine, theirs), q in shots.items():
                    tracks, step = (hurt[who], min(hurt[1 - who] + dealt, 10)), -1 if who else 1
                    following[tracks[::step], (mine, theirs)[::step]] += p * q
            states = following
        for (hurt, _), p in states.items():
            after[hurt] += p
    return after


def duel(first, second, turns):
    """The chance that the first wins, that of a draw, and the mean length."""
    going, wins, length = {(0, 0): 1.0}, 0.0, 0.0
    for _ in range(turns):
        length += sum(going.values())
        before, going = going, defaultdict(float)
        for boxes, p in before.items():
            for after, q in turn((first, second), boxes).items():
                if max(after) < 10:
                    going[after] += p * q
                wins += p * q * (after[1] == 10)
    return wins, sum(going.values()), length
