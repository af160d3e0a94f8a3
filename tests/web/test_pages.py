"""What the server draws, without a browser."""

import csv
import io
import re
from html import unescape
from types import SimpleNamespace
from typing import Annotated
from urllib.parse import parse_qs, urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct

import overpen
from overpen import games
from overpen.core.action import Action
from overpen.core.fields import Input
from overpen.games import action_names, every_action, find_action
from overpen.games.words import input_title
from overpen.table import Table, fights, kinds
from overpen.web.app import PAGES
from overpen.web.forms.params import all_as_typed
from overpen.web.pages.lab_form import suggestions
from overpen.web.pages.table.piece_editor import Editor


def test_every_action_has_a_control_for_every_input_and_an_outcome(client):
    for name in action_names():
        action = find_action(name)
        for page in (client.get(f"/resolve/{name}"), client.get("/lab", params={"_action": name})):
            assert set(action.form.fields) <= set(re.findall(r'data-field="(\w+)"', page.text))
        outcome = client.get(f"/resolve/{name}/outcome", params=all_as_typed(action.example))
        assert 'class="headline"' in outcome.text


class Toss(Struct, frozen=True):
    coins: Annotated[int, Input("Coins to toss.", 1, 9)]


class Tossed(Struct, frozen=True):
    pips: int


def test_another_package_gets_a_form_and_a_broken_one_spoils_nothing(client, monkeypatch):
    toss = Action(
        name="fair.toss",
        summary="Toss some coins.",
        rule=lambda dice, toss: Tossed(dice.total("toss", toss.coins)),
        inputs=Toss,
        result=Tossed,
        question="pips",
        example={"coins": 2},
        rolls=("toss",),
    )
    points = {
        "fair.toss": SimpleNamespace(load=lambda: toss, value="fair:TOSS"),
        "fair.broken": SimpleNamespace(load=lambda: 1 / 0, value="fair:BROKEN"),
    }
    monkeypatch.setattr(games, "_installed", lambda: points)
    assert "resolve/fair.toss" in client.get("/").text
    assert "Coins to toss." in client.get("/resolve/fair.toss").text
    assert "Pips: 7" in client.get("/resolve/fair.toss/outcome?coins=2&_roll=toss:3+4").text
    assert "failed to load" in client.get("/resolve/fair.broken").json()["error"]["message"]


def test_every_fight_and_kind_of_piece_can_be_drawn_and_edited(client):
    table = Table.create("all")
    table.add("character", "Joe", {"skill": 5, "weapon": "Bison LMG"})
    for kind in kinds():
        at = {"_table": "all", "_kind": kind.name, "_piece": kind.name}
        assert client.get("/table/add/editor", params=at).status_code == 200
        assert client.post("/table/add", data=at | all_as_typed(kind.example)).text.startswith("Added")
        assert client.get("/table/set/editor", params=at).status_code == 200
        # Whatever an editor shows reads back as the same.
        before = table.piece(kind.name).values
        fight = table.fight()
        controls = Editor(fight, kind.form, kind.form.values(fight.pieces[kind.name])).layout().controls
        shown = {control.name: control.value for control in controls}
        saved = client.post("/table/set", data=at | shown | {"_changed": list(shown)})
        assert saved.status_code == 200, saved.text
        assert table.piece(kind.name).values == before
    for fight in fights():
        page = client.get(client.post("/table/new", data={"_fight": fight.name}).json()["next"])
        assert page.text.count('<article id="piece-') >= len(fight.pieces)


def test_a_row_that_is_deleted_in_an_editor_goes(client):
    table = Table.create("t")
    table.add("character", "Joe", {"skills": "pistols=5, smgs=6"})
    client.post("/table/set", data={"_table": "t", "_piece": "Joe", "_changed": "skills", "skills": "smgs=6"})
    assert table.piece("Joe").values["skills"] == {"smgs": 6}


def test_the_labs_questions_all_have_charts(client):
    for starter in suggestions().question:
        page = client.get(f"/lab/comparison?{starter.query}")
        assert 'class="chart"' in page.text, (starter.title, page.text)
        assert "refuse" not in page.text


