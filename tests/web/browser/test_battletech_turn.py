"""A BattleTech turn on the Table page."""

from playwright.sync_api import expect

from overpen.table import Table
from tests.web.browser.finding import button
from tests.web.browser.test_table import card, enter, line_up


def test_a_whole_turn(server, visit):
    table = Table.start("bt")
    page = visit(server, "/table?_table=duel")
    button(page, "Next, on real dice").click()
    enter(page, "Militia initiative: 2 dice", "6 6")
    enter(page, "Raiders initiative: 2 dice", "1 2")
    expect(page.locator("#turns")).to_contain_text("movement phase: Bastion moves")

    line_up(page, shooter="Billhook")
    expect(page.get_by_role("radio", name="bt move")).to_be_checked()
    page.get_by_label("At", exact=True).fill("2")
    page.locator("#inputs .primary").click()
    expect(card(page, "Billhook")).to_contain_text("ran 7")

    button(page, "Next").click()
    expect(page.locator("#turns")).to_contain_text("weapons phase")
    expect(page.locator("#inputs")).to_contain_text("Line up a shot")
    line_up(page, shooter="Billhook", target="Hound")
    expect(page.get_by_role("radio", name="bt fire")).to_be_checked()
    page.get_by_role("textbox", name="Weapons").fill("RT3")
    button(page, "Enter real dice").click()
    enter(page, "To hit", "1 2")
    expect(card(page, "Billhook")).to_contain_text("3 more made")

    button(page, "Next").click()
    expect(page.locator("#inputs")).to_contain_text("Line up a shot")
    line_up(page, shooter="Billhook", target="Hound")
    expect(page.get_by_role("radio", name="bt kick")).to_be_checked()
    button(page, "Enter real dice").click()
    enter(page, "To hit", "1 1")
    expect(page.locator("#outcome")).to_contain_text("The kick misses")
    button(page, "Next, on real dice").click()
    enter(page, "Billhook piloting: 2 dice, target 5, for missing a kick", "3 3")
    expect(page.locator("#outcome .headline")).to_have_text("Turn 1 is over.")
    assert table.view().entries == 8
