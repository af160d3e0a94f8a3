"""Three runners against five guards, as someone would write that one fight with no library: the baseline.

It prints the runners' share of wins and the mean number of turns. Usage: squads_by_hand.py FIGHTS
"""

import sys
from random import Random

# name: team, Reaction, initiative dice, skill, Power, rounds, armor, Body
SQUADS = {
    "Ash": ("runners", 9, 2, 6, 9, 1, 5, 6),
    "Birch": ("runners", 6, 1, 5, 7, 3, 4, 4),
    "Cedar": ("runners", 5, 1, 4, 9, 1, 6, 9),
    **{f"Guard {number}": ("guards", 4, 1, 4, 9, 1, 5, 5) for number in range(1, 6)},
}
WOUND_MODIFIER = [0, 1, 1, 2, 2, 2, 3, 3, 3, 3]
BOXES_OF_LEVEL = [0, 1, 3, 6, 10]
uniform = Random(1).random


def count_hits(dice, target):
    hits = 0
    for _ in range(dice):
        wanted = max(target, 2)
        while (face := int(uniform() * 6) + 1) == 6 and wanted > 6:
            wanted -= 6
        hits += face >= wanted
    return hits


def take_phase(name, marked):
    """Two shots. It is true if they end the fight."""
    team, _, _, skill, power, rounds, _, _ = SQUADS[name]
    extra, is_burst = WOUND_MODIFIER[marked[name]], rounds == 3
    for recoil in (2, 5) if is_burst else (0, 0):
        victim = next(other for other in marked if SQUADS[other][0] != team)
        if hits := count_hits(skill, 4 + extra + recoil):
            armor, body = SQUADS[victim][6:]
            steps = int((hits - count_hits(body, power + 3 * is_burst - armor)) / 2)
            marked[victim] += BOXES_OF_LEVEL[min(max(2 + is_burst + steps, 0), 4)]
            if marked[victim] >= 10:
                del marked[victim]
                extra += 2
                if all(SQUADS[other][0] == team for other in marked):
                    return True
    return False


def play():
    marked = dict.fromkeys(SQUADS, 0)
    for turn in range(1, 31):
        queue = []
        for name, boxes in marked.items():
            _, reaction, dice, *_ = SQUADS[name]
            score = reaction - WOUND_MODIFIER[boxes] + sum(int(uniform() * 6) + 1 for _ in range(dice))
            queue += [(spent, -score, -reaction, name) for spent in range(0, score, 10)]
        for *_, name in sorted(queue):
            if name in marked and take_phase(name, marked):
                return SQUADS[name][0] == "runners", turn
    return False, 30


if __name__ == "__main__":
    ends = [play() for _ in range(int(sys.argv[1]))]
    print(*(sum(column) / len(ends) for column in zip(*ends, strict=True)))