def test_a_comparison_comes_with_its_table_as_csv(client):
    query = "_action=cs.attack&dv=5&rating=5&_vary1=pool&_over1=6..7&_of=success"
    saved = re.search(r'csv" data-content="([^"]*)', client.get(f"/lab/comparison?{query}").text)[1]
    assert [float(row[1]) for row in list(csv.reader(io.StringIO(saved)))[1:]] == pytest.approx(
        [1 / 3, 5 / 9]
    )
    assert client.get(f"/lab/comparison?{query}&_vary2=ap&_to.ap=lots").json()["error"]["field"] == "to.ap"


def test_a_blast_needs_no_bin(client):
    page = client.get("/mech/blasts", params={"unit": "Mars", "location": "RT", "damage": 5})
    assert "explodes for 5" in page.text


def test_the_keypad_has_the_faces_of_the_roll_and_rolls_on_only_if_the_game_does(client):
    def asked(action, query):
        page = client.get(f"/resolve/{action}/outcome?{query}&_ask=yes").text
        return re.findall(r'data-key="(.*?)"', page)[:-1], "6+3" in page

    assert asked("sr3.fire", "damage=9M&dice=3&body=3") == ([*"123456+"], True)
    assert asked("cs.hack", "pool=7&ice=4") == ([*"123456"], False)
    # An 8 is one critical hit, and a center torso has something in its first ten slots at least.
    slots, _ = asked("bt.explode", "unit=Mars&location=CT&damage=1&_roll=critical:4+4")
    assert "10" in slots


def test_a_table_downloads_and_opens_again(client):
    Table.start("cs")
    saved = client.get("/table/export", params={"_table": "heist"})
    assert "heist-2" in client.post("/import", content=saved.content).text
    assert Table("heist-2").view().pieces == Table("heist").view().pieces
    assert client.get("/table/markdown", params={"_table": "heist"}).text.startswith("# heist")


_NAMES = ["_table", "_action", "_target", "_shooter", "_piece", "_kind", "_game", "_log", "_seed", "_roll"]
_NAMES += ["_ask", "_of", "_repeat", "_until", "_revision", "_changed", "_like", "_field", "_by"]
_NAMES += ["unit", "location", "slot", "rules", "rating", "pool"]
_VALUES = [
    "heist",
    "door",
    "Brick",
    "cs",
    "cs.attack",
    "Mars",
    "RT",
    "5",
    "-1",
    "9" * 25,
    "{",
    "[1]",
    "\0",
    "é:",
]


def test_no_address_or_form_is_a_server_error(client):
    Table.start("cs")
    pages = [
        (route.method, re.sub(r"{.*?}", "cs.attack", route.path))
        for route in PAGES
        if not route.path.startswith(("/lab/study/start", "/table/delete"))
    ]

    @settings(max_examples=300)
    @given(st.sampled_from(sorted(pages)), st.dictionaries(st.sampled_from(_NAMES), st.sampled_from(_VALUES)))
    def answers(page, values):
        values = {"_table": "heist"} | values
        assert client.request(*page, params=values, data=values).status_code < 500

    answers()


def test_a_goal_that_can_be_reached_has_odds(client):
    page = client.get("/resolve/cs.hack/odds", params={"pool": 7, "ice": 4, "_until": "ice=0"})
    assert "More attempts than are listed" in page.text


def test_an_editor_changes_only_what_is_typed_into_it(client):
    table = Table.create("t")
    table.add(
        "mech", "Ember", {"unit": "Tinderbox TBX-2", "locations": "LA.armor=1", "load": 50, "pilot_hits": 2}
    )
    expected = table.piece("Ember").values
    for route, at, typed in (
        ("location", {"_location": "RT"}, {"armor": "5"}),
        ("location", {"_location": "LT"}, {"shots.LT4": "1"}),
        ("set", {}, {"unit": "tinderbox tbx-2", "pilot_hits": "+1"}),
    ):
        client.post(
            f"/table/{route}", data={"_table": "t", "_piece": "Ember", "_changed": list(typed), **at, **typed}
        )
    expected["locations"]["RT"]["armor"], expected["shots_left"]["LT4"], expected["pilot_hits"] = 5, 1, 3
    assert table.piece("Ember").values == expected


