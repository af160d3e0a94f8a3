"""Melee, grenades, spells and bare tests away from a table. Odds are checked against icepool."""

from fractions import Fraction
from itertools import product

import icepool
import pytest

import overpen
from overpen import InputError, sr3
from overpen.core.dice.statistics import D6, ExplodingDie, SuccessesAndAllOnes, SuccessesAtEach
from overpen.games.shadowrun.damage import MeleeCode

WOUNDS = ("none", "L", "M", "S", "D")
DIE = icepool.d6.explode(depth=3)


def successes(pool, tn):
    return pool @ DIE.map(lambda face: int(face >= max(tn, 2))) if pool else icepool.Die([0])


def wound(level):
    return WOUNDS[min(max(level, 0), 4)]


def chances(die):
    return {outcome: die.probability(outcome) for outcome in die.outcomes() if die.quantity(outcome)}


def odds(action, of="wound", **inputs):
    answer = overpen.run({"action": f"sr3.{action}", "input": inputs, "odds": of})
    assert answer["exact"]
    return {row["value"]: Fraction(row["fraction"]) for row in answer["odds"] if row["p"]}


def resisted(level, net, body, tn):
    return successes(body, tn).map(lambda rolled: wound(level + int((net - rolled) / 2)))


@pytest.mark.parametrize("die", [D6, ExplodingDie(4), ExplodingDie(6, -1)])
def test_the_new_statistics_count_what_they_read(die):
    again = icepool.d(die.sides).explode(depth=0)
    for _ in range(4):
        again = icepool.d(die.sides).map({die.sides: again + die.sides + die.reroll_modifier})
    for statistic in (SuccessesAndAllOnes(3, die, 7), SuccessesAtEach(3, die, 3, (5, 8))):
        counted, read = {}, {}
        for answer, weight in statistic.ways():
            counted[answer] = counted.get(answer, 0) + weight
        for hand in product(chances(again).items(), repeat=3):
            answer = statistic.read([face for face, _ in hand])
            read[answer] = read.get(answer, 0) + hand[0][1] * hand[1][1] * hand[2][1]
        assert {key: Fraction(it, sum(counted.values())) for key, it in counted.items() if it} == read


def test_a_bare_test():
    assert odds("test", "successes", dice=4, tn=8) == chances(successes(4, 8))
    assert odds("test", "all_ones", dice=3, tn=1)[True] == Fraction(1, 216)
    assert sr3.test(dice=2, tn=0, rolls={"test": [1, 1]}).result.all_ones
    assert not sr3.test(dice=0, tn=4).result.all_ones


@pytest.mark.parametrize(
    ("against", "armor"), [("ballistic", 6), ("impact", 5), ("half-impact", 2), ("none", 0)]
)
def test_resisting_meets_the_armor_that_is_named(against, armor):
    found = odds(
        "resist", damage="9S", successes=3, against=against, armor=6, impact=5, body=4, resist_pool=1
    )
    assert found == chances(resisted(3, 3, 5, 9 - armor))


def test_each_further_target_resists_in_turn():
    others = [{"name": "Bo", "body": 2, "impact": 4}]
    answer = sr3.resist(
        damage="6M Stun",
        against="impact",
        body=1,
        others=others,
        resist_pools={"bo": 2},
        rolls={"resist": [[1], [2, 2, 2, 1]]},
    )
    assert (answer.result.stun, answer.result.others["Bo"].stun, answer.result.others["Bo"].pool_spent) == (
        3,
        1,
        2,
    )


@pytest.mark.parametrize(
    "others", [[{"name": "Bo", "body": 2, "boxes": 11}], [{"body": 2}], [{"name": "Bo", "body": 2, "bdy": 1}]]
)
def test_a_further_target_is_checked_like_the_first(others):
    with pytest.raises(InputError, match="others"):
        sr3.resist(damage="6M", body=1, others=others)


@pytest.mark.parametrize(
    ("typed", "tidy", "power"),
    [
        ("(STR+2)M", "(STR+2)M", 7),
        ("(str)l", "(STR)L", 5),
        ("Str - 1 S stun", "(STR-1)S Stun", 4),
        ("6S", "6S", 6),
    ],
)
def test_melee_codes(typed, tidy, power):
    code = MeleeCode.parse(typed)
    assert (code, code.with_strength(5, "strength").power) == (tidy, power)


@pytest.mark.parametrize("typed", ["(STR+2)", "(STR)5M", "DAM"])
def test_what_is_no_melee_code(typed):
    with pytest.raises(InputError, match="no melee code"):
        MeleeCode.parse(typed)


