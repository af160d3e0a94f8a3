"""Fights to play, and their figures."""

from statistics import fmean, stdev

from overpen.fight import Fight, edits
from overpen.fight.edits import NewPiece
from overpen.library import Library
from overpen.table.ready_made import find_fight
from overpen.tactics import Playtester


def fight_of(*pieces):
    """Each piece is its kind, its name and its values."""
    return edits.add(Fight(), [NewPiece(*piece) for piece in pieces], Library())[0]


def ready_made(name):
    return edits.add(Fight(), find_fight(name).pieces, Library())[0]


def changed(fight, names, **values):
    for name in names:
        fight = edits.change(fight, name, values, Library())[0]
    return fight


def figures(fight, fights, turns=30):
    """Every fight's value of each figure, by its dotted path."""
    tester = Playtester(fight, turns)
    rows = [tester.play(1, number) for number in range(fights)]
    return dict(
        zip((".".join(figure.path) for figure in tester.figures), zip(*rows, strict=True), strict=True)
    )


def agrees(values, exact):
    """Within four standard errors, which a right answer fails once in 16,000 seeds."""
    return abs(fmean(values) - exact) <= 4 * stdev(values) / len(values) ** 0.5
