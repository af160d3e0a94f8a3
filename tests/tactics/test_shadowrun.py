from functools import reduce
from operator import add
from random import Random
from statistics import fmean, variance

import pytest

from overpen.core.errors import InputError
from overpen.fight import edits, next_turn
from overpen.tactics import Playtester, advise
from overpen.tactics.dice import PlaytestDice
from overpen.tactics.playout import MoveMade
from overpen.tactics.shadowrun import steady_fight
from tests.tactics.duel_oracle import Duellist, duel
from tests.tactics.fights import agrees, changed, fight_of, figures, ready_made


def character(name, team, **values):
    return "character", name, {"team": team, "tactic": "steady", **values}


def duellist(name, team, it):
    orders = {order: getattr(it, order) for order in ("rounds", "pool", "dodge", "resist_pool")}
    own = ("reaction", "initiative_dice", "skill", "armor", "body", "combat_pool")
    return character(
        name, team, damage=f"{it.power}M", orders=orders, **{key: getattr(it, key) for key in own}
    )


def moves_of(fight, name, number=0):
    events = Playtester(fight).script(1, number)
    return [event for event in events if isinstance(event, MoveMade) and event.roles.actor == name]


PLAIN = Duellist(reaction=4, initiative_dice=1, skill=4, power=7, armor=4, body=5)


@pytest.mark.parametrize(
    ("first", "second", "turns"),
    [
        (PLAIN, PLAIN, 30),
        (PLAIN._replace(reaction=7, initiative_dice=2, skill=3), PLAIN._replace(body=8, rounds=3), 30),
        (
            PLAIN._replace(combat_pool=5, pool=2, dodge=2),
            PLAIN._replace(combat_pool=6, dodge=1, resist_pool=3),
            30,
        ),
        (PLAIN._replace(power=9), PLAIN._replace(reaction=1, power=10), 2),
    ],
)
def test_a_steady_duel_agrees_with_an_exact_calculation(first, second, turns):
    found = figures(fight_of(duellist("A", "a", first), duellist("B", "b", second)), 6000, turns)
    wins, draws, length = duel(first, second, turns)
    assert agrees(found["wins.a"], wins)
    assert agrees(found["turns"], length)
    assert fmean(found["draws"]) == pytest.approx(draws, abs=0.025)


def squads():
    def one(name, team, *figures, rounds=1):
        return duellist(name, team, Duellist(*figures, rounds=rounds))

    return fight_of(
        one("Ash", "runners", 9, 2, 6, 9, 5, 6),
        one("Birch", "runners", 6, 1, 5, 7, 4, 4, rounds=3),
        one("Cedar", "runners", 5, 1, 4, 9, 6, 9),
        *(one(f"Guard {number}", "guards", 4, 1, 4, 9, 5, 5) for number in range(1, 6)),
    )


def test_three_runners_meet_five_guards_as_a_script_written_for_that_fight_finds():
    found = figures(squads(), 4000)
    assert agrees(found["wins.runners"], 0.218)
    assert agrees(found["turns"], 5.98)


def random_steady_fight(seed):
    random, placed = Random(seed), seed % 2
    pieces = [("barrier", "wall", {"rating": 3, "transparent": True})]
    arms = [{"damage": "8M"}, {"damage": "9S Stun"}, {"melee_weapons": "katana"}]
    arms += [{"weapon": name} for name in ("Hornet SMG", "Bison LMG", "Badger shotgun", "Wren hold-out")]
    for number in range(random.randint(3, 6)):
        values = {
            **random.choice(arms),
            **{name: random.randint(2, 7) for name in ("skill", "body", "armor", "reaction", "strength")},
            "initiative_dice": random.randint(0, 3),
            "orders": {
                name: random.choice((0, 1, 3, 8)) for name in ("rounds", "pool", "dodge", "resist_pool")
            },
            "focus": random.choice(("first", "weakest", "random", "P2")),
            "flee_at": random.choice((None, None, 5)),
            "behind": random.choice((None, None, "wall")),
            "at": random.randint(0, 12) if placed else None,
        }
        pieces.append(character(f"P{number}", "abc"[number % (2 + (seed % 3 == 0))], **values))
    return fight_of(*pieces)