def test_melee_odds_for_both_sides():
    def exchange(side):
        def blow(own, theirs):
            winner = "attacker" if own >= theirs else "defender"
            if not own + theirs or winner != side:
                return "none"
            power, level, armor, body = (8, 3, 3, 5) if side == "attacker" else (5, 2, 1, 3)
            level += abs(own - theirs) // 2
            return resisted(min(level, 4), 0, body, power + max(level - 4, 0) - armor)

        # The attacker has 1 more Reach and a modifier of +2; the defender has a Moderate wound.
        return chances(icepool.map(blow, successes(7, 5), successes(4, 6)))

    bout = {"damage": "(STR+2)S", "strength": 6, "dice": 7, "modifier": 2, "reach": 2, "attacker_impact": 1}
    bout |= {"defence": 4, "defence_reach": 1, "defence_damage": "5M", "impact": 3, "body": 5, "boxes": 3}
    assert odds("melee", **bout) == exchange("attacker")
    assert odds("melee", "attacker_wound", **bout) == exchange("defender")


def test_melee_stages_up_and_down_separately():
    rolls = {"attack": [4, 4], "defence": [1], "resist": [6]}
    assert sr3.melee(damage="5M", dice=2, defence=1, body=1, rolls=rolls).result.wound == "S"


def test_longer_reach_may_hinder_the_opponent_instead():
    bout = {"weapon": "staff", "strength": 3, "dice": 1, "defence": 2, "body": 0, "attacker_body": 0}
    rolls = {"attack": [4], "defence": [5, 5]}
    assert sr3.melee(**bout, rolls=rolls).result.attacker_wound == "M"
    assert sr3.melee(**bout, reach_hinders=True, rolls=rolls).result.wound == "M"


def test_hard_armor_adds_dice_against_a_blow_only_by_the_switch():
    bout = {
        "damage": "4M",
        "dice": 1,
        "defence": 0,
        "body": 2,
        "wearing": "Riot suit",
        "rolls": {"attack": [5]},
    }
    assert sr3.melee(**bout).result.resist_dice == 2
    assert sr3.melee(**bout, grades_beyond_guns=True).result.resist_dice == 6


@pytest.mark.parametrize(
    ("kind", "scatter", "correction", "band", "tn"),
    [("standard", 1, 2, "short", 4), ("aerodynamic", 2, 4, "long", 8), ("launched", 3, 4, "medium", 5)],
)
def test_grenade_odds_behind_a_barrier(kind, scatter, correction, band, tn):
    def blast(hits, rolled):
        power = 10 - 2 * max(rolled - correction * hits, 0) - 2
        return resisted(3, hits, 4, power - 3) if power > 0 else "none"

    found = odds("grenade", damage="10S", loss=2, kind=kind, dice=4, range=band, impact=3, body=4, behind=2)
    assert found == chances(icepool.map(blast, successes(4, tn), scatter @ icepool.d6))


@pytest.mark.parametrize(("direction", "power"), [(1, 9), (4, 3), (2, 5), (6, 5)])
def test_scatter_moves_the_blast_along_the_line_or_aside(direction, power):
    others = [{"name": "Bo", "body": 0, "offset": 4}]
    rolls = {"attack": [1], "scatter": [3], "direction": [direction]}
    done = sr3.grenade(grenade="offensive", dice=1, body=0, others=others, rolls=rolls).result
    assert (done.scatter, done.damage, done.others["Bo"].damage) == (3, "7S", f"{power}S")


