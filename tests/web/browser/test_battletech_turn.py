"""BattleTech on the Table page."""

import pytest
from playwright.sync_api import expect

from overpen.table import Table
from tests.web.browser.finding import button
from tests.web.browser.playing import SIZES, box, card, chip, enter, go, line_up, outcome, real_dice, settled


@pytest.fixture
def duel(server, visit, phone):
    return Table.start("bt"), visit(server, "/table?_table=duel", phone=phone)


def total(page, asked, number):
    expect(page.locator("#dice .headline")).to_contain_text(asked)
    button(page, str(number)).click()
    settled(page)


@SIZES
def test_a_whole_turn(duel):
    table, page = duel
    button(page, "Next, on real dice").click()
    enter(page, "Militia initiative: 2 dice", "6 6")
    page.reload()
    total(page, "Raiders initiative: 2 dice", 3)
    expect(page.locator("#turns")).to_contain_text("movement phase: Bastion moves")

    line_up(page, who="Billhook")
    chip(page, "How", "Ran to 2").click()
    go(page)
    expect(card(page, "Billhook")).to_contain_text("ran 7")
    expect(chip(page, "Who", "Billhook")).to_have_attribute("aria-pressed", "false")

    button(page, "Next phase").click()
    expect(page.locator("#turns")).to_contain_text("weapons phase")
    card(page, "Billhook").get_by_role("checkbox", name="RT3").click()
    line_up(page, at="Hound")
    expect(page.locator("#volley").get_by_role("checkbox", checked=True)).to_contain_text(["RT3"])
    real_dice(page)
    enter(page, "To hit", "3")
    assert [shot["slot"] for shot in table.log(1)[0].result["shots"]] == ["RT3"]

    button(page, "Next phase").click()
    expect(page.locator("#turns")).to_contain_text("physical phase")
    line_up(page, who="Billhook", at="Hound")
    expect(page.locator("#trigger")).to_have_text("Kick")
    real_dice(page)
    total(page, "To hit", 2)
    expect(outcome(page)).to_contain_text("The kick misses")
    button(page, "Next, on real dice").click()
    enter(page, "Billhook piloting: 2 dice, target 5, for missing a kick", "3 3")
    expect(page.locator("#turns")).to_contain_text("Turn 1 is over.")
    assert table.view().entries == 8


@SIZES
def test_a_weapon_that_is_chosen_replaces_a_typed_damage(duel):
    _, page = duel
    line_up(page, who="Bastion", does="Take a hit")
    box(page, "Damage").fill("10")
    box(page, "Weapon").select_option(label="LRM 20")
    expect(box(page, "Damage")).to_have_value("")
    real_dice(page)
    page.locator("#faces").fill("7")
    go(page, "#dice-all")
    expect(outcome(page)).to_contain_text("The hit does 12 damage")


@SIZES
def test_no_value_in_the_form_can_overwrite_the_record_sheet(server, visit, phone):
    table = Table.start("bt")
    armor = table.piece("Bastion").values["locations"]["CT"]["armor"]
    left_over = "locations=CT.armor%3D20&pilot_hits=2"
    page = visit(server, f"/table?_table=duel&_target=Bastion&_action=bt.hit&{left_over}", phone=phone)
    expect(page.locator("#inputs [name^=locations], #inputs [name=pilot_hits]")).to_have_count(0)
    for _ in range(2):
        box(page, "Damage").fill("5")
        box(page, "Location").select_option("CT")
        go(page)
    values = table.piece("Bastion").values
    assert (values["locations"]["CT"]["armor"], values["pilot_hits"]) == (armor - 10, 0)


@SIZES
def test_a_heat_check_says_whose_it_is(duel):
    table, page = duel
    table.set("Bastion", {"heat": 28})
    expect(card(page, "Bastion").locator(".monitor", has_text="Heat")).to_contain_text("28")
    ember = table.piece("Ember").values
    line_up(page, who="Bastion", at="Ember")
    line_up(page, does="Heat check")
    expect(page.locator("#lined-up")).to_have_text("Heat check: Bastion")
    real_dice(page)
    page.locator("#faces").fill("2")
    go(page, "#dice-all")
    assert table.log(1)[0].result["explosions"]
    assert table.piece("Ember").values == ember


def test_a_bin_is_chosen_for_a_ticked_weapon(server, visit):
    table = Table.start("bt")
    table.set("Ember", {"at": 6})
    page = visit(server, "/table?_table=duel&_shooter=Ember&_target=Bastion")
    page.get_by_label("Bin of AC/10 in RA4").select_option("RT5")
    page.locator("#volley").get_by_role("checkbox", name="LRM 10").click()
    go(page)
    shots = table.piece("Ember").values["shots_left"]
    assert (shots["RT4"], shots["RT5"], shots["LT4"]) == (5, 4, 6)
