"""A rule file can change each figure, and the rule follows it."""

import re
from fractions import Fraction

import icepool
import pytest

from overpen import sr2, sr3
from overpen.core.errors import InputError
from overpen.core.fight import Fight, GroupRules, Roles
from overpen.core.shelf import NO_SHELF
from overpen.core.values import FrozenMap, to_json
from overpen.fight import declare
from overpen.games.shadowrun.actions.movement import DROP, MOVE
from overpen.games.shadowrun.armor import layered
from overpen.games.shadowrun.gear import Armor
from overpen.games.shadowrun.rules import RULEBOOK
from overpen.games.shadowrun.table.characters import Character
from overpen.games.shadowrun.table.turn import TURNS, Turn
from tests.games.shadowrun.firing import dodge_roll, fire, shot

OUTFIT = layered([Armor(name="Coat", ballistic=5, impact=2), Armor(name="Vest", ballistic=4, impact=4)])
CHOKED = {"ammo": "shot", "use_choke": True, "choke": 2, "distance": 5, "weapon_class": "shotgun"}
FLECHETTE = {"ammo": "flechette", "book_ammo": True}
TRACERS = {"ammo": "tracer", "book_ammo": True, "rounds": 6, "range": "long", "falloff": False}
NO_RESISTANCE = {"body": 3, "rolls": {"resist": [1, 1, 1], "knockdown": [3, 5, 8]}, "knockdown": True}


def rules_with(key, value):
    for part in reversed(f"shadowrun.{key}".split(".")):
        value = {part: value}
    return value


def of(rule, field, **inputs):
    return lambda rules: getattr(rule(**inputs, rules=rules), field)


def tn(**inputs):
    return of(shot, "min_tn", **inputs)


def dodge(**inputs):
    return lambda rules: int(re.search(r"target (\d+)", dodge_roll(fire(dodge=1, rules=rules, **inputs)))[1])


def result(action, field, **inputs):
    return lambda rules: getattr(action(**inputs, rules=rules, seed=1).result, field)


def covering(field, rolls=(), **inputs):
    inputs = {"damage": "7L", "dice": 1, "body": 0, "rounds": 8} | inputs
    return result(sr3.suppress, field, rolls={"attack": [99], **dict(rolls)}, **inputs)


def wall(field, damage, attack="regular"):
    return result(sr2.barrier, field, rating=10, damage=damage, attack=attack)


def essence(**inputs):
    return lambda rules: float(sr3.cyberware(**inputs, rules=rules).result.essence)


def struck(field, **inputs):
    return lambda rules: getattr(sr3.melee(dice=2, defence=0, body=0, rules=rules, **inputs).result, field)


def melee_tn(**inputs):
    def ask(rules):
        steps = sr3.melee(damage="6M", dice=1, defence=0, body=0, rules=rules, **inputs).steps
        return int(re.search(r"at target (\d+)", " ".join(step.text for step in steps))[1])

    return ask


def cast(field, **inputs):
    casting = {"spell": "flamethrower", "force": 6, "dice": 1, "caster_willpower": 0, "body": 0} | inputs
    return lambda rules: getattr(sr3.spell(**casting, rolls={"cast": [9]}, rules=rules).result, field)


def moved(rules, action, roles):
    pieces = {"Joe": Character(at=0), "Bob": Character(at=4)}
    kept = GroupRules(RULEBOOK.find(rules, NO_SHELF), {})
    fight = Fight(pieces=FrozenMap(pieces), group_rules=FrozenMap(sr3=kept)).with_turn(TURNS, Turn(turn=1))
    return declare(fight, action, roles, {})


def dropping(rules):
    return moved(rules, DROP, Roles("Joe"))


ANTI_VEHICLE = {"vehicle": True, "armor": 8, "ammo": "anti-vehicle"}

