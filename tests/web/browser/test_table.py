"""A fight as a game master would play it: what is on the screen is played, and nothing else is."""

import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

import overpen
from overpen.table import Table
from overpen.tactics import advise
from tests.fight.test_plug_in import RALLY
from tests.web.browser.finding import button, tab_to
from tests.web.browser.playing import (
    SIZES,
    box,
    card,
    chip,
    enter,
    go,
    line_up,
    monitor,
    outcome,
    real_dice,
    settled,
)


@pytest.fixture
def ambush(server, visit, phone):
    table = Table.start("ambush")
    page = visit(server, "/table?_table=ambush", phone=phone)
    line_up(page, who="Razor", at="Guard")
    return table, page


def test_a_first_fight_from_the_home_page(server, visit):
    page = visit(server, "/")
    button(page, "Ready-made fight The warehouse").first.click()
    button(page, "Next").click()
    expect(page.locator(".chip.now")).to_have_count(1)
    expect(page.locator("#who .due")).to_have_attribute("aria-pressed", "true")
    line_up(page, who="Razor", at="Guard")
    expect(page.locator("#gist")).to_contain_text("Wound:")
    real_dice(page)
    enter(page, "Attack: 6 dice", "5 5 1 1 1 1")
    enter(page, "Resist: 4 dice", "1 1 1 1")
    # Two net successes stage the SMG's Moderate up to Serious, which is six boxes.
    expect(outcome(page)).to_contain_text("Serious")
    expect(monitor(page, "Guard", "Physical")).to_have_text("6")
    button(page, "Undo").click()
    expect(monitor(page, "Guard", "Physical")).to_have_text("0")
    button(page, "Redo").click()
    expect(monitor(page, "Guard", "Physical")).to_have_text("6")
    expect(page.get_by_role("link", name="Playtest").last).to_have_attribute("href", "playtest?table=ambush")


@SIZES
def test_dice_are_withdrawn_when_another_target_is_tapped(ambush):
    table, page = ambush
    real_dice(page)
    enter(page, "Attack: 6 dice", "5 5 1 1 1 1")
    expect(page.locator("#dice .about")).to_have_text("Fire: Razor → Guard")
    line_up(page, at="Gunner")
    expect(page.locator("#dice")).to_have_count(0)
    go(page)
    assert [entry.target for entry in table.log()[1:]] == ["Gunner"]


@pytest.mark.parametrize("phone", [True])
def test_a_target_or_cover_that_carries_over_is_not_cleared_by_tapping_it(ambush):
    table, page = ambush
    table.add("character", "Pal", {"from": "Razor"})
    expect(chip(page, "Who", "Pal")).to_be_visible()
    line_up(page, cover="window")
    go(page)
    for row, name in (("Who", "Pal"), ("At", "Guard"), ("Cover", "window")):
        chip(page, row, name).tap()
        settled(page)
    button(page, "Target Guard").tap()
    settled(page)
    expect(page.locator("#lined-up")).to_have_text("Fire: Pal → Guard behind window")
    button(page, "Clear the cover").tap()
    expect(page.locator("#lined-up")).to_have_text("Fire: Pal → Guard")
    button(page, "Clear the target").tap()
    expect(page.locator("#lined-up")).to_have_text("Fire: Pal")


@pytest.mark.parametrize("phone", [True])
def test_a_target_that_goes_down_is_let_go_and_an_undo_covers_no_button(ambush):
    table, page = ambush
    table.set("Guard", {"boxes": 9})
    expect(monitor(page, "Guard", "Physical")).to_have_text("9")
    real_dice(page)
    enter(page, "Attack: 6 dice", "5 5 5 5 5 5")
    enter(page, "Resist: 4 dice", "1 1 1 1")
    expect(page.locator("#wanted")).to_have_text("Tap a target.")
    button(page, "Undo").tap()
    expect(button(page, "Change it")).to_be_in_viewport()
    expect(page.locator(".toast")).to_have_count(0)


