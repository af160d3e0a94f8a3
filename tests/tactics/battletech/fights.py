"""Small fights of 'Mechs made to order, and what the machine did in them."""

from overpen.core.fight import Fight
from overpen.core.shelf import NO_SHELF
from overpen.fight import edits
from overpen.lab.playtest.varying import with_rules
from overpen.library import Library
from overpen.tactics import Playtester
from overpen.tactics.playout import MoveMade, TurnPassed
from tests.games.battletech.builders import mech

LASER, PPC, AC10 = ["Medium Laser"], ["PPC"] * 3, ["Autocannon/10"] * 7


def design(**more):
    """So much armor that nothing gets through it, until a test takes some off."""
    return mech(**{"armor": 900, "walk": 4, "jump": 0, "sink_count": 10, "sinks": "single"} | more)


def fight_of(rules=None, **pieces):
    """A piece's team is the first letter of its name."""
    new = [
        edits.NewPiece("mech", name, {"team": name[0], "tactic": "steady"} | values)
        for name, values in pieces.items()
    ]
    return with_rules(edits.add(Fight(), new, Library())[0], rules or {}, NO_SHELF)


def means(fight, fights, turns=30):
    tester = Playtester(fight, turns)
    columns = zip(*(tester.play(1, number) for number in range(fights)), strict=True)
    return {
        ".".join(it.path): sum(column) / fights for it, column in zip(tester.figures, columns, strict=True)
    }


def moves(fight, name, turns=1, number=0):
    """A list of its moves for each turn."""
    made, phases = [[]], 0
    for event in Playtester(fight, turns).script(1, number):
        if isinstance(event, MoveMade) and event.roles.actor == name:
            made[-1].append(event)
        elif isinstance(event, TurnPassed) and (phases := phases + 1) % 4 == 1 and phases > 1:
            made.append([])
    return made


def volleys(fight, name, turns=1):
    fired = ([move for move in turn if move.action == "bt.fire"] for turn in moves(fight, name, turns))
    return [list(turn[0].given["weapons"]) if turn else [] for turn in fired]