# The key, another value for it, a question, and its answer by the built-in figure and by that one.
FIGURES = [
    ("lowest_tn", 3, tn(modifier=-5), 2, 3),
    ("lowest_tn", 5, dodge(), 4, 5),
    ("lowest_tn", 3, of(shot, "resist_tn", armor=9), 2, 3),
    ("range_tn", [3, 5, 7, 11], tn(range="extreme"), 9, 11),
    ("range_tn", [3, 5, 7, 11], tn(range="long", magnification=2), 4, 3),
    ("die.sides", 10, of(shot, "hits", attack=[6], modifier=3), 1, 0),
    ("die.reroll_modifier", -1, of(shot, "hits", attack=[6], modifier=3), 1, 0),
    ("modifiers.blind_fire", 5, tn(blind=True), 12, 9),
    ("modifiers.percent_per_cover_step", 10, tn(cover=30), 6, 10),
    ("modifiers.cover_step", 1, tn(cover=50), 8, 6),
    ("modifiers.shooter_cover_step", 3, tn(shooter_cover=50), 6, 10),
    ("modifiers.most_shooter_cover_steps", 1, tn(shooter_cover=100), 7, 5),
    ("modifiers.melee", 1, tn(melee=3), 10, 7),
    ("modifiers.earlier_target", 1, tn(earlier_targets=3), 10, 7),
    ("modifiers.two_guns", 3, tn(two_guns=True), 6, 7),
    ("modifiers.called_shot", 6, tn(called_shot=True), 8, 10),
    ("modifiers.aim", -2, tn(aim=3, range="extreme"), 6, 3),
    ("modifiers.skill_per_aim", 1, tn(aim=9, skill=5, range="extreme"), 7, 4),
    ("modifiers.tracer", -2, tn(**TRACERS), 4, 2),
    ("modifiers.laser_reach", 20, tn(device="laser", laser_limits=True, range="short", distance=50), 3, 4),
    ("modifiers.movement", {"running": 2}, tn(movement="running"), 8, 6),
    ("modifiers.bad_ground", {"walking": 3}, tn(movement="walking", bad_ground=True), 6, 7),
    ("modifiers.target_movement", {"walking": 1}, tn(), 4, 5),
    ("devices", {"smartlink": -1}, tn(device="smartlink"), 2, 3),
    ("devices", {"none": 1}, tn(), 4, 5),
    ("cover", {"light": 50}, tn(in_cover="light"), 6, 8),
    ("visibility", {"mist": [3, 3, 3, 1, 1]}, tn(visibility="mist", vision="thermo"), 4, 5),
    ("range_falloff.power", -2, of(shot, "damage", range="long"), "7M", "5M"),
    ("range_falloff.penetration", 0, of(shot, "armor_faced", range="long", armor=3), 5, 3),
    ("shot.tn", 5, tn(ammo="shot", range="extreme"), 4, 5),
    ("shot.smartlink", 0, tn(ammo="shot", device="smartlink"), 3, 4),
    ("shot.power", [2, 0, -2, -4], of(shot, "damage", ammo="shot"), "9M", "11M"),
    ("shot.levels", [1, 0, 0, 0], of(shot, "damage", ammo="shot"), "9M", "9S"),
    ("shot.dodge", [1, 1, 1, 1], dodge(ammo="shot"), 6, 5),
    ("shot.choke_power", -3, of(shot, "damage", **CHOKED), "7M", "3M"),
    ("shot.choke_tn", 0, tn(**CHOKED), 2, 4),
    ("shot.choke_dodge", 2, dodge(**CHOKED), 6, 8),
    ("recoil.per_round", 3, tn(rounds=3), 6, 10),
    ("recoil.heavy_per_round", 3, tn(rounds=3, heavy=True, double_heavy_recoil=True), 8, 10),
    ("recoil.sighting_comp", 3, tn(rounds=3), 6, 4),
    ("bursts.rounds", 5, of(shot, "rounds_fired", mode="burst"), 3, 5),
    ("bursts.rounds", 5, tn(rounds=5), 4, 8),
    ("bursts.power_per_round", 2, of(shot, "damage", rounds=3), "12S", "15S"),
    ("bursts.rounds_per_level", 2, of(shot, "damage", rounds=6), "15D", "15D+"),
    ("bursts.rounds_per_level", 1, of(shot, "damage"), "9M", "9M"),
    ("bursts.rounds_per_tracer", 2, of(shot, "damage", **TRACERS), "13D", "12D"),
    ("dodge.tn", 5, dodge(), 4, 5),
    ("dodge.tn", 5, covering("potential_hits", {"dodge": [4]}, dodge=1, house_suppression=False), 7, 8),
    ("dodge.rounds_per_point", 2, dodge(rounds=8), 6, 8),
    ("armor.hard_under", 4, of(shot, "resist_dice", armor=8, armor_grade="hard"), 1, 3),
    ("armor.hard_dice", 2, of(shot, "resist_dice", armor=10, armor_grade="hard"), 3, 6),
    ("armor.second_layer_percent", 100, of(shot, "armor_faced", wearing=OUTFIT), 7, 9),
    ("armor.second_layer_percent", 0, of(shot, "armor_faced", wearing=OUTFIT, **FLECHETTE), 10, 8),
    ("armor.apds_percent", 25, of(shot, "armor_faced", armor=9, ammo="apds", book_ammo=True), 4, 2),
    ("armor.flechette_impact_times", 3, of(shot, "armor_faced", armor=7, impact=3, **FLECHETTE), 7, 9),
    ("wounds.successes_per_level", 1, of(shot, "wound"), "M", "S"),
    ("wounds.called_shot_levels", 2, of(shot, "damage", called_shot=True), "9S", "9D"),
    ("wounds.flechette_levels", 0, of(shot, "damage", **FLECHETTE), "9S", "9M"),
    ("wounds.boxes", {"M": 4}, of(shot, "boxes"), 3, 4),
    ("wounds.boxes", {"D": 8}, of(shot, "knockdown", damage="9D"), "prone", "prone"),
    ("wounds.modifiers", list(range(10)), tn(shooter_boxes=5, shooter_stun=1), 7, 8),
    ("knockdown_test.power_percent", 100, of(shot, "knockdown", **NO_RESISTANCE), "staggered", "prone"),
    (
        "knockdown_test.gel_power_percent",
        25,
        of(shot, "knockdown", ammo="gel", book_ammo=True, **NO_RESISTANCE),
        "staggered",
        "none",
    ),
    ("knockdown_test.successes", {"M": 2}, of(shot, "knockdown", **NO_RESISTANCE), "staggered", "none"),
    ("knockdown_test.successes", {"M": 0}, of(shot, "knockdown"), "due", "none"),
    ("suppression.fewest_squares", [2, 2, 2, 2], covering("potential_hits", range="extreme"), 2, 4),
    ("suppression.dodge_tn", 5, covering("potential_hits", {"dodge": [5]}, dodge=1), 8, 6),
    ("suppression.dodge_removes", 5, covering("potential_hits", {"dodge": [9]}, dodge=1, rounds=40), 37, 35),
    ("suppression.dodge_removes_percent", 30, covering("potential_hits", {"dodge": [9]}, dodge=1), 6, 5),
    ("suppression.hits_per_point", 8, covering("tn"), 2, 3),
    ("suppression.first_rounds", 2, covering("hits"), 2, 3),
    ("suppression.hits_per_round", 2, covering("hits"), 2, 5),
    ("suppression.book_modifier", 3, covering("tn", house_suppression=False), 6, 7),
    (
        "turn.initiative_sides",
        2,
        lambda rules: max(sr3.initiative.odds("initiative", reaction=0, rules=rules).weights),
        6,
        2,
    ),
    ("turn.initiative_per_pass", 8, result(sr3.rate, "passes", rpm=600, initiative=17), 2, 3),
    ("turn.turns_per_minute", 12, result(sr3.rate, "rate", rpm=600, initiative=1), 30, 50),
    ("turn.book_rounds", 6, of(shot, "rounds_fired", rounds=20, use_rate_of_fire=False), 10, 6),
    ("turn.book_rounds", 6, covering("rounds_fired", rounds=None, use_rate_of_fire=False), 10, 6),
    ("phase.simple_actions", 3, result(sr3.reload, "actions"), 2, 3),
    ("phase.free_actions", 0, lambda rules: len(dropping(rules).warnings), 0, 1),
    ("phase.run_times", 2, result(sr3.move, "metres", start=0, to=50, quickness=5), 15, 10),
    ("vehicles.power_percent", 75, of(shot, "damage", vehicle=True), "4L", "6L"),
    ("vehicles.levels_lost", 0, of(shot, "damage", vehicle=True), "4L", "4M"),
    ("vehicles.anti_vehicle_armor_percent", 25, of(shot, "armor_faced", **ANTI_VEHICLE), 4, 2),
    ("melee.tn", 6, melee_tn(), 4, 6),
    ("melee.friend", -2, melee_tn(defence_friends=2), 6, 8),
    ("melee.most_friends", 2, melee_tn(defence_friends=6), 8, 6),
    ("melee.reach", -2, melee_tn(reach=1), 3, 2),
    ("melee.superior_position", -2, melee_tn(superior="attacker"), 3, 2),
    ("melee.opponent_prone", -1, melee_tn(prone=True), 2, 3),
    ("melee.visibility_percent", 100, melee_tn(visibility="minimal-light"), 7, 10),
    ("melee.power_past_deadly", 3, struck("damage", damage="6D", rolls={"attack": [5, 5]}), "7D", "9D"),
    ("melee.distance", 3, lambda rules: moved(rules, MOVE, Roles("Joe", ("Bob",))).inputs.to, 3, 1),
    ("magic.elemental_tn", 6, cast("tn"), 4, 6),
    ("magic.half_impact_percent", 100, cast("armor_faced", impact=5), 2, 5),
    ("magic.drain_force_percent", 100, cast("drain_code"), "4M Stun", "7M Stun"),
    ("magic.drain_past_deadly", 1, cast("drain_code", level="D"), "6D Stun", "5D Stun"),
    (
        "magic.attributes_per_pool_die",
        2,
        lambda rules: Character(magic=6).full_spell_pool(RULEBOOK.find(rules, NO_SHELF)),
        4,
        6,
    ),
    ("barriers.wear_from_percent", 25, wall("rating", "5M"), 10, 9),
    ("barriers.wear", 3, wall("rating", "10M"), 9, 7),
    ("barriers.excess_times", 4, wall("rating", "30M"), 8, 6),
    ("barriers.hole_per_point", 0.1, wall("holes", "35M"), (1.5,), (0.3,)),
    ("barriers.acid_over_times", 1.2, wall("rating", "15M", "acid"), 9, 8),
    ("barriers.acid_wear", 20, wall("rating", "25M", "acid"), 6, 0),
    ("cyberware.bone_lacing", {"essence": 10}, essence(item="kevlar bone lacing"), 0.8, 0.9),
    (
        "cyberware.obvious_limb",
        {"nuyen": 20},
        result(sr3.cyberware, "nuyen", item="obvious arm"),
        37500,
        60000,
    ),
    ("cyberware.synthetic_limb", {"essence": 90}, essence(item="synthskin arm"), 0.6, 0),
    ("cyberware.synthskin_limb", {"essence": 5}, essence(item="synthskin arm"), 0.6, 0.7),
    ("cyberware.mp_per_essence", 1000, essence(mp=100), 0.2, 0.1),
    ("cyberware.book_mp_per_essence", 100, essence(mp=150, house_cyberware=False), 0.5, 1.5),
    ("cyberware.nuyen_per_mp", 100, result(sr3.cyberware, "nuyen", mp=10), 1500, 1000),
]