@SIZES
def test_dice_follow_the_weapon_and_the_dodge_and_outlast_a_reload(ambush):
    table, page = ambush
    real_dice(page)
    enter(page, "Attack: 6 dice", "5 5 1 1 1 1")
    box(page, "Weapon").select_option("Mastiff heavy pistol")
    # Razor's skill is 6 with the SMG and 5 with the pistol.
    expect(page.locator("#dice .problem")).to_contain_text("wants 5 dice, not 6")
    expect(page.locator("#faces")).to_have_value("5 5 1 1 1 1")
    enter(page, "Attack: 5 dice", "5 5 1 1 1")
    box(page, "Dodge").fill("2")
    expect(page.locator("#dice .headline")).to_contain_text("Dodge: 2 dice")
    button(page, "3").click()
    page.reload()
    expect(page.locator("#faces")).to_have_value("3")
    enter(page, "Dodge: 2 dice", "4 4")
    button(page, "Back").click()
    expect(page.locator("#faces")).to_have_value("4 4")
    enter(page, "Dodge: 2 dice", "1 1")
    page.locator("#faces").fill("1 2 1 2")
    go(page, "#dice-all")
    (entry,) = table.log()[1:]
    assert entry.rolls == {"attack": [5, 5, 1, 1, 1], "dodge": [1, 1], "resist": [1, 2, 1, 2]}
    assert entry.input["weapon"]["name"] == "Mastiff heavy pistol"


@SIZES
def test_cancel_keeps_the_move_and_plays_nothing(ambush):
    table, page = ambush
    box(page, "Pool").fill("2")
    real_dice(page)
    enter(page, "Attack: 8 dice", "5 5 1 1 1 1 1 1")
    button(page, "Cancel").click()
    expect(page.locator("#trigger")).to_be_in_viewport()
    expect(box(page, "Pool")).to_have_value("2")
    assert table.view().entries == 1


@SIZES
def test_what_is_typed_stays_through_taps_and_goes_with_its_shot(ambush):
    table, page = ambush
    table.set("Guard", {"body": 99})  # A target that goes down is not kept for the next shot.
    expect(card(page, "Guard")).to_contain_text("99")
    box(page, "Pool").fill("3")
    box(page, "Rounds").fill("3")
    box(page, "Range").select_option("medium")
    box(page, "Book").check()
    line_up(page, at="Gunner", cover="window")
    button(page, "Target Guard").click()
    typed = ["Rounds: 3", "Pool: 3", "Range: Medium", "Rule set: Book"]
    expect(page.locator("#lined-up")).to_have_text("Fire: Razor → Guard behind window")
    expect(page.locator(".given")).to_contain_text(typed)
    go(page)
    expect(page.locator(".given")).to_have_count(0)
    go(page)
    button(page, "Undo").click()
    settled(page)
    page.locator("#again").click()
    go(page)
    button(page, "Undo").click()
    button(page, "Change it").click()
    go(page)
    *_, first, again = table.log()
    for entry in (first, again):
        assert (entry.action, entry.target, entry.cover) == ("sr3.fire", "Guard", "window")
        given = {name: entry.input[name] for name in entry.given}
        assert given == {"pool": 3, "rounds": 3, "range": "medium", "rules": "book"}
    assert table.piece("Razor").values["pool_spent"] == 6


@SIZES
def test_real_dice_are_still_entered_when_a_move_is_changed(ambush):
    table, page = ambush
    rolls = {"attack": [8, 5, 4, 2, 1, 1], "resist": [5, 2, 1, 1]}
    shot = {"action": "sr3.fire", "table": "ambush", "shooter": "Razor", "target": "Guard"}
    overpen.run(shot | {"rolls": rolls})
    expect(page.locator("#latest")).to_contain_text("Razor → Guard")
    button(page, "Undo").click()
    button(page, "Change it").click()
    expect(page.locator("#dice")).to_contain_text("No more dice are needed.")
    box(page, "Modifier").fill("1")
    settled(page)
    button(page, "Use these dice").click()
    expect(page.locator("#dice")).to_have_count(0)
    entry = table.log()[-1]
    assert (entry.rolls, entry.input["modifier"]) == (rolls, 1)