def test_gear_is_saved_from_the_rows_of_an_editor(client):
    table = Table.start("extraction")
    rows = {
        "weapons[1][_]": "Finch light pistol",
        "melee_weapons[1][_]": "Knife",
        "melee_weapons[2][_]": "Katana",
        "grenades[k1][_key]": "Concussion grenade",
        "grenades[k1][_]": "3",
    }
    at = {"_table": "extraction", "_piece": "Sable", "_changed": ["weapons", "melee_weapons", "grenades"]}
    assert client.post("/table/set", data=at | rows).status_code == 200
    sable = table.fight().pieces["Sable"]
    assert [each.name for each in (*sable.weapons, *sable.melee_weapons)] == [
        "Finch light pistol",
        "Knife",
        "Katana",
    ]
    assert [(each.name, each.count) for each in sable.grenades] == [("Concussion grenade", 3)]


def test_the_odds_of_a_hack_at_a_table_are_of_its_success(client):
    Table.start("heist")
    move = {"_table": "heist", "_action": "cs.hack", "_shooter": "Wire", "_target": "vault"}
    # Five dice are left of the pool, and each succeeds one time in three.
    assert f"{1 - (2 / 3) ** 5:.2%}" in client.get("/table/odds", params=move).text


BROWSING = {"accept": "text/html"}
TWO_ROWS = {
    f"shots_left[k{row}][{cell}]": text for row in (1, 2) for cell, text in (("_key", "RT5"), ("_", row))
}


@pytest.mark.parametrize(
    ("form", "answer", "own"),
    [
        ("/resolve/bt.explode", "/resolve/bt.explode/odds", {}),
        ("/resolve/bt.explode", "/resolve/bt.explode/outcome", {}),
        ("/lab", "/lab/comparison", {"_action": "bt.explode", "_vary1": "shots"}),
    ],
)
def test_a_form_with_two_rows_for_one_key_reloads_with_both_and_is_refused(client, form, answer, own):
    sent = {"unit": "Mars", "location": "RT", "slot": 5, **TWO_ROWS, **own}
    page = client.get(form, params=sent, headers=BROWSING)
    assert re.findall(r'name="shots_left\[k\d\]\[_\]" value="(\d)"', page.text) == ["1", "2"]
    error = {"message": "Two rows are for 'RT5'. Change one, or remove it.", "field": "shots_left"}
    assert client.get(answer, params=sent).json()["error"] == error


@pytest.mark.parametrize(
    "address",
    [
        *(f"/resolve/{name}?_of={of}" for name, of in (("sr3.fire", "until:boxes"), ("bt.fire", "damage"))),
        "/lab?_action=cs.hack&_vary1=pool&_vary2=ice&_by.ice=list&_find=likeliest",
        "/mech?unit=Mars",
        "/files?",
        "/playtest?_table=ambush&_who1=Guard&_figure=turns",
        "/table?_table=ambush&_shooter=Razor&_target=Guard",
        "/table?_table=duel&_shooter=Bastion&_target=Ember&_action=bt.fire",
    ],
)
@pytest.mark.parametrize("typed", ["lots", "-1", '[{"a'])
def test_whatever_is_typed_into_a_form_it_is_drawn_again_on_a_reload(client, address, typed):
    Table.start("ambush"), Table.start("duel")
    boxes = re.findall(r'<input id="[^"]*" name="([^"]*)"', client.get(address).text)
    assert boxes
    reloaded = client.get(f"{address}&{urlencode(dict.fromkeys(boxes, typed))}", headers=BROWSING)
    assert reloaded.status_code == 200


def test_a_mechs_jammed_weapons_are_not_under_a_characters_heading(client):
    Table.start("duel")
    page = client.get("/table/set/editor", params={"_table": "duel", "_piece": "Ember"}).text
    assert 'data-field="jammed"' in page
    assert "Weapons and ammunition" not in page


def test_the_range_to_a_rider_is_that_to_its_vehicle_and_is_kept_there(client):
    table = Table.start("ambush")
    table.add("vehicle", "car", {"body": 3, "armor": 0, "at": 30})
    table.set("Razor", {"at": 0})
    table.set("Guard", {"at": 5, "inside": "car"})
    move = {"_table": "ambush", "_action": "sr3.fire", "_shooter": "Razor", "_target": "Guard"}
    assert '>Guard<small aria-hidden="true">30 m<' in client.get("/table", params=move).text
    client.post("/table/keep", data=move | {"distance": 12, "_keep": "distance"})
    assert '>Guard<small aria-hidden="true">12 m<' in client.get("/table", params=move).text


