"""Each row of the manual's rulings names a test here, so that a new ruling cannot go without one."""

import re
from pathlib import Path

from overpen.games import every_step

HERE = Path(__file__).parent
PAGES = [(HERE.parents[2] / "docs" / f"shadowrun{edition}.md").read_text("utf-8") for edition in (2, 3)]
RULINGS = re.findall(r"^\| (.+?) \| (?:house|book|assumed)[a-z, ]* \|(.*)\|$", "\n".join(PAGES), re.MULTILINE)

# How a row starts, and how the name of its test does.
TESTS = {
    "Power under half": "exactly_half",
    "Power from exactly half": "exactly_half",
    "Above that": "the_printed_examples",
    "The hole comes": "the_printed_examples",
    "Damage and penetration both": "the_printed_examples",
    "APDS and anti-vehicle": "the_books_values_stand",
    "Cannon rounds": "the_printed_examples",
    "Any barrier at all": "some_attacks_never_pass",
    "Where a spell's": "a_spell_is_told",
    "Needles stop": "some_attacks_never_pass",
    "That rating is the current": "a_needle_passes",
    "Acid over twice": "acid_takes",
    "That point does not": "acid_takes",
    "Fractions are kept": "fractions_are_kept",
    "Half a point": "rounds_are_averaged",
    "Rating 0": "a_penetration_rating_is_never",
    "Holes are listed": "a_hole_gives_no",
    "From two rounds up": "the_two_simple_burst",
    "A burst meets": "the_printed_burst",
    "With the errata": "the_two_simple_burst",
    "The code that you give": "the_attack_type_does_not",
    "Target numbers of": "the_books_range_table",
    "Each band beyond": "power_and_penetration_fall",
    "Magnification changes": "magnification_",
    "Shot has target": "shot_without_choke",
    "A shotgun's flechette": "flechette_is_shot",
    "Shot's loss": "shot_without_choke",
    "With choke": "the_books_choke",
    "The kind of ammunition": "a_kind_of_round",
    "APDS halves": "ammunition_has_effects",
    "A code that ends": "a_code_marked_as",
    "Gel does stun": "gel_is_stun",
    "A weapon that is listed": "shot_and_slugs",
    "A silenced weapon": "a_silenced_weapon",
    "Visibility, movement": "each_named_modifier",
    "Each full quarter": "blind_fire_is_counted",
    "Of a smartlink": "magnification_changes",
    "A laser works": "only_the_book_limits",
    "Crouching": "range_and_posture",
    "Sighting gives": "aiming_magnification",
    "Unsighted fire": "unsighted_fire",
    "Compensation from": "rounds_fired_earlier",
    "Heavy weapons": "heavy_weapons_double",
    "Single shots": "a_tied_dodge",
    "In full auto": "full_auto_between",
    "A shooter with no": "without_compensation",
    "Full auto is dodged": "in_full_auto_the_shooters",
    "Full auto and suppression": "only_full_auto_passes",
    "Rate of fire": "the_rate_of_fire_is",
    "The order is": "falloff_then_the_barrier",
    "Penetration is added": "penetration_as_against",
    "Hard or hardened": "penetrated_armor_keeps",
    "Hard armor gives": "spazzamonis",
    "Hardened armor stops": "the_three_grades",
    "Hard and hardened": "whether_the_burst_bonus",
    "Power under 2": "power_under_2",
    "Layered armor": "layers_are",
    "One location": "one_location_is",
    "Wounds fill": "both_tracks",
    "An unconscious": "an_unconscious_target",
    "Knockdown is": "a_worse_wound",
    "Potential hits are the": "fire_that_cannot",
    "Each dodge success": "bobs_first",
    "The fifth is": "cover_comes_first",
    "The shooter's target": "the_target_number_takes",
    "The burst is 1": "one_round_is_a_plain",
    "Potential hits are not": "bob_crosses",
    "By the book, a dodge": "by_the_book",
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