@SIZES
def test_range_cover_and_light_can_be_kept_for_the_next_shot(ambush):
    table, page = ambush
    line_up(page, cover="window")
    box(page, "Range").select_option("medium")
    page.locator("#input-cover").fill("50")
    box(page, "Visibility").select_option("mist")
    page.get_by_role("button", name=re.compile("Keep Guard .* m from Razor")).click()
    for words in ("Guard in 50% cover", "Guard behind window", "mist for everyone"):
        settled(page)
        button(page, f"Keep {words}").click()
    expect(page.locator("#keeps, .given")).to_have_count(0)
    go(page)
    shot = table.log(1)[0]
    assert (shot.given, shot.input["cover"], shot.input["visibility"], shot.input["behind"]) == (
        (),
        50,
        "mist",
        4,
    )
    assert any("medium range" in step.text.lower() for step in shot.steps)


@SIZES
def test_more_dice_than_the_skill_are_warned_of_before_and_after(ambush):
    _, page = ambush
    line_up(page, who="Guard", at="Razor")
    box(page, "Dice").fill("7")
    expect(page.locator("#warnings")).to_contain_text("7 dice on a skill of 4, and spends no pool")
    go(page)
    expect(page.locator("#latest .warning")).to_contain_text("spends no pool")


@SIZES
def test_the_advised_move_is_played_as_it_is_advised(server, visit, phone):
    table = Table.start("extraction")
    table.next_turn(seed=1)
    (best, *_) = advise(table.fight())
    page = visit(server, "/table?_table=extraction", phone=phone)
    expect(page.locator("#advised")).to_contain_text("%")
    page.locator("#advised").click()
    go(page)
    entry = table.log(1)[0]
    assert (entry.action, entry.shooter, entry.target) == (
        best.move.action.name,
        best.move.roles.actor,
        best.move.roles.target,
    )
    assert set(entry.given) == set(best.move.given)


def test_the_advice_names_its_spell_and_all_of_it_can_be_read(server, visit):
    Table.start("extraction").next_turn(seed=1)
    page = visit(server, "/table?_table=extraction&_shooter=Wick", phone=True)
    expect(page.locator("#advised")).to_contain_text("Spell: ")
    page.set_viewport_size({"width": 280, "height": 844})
    button(page, "All of the advice").tap()
    assert page.locator("#advised > span").evaluate("it => it.scrollHeight - it.clientHeight") <= 2
    expect(page.locator("#advised small").last).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("phone", [True])
