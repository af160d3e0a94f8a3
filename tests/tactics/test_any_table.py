"""On tables made at random, a table that is given the machine's moves and dice ends as the machine did."""

from contextlib import suppress
from random import Random

import pytest

from overpen.core.errors import InputError
from overpen.fight import edits, next_turn
from overpen.fight.edits import NewPiece
from overpen.library import Library
from overpen.table.replay import retold
from overpen.tactics import Playtester, advise
from overpen.tactics.dice import PlaytestDice
from tests.tactics.fights import fight_of

GUNS = ("Hornet SMG", "Bison LMG", "Badger shotgun", "Wren hold-out", "Heron sniper rifle")
KITS = (
    {"damage": "8M"},
    {"damage": "9S Stun", "grenades": "offensive=1,concussion=2"},
    {"melee_weapons": "katana,stun baton"},
    {"spells": "manabolt=4,stunball=5", "magic": 5, "willpower": 5},
    {"spells": "flamethrower=7", "weapon": "Finch light pistol", "loaded": "Finch light pistol=1"},
    {"weapons": ["Wren hold-out", "Jackal assault rifle"], "posture": "prone"},
    *({"weapon": gun} for gun in GUNS),
)


def any_table(seed):
    random = Random(seed)

    def common(number):
        return {
            "team": random.choice(("a", "b", "b", "a", "c", None)) if number > 1 else "ab"[number],
            "at": random.choice((0, 1, 6, 20, 70)) if seed % 2 else None,
            "tactic": random.choice(("best", "best", "steady")),
            "skill": random.randint(2, 6),
            "body": random.randint(2, 7),
            "flee_at": random.choice((None, None, 4)),
        }

    pieces = [
        (
            "barrier",
            "wall",
            {"rating": 4, "transparent": seed % 3 > 0, "team": random.choice((None, None, "b"))},
        ),
        ("vehicle", "car", common(2) | {"armor": 2, "weapon": random.choice((None, "Bison LMG"))}),
    ]
    for number in range(random.randint(2, 5)):
        values = (
            common(number)
            | random.choice(KITS)
            | random.choice(({}, {}, {"behind": "wall"}, {"inside": "car"}))
        )
        values |= {
            "armor": random.randint(0, 6),
            "boxes": random.choice((0, 0, 4)),
            "reaction": random.randint(3, 9),
        }
        values["orders"] = {
            order: random.choice((0, 2, 6)) for order in ("rounds", "pool", "dodge", "resist_pool")
        }
        pieces.append(("character", f"P{number}", values))
    fight = fight_of(*pieces)
    for _ in range(seed % 4):
        fight = next_turn(fight, PlaytestDice(str(seed)))
    with suppress(InputError):
        fight = edits.add(fight, [NewPiece("zone", "lane", {"shooter": "P0"})], Library())[0]
    return fight


@pytest.mark.parametrize("seed", range(16))
def test_a_table_plays_the_same_fight(seed):
    fight = any_table(seed)
    tester = Playtester(fight, turns=4)
    found = dict(zip((figure.path for figure in tester.figures), tester.play(1, 0), strict=True))
    last = dict(fight.pieces)
    for after, entry in retold(fight, tester.script(1, 0), Library()):
        last |= after.pieces
        assert not [warning for warning in entry.warnings if "out of turn" in warning or " left." in warning]
    marked = {path[1]: boxes for path, boxes in found.items() if path[-1] == "boxes"}
    assert marked == {name: max(last[name].boxes, last[name].stun) for name in marked}


@pytest.mark.parametrize("seed", range(8))
def test_advice_is_in_order_and_never_aims_at_a_friend(seed):
    fight = any_table(seed)
    advice = advise(fight, "P1")
    assert [each.score for each in advice] == sorted((each.score for each in advice), reverse=True)
    assert "b" not in {fight.pieces[target].team for each in advice for target in each.move.roles.targets}
