"""A fight in each game, as a game master would play it."""

import subprocess
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from overpen.library.catalogue import SHIPPED
from overpen.table import Table
from tests.fight.test_plug_in import RALLY
from tests.web.browser.finding import button, tab_to


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def monitor(page, name, label):
    return card(page, name).locator(".monitor", has_text=label).locator("b")


def line_up(page, **seats):
    for seat, name in seats.items():
        button(page, f"{seat.title()} {name}").click()
        expect(button(page, f"{seat.title()} {name}")).to_have_attribute("aria-pressed", "true")


def enter(page, asked, faces):
    expect(page.locator("#dice .headline")).to_contain_text(asked)
    page.locator("#faces").fill(faces)
    button(page, "Use these dice").click()


def test_shadowrun(server, visit):
    page = visit(server, "/")
    button(page, "Ready-made fight The warehouse").first.click()
    button(page, "Next").click()
    expect(page.locator(".chip.now")).to_have_count(1)
    line_up(page, shooter="Razor", target="Guard")
    expect(page.locator("#odds")).to_contain_text("Exact")
    button(page, "Enter real dice").click()
    enter(page, "Attack: 6 dice", "5 5 1 1 1 1")
    enter(page, "Resist: 4 dice", "1 1 1 1")
    # Two net successes stage the SMG's Moderate up to Serious, which is six boxes.
    expect(page.locator("#outcome .headline")).to_contain_text("Serious")
    expect(monitor(page, "Guard", "Physical")).to_have_text("6")
    button(page, "Undo").click()
    expect(monitor(page, "Guard", "Physical")).to_have_text("0")
    button(page, "Redo").click()
    expect(monitor(page, "Guard", "Physical")).to_have_text("6")
    button(page, "Guard: one less Physical").click()
    expect(monitor(page, "Guard", "Physical")).to_have_text("5")


def test_a_shadowrun_barrier_in_three_taps_and_a_double_tap_fires_once(server, visit):
    table = Table.start("sr3")
    page = visit(server, "/table?_table=ambush")
    line_up(page, shooter="Guard", target="window")
    button(page, "Fire").dblclick(delay=150)
    expect(page.locator("#outcome .headline")).to_be_visible()
    button(page, "Undo").click()
    expect(page.locator("#status")).to_contain_text("Undone")
    view = table.view()
    assert (view.entries, view.undone) == (1, 1)


def test_chromatic_shadows_on_a_phone(server, visit):
    Table.start("cs")
    page = visit(server, "/table?_table=heist", phone=True)
    line_up(page, shooter="Wire", target="vault")
    expect(button(page, "Fire")).to_be_in_viewport()
    expect(page.locator(".adjust")).to_contain_text("cs hack")
    button(page, "Enter real dice").tap()
    expect(button(page, "Roll the rest")).to_be_in_viewport(ratio=0.9)
    enter(page, "Test: 5 dice", "6 6 1 2 3")
    expect(monitor(page, "vault", "ICE")).to_have_text("3")
    expect(page.locator("#outcome .headline")).to_be_in_viewport()
    button(page, "Next, on real dice").tap()
    enter(page, "1 die", "6")
    expect(monitor(page, "vault", "ICE")).to_have_text("4")
    expect(page.locator("#turns")).to_contain_text("Round 2")


def test_battletech(server, visit):
    Table.start("bt")
    page = visit(server, "/table?_table=duel")
    line_up(page, shooter="Bastion", target="Ember")
    card(page, "Ember").evaluate("card => card.lastElementChild.scrollIntoView({block: 'center'})")
    expect(button(page, "Fire")).to_be_in_viewport()
    page.get_by_label("Damage", exact=True).fill("5")
    button(page, "Enter real dice").click()
    # An 8 from the front is the left torso, where 2 points of armor let 3 through; a 2 is no critical hit.
    enter(page, "2 dice", "4 4")
    enter(page, "Critical", "1 1")
    torso = card(page, "Ember").locator(".plate", has_text="LT")
    expect(torso.locator(".inside")).to_have_text("10")
    button(page, "Undo").click()
    expect(torso.locator(".inside")).to_have_text("13")


@pytest.mark.parametrize(
    ("game", "shooter", "target"),
    [("sr3", "Razor", "Guard"), ("cs", "Wire", "vault"), ("bt", "Bastion", "Ember")],
)
def test_a_shot_from_the_keyboard_alone(server, visit, game, shooter, target):
    table = Table.start(game)
    page = visit(server, f"/table?_table={table.name}")
    for seat in (f"Shooter {shooter}", f"Target {target}"):
        tab_to(page, button(page, seat))
        page.keyboard.press("Enter")
        expect(button(page, seat)).to_have_attribute("aria-pressed", "true")
    expect(button(page, "Fire")).to_be_focused()
    if game == "bt":
        tab_to(page, page.get_by_label("Damage", exact=True))
        page.keyboard.type("5")
    page.keyboard.press("Enter")
    expect(page.locator("#outcome .headline")).to_be_focused()
    assert table.view().entries == 2


def test_quick_taps_add_up_on_a_rating_a_pool_and_undo(server, visit):
    table = Table.start("sr3")
    page = visit(server, "/table?_table=ambush")
    three_taps = "button => [1, 2, 3].forEach(() => button.click())"
    button(page, "wall: one less Rating").evaluate(three_taps)
    expect(monitor(page, "wall", "Rating")).to_have_text("9")
    button(page, "Undo").evaluate(three_taps)
    expect(monitor(page, "wall", "Rating")).to_have_text("12")
    button(page, "Razor: one less Pool").click()
    expect(monitor(page, "Razor", "Pool")).to_have_text("6")
    assert table.piece("Razor").values["pool_spent"] == 1