def test_a_move_that_is_not_repeated_is_let_go_once_it_is_played(ambush):
    _, page = ambush
    line_up(page, does="Drop prone")
    go(page)
    expect(card(page, "Razor")).to_contain_text("prone")
    expect(chip(page, "Does", "Fire")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize("phone", [False])
def test_a_barrier_is_shot_from_its_card_and_a_double_tap_fires_once(ambush):
    table, page = ambush
    button(page, "Target window").click()
    expect(page.locator("#trigger")).to_have_text("Shoot a barrier")
    settled(page)
    page.locator("#trigger").dblclick(delay=150)
    expect(page.locator("#latest")).to_contain_text("Razor → window")
    button(page, "Undo").click()
    expect(outcome(page)).to_contain_text("Undone")
    view = table.view()
    assert (view.entries, view.undone) == (1, 1)


def test_chromatic_shadows_on_a_phone(server, visit):
    Table.start("cs")
    page = visit(server, "/table?_table=heist", phone=True)
    line_up(page, who="Wire", at="vault")
    expect(page.locator("#trigger")).to_have_text("Hack")
    button(page, "Enter real dice").tap()
    expect(button(page, "Roll the rest")).to_be_in_viewport(ratio=0.9)
    enter(page, "Test: 5 dice", "6 6 1 2 3")
    expect(monitor(page, "vault", "ICE")).to_have_text("3")
    expect(outcome(page)).to_be_in_viewport()
    button(page, "Next, on real dice").tap()
    enter(page, "1 die", "6")
    expect(monitor(page, "vault", "ICE")).to_have_text("4")
    card(page, "door").scroll_into_view_if_needed()
    expect(page.locator("#turns").get_by_text("Round 2")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("game", "who", "at"), [("sr3", "Razor", "Guard"), ("cs", "Wire", "vault"), ("bt", "Bastion", "Ember")]
)
def test_a_shot_from_the_keyboard_alone(server, visit, game, who, at):
    table = Table.start(game)
    page = visit(server, f"/table?_table={table.name}")
    for control in (chip(page, "Who", who), chip(page, "At", at)):
        tab_to(page, control)
        page.keyboard.press("Enter")
        expect(control).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#trigger")).to_be_focused()
    page.keyboard.press("Enter")
    expect(outcome(page)).to_be_focused()
    assert table.view().entries == 2


@pytest.mark.served
def test_a_player_follows_the_fight_and_sees_an_undo_as_an_undo(serve, visit):
    Table.start("cs")
    server = serve(share=True)
    keys = server.access.keys
    game_master = visit(server, f"/table?_table=heist&key={keys.game_master}")
    player = visit(server, f"/table?key={keys.players}", phone=True)
    player.get_by_role("link", name="heist").tap()
    line_up(player, who="Brick", at="door")
    expect(player.locator("#gist")).to_contain_text("Rating:")
    expect(player.locator("#gist")).to_be_in_viewport()
    expect(
        player.locator("#trigger, #undo, [data-writes], [data-passes], [data-opens]:enabled")
    ).to_have_count(0)
    line_up(game_master, who="Brick", at="door")
    box(game_master, "Pool").fill("6")
    command = [sys.executable, "-m", "overpen", "table", "set", "heist", "door", "--rating", "4"]
    subprocess.run(command, check=True, capture_output=True)
    for page in (game_master, player):
        expect(monitor(page, "door", "Rating")).to_have_text("4")
    # What was typed outlives the change: 6 dice, less 4 and the weapon's piercing of 1.
    real_dice(game_master)
    enter(game_master, "3 dice", "6 6 6")
    expect(monitor(player, "door", "Rating")).to_have_text("1")
    button(game_master, "Undo").click()
    for place in (player.locator("#status"), outcome(player)):
        expect(place).to_contain_text("Undone: Attack: Brick → door")


@pytest.mark.served
def test_a_move_made_against_a_table_that_has_moved_on_is_refused_and_kept(server, visit):
    table = Table.start("cs")
    page = visit(server, "/table?_table=heist&_shooter=Brick&_target=door&pool=9")
    seen = str(table.revision())
    page.route("**/table/revision*", lambda route: route.fulfill(body=seen))
    page.reload()
    table.set("door", {"rating": 2})
    go(page)
    expect(page.locator("#status")).to_contain_text("nothing was done")
    expect(monitor(page, "door", "Rating")).to_have_text("2")
    expect(box(page, "Pool")).to_have_value("9")
    assert table.view().entries == 2


@pytest.mark.served
def test_another_packages_move_takes_several_targets(server, visit, monkeypatch):
    monkeypatch.setattr("overpen.games._installed", lambda: {RALLY.name: SimpleNamespace(load=lambda: RALLY)})
    table = Table.create("t")
    table.add("character", "Ann", {"team": "ours", "weapon": "Hornet SMG"})
    table.add("character", "Bo", {"team": "ours", "stun": 3}, count=2)
    page = visit(server, "/table?_table=t")
    line_up(page, who="Ann", does="Rally", at="Bo 1")
    page.get_by_text("Others too").click()
    chip(page, "Others too", "Bo 2").click()
    go(page)
    assert table.log(1)[0].title == "team rally: Ann at Bo 1, Bo 2"
