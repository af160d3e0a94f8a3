"""Pages speak the game's words, and never the command line's."""

import ast
import html
import re
from pathlib import Path

import pytest

import overpen
from overpen.games import action_names, find_action, find_kind
from overpen.web.forms.controls import ControlMaker
from overpen.web.forms.params import Params
from overpen.web.pages.lab_form import suggested_range
from overpen.web.wording import for_a_page

COMMAND = re.compile(r"`overpen |`table | --[a-z]{3}")
JARGON = re.compile(
    r"\b(sr[23]|bt|cs)[ .][a-z]+|\btw\b|\blrm-20\b|\b[a-z]+_[a-z]+\b|JSON|command line|\w=\w|`"
)
# No page can meet these: they are about a path, a port, or the text of a file.
NOT_FOR_PAGES = ("overpen/cli/", "server.py", "files.py", "web/wording.py", "rule_template.py")


def messages():
    for path in Path(overpen.__file__).parent.rglob("*.py"):
        if not any(f"/{part}" in path.as_posix() for part in NOT_FOR_PAGES):
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            texts = (node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
            yield from (node.value for node in texts if COMMAND.search(str(node.value)))


def test_no_message_sends_the_reader_of_a_page_to_the_command_line():
    assert len(list(messages())) > 10
    # Only what cannot be done in a browser at all may say what to run.
    found = [text for text in messages() if "on a computer" not in text]
    assert [text for text in found if COMMAND.search(for_a_page(text))] == []


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("dv must be a whole number.", "Damage value must be a whole number."),
        ("Under tw, give a weapon such as lrm-20.", "Under Total Warfare, give a weapon such as LRM 20."),
        ('Ask for the attempts until "wound>=L".', "Ask for the attempts until wound is at least Light."),
        ("Switch on use_choke.", "Switch on Choke counts."),
        ("There is no 'recoil_comp' in my_guns.csv.", "There is no 'recoil_comp' in my_guns.csv."),
        ("It is empty. Make one with `overpen table new NAME`.", "It is empty. Start one on the Table page."),
    ],
)
def test_a_message_is_reworded_but_the_users_own_words_are_not(message, expected):
    assert for_a_page(message) == expected


def seen(page):
    return html.unescape(re.sub(r"<head>.*</head>|<[^>]*>", " ", page.text, flags=re.S))


def test_every_action_is_in_the_games_words_in_resolve_and_the_lab(client):
    for name in action_names():
        resolve, lab = client.get(f"/resolve/{name}"), client.get(f"/lab?_action={name}")
        assert [found[0] for page in (resolve, lab) for found in JARGON.finditer(seen(page))] == [], name


@pytest.mark.parametrize(
    ("action", "name", "expected"),
    [
        ("sr3.fire", "cover", (0, 100, 25)),
        ("sr3.fire", "dice", (5, 15, 1)),
        ("sr3.fire", "modifier", (-4, 4, 1)),
        ("sr3.suppress", "rounds", (15, 120, 15)),
        ("bt.heat", "heat", (14, 30, 1)),
        ("cs.attack", "hit_on", (1, 6, 1)),
    ],
)
def test_a_suggested_range_covers_what_comes_up_in_play(action, name, expected):
    assert suggested_range(find_action(action), find_action(action).form.fields[name]) == expected


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ({"x[1]": "RT1", "x[4]": "LA5"}, '["RT1","LA5"]'),
        ({"x[1][_]": "CT1", "x[2][_]": "", "x[3][_]": "CT1"}, '["CT1","CT1"]'),
        ({"x[k1][_key]": "LT9", "x[k1][_]": "2"}, '{"LT9":"2"}'),
        ({"x[c1][_key]": "RT", "x[c1][armor]": "3"}, '{"RT":{"armor":"3"}}'),
        ({"x[c1][_key]": "RT", "x[c1][armor]": ""}, '{"RT":{}}'),
        ({"x[1][name]": "Wall", "x[1][shields][1][_]": "Joe"}, '[{"name":"Wall","shields":["Joe"]}]'),
        ({"x[all][0]": "1", "x[all][1]": "2"}, '["1","2"]'),
    ],
)
def test_rows_of_controls_are_sent_as_one_value(pairs, expected):
    assert Params.of(pairs.items()).inputs == {"x": expected}


@pytest.mark.parametrize("name", ["skills", "spells", "orders"])
def test_the_help_beside_rows_does_not_say_how_to_type_them(name):
    field = find_kind("character").form.fields[name]
    assert not re.search("blank|[=_]", ControlMaker(lambda _: {}).control(field, "").help)


def test_a_value_of_a_piece_is_named_as_its_editor_names_it():
    assert for_a_page("Set combat_pool or pool_spent.").lower() == "set combat pool or pool spent."