@pytest.mark.parametrize("seed", range(20))
def test_the_shortcut_plays_the_same_fights_as_the_long_way(seed, monkeypatch):
    fight = changed(random_steady_fight(seed), ["P2"], boxes=10 * (seed % 5 == 0))
    for _ in range(seed % 4):
        fight = next_turn(fight, PlaytestDice(str(seed)))
    assert steady_fight.applies(fight, [name for name in fight.pieces if name != "wall"])
    short = figures(fight, 25, turns=8)
    monkeypatch.setattr(steady_fight, "applies", lambda *_: False)
    assert figures(fight, 25, turns=8) == short


@pytest.mark.parametrize("name", ["ambush", "extraction"])
def test_a_fight_does_not_depend_on_those_played_before_it(name):
    used = Playtester(ready_made(name))
    fights = [used.play(1, number) for number in range(8)]
    assert Playtester(ready_made(name)).play(1, 7) == fights[7]


def mirror(**values):
    return fight_of(*(character(f"{team} {n}", team, **values) for team in "ab" for n in (1, 2)))


SOLDIER = {"skill": 5, "body": 5, "weapon": "Hornet SMG", "wearing": "Street coat"}


def test_a_mirror_match_is_even_though_a_table_breaks_ties_by_name():
    assert agrees(figures(mirror(**SOLDIER, initiative_dice=0), 2000)["wins.a"], 0.5)


@pytest.mark.parametrize(
    "kit", [SOLDIER, {"skill": 4, "damage": "9M", "armor": 4}, {"skill": 4, "strength": 5}]
)
def test_best_beats_steady(kit):
    assert fmean(figures(changed(mirror(**kit), ["b 1", "b 2"], tactic="best"), 200)["wins.b"]) > 0.62


def test_two_tables_meet_the_same_luck():
    fight = fight_of(duellist("A", "a", PLAIN), duellist("B", "b", PLAIN))
    ours, theirs = (figures(each, 1000)["wins.a"] for each in (fight, changed(fight, ["B"], armor=5)))
    assert variance(one - other for one, other in zip(ours, theirs, strict=True)) < variance(ours)


def test_rolls_and_dice_are_those_that_people_would_pick_up():
    fight = ready_made("extraction")
    rolls = [
        faces
        for event in Playtester(fight).script(1, 0)
        for each in getattr(event, "rolls", {}).values()
        for faces in each
    ]
    found = figures(fight, 1)
    assert (found["rolls"], found["dice"]) == ((len(rolls),), (sum(map(len, rolls)),))


DUMMY = {"body": 30, "armor": 30}


def test_a_steady_piece_reloads_when_it_must():
    fight = fight_of(character("A", "a", skill=1, weapon="Wren hold-out"), character("B", "b", **DUMMY))
    assert [move.action for move in moves_of(fight, "A")[:8]] == [*["sr3.fire"] * 6, "sr3.reload", "sr3.fire"]


@pytest.mark.parametrize(
    ("gun", "ordered", "fired"),
    [("Bison LMG", 1, 3), ("Mastiff heavy pistol", 3, 1), ("Moth silenced SMG", 9, 3), ("Hornet SMG", 9, 9)],
)
def test_a_steady_piece_fires_the_nearest_to_its_orders_that_its_gun_can(gun, ordered, fired):
    fight = fight_of(
        character("A", "a", skill=1, weapon=gun, orders={"rounds": ordered}), character("B", "b", **DUMMY)
    )
    assert moves_of(fight, "A")[0].given["rounds"] == fired