@pytest.mark.parametrize(("spell", "attribute"), [("manabolt", 4), ("powerbolt", 7)])
def test_combat_spell_odds(spell, attribute):
    def effect(cast, resist):
        return wound(2 + (cast - resist) // 2) if cast > resist else "none"

    casting = {"spell": spell, "force": 5, "level": "M", "dice": 8, "caster_willpower": 5, "caster_stun": 1}
    found = odds("spell", **casting, willpower=4, body=7, impact=9)
    assert found == chances(icepool.map(effect, successes(8, attribute + 1), successes(attribute, 5)))


def test_elemental_spell_odds():
    def effect(cast, dodge):
        return resisted(2, cast - dodge, 4, 8 - 2 - 2) if cast and dodge <= cast else "none"

    casting = {"spell": "Lightning Bolt", "force": 8, "level": "M", "dice": 6, "caster_willpower": 5}
    found = odds("spell", **casting, body=3, resist_pool=1, dodge=2, impact=5, behind=2)
    assert found == chances(icepool.map(effect, successes(6, 4), successes(2, 4)))


@pytest.mark.parametrize(
    ("spell", "force", "level", "code"),
    [
        ("manabolt", 6, "S", "3S Stun"),
        ("stunbolt", 3, "L", "2L Stun"),
        ("stunball", 7, "M", "2S"),
        ("fireball", 5, "D", "7D Stun"),
    ],
)
def test_drain(spell, force, level, code):
    casting = {
        "spell": spell,
        "force": force,
        "level": level,
        "dice": 2,
        "caster_willpower": 5,
        "drain_pool": 2,
    }
    casting |= {"body": 3, "willpower": 3, "caster_boxes": 6}
    assert sr3.spell(**casting, seed=1).result.drain_code == code
    assert odds("spell", "drain", **casting) == chances(resisted(WOUNDS.index(code[1]), 0, 7, int(code[0])))


@pytest.mark.parametrize(("spell", "hurts"), [("manaball", False), ("powerbolt", False), ("powerball", True)])
def test_only_a_physical_area_combat_spell_passes_a_barrier(spell, hurts):
    casting = {"force": 6, "level": "S", "dice": 1, "caster_willpower": 0, "body": 0, "willpower": 0}
    done = sr3.spell(spell=spell, **casting, behind=3, rolls={"cast": [5]}).result
    assert (done.wound, done.behind) == ("S" if hurts else "none", 3 if spell == "manaball" else 2)
    assert done.drain != "none"


def test_one_casting_roll_meets_each_targets_own_number():
    others = [
        {"name": "Bo", "body": 1, "willpower": 5},
        {"name": "Far", "body": 1, "willpower": 1, "offset": -7},
    ]
    casting = {
        "spell": "stunball",
        "force": 6,
        "dice": 4,
        "caster_willpower": 0,
        "willpower": 2,
        "others": others,
    }
    done = sr3.spell(**casting, rolls={"cast": [2, 3, 4, 5], "resist": [[1, 1], [1] * 5]}).result
    assert [done.stun, *(other.stun for other in done.others.values())] == [6, 1, 0]


def test_a_rule_file_adds_spells_and_gear():
    rows = {
        "spells": {"acid": {"type": "elemental", "drain": 2}},
        "melee_weapons": {"oar": {"damage": "(STR+4)L Stun", "reach": 2}},
        "grenades": {"satchel": {"damage": "15D", "loss": 0.5}},
    }
    common = {"rules": {"shadowrun": rows}, "dice": 1, "body": 0}
    assert sr3.spell(spell="acid", force=4, caster_willpower=0, **common).result.drain_code == "4L Stun"
    assert (
        sr3.melee(weapon="oar", strength=3, defence=0, rolls={"attack": [2]}, **common).result.damage
        == "7L Stun"
    )
    assert (
        sr3.grenade(grenade="satchel", rolls={"attack": [1], "scatter": [3]}, **common).result.damage == "13D"
    )


@pytest.mark.parametrize(
    ("inputs", "damage", "tn"),
    [
        ({"damage": "9L"}, None, None),
        ({"damage": "12D Stun"}, None, None),
        ({"damage": "6L", "rounds": 3}, "4L", 4),
        ({"damage": "15S", "armor": 5}, "7M", 2),
        ({"damage": "13S", "armor": 5}, "6M", None),
        ({"damage": "13S-2", "armor": 5}, "6M", 3),
        ({"damage": "13S", "armor": 5, "rules": "book"}, "6M", 2),
        ({"damage": "11M", "armor": 5, "rounds": 3, "rules": "book"}, "7M", None),
        ({"damage": "9M", "armor": 9, "ammo": "anti-vehicle"}, "9M", 5),
    ],
)
def test_a_shot_at_a_vehicle(inputs, damage, tn):
    done = sr3.fire(dice=1, body=1, vehicle=True, dodge=5, rolls={"attack": [19]}, seed=1, **inputs).result
    assert (done.damage, done.resist_tn, done.pool_spent, done.knockdown) == (damage, tn, 0, "none")


def test_a_vehicle_is_destroyed_and_not_dead():
    done = sr3.resist(damage="20D", successes=4, body=0, boxes=9, vehicle=True).result
    assert (done.boxes, done.overflow, done.dead, done.destroyed) == (10, 0, False, True)


@pytest.mark.parametrize("action", ["melee", "grenade", "spell", "resist"])
def test_repeating_carries_the_wounds(action):
    example = overpen.games.find_action(f"sr3.{action}").example
    once, twice = (
        overpen.run({"action": f"sr3.{action}", "input": example, "odds": "boxes", "repeat": repeat})["odds"]
        for repeat in (1, 2)
    )
    assert sum(row["value"] * row["p"] for row in twice) > sum(row["value"] * row["p"] for row in once)


@pytest.mark.parametrize(
    ("spell", "cover", "warns"),
    [("manabolt", 100, True), ("manabolt", 75, False), ("flamethrower", 100, False)],
)
def test_a_combat_spell_at_a_target_that_cannot_be_seen_gets_a_warning(spell, cover, warns):
    answer = sr3.spell(
        spell=spell, force=4, dice=6, caster_willpower=5, willpower=3, body=3, cover=cover, seed=1
    )
    assert any("needs sight" in warning for warning in answer.warnings) is warns