@pytest.mark.parametrize(
    ("key", "value", "ask", "usual", "changed"), FIGURES, ids=[row[0] for row in FIGURES]
)
def test_a_changed_figure_takes_effect(key, value, ask, usual, changed):
    assert (ask("house"), ask(rules_with(key, value))) == (usual, changed)


def test_no_figure_is_left_untried():
    rules, tried = RULEBOOK.built_in(), {row[0] for row in FIGURES}
    for table, figures in to_json(rules).items():
        if hasattr(getattr(rules, table), "__struct_fields__"):
            assert {f"{table}.{key}" for key in figures} <= tried


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("die.sides", 1),
        ("die.reroll_modifier", -2),
        ("range_tn", [4, 5, 6]),
        ("wounds.successes_per_level", 0),
        ("wounds.boxes.X", 1),
        ("wounds.modifiers", [1, 2, 3]),
        ("suppression.dodge_removes_percent", 101),
        ("suppression.hits_per_rounds", 4),
        ("barriers.excess_times", float("nan")),
        ("devices.laser", "much"),
    ],
)
def test_a_figure_out_of_bounds_is_refused_by_its_key(key, value):
    with pytest.raises(InputError, match=re.escape(f"shadowrun.{key}")):
        shot(rules=rules_with(key, value))


