import re

import pytest
from msgspec.structs import replace

from overpen.core.errors import InputError
from overpen.formats.rule_file import SECTIONS
from overpen.formats.rule_template import rule_template
from overpen.games import find_rulebook
from overpen.library import Library


@pytest.fixture
def rules(read):
    def rules(text, section="shadowrun"):
        (rule_file,) = read(text, "ours.toml").things("rules")
        return find_rulebook(section).find(rule_file.contents, Library())

    return rules


@pytest.mark.parametrize(
    ("text", "key", "advice"),
    [
        ("[shadorun]", "shadorun", "Did you mean shadowrun"),
        ("falloff = false", "falloff", "such as [shadowrun]"),
        ("name = 5\n[chromatic]", "name", "Give text"),
        ('name = "Book"\n[chromatic]', "name", "built-in"),
        ('name = "a,b"\n[chromatic]', "name", "a list"),
        ("format = 2\n[future]", "format", "Upgrade"),
        ("chromatic = 3", "chromatic", "should be a table"),
        ('[battletech]\nbase = "omin"', "battletech.base", "Did you mean omni"),
        ("[shadowrun]\nfallof = false", "shadowrun.fallof", "Did you mean falloff"),
        ("[chromatic]\nhit_on = 7", "chromatic.hit_on", "from 1 to 6"),
        ("[shadowrun.attacks]\nx = { damage = -1 }", "shadowrun.attacks.x.damage", "> 0"),
        ("[shadowrun.attacks]\nx = { damage = nan }", "shadowrun.attacks.x.damage", "> 0"),
        ("[shadowrun.materials]\nx = {}", "shadowrun.materials.x.rating", "needed"),
        ('[battletech.original]\narm = ["head"]', "battletech.original", "arm can spread to"),
    ],
)
def test_a_mistake_is_reported_by_its_key(rules, text, key, advice):
    with pytest.raises(InputError) as raised:
        rules(text)
    assert raised.value.field == key
    assert key in raised.value.message
    assert advice in raised.value.message


def test_the_mistakes_of_every_section_are_listed_at_once(rules):
    with pytest.raises(InputError) as raised:
        rules('[shadowrun]\nmethod = "x"\nfallof = true\n[battletech]\ncrits = 7')
    keys = re.findall(r"\n  ([\w.]+):", raised.value.message)
    assert sorted(keys) == ["battletech.crits", "shadowrun.fallof", "shadowrun.method"]


def test_broken_toml_is_reported_by_its_line(rules):
    with pytest.raises(InputError, match="line 2"):
        rules("[shadowrun]\nmethod = errata")


def test_a_file_from_a_word_processor_reads_like_a_clean_one(rules):
    text = "[Shadowrun]\r\nmethod = \u201cErrata\u201d\r\n[Shadowrun.attacks]\r\nAPDS = { plus = \u20131 }"
    ours = rules(text.encode("utf-16"))
    assert (ours.name, ours.method) == ("ours", "errata")
    assert (ours.attacks["apds"].plus, ours.attacks["apds"].penetration) == (-1, 0.5)


@pytest.mark.parametrize("section", SECTIONS)
def test_the_template_shows_every_value_as_it_is(rules, section):
    uncommented = re.sub(r"(?m)^# ", "", rule_template())
    assert uncommented != rule_template()
    assert rules(uncommented, section) == replace(find_rulebook(section).built_in().in_full(), name="ours")


def test_an_import_lists_the_rows_that_a_file_adds_and_changes(read):
    text = """
        shadowrun.materials."brik wall".rating = 3
        battletech.weapons.er-ppc.heat = 14
    """
    assert read(text, "ours.toml").notes == [
        "It adds to shadowrun.materials: brik wall.",
        "It changes in battletech.weapons: er-ppc, enhanced-ppc, clan-er-ppc.",
    ]


def test_a_row_is_changed_by_its_alias_too(rules):
    ammunition = rules("battletech.ammunition.MG.damage = 1", "battletech").ammunition
    assert "MG" not in ammunition
    assert (ammunition["Machine Gun"].damage, ammunition["Machine Gun"].shots) == (1, 200)