def test_a_mechs_armor_is_edited_in_a_box_that_holds_it_and_the_keyboard_keeps_its_place(server, visit):
    table = Table.start("bt")
    page = visit(server, "/table?_table=duel")
    button(page, "Edit Ember").press("Enter")
    page.get_by_role("dialog").locator("summary", has_text="Condition").click()
    locations = page.locator("textarea[name=locations]")
    locations.fill("HD.armor=lots")
    button(page, "Save").press("Enter")
    expect(page.locator("[data-field=locations] .problem")).to_be_visible()
    locations.fill("HD.armor=1,\nLT.armor=2")
    button(page, "Save").press("Enter")
    expect(button(page, "Edit Ember")).to_be_focused()
    assert table.piece("Ember").values["locations"]["HD"]["armor"] == 1


def test_pieces_are_added_edited_imported_and_removed(server, visit):
    page = visit(server, "/table")
    expect(page.get_by_text("--share")).to_be_visible()
    page.get_by_label("Name", exact=True).fill("Friday <night> / 2")
    button(page, "Start empty").click()
    button(page, "Add a piece").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Call it").fill("wall")
    dialog.get_by_label("Rating", exact=True).fill("strong")
    button(page, "Add to the table").click()
    expect(dialog.locator("[data-field=rating] .problem")).to_contain_text("whole number")
    dialog.get_by_label("Rating", exact=True).fill("8")
    button(page, "Add to the table").click()
    button(page, "Edit wall").click()
    dialog.get_by_label("Rating", exact=True).fill("6")
    button(page, "Save").click()
    expect(monitor(page, "wall", "Rating")).to_have_text("6")
    page.get_by_label("Choose or drop pieces").set_input_files(SHIPPED / "Mars.mtf")
    expect(card(page, "Mars")).to_be_visible()
    button(page, "Edit wall").click()
    button(page, "Remove").click()
    expect(card(page, "wall")).to_have_count(0)
    button(page, "Rules").click()
    button(page, "BattleTech explosions").click()
    dialog.get_by_label("tw", exact=True).check()
    button(page, "Save").click()
    expect(page.locator("#log")).to_contain_text("by the tw rules")


def test_a_player_sees_changes_from_another_browser_and_the_command_line(serve, visit):
    Table.start("cs")
    server = serve(share=True)
    keys = server.access.keys
    game_master = visit(server, f"/table?_table=heist&key={keys.game_master}")
    player = visit(server, f"/table?key={keys.players}", phone=True)
    player.get_by_role("link", name="heist").tap()
    line_up(player, shooter="Brick", target="door")
    expect(player.locator("#odds")).to_contain_text("Exact")
    expect(player.locator("#gist")).to_be_in_viewport()
    expect(button(player, "Fire").or_(button(player, "Undo"))).to_have_count(0)
    line_up(game_master, shooter="Brick", target="door")
    game_master.get_by_label("Pool", exact=True).evaluate("input => input.closest('details').open = true")
    game_master.get_by_label("Pool", exact=True).fill("6")
    command = [sys.executable, "-m", "overpen", "table", "set", "heist", "door", "--rating", "4"]
    subprocess.run(command, check=True, capture_output=True)
    for page in (game_master, player):
        expect(monitor(page, "door", "Rating")).to_have_text("4")
    # What was typed outlives the change: 6 dice, less 4 and the weapon's piercing of 1.
    button(game_master, "Enter real dice").click()
    enter(game_master, "3 dice", "6 6 6")
    expect(monitor(player, "door", "Rating")).to_have_text("1")


def test_dice_rolled_against_an_older_table_are_refused(server, visit):
    table = Table.start("cs")
    page = visit(server, "/table?_table=heist&_shooter=Brick&_target=door")
    button(page, "Enter real dice").click()
    expect(page.locator("#faces")).to_be_visible()
    table.set("van", {"rating": 2})
    button(page, "Roll the rest").click()
    expect(page.locator("#dice .problem")).to_contain_text("revision")
    assert table.view().entries == 2


@pytest.mark.served
def test_a_move_for_several_targets_takes_each_that_is_tapped(server, visit, monkeypatch):
    monkeypatch.setattr("overpen.games._installed", lambda: {RALLY.name: SimpleNamespace(load=lambda: RALLY)})
    table = Table.create("t")
    table.add("character", "Ann", {"team": "ours", "weapon": "Hornet SMG"})
    table.add("character", "Bo", {"team": "ours", "stun": 3}, count=2)
    page = visit(server, "/table?_table=t")
    line_up(page, shooter="Ann", target="Bo 1")
    page.get_by_label("team rally").check()
    expect(button(page, "Rally")).to_be_visible()
    line_up(page, target="Bo 2")
    button(page, "Rally").click()
    expect(page.locator("#outcome .headline")).to_be_visible()
    assert table.log(1)[0].title == "team rally: Ann at Bo 1, Bo 2"


def test_saving_the_rules_of_a_split_table_joins_its_editions(server, visit):
    table = Table.create("t")
    table.keep_rules("sr2", {"rules": "book"})
    table.keep_rules("sr3", {"rules": "house"})
    page = visit(server, "/table?_table=t")
    button(page, "Rules").click()
    button(page, "Save").click()
    expect(page.locator("#status")).to_contain_text("sr2 and sr3 by the default rules")
