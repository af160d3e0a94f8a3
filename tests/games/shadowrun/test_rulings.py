"""Each row of the manual's rulings names a test here, so that a new ruling cannot go without one."""

import re
from pathlib import Path

from overpen.games import every_step

HERE = Path(__file__).parent
PAGES = [(HERE.parents[2] / "docs" / f"shadowrun{edition}.md").read_text("utf-8") for edition in (2, 3)]
RULINGS = re.findall(r"^\| (.+?) \| (?:house|book|assumed)[a-z, ]* \|(.*)\|$", "\n".join(PAGES), re.MULTILINE)

# How a row starts, and how the name of its test does.
TESTS = {
    "If the Power": "exactly_half",
    "If it is at": "exactly_half",
    "If it is more": "the_printed_examples",
    "The hole counts": "the_printed_examples",
    "Damage and penetration both": "the_printed_examples",
    "Against APDS and": "the_books_values_stand",
    "Cannon rounds": "the_printed_examples",
    "Flare rounds, flash": "some_attacks_never_pass",
    "Where a spell's": "a_spell_is_told",
    "Needles never pass": "some_attacks_never_pass",
    "Those limits go": "a_needle_passes",
    "Acid takes 1": "acid_takes",
    "That extra point": "acid_takes",
    "Fractions are rounded": "fractions_are_kept",
    "Less than a": "rounds_are_averaged",
    "A rating of": "a_penetration_rating_is_never",
    "Holes are listed": "a_hole_gives_no",
    "A burst of": "the_two_simple_burst",
    "A burst meets": "the_printed_burst",
    "With the errata": "the_two_simple_burst",
    "The damage code": "the_attack_type_does_not",
    "The target number": "the_books_range_table",
    "For each range": "power_and_penetration_fall",
    "Magnification gives the": "magnification_",
    "Shotgun pellets, which": "shot_without_choke",
    "Flechette from a": "flechette_is_shot",
    "Shot does not": "shot_without_choke",
    "With the book's": "the_books_choke",
    "Under the house": "a_kind_of_round",
    "By the book, APDS": "ammunition_has_effects",
    "A code that ends": "a_code_marked_as",
    "Gel does stun": "gel_is_stun",
    "If a weapon": "shot_and_slugs",
    "A silenced weapon": "a_silenced_weapon",
    "The usual modifiers": "each_named_modifier",
    "Each full 25%": "blind_fire_is_counted",
    "A smartlink and": "magnification_changes",
    "A laser sight": "only_the_book_limits",
    "Crouching": "range_and_posture",
    "Using the sights": "aiming_magnification",
    "Firing without the": "unsighted_fire",
    "Recoil compensation from": "rounds_fired_earlier",
    "By the book, uncompensated": "heavy_weapons_double",
    "With a single": "a_tied_dodge",
    "In [full auto](#full-auto)": "full_auto_between",
    "With no recoil": "without_compensation",
    "A dodge escapes": "in_full_auto_the_shooters",
    "Full auto and suppression": "only_full_auto_passes",
    "A gun fires": "the_rate_of_fire_is",
    "A shot is": "falloff_then_the_barrier",
    "Penetration is added": "penetration_as_against",
    "Hard or hardened": "penetrated_armor_keeps",
    "Hard armor gives": "spazzamonis",
    "Hardened armor stops": "the_three_grades",
    "For those two": "whether_the_burst_bonus",
    "A Power below": "power_under_2",
    "Layered armor": "layers_are",
    "With hit locations": "one_location_is",
    "Light, Moderate, Serious": "both_tracks",
    "An unconscious": "an_unconscious_target",
    "The knockdown test": "a_worse_wound",
    "The potential hits": "fire_that_cannot",
    "The dodge has": "bobs_first",
    "That fifth is": "cover_comes_first",
    "The shooter's target": "the_target_number_takes",
    "The target is": "one_round_is_a_plain",
    "One target does": "bob_crosses",
    "By the book, the": "by_the_book",
    "Bone lacing": "one_item",
    "SynthSkin's": "one_item",
    "Skulls": "one_item",
}


def test_every_ruling_has_a_test():
    sources = "".join(path.read_text("utf-8") for path in HERE.glob("test_*.py"))
    assert [rule for rule, _ in RULINGS if not rule.startswith(tuple(TESTS))] == []
    assert len(RULINGS) == len(TESTS)
    assert [name for name in TESTS.values() if f"def test_{name}" not in sources] == []


def test_the_rulings_name_every_step():
    named = {step for _, changed_by in RULINGS for step in re.findall(r"`(sr\d\.\w+)`", changed_by)}
    assert named == {name for name in every_step() if name.startswith("sr")}