def test_with_no_gun_it_closes_and_fights():
    fight = fight_of(character("A", "a", skill=4, quickness=3, at=0), character("B", "b", at=15, quickness=0))
    assert [move.action for move in moves_of(fight, "A")[:3]] == ["sr3.move", "sr3.move", "sr3.melee"]


@pytest.mark.parametrize(("focus", "target"), [("first", "B 9"), ("weakest", "B 10"), ("b 11", "B 11")])
def test_focus(focus, target):
    enemies = (character(f"B {number}", "b", boxes=3 * (number == 10)) for number in (9, 10, 11))
    fight = fight_of(character("A", "a", skill=4, damage="6L", focus=focus), *enemies)
    assert moves_of(fight, "A")[0].roles.target == target


def test_a_focus_that_names_nobody_is_refused():
    with pytest.raises(InputError, match=r"A: .*Gaurd"):
        Playtester(fight_of(character("A", "a", focus="Gaurd"), character("Guard", "b")))


def test_whoever_flees_is_down_and_lives():
    found = figures(
        fight_of(character("A", "a", skill=2, damage="4L"), character("B", "b", body=1, flee_at=1)), 50
    )
    assert set(found["wins.a"]) == {True}
    assert max(found["pieces.B.boxes"]) < 10


def test_a_barrier_with_a_team_is_an_objective():
    fight = fight_of(
        character("A", "a", skill=4, damage="9M"), ("barrier", "door", {"rating": 2, "team": "b"})
    )
    for tactic in ("steady", "best"):
        assert figures(changed(fight, ["A"], tactic=tactic), 1)["wins.a"] == (True,)


def test_a_fight_starts_with_whoever_acts_now():
    fight = fight_of(*(character(name, name, skill=9, damage="20D", initiative=5) for name in "AB"))
    fight = edits.change_turn(fight, steady_fight.TURNS, {"turn": 4, "acting": "B"})
    found = figures(fight, 20)
    assert (set(found["wins.B"]), set(found["turns"])) == ({True}, {1})


@pytest.mark.parametrize(
    ("pieces", "message"),
    [
        ([("character", "A", {}), ("character", "B", {})], "no teams.*table set A --team"),
        ([character("A", "a"), ("character", "B", {})], "only the team a.*table set B --team"),
        ([character("A", "a"), character("B", "b", boxes=10)], "fight is over"),
    ],
)
def test_a_fight_needs_two_teams(pieces, message):
    with pytest.raises(InputError, match=message):
        Playtester(fight_of(*pieces))


def test_a_piece_that_cannot_attack_is_pointed_out():
    (warning,) = Playtester(fight_of(character("A", "a", damage="9M"), character("B", "b", skill=3))).warnings
    assert warning.startswith("A cannot attack B.")


def test_advice_gives_the_exact_odds():
    # One die hits half the time, and with no Body the wound is the code's own.
    fight = fight_of(
        character("A", "a", skill=1, damage="9D", combat_pool=0), character("B", "b", body=0, combat_pool=0)
    )
    assert advise(fight, "A")[0].reason.startswith("The chance to wound B is 50%, and to put them down 50%.")


def test_advice_passes_over_a_target_that_cannot_be_hurt():
    shell = character("Armored", "b", body=9, wearing="Siege shell")
    fight = fight_of(character("A", "a", skill=4, weapon="Finch light pistol"), shell, character("Bare", "b"))
    assert advise(fight, "A")[0].move.roles.target == "Bare"


def test_a_grenade_is_advised_at_a_crowd_but_not_beside_a_friend():
    thrower = character(
        "A",
        "a",
        skills="pistols=5,throwing weapons=5",
        strength=6,
        weapon="Finch light pistol",
        grenades="offensive=1",
        at=0,
    )
    crowd = [character(f"B {number}", "b", at=17, armor=4, impact=2) for number in (1, 2)]
    friends = [character(f"A {number}", "a", at=17) for number in (2, 3)]
    assert advise(fight_of(thrower, *crowd), "A")[0].move.action.name == "sr3.grenade"
    assert advise(fight_of(thrower, *crowd, *friends), "A")[0].move.action.name == "sr3.fire"