@pytest.mark.parametrize(
    ("action", "shooter", "own", "defenders"),
    [
        ("sr3.fire", "Sable", {"pool": 2}, {"dodge": 1, "resist_pool": 1}),
        ("sr3.suppress", "Sable", {"rounds": 10}, {"dodge": 2, "dodge_each": 1}),
        ("sr3.melee", "Sable", {"pool": 2}, {"defence_pool": 1, "resist_pool": 1}),
        ("sr3.grenade", "Sable", {"pool": 1}, {"resist_pool": 1, "resist_pools": {"Guard 2": 1}}),
        ("sr3.spell", "Wick", {"spell": "fireball", "force": 3}, {"dodge": 1, "dodges": {"Guard 2": 1}}),
    ],
)
def test_again_leaves_the_defenders_to_choose_their_pool_dice_afresh(client, action, shooter, own, defenders):
    Table.start("extraction").set("Wick", {"spells": {"fireball": 3}})
    attack = {"action": action, "table": "extraction", "shooter": shooter, "target": "Guard 1", "seed": 1}
    overpen.run(attack | {"input": own | defenders})
    page = client.get("/table", params={"_table": "extraction", "_shooter": shooter}).text
    again = parse_qs(unescape(re.search(r'id="again"[^>]* data-tap="([^"]*)"', page)[1]))
    assert {name for name in again if not name.startswith("_")} == own.keys()


def test_the_bar_lists_a_choice_of_weapons_and_each_roll_to_hit_names_its_weapon(client):
    Table.start("duel")
    move = {"_table": "duel", "_action": "bt.fire", "_shooter": "Hound", "_target": "Billhook"}
    move |= {"weapons": "RT3, LT3", "rates.RT3": 2, "_ask": "yes"}
    page = client.get("/table", params=move).text
    assert re.findall(r'class="given"[^>]*>(.*?) <', page) == ["Weapons: 2 of 5", "RT3: 2 shots"]
    assert ", for Clan Ultra AC/5 in RT3</h2>" in page
    assert ", for Clan LRM 10 in LT3</h2>" in client.get("/table", params=move | {"_roll": "to_hit:1 2"}).text


def test_standing_still_is_not_told_as_a_change_from_none_to_none(client):
    Table.start("duel").next_turn(seed=1)
    page = client.post("/table/play", data={"_table": "duel", "_action": "bt.move", "_shooter": "Ember"}).text
    assert "Ember stays where it is" in page
    assert "none → none" not in page


def test_the_box_for_hexes_stays_in_sight_when_a_place_is_typed(client):
    Table.start("duel").next_turn(seed=1)
    move = {"_table": "duel", "_action": "bt.move", "_shooter": "Ember"}
    for typed in ({}, {"at": "3", "moved": "walked"}):
        form = client.get("/table", params=move | typed).text.partition('name="moved"')[2]
        assert 'name="hexes"' in form.partition("<details")[0]


def test_the_playtest_page_of_a_fight_that_is_over_offers_a_fresh_one(client):
    table = Table.start("ambush")
    for name in ("Guard", "Gunner"):
        table.set(name, {"boxes": 10})
    page = client.get("/playtest?table=ambush").text
    assert "This fight is over" in page
    assert 'name="_fight" value="ambush"' in page


@pytest.mark.parametrize("tap", ["_shooter=Hound&_action=bt.fire&_tick=RT3", "_drop=weapons"])
def test_dice_that_were_rolled_for_one_weapon_never_pass_to_another(client, tap):
    Table.start("duel")
    move = {"_table": "duel", "_action": "bt.fire", "_shooter": "Hound", "_target": "Billhook"}
    move |= {"weapons": "RT3, LT3", "_ask": "yes", "_roll": "to_hit:6 6"}
    assert "to_hit:6 6" in client.get("/table", params=move).text
    assert "to_hit:6 6" not in client.get("/table", params=move | {"_tap": tap}).text


def test_the_tabs_keep_to_the_table_that_is_open(client):
    Table.start("heist")
    Table.start("duel").use()

    def tabs(path):
        bar = client.get(f"/{path}?_table=heist").text.partition("</nav>")[0]
        return re.findall(r'href="((?:table|playtest)[^"]*)"', bar)

    assert tabs("table") == ["table", "playtest?_table=heist"]
    assert tabs("playtest") == ["table?_table=heist", "playtest"]