@pytest.mark.parametrize(("sides", "less"), [(8, 0), (6, 1), (4, 1)])
def test_exact_odds_use_the_rule_sets_die(sides, less):
    plain = die = icepool.d(sides)
    for _ in range(5):
        die = plain.map({sides: sides - less + die})
    rules = rules_with("die", {"sides": sides, "reroll_modifier": -less})
    odds = sr3.fire.odds("hits", damage="9M", dice=2, body=0, rounds=9, modifier=1, rules=rules)
    hits = icepool.highest(die, die).map(lambda best: min(best - 4, 9) if best >= 5 else 0)
    exact = {value: Fraction(weight, odds.total) for value, weight in odds.weights.items()}
    assert exact == {value: hits.probability(value) for value in hits}


def test_every_test_rolls_the_rule_sets_die():
    inputs = {"damage": "9L", "dice": 9, "body": 9, "dodge": 1, "knockdown": True}
    rules = rules_with("die.sides", 10)
    answers = [
        action(**inputs, **more, seed=seed, rules=rules)
        for seed in range(9)
        for action, more in [
            (sr3.fire, {}),
            (sr3.fire, {"rounds": 4}),
            (sr3.suppress, {"rounds": 9}),
            (sr3.suppress, {"rounds": 9, "house_suppression": False}),
        ]
    ]
    rolls = {(roll.name, roll.die.sides) for answer in answers for roll in answer.rolls}
    assert rolls == {("attack", 10), ("dodge", 10), ("resist", 10), ("knockdown", 10)}


def test_a_rule_file_keeps_hit_locations_coverage_and_knockdown():
    rules = {"shadowrun": {"hit_locations": "example", "coverage": "example", "knockdown": True}}
    rolls = {"location": [6, 6], "resist": [1], "knockdown": [1]}
    kept = shot(rolls=rolls, rules=rules, armor=4, body=1)
    assert (kept.location, kept.armor_faced, kept.knockdown) == ("leg", 2, "prone")
    assert shot(rolls=rolls, rules=rules, body=1, knockdown=False).knockdown == "due"