@pytest.mark.parametrize(
    ("values", "action"),
    [
        ({"weapon": "Hornet SMG", "loaded": "Hornet SMG=0"}, "sr3.reload"),
        ({"weapons": ["Wren hold-out", "Jackal assault rifle"]}, "sr3.ready"),
        ({"melee_weapons": "katana", "strength": 6}, "sr3.move"),
    ],
)
def test_advice_prepares_an_attack(values, action):
    fight = fight_of(
        character("A", "a", skill=6, at=0, **values), character("B", "b", at=14, armor=5, body=6)
    )
    assert advise(fight, "A")[0].move.action.name == action


def test_shots_that_cannot_harm_an_objective_are_pointed_out():
    fight = fight_of(
        character("A", "a", skill=4, damage="4L"), ("barrier", "wall", {"rating": 20, "team": "b"})
    )
    assert Playtester(fight).warnings == ("A's shots do nothing to wall.",)


def test_whoever_rides_in_a_vehicle_needs_no_place_of_their_own():
    car = "vehicle", "car", {"body": 3, "at": 0, "team": "a", "transparent": True}
    armed = {"skill": 4, "weapon": "Hornet SMG"}
    fight = fight_of(car, character("A", "a", inside="car", **armed), character("B", "b", at=9, **armed))
    assert Playtester(fight).warnings == ()


SWORDSMAN = {"skill": 5, "body": 5, "wearing": "Street coat", "melee_weapons": "katana"}


def test_a_swordsman_is_advised_to_strike_the_enemy_who_can_still_hurt_him():
    enemies = (character(name, "b", boxes=boxes, **SWORDSMAN) for name, boxes in (("Hurt", 4), ("Whole", 0)))
    assert advise(fight_of(character("A", "a", **SWORDSMAN), *enemies), "A")[0].move.roles.target == "Whole"


def test_an_outmatched_swordsman_is_told_so_and_given_his_best_blow():
    enemies = (character(name, "b", **SWORDSMAN | {"skill": skill}) for name, skill in (("B", 12), ("C", 7)))
    first, *others = advise(fight_of(character("A", "a", boxes=6, **SWORDSMAN), *enemies), "A")
    assert first.reason.startswith("No blow is likely to do more good than harm")
    assert (first.move.roles.target, first.move.given) == ("C", {"pool": 3})
    assert first.move not in [each.move for each in others]


@pytest.mark.parametrize("told", [{"orders": {"rounds": 3}}, {"focus": "weakest"}])
def test_orders_that_will_not_be_followed_are_pointed_out(told):
    fight = changed(mirror(**SOLDIER), ["a 1"], **told)
    assert Playtester(fight).warnings == ()
    (warning,) = Playtester(changed(fight, ["a 1", "a 2"], tactic="best")).warnings
    assert warning.endswith("so a 1 will not.")


def test_an_easy_mark_does_not_draw_fire_from_a_machine_gunner():
    """If it did, taking the guard's armor away would cost the runners a tenth of their wins."""
    bare, armored = (edits.change(ready_made("ambush"), "Guard", {"armor": armor})[0] for armor in (0, 8))
    assert fmean(figures(bare, 300)["wins.runners"]) > fmean(figures(armored, 300)["wins.runners"]) - 0.03


def test_a_seed_plays_the_same_fights_however_python_adds_floats(monkeypatch):
    """From Python 3.12, `sum` rounds less, which could tip a choice between two guards who are alike."""
    plainly = figures(ready_made("extraction"), 100)

    def other_way(numbers, start=0, usual=sum):
        numbers = list(numbers)
        is_float = any(isinstance(number, float) for number in numbers)
        return reduce(add, reversed(numbers), start) if is_float else usual(numbers, start)

    monkeypatch.setattr("builtins.sum", other_way)
    assert figures(ready_made("extraction"), 100) == plainly