def test_no_two_inputs_of_an_action_have_one_title():
    for action in every_action():
        titles = list(map(input_title, action.form.fields))
        assert len(set(titles)) == len(titles), action.name


def amended(client, played, **changes):
    """The entry that is made by undoing a move, tapping Change it, changing some inputs and playing it."""
    table = Table(played["table"])
    overpen.run(played)
    table.undo()
    page = client.get("/table", params={"_table": table.name}).text
    tap = dict(parse_qs(unescape(re.search(r'id="amend".*?data-tap="(.*?)"', page)[1])))
    revision = table.revision()
    client.post("/table/play", data=tap | changes | {"_table": table.name, "_revision": revision})
    assert table.revision() > revision
    return table.log()[-1]


def test_real_dice_stay_with_their_weapons_when_others_fall_out_of_range(client):
    Table.start("duel")
    volley = {"action": "bt.fire", "table": "duel", "shooter": "Ember", "target": "Billhook"}
    rolls = {"to_hit": [[1, 2], [1, 1], [5, 6]], "location": [[3, 4]]}
    entry = amended(client, volley | {"input": {"weapons": "CT11,RT1,RA4"}, "rolls": rolls}, distance="10")
    assert (entry.rolls["to_hit"], entry.result["damage"]) == ([5, 6], 10)
    assert not [warning for warning in entry.warnings if "not needed" in warning]


@pytest.mark.parametrize(
    ("move", "given", "rolls"),
    [
        ("fire", {"dodge": 2}, {"attack": [5, 5, 5, 5, 1, 1], "dodge": [1, 1], "resist": [1] * 7}),
        (
            "grenade",
            {"grenade": "Offensive grenade", "resist_pools": {"Guard 2": 1}},
            {"attack": [6, 6, 6, 6], "scatter": [1], "resist": [[1] * 4, [2] * 5, [3] * 4]},
        ),
        (
            "melee",
            {"attacker_resist_pool": 2},
            {"attack": [1] * 6, "defence": [5] * 3, "resist": [8, 1, 1, 1, 1, 1, 1, 1]},
        ),
    ],
)
def test_pool_dice_that_were_chosen_on_the_way_come_back_with_the_rest(client, move, given, rolls):
    Table.start("extraction")
    played = {"action": f"sr3.{move}", "table": "extraction", "shooter": "Sable", "target": "Guard 1"}
    played |= {"input": given, "rolls": rolls, "seed": 1}
    first = overpen.run(played)
    Table("extraction").undo()
    entry = amended(client, played)
    assert (entry.rolls, entry.result) == (first["rolls"], first["result"])


def test_a_burst_from_a_gun_that_has_none_is_warned_of_before_it_is_fired(client):
    Table.start("ambush")
    move = {"_table": "ambush", "_action": "sr3.fire", "_shooter": "Guard", "_target": "Razor", "rounds": 3}
    assert "has no burst mode" in client.get("/table", params=move).text.partition('id="warnings"')[2]


def test_a_first_place_of_0_is_in_the_log(client):
    Table.start("ambush").set("Razor", {"at": 0})
    assert "none → 0" in client.get("/table?_table=ambush").text


@pytest.mark.parametrize(("modifier", "kept", "asks_for"), [(2, 3, ""), (-2, 1, "location")])
def test_a_new_modifier_gives_no_weapon_the_location_of_another(client, modifier, kept, asks_for):
    """Both lasers need 6 at first, and the first is either side of hitting."""
    Table.start("duel")
    move = {"_table": "duel", "_action": "bt.fire", "_shooter": "Ember", "_target": "Billhook", "_ask": "yes"}
    move |= {"weapons": "CT11, RT1", "distance": 4, "modifier": modifier}
    first = (
        ["to_hit\tMedium Laser in CT11:7", "location:2"]
        if modifier > 0
        else ["to_hit\tMedium Laser in CT11:5"]
    )
    second = ["to_hit\tMedium Laser in RT1:11", "location:7"]
    page = client.get("/table", params=move | {"_roll": first + second}).text
    assert re.findall(r'name="_roll" value="(.*?)"', page) == [first[0], *second][:kept]
    assert f'data-roll="{asks_for}"' in page
